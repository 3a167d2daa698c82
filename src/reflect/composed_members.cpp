// The members of a composed type: its fields, its methods, and what its embedded fields promote.
#include <algorithm>

#include <ilk/reflect/queries.hpp>

#include "core/function.hpp"
#include "core/immortal.hpp"
#include "reflect/embedding.hpp"

namespace ilk::detail {
namespace {

/// Pointers and interfaces can lead to themselves, so no more than this many are opened to find a receiver.
constexpr int max_receiver_hops = 100;

const Selection& selection_of(const Member& member) {
  return *static_cast<const Selection*>(Members::declaration(member).context);
}

/// Runs `use(object)` on the object of the member's owner that `self` is or leads to.
template <class Use>
Raw with_owner(const Member& member, Raw self, std::string_view verb, Use use) noexcept {
  return guarded([&] {
    Value object{View(self)};
    for (int hops = 0; hops < max_receiver_hops && !object.raw().failed(); ++hops) {
      if (object.type() == member.owner() || (object.kind() != Kind::pointer && !is_wrapper(object.type()))) break;
      object = Value::adopt(indirect(object.raw()));
    }
    Raw result = object.raw();
    if (result.failed()) {
      result = object.detach();
    } else if (object.type() == member.owner()) {
      result = use(object);
    } else {
      result = fail(ErrorKind::wrong_receiver, {"expected an object of ", member.owner(), ", got ", object.type()});
    }
    if (!result.failed()) return result;
    return within(result, {"cannot ", verb, " ", member.owner(), "::", member.name(), ": "});
  });
}

/// Runs `use(promoted, holder)` on the member that this one stands for, and the embedded value that has it.
template <class Use>
Raw with_promoted(const Member& member, Raw self, std::string_view verb, Use use) noexcept {
  return with_owner(member, self, verb, [&](const Value& object) {
    const Selection& selection = selection_of(member);
    Value holder = Value::adopt(descend(object.raw(), std::span(selection.way).first(selection.depth()), true));
    if (!holder.raw().failed() && holder.kind() == Kind::pointer) holder = Value::adopt(indirect(holder.raw()));
    if (holder.raw().failed()) return holder.detach();
    const Result<const Member&> promoted = selection.owner->member(selection.name);
    return promoted ? use(*promoted, holder) : promoted.error().detach();
  });
}

Raw call_method(const Member& member, Raw self, const Arguments& arguments) noexcept;

Raw get_method(const Member& member, Raw self) noexcept {
  if (View(self).is_void()) return guarded([&] { return bind_method(member, self); });
  return with_owner(member, self, "get", [&](const Value& object) { return bind_method(member, object.raw()); });
}

Raw refuse_method(const Member& member, Raw self, std::string_view verb) noexcept {
  return with_owner(member, self, verb, [](const Value&) { return fail(ErrorKind::unsupported, {"it is a method"}); });
}

constexpr MemberSlots composed_method_slots{
    get_method, [](const Member& member, Raw self, Raw) noexcept { return refuse_method(member, self, "set"); },
    call_method, [](const Member& member, Raw self) noexcept { return refuse_method(member, self, "view"); }};

constexpr MemberSlots promoted_slots{
    [](const Member& member, Raw self) noexcept {
      return with_promoted(member, self, "get", [](const Member& to, View holder) { return detach(to.get(holder)); });
    },
    [](const Member& member, Raw self, Raw value) noexcept {
      return with_promoted(member, self, "set", [&](const Member& to, View holder) {
        return Members::slots(to).set(to, holder.raw(), value);
      });
    },
    [](const Member& member, Raw self, const Arguments& arguments) noexcept {
      return with_promoted(member, self, "call",
                           [&](const Member& to, View holder) { return detach(to.call_with(holder, arguments)); });
    },
    [](const Member& member, Raw self) noexcept {
      return with_promoted(member, self, "view", [](const Member& to, View holder) { return detach(to.view(holder)); });
    }};

/// A composed method has the interface's very signature. Any other is fitted to it.
Raw call_through_interface(const DeclaredMethod& method, const Value& interface, const Arguments& arguments) {
  Value held = Value::adopt(indirect(interface.raw()));
  if (!held.raw().failed() && held.kind() == Kind::pointer) held = Value::adopt(indirect(held.raw()));
  if (held.raw().failed()) return held.detach();
  const Member* member = held.type().find_member(method.name);
  if (member && member->type() == *method.type) return detach(member->call_with(held, arguments));
  const Result<Value> bound = held.get(method.name);
  return bound ? call_as(*method.type, bound->raw(), done(), arguments, false) : bound.error().detach();
}

Raw call_method(const Member& member, Raw self, const Arguments& arguments) noexcept {
  if (View(self).is_void() && arguments.values.size() > arguments.names.size() && !arguments.values[0].is_void())
    return call_method(member, arguments.values[0].raw(), {arguments.values.subspan(1), arguments.names});
  return with_owner(member, self, "call", [&](const Value& object) {
    const DeclaredMethod& method = *selection_of(member).method;
    if (object.kind() == Kind::interface) return call_through_interface(method, object, arguments);
    Value receiver = object;
    if (method.receiver == Receiver::pointer) {
      if (object.is_read_only()) return fail(ErrorKind::read_only, {"it may change the object, which is read-only"});
    } else {
      receiver = object.type().is_copyable() ? Value::adopt(detach(object.copy())) : Value(object.view().read_only());
      if (receiver.raw().failed()) return receiver.detach();
    }
    return call_as(*method.type, method.body.raw(), receiver.raw(), arguments, true);
  });
}

/// A name for a compiled type has its bases, its fields and its enumerators.
void declare_as_compiled(Contents& contents, const Type& underlying) {
  const Contents& original = contents_of(underlying);
  contents.bases = original.bases;
  contents.enumerators = original.enumerators;
  contents.has_hidden_state = original.has_hidden_state;
  contents.may_have_own_destructor = original.may_have_own_destructor;
  for (const Declaration& each : original.declarations) {
    const bool is_enumerator = each.kind == MemberKind::constant && *each.type == underlying;
    if ((each.kind != MemberKind::field && !is_enumerator) || contents.by_name.contains(each.name.text())) continue;
    Declaration& copy = contents.add(each.kind, each.name.text(), is_enumerator ? *contents.type : *each.type);
    copy.metadata = each.metadata;
    copy.is_static = each.is_static;
    copy.is_const = each.is_const;
    copy.first_bit = each.first_bit;
    copy.bit_width = each.bit_width;
    copy.value = each.value;
  }
}

/// A field at a fixed offset is an ordinary one, and so as quick as a compiled class's.
void declare_fixed_field(Contents& contents, const Selection& selection) {
  const DeclaredField& field = selection.way.back();
  Declaration& declaration = contents.add(MemberKind::field, field.name, *field.type);
  for (const DeclaredField& step : selection.way) declaration.value += step.offset;
  declaration.is_const = field.member ? field.member->is_read_only() : !field.is_exported;
  declaration.is_promoted = selection.depth() != 0;
  if (field.member) {
    declaration.metadata = &field.member->metadata();
    declaration.is_overlapping = field.member->is_overlapping();
  } else if (!field.tag.empty()) {
    Metadata& metadata = contents.notes.emplace_back();
    metadata.custom.push_back(View(make_immortal<FieldTag>(field.tag.data())).read_only());
    declaration.metadata = &metadata;
  }
}

bool has_fixed_offset(const Selection& selection) {
  return selection.is_field() && !selection.is_behind_pointer &&
         std::ranges::none_of(selection.way, [](const DeclaredField& field) {
           return field.upcast || (field.member && field.member->bit_width() != 0);
         });
}

void declare_selection(Contents& contents, const Selection& selection) {
  if (selection.is_ambiguous()) {
    Declaration& declaration = contents.add(MemberKind::field, selection.name, *selection.rivals.second);
    declaration.owner = selection.rivals.first;
    declaration.slots = &ambiguous_slots;
    declaration.is_promoted = true;
    return;
  }
  if (selection.is_field() && selection.way.back().is_base) return;  // A base is no member.
  if (has_fixed_offset(selection)) return declare_fixed_field(contents, selection);
  const MemberKind kind = selection.member   ? selection.member->kind()
                          : selection.method ? MemberKind::function
                                             : MemberKind::field;
  const Type& type = selection.member   ? selection.member->type()
                     : selection.method ? *selection.method->type
                                        : *selection.way.back().type;
  Declaration& declaration = contents.add(kind, selection.name, type);
  declaration.is_promoted = selection.depth() != 0;
  declaration.is_const = selection.is_field() && !selection.way.back().is_exported;
  declaration.slots = declaration.is_promoted ? &promoted_slots : &composed_method_slots;
  declaration.context = &make_immortal<Selection>(selection);
}

}  // namespace

void Composed::declare(Contents& contents) const {
  const Type& type = *contents.type;
  if (!composed_of(*underlying)) {
    declare_as_compiled(contents, *underlying);
    for (const DeclaredMethod& method : methods) declare_selection(contents, {method.name, &type, {}, {}, &method});
    return;
  }
  for (const Selection& selection : selections_of(type, true)) {
    declare_selection(contents, selection);
    if (!selection.is_field() || !selection.way.back().is_embedded) continue;
    const Composed* embedded = composed_of(embedded_target(*selection.way.back().type));
    if (embedded && !embedded->underlying) embedded->embedders.push_back(&type);
  }
}

}  // namespace ilk::detail
