#include <algorithm>
#include <memory>
#include <ranges>
#include <unordered_map>

#include <ilk/reflect/queries.hpp>
#include <ilk/reflect/stored.hpp>

#include "core/registry.hpp"
#include "reflect/composed.hpp"
#include "reflect/plan.hpp"

namespace ilk {
namespace detail {
namespace {

/// Null if the type has a data form.
const char* why_no_data_form(const Type& type) {
  if (type.kind() == Kind::func) return "it is a function";
  if (type.kind() == Kind::chan) return "it is a channel";
  if (is_unit(type)) return nullptr;
  if (type.is_borrowing()) return "it does not own what it refers to";
  if (type.has_shape(ILK_SHAPE_WEAK)) return "it is a weak pointer";
  if (type.kind() == Kind::pointer && type.elem() == &type) return "it can point only to itself";
  if (type.kind() == Kind::none) return "it has no values";
  if (type.kind() == Kind::opaque) {
    static_cast<void>(table_of(type));  // So that a description, if one comes, changes `descriptions_version`.
    return "nothing describes it";
  }
  const bool is_own_object =
      is_class(type) && (type.id() < builtin_count || type.is_a(builtin_types[builtin_metaclass]));
  return is_own_object ? "it stands only for itself" : nullptr;
}

bool has_name(const Metadata& metadata, std::string_view stored, std::string_view name) {
  return name == stored || std::ranges::count(metadata.former_names, name) != 0;
}

std::string name_in_owner(const Member& member) {
  return std::string(member.owner().name()).append("::").append(member.name());
}

/// The parts of `format`'s value in the member's tag: a name, which may be empty, and then options.
std::vector<std::string> tag_parts(const Member& member, std::string_view format) {
  const FieldTag* tag = member.metadata().find<FieldTag>();
  std::vector<std::string> parts(1);
  for (const char letter : tag ? tag_value(tag->text, format).value_or("") : "")
    letter == ',' ? static_cast<void>(parts.emplace_back()) : parts.back().push_back(letter);
  return parts;
}

bool is_embedded_struct(const Member& member) {
  const Composed* owner = composed_of(member.owner());
  const Composed* layout = owner ? composed_of(*owner->underlying) : nullptr;
  const auto is_it = [&](const DeclaredField& field) { return field.is_embedded && field.name == member.name(); };
  return layout && std::ranges::any_of(layout->fields, is_it) && member.type().kind() == Kind::structure &&
         !or_throw(own_form(member.type()));
}

}  // namespace

/// Goes through every part of an object, so that it also finds the fields that another of the same name hides.
class StoredFieldFinder {
 public:
  StoredFieldFinder(const Type& type, std::string_view format) : type_(type), format_(format) {}

  StoredClass find() && {
    add_part(type_, type_.metadata().skip_hidden);
    check_names();
    return std::move(found_);
  }

 private:
  [[noreturn]] static void refuse(ErrorKind kind, Pieces reason) { relay(Error::adopt(fail(kind, reason))); }

  void add_part(const Type& part, bool may_hide) {
    may_hide |= part.metadata().skip_hidden;
    const bool is_hidden = part.kind() != Kind::structure || table_of(part).contents->has_hidden_state;
    if (part.is_run_time_class()) {
      found_.has_dict = is_hidden;
      add_compiled_bases(part, may_hide);
    } else {
      if (is_hidden && !may_hide) {
        refuse(ErrorKind::unsupported, {part, " has state that its description does not list; describe it, give ",
                                        type_, " the methods to_data and from_data, or mark it ilk::skip_hidden"});
      }
      found_.skips_state |= is_hidden;
      for (const Base& base : part.bases()) {
        if (!base.is_virtual() || is_first_visit(*base.type)) add_base(base, may_hide);
      }
    }
    for (const Member* member : part.fields()) {
      if (member->owner() == part || (part.is_run_time_class() && member->owner().is_run_time_class()))
        add_member(*member, may_hide);
    }
  }

  /// A run-time class lists the slots that it inherits as its own, and decides where its compiled bases lie.
  void add_compiled_bases(const Type& ancestor, bool may_hide) {
    for (const Base& base : ancestor.bases()) {
      if (!is_first_visit(*base.type)) continue;
      if (base.type->is_run_time_class()) {
        add_compiled_bases(*base.type, may_hide);
      } else {
        add_base({base.type, table_of(type_).find_ancestor(*base.type)->offset, nullptr}, may_hide);
      }
    }
  }

