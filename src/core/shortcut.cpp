// Which uses of a member can be done inline.
#include <algorithm>

#include "core/table.hpp"

namespace ilk::detail {
namespace {

std::uintptr_t tag_of(const Type& type, std::uintptr_t flags) { return Raw::of(type, flags, 0).tag; }

void add_field_shortcut(Shortcut& shortcut, const Declaration& field) {
  const Type& type = *field.type;
  const bool read_only = field.is_const || field.metadata->read_only;
  const bool is_presented = type.kind() == Kind::pointer || type.kind() == Kind::interface ||
                            (type.kind() == Kind::string && type.is_borrowing());
  shortcut.offset += static_cast<std::ptrdiff_t>(field.value);
  if (field.bit_width != 0 || is_presented) return;
  shortcut.tag = tag_of(type, type.is_scalar() ? Raw::immediate : read_only ? Raw::read_only : 0);
  shortcut.load = type.is_scalar() ? static_cast<std::uint8_t>(type.size()) : Shortcut::borrow;
  shortcut.readable = plain_builtin(type);
  shortcut.read_key = key_of(shortcut.holder, shortcut.readable);
  shortcut.writable = read_only || field.metadata->has_range() ? 0 : shortcut.readable;
}

/// Given arguments of exactly its types, an overload wins unless another takes those too, or suits the object better.
/// The first that takes only plain values and has no such rival gets the shortcut.
void add_call_shortcut(Shortcut& shortcut, const Function& function) {
  const auto is_plain = [](const Parameter& parameter) {
    return parameter.passing == Passing::value && plain_builtin(*parameter.type) && !parameter.metadata->has_range();
  };
  for (const Overload* overload : function.overloads) {
    const Type& result = *overload->result.type;
    const bool gives_word =
        overload->result.passing == Passing::value &&
        (result.kind() == Kind::none || result.kind() == Kind::enumeration || plain_builtin(result));
    const auto is_rival = [&](const Overload* other) {
      if (overload->is_const && !other->is_const) return true;
      const auto& mine = overload->parameters;
      return other != overload && other->parameters.size() >= mine.size() &&
             std::ranges::equal(mine, std::span(other->parameters).first(mine.size()), {}, &Parameter::type,
                                &Parameter::type);
    };
    if (!gives_word || overload->is_free_operator || overload->owner != function.overloads[0]->owner ||
        overload->is_rvalue_only || overload->parameters.size() > max_signature_length ||
        !std::ranges::all_of(overload->parameters, is_plain) || std::ranges::any_of(function.overloads, is_rival)) {
      continue;
    }
    shortcut.signature = empty_signature;
    for (const Parameter& parameter : overload->parameters) {
      shortcut.signature = add_to_signature(shortcut.signature, plain_builtin(*parameter.type));
    }
    shortcut.tag = tag_of(result, Raw::immediate);
    shortcut.thunk = overload->thunk;
    shortcut.parameters = overload->parameters.data();
    shortcut.parameter_count = static_cast<std::uint8_t>(overload->parameters.size());
    if (!overload->is_static && !overload->is_const) shortcut.refused = Raw::read_only | Raw::movable;
    return;
  }
}

}  // namespace

Shortcut shortcut_for(const Type& holder, const Declaration& declaration, const Upcast& owner) {
  Shortcut shortcut{.holder = tag_of(holder, 0)};
  if (declaration.slots || holder.kind() != Kind::structure) return shortcut;
  if (declaration.kind == MemberKind::function) shortcut.function = &declaration.function;
  shortcut.is_static = declaration.is_static;
  if (owner.virtual_root) return shortcut;
  shortcut.offset = owner.offset;
  if (declaration.kind == MemberKind::field) add_field_shortcut(shortcut, declaration);
  if (declaration.kind == MemberKind::function) add_call_shortcut(shortcut, declaration.function);
  return shortcut;
}

}  // namespace ilk::detail