  bool is_first_visit(const Type& base) {
    if (std::ranges::count(visited_, &base) != 0) return false;
    visited_.push_back(&base);
    return true;
  }

  void add_base(const Base& base, bool may_hide) {
    if (base.type->name().starts_with("std::enable_shared_from_this<")) return;
    if (base.type->metadata().skip) {
      found_.skips_state = true;
      return;
    }
    way_.push_back(base);
    add_part(*base.type, may_hide);
    way_.pop_back();
  }

  void add_member(const Member& member, bool may_hide) {
    const Metadata& notes = member.metadata();
    const bool is_property = member.kind() == MemberKind::property;
    if (is_property && member.is_read_only()) return;
    const std::vector<std::string> tag = tag_parts(member, format_);
    if (notes.skip || member.type().metadata().skip || (tag[0] == "-" && tag.size() == 1)) {
      found_.skips_state = true;
      return;
    }
    if (tag[0].empty() && is_embedded_struct(member))
      return add_base({&member.type(), static_cast<std::ptrdiff_t>(member.offset()), nullptr}, may_hide);
    check_storable(member);

    StoredField& field = found_.fields.emplace_back();
    field.member = &member;
    field.name = !tag[0].empty() ? tag[0] : !notes.rename.empty() ? notes.rename : member.name();
    field.former_names.assign(notes.former_names.begin(), notes.former_names.end());
    field.is_required = notes.required;
    field.omits_empty = notes.omit_empty;
    for (const std::string& option : std::span(tag).subspan(1)) {
      field.is_required |= option == "required";
      field.omits_empty |= option == "omitempty";
      if (option.starts_with("former=")) field.former_names.push_back(option.substr(option.find('=') + 1));
    }
    field.way_ = way_;
    if (is_property || member.bit_width() != 0 || notes.has_range() || std::ranges::any_of(way_, &Base::is_virtual))
      return;
    field.offset = member.offset();
    for (const Base& base : way_) *field.offset += static_cast<std::size_t>(base.offset);
  }

  static void check_storable(const Member& member) {
    const char* const remedy = "; mark it ilk::skip to leave it out";
    if (member.is_overlapping())
      refuse(ErrorKind::unsupported, {name_in_owner(member), " is a member of a union", std::string_view(remedy)});
    if (const Result<void> checked = check_data_form(member.type()); !checked)
      refuse(ErrorKind::unsupported, {name_in_owner(member), ": ", checked.error().message() + remedy});
  }

  void check_names() const {
    std::unordered_map<std::string_view, const StoredField*> by_name;
    for (const StoredField& field : found_.fields) {
      const auto claim = [&](const std::string& name) {
        const StoredField* first = by_name.emplace(name, &field).first->second;
        if (first == &field) return;
        refuse(ErrorKind::ambiguous, {name_in_owner(*first->member), " and ", name_in_owner(*field.member),
                                      " would both be stored as ", in_quotes(name), "; rename or skip one"});
      };
      claim(field.name);
      std::ranges::for_each(field.former_names, claim);
    }
  }

  const Type& type_;
  std::string_view format_;
  StoredClass found_;
  std::vector<Base> way_;
  std::vector<const Type*> visited_;
};

}  // namespace detail

using detail::guarded;

Result<void> check_data_form(const Type& type) noexcept {
  return guarded([&]() -> Result<void> {
    const char* reason = detail::why_no_data_form(type);
    if (!reason) return {};
    return detail::rejection(ErrorKind::unsupported, {type, " has no data form, as ", std::string_view(reason)});
  });
}

bool is_unit(const Type& type) {
  return type == type_of<std::nullptr_t>() ||
         (type.kind() == Kind::opaque && underlying_type(type).name() == "std::monostate");
}

bool is_tuple(const Type& type) noexcept { return type.kind() == Kind::structure && type.operations<void>(); }

bool is_bytes(const Type& type) {
  if (type.kind() != Kind::slice || !type.operations<IlkSequenceOperations>()->data) return false;
  return *type.elem() == type_of<std::uint8_t>() || *type.elem() == type_of<std::byte>();
}

View StoredField::owner_in(View object) const {
  if (way_.empty()) return object;
  char* part = static_cast<char*>(object.address());
  for (const Base& base : way_) part = base.is_virtual() ? static_cast<char*>(base.upcast(part)) : part + base.offset;
  return {*way_.back().type, part, object.is_read_only()};
}

Result<Value> StoredField::load(View object) const noexcept {
  if (member->kind() == MemberKind::property || member->bit_width() != 0) return member->get(owner_in(object));
  const Result<View> place = member->view(owner_in(object));
  return place ? Result<Value>(Value(*place)) : place.error();
}

Result<void> StoredField::store(View object, View value) const noexcept {
  const detail::Raw owner = owner_in(object).raw();
  if (member->kind() == MemberKind::property)
    return Result<void>::adopt(detail::Members::slots(*member).set(*member, owner, value.raw()));
  return Result<void>::adopt(guarded([&] { return detail::initialise(*member, owner, value.raw()); }));
}

Result<StoredClass> stored_class(const Type& type, std::string_view format) noexcept {
  return guarded([&]() -> Result<StoredClass> {
    if (const Result<void> checked = check_data_form(type); !checked) return checked.error();
    if (type.kind() != Kind::structure) return detail::rejection(ErrorKind::wrong_type, {type, " is not a struct"});
    return detail::StoredFieldFinder(type, format).find();
  });
}

std::string_view stored_name(const Type& type) {
  return type.metadata().rename.empty() ? type.name() : type.metadata().rename;
}

std::string_view stored_name(const Enumerator& enumerator) noexcept {
  return enumerator.metadata->rename.empty() ? enumerator.name : enumerator.metadata->rename;
}

bool answers_to(const Type& type, std::string_view name) {
  return detail::has_name(type.metadata(), stored_name(type), name);
}

bool answers_to(const Enumerator& enumerator, std::string_view name) noexcept {
  return detail::has_name(*enumerator.metadata, stored_name(enumerator), name);
}

Result<const Enumerator&> stored_enumerator(const Type& type, std::string_view name) noexcept {
  return guarded([&]() -> Result<const Enumerator&> {
    for (const Enumerator& each : type.enumerators()) {
      if (stored_name(each) == name) return each;
    }
    std::vector<std::string_view> names;
    for (const Enumerator& each : type.enumerators()) {
      if (answers_to(each, name)) return each;
      names.push_back(stored_name(each));
    }
    return detail::rejection(ErrorKind::out_of_range,
                             {type, " has no enumerator ", in_quotes(name), did_you_mean(name, names)});
  });
}

Result<View> whole_object(View object) noexcept {
  return Result<View>(guarded([&] {
    if (object.type().is_run_time_class() && object.can_addr())
      return detail::as_instance(detail::place_of(object.raw()));
    const detail::Raw place = detail::place_of(object.raw());
    if (place.failed() || place.type().kind() != Kind::structure) return place;
    const detail::Raw real = detail::most_derived(place);
    return real.type().is_run_time_class() ? detail::as_instance(real) : detail::check_whole(real);
  }));
}

Result<const Type*> own_form(const Type& type) noexcept {
  return guarded([&]() -> Result<const Type*> {
    if (type.is_run_time_class() && type.is_a(detail::builtin_types[detail::builtin_metaclass])) return nullptr;
    const auto own = [&](std::string_view name) {
      const Member* member = type.find_member(name);
      return member && member->kind() == MemberKind::function && member->owner() == type ? member : nullptr;
    };
    // What a run-time class gets from a compiled base would make that base, and not the class.
    const auto has = [&](std::string_view name) {
      return type.is_run_time_class() ? !type.find_member(name) && type.get(name).ok() : own(name) != nullptr;
    };
    const bool writes = has("to_data");
    if (writes != has("from_data"))
      return detail::rejection(ErrorKind::unsupported, {type, " needs both to_data and from_data, or neither"});
    if (!writes) return nullptr;
    const Member* method = own("to_data");
    if (!method || method->overloads().empty()) return &type_of<Value>();
    const Type* data = method->overloads()[0]->result.type;
    return data->kind() == Kind::string && data->is_borrowing() ? &type_of<std::string>() : data;
  });
}

Result<Value> to_own_form(const Handle& object) noexcept { return object.call_with("to_data", {}); }

Result<Value> from_own_form(const Type& type, View data) noexcept {
  Result<Value> made = type.call_with("from_data", {{&data, 1}});
  if (!made || made->is_a(type)) return made;
  return detail::rejection(ErrorKind::wrong_type, {type, "::from_data gave a ", made->type()});
}

}  // namespace ilk
