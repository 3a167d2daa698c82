// The slots of each kind of member.
#include <array>

#include "core/bits.hpp"
#include "core/call.hpp"
#include "core/function.hpp"
#include "core/ownership.hpp"

namespace ilk {
namespace detail {
namespace {

const Declaration& declared(const Member& member) { return Members::declaration(member); }

[[gnu::cold]] Raw within_member(Raw failure, std::string_view verb, const Member& member) {
  const auto action = [verb, owner = Ref<const Type>(member.owner()), name = member.name()] {
    return "cannot " + std::string(verb) + " " + qualified_name(*owner, name) + ": ";
  };
  return within(failure, {action}, member.name());
}

[[gnu::noinline]] Raw find_other_owner(const Member& member, Raw self) {
  const Type& owner = member.owner();
  if (self.type().kind() == Kind::none) return fail(ErrorKind::wrong_receiver, {"it needs an object"});
  Value opened = Value::adopt(self.type().kind() == Kind::pointer || is_wrapper(self.type()) ? open_up(self) : done());
  if (opened.raw().failed()) return opened.detach();
  const Raw place = place_of(opened.is_void() ? self : opened.raw());
  if (place.failed()) return place;
  const Upcast* upcast = table_of(place.type()).find_ancestor(owner);
  if (!upcast) return fail(ErrorKind::wrong_receiver, {"expected an object of ", owner, ", got ", place.type()});
  if (upcast->is_repeated)
    return fail(ErrorKind::ambiguous, {place.type(), " has more than one ", owner, " among its bases"});
  return Raw::of(owner, place.tag & Raw::flags, word((*upcast)(static_cast<char*>(pointer(place.payload)))));
}

/// The place of the subobject of `self` that declares `member`.
[[gnu::always_inline]] inline Raw find_owner(const Member& member, Raw self) {
  char* object = nullptr;
  if ((self.tag & ~Raw::flags) != Members::holder(member) || !self.locate(object))
    return find_other_owner(member, self);
  return Raw::of(*declared(member).owner, self.tag & Raw::flags & ~(Raw::counted | Raw::indirect),
                 word(Members::upcast(member)(object)));
}

/// Where a field or a variable lies. For a bit-field, that is its first byte.
Raw find_place(const Member& member, Raw self) {
  const Declaration& declaration = declared(member);
  const std::uintptr_t read_only = member.is_read_only() ? Raw::read_only : 0;
  if (declaration.kind == MemberKind::constant) return Raw::of(*declaration.type, Raw::immediate, declaration.value);
  if (declaration.kind == MemberKind::variable) {
    if (declaration.value == 0)
      return fail(ErrorKind::null_value, {"it is declared, but its library never defines it"});
    return Raw::of(*declaration.type, read_only, declaration.value);
  }
  const Raw owner = find_owner(member, self);
  if (owner.failed()) return owner;
  return Raw::of(*declaration.type, read_only | (owner.tag & Raw::read_only), owner.payload + declaration.value);
}

Raw store(const Declaration& declaration, Raw place, Raw value) {
  if (!declaration.type->is_scalar()) return assign(place, value);
  Temporaries temporaries;
  Raw scalar = convert_to_store(value, *declaration.type, temporaries);
  if (scalar.failed()) return scalar;
  if (const Raw checked = check_range(scalar, *declaration.metadata); checked.failed()) return checked;
  if (declaration.bit_width == 0) return assign_from(pointer(place.payload), scalar);
  const Raw checked = check_width(scalar, declaration.bit_width);
  if (!checked.failed()) write_bit_field(declaration, pointer(place.payload), scalar.payload);
  return checked;
}

Raw refuse_write(const Member& member) {
  return member.is_read_only() ? fail(ErrorKind::read_only, {"it is read-only"})
                               : fail(ErrorKind::read_only, {"the object is read-only"});
}

Raw get_data(const Member& member, Raw self) {
  const Declaration& declaration = declared(member);
  const Raw place = find_place(member, self);
  if (place.failed()) return place;
  if (declaration.bit_width != 0)
    return Raw::of(*declaration.type, Raw::immediate, read_bit_field(declaration, pointer(place.payload)));
  return present(place, declaration.is_static ? nullptr : Heap::owner_of(self));
}

Raw set_data(const Member& member, Raw self, Raw value) {
  const Raw place = find_place(member, self);
  if (place.failed()) return place;
  return place.tag & (Raw::read_only | Raw::immediate) ? refuse_write(member) : store(declared(member), place, value);
}

Raw view_data(const Member& member, Raw self) {
  if (declared(member).bit_width != 0) return fail(ErrorKind::unsupported, {"a bit-field has no address"});
  return find_place(member, self);
}

[[gnu::always_inline]] inline Raw call_on(const Member& member, const Function& function, Raw self,
                                          const Arguments& arguments, std::string_view verb) {
  if (declared(member).is_static || self.type().kind() == Kind::none) return call(function, done(), done(), arguments);
  const Raw owner = find_owner(member, self);
  return owner.failed() ? within_member(owner, verb, member) : call(function, owner, self, arguments);
}

Raw get_property(const Member& member, Raw self) noexcept {
  return guarded([&] {
    const Function& getter = declared(member).function;
    Raw value = call_on(member, getter, self, {}, "get");
    // A write to a copy would be lost, and one in place would go round the setter's back.
    const Type& type = member.type();
    const bool is_copy = getter.overloads[0]->result.passing == Passing::value && type.kind() != Kind::pointer;
    const bool is_guarded = (self.tag & Raw::read_only) || member.metadata().read_only;
    if (!value.failed() && !(value.tag & Raw::immediate) && (is_copy || is_guarded)) value.tag |= Raw::read_only;
    return value;
  });
}

Raw set_property(const Member& member, Raw self, Raw value) noexcept {
  return guarded([&] {
    const Declaration& declaration = declared(member);
    if (member.is_read_only() || (!declaration.is_static && (self.tag & Raw::read_only)))
      return within_member(refuse_write(member), "set", member);
    if (declaration.metadata->has_range() && declaration.type->is_scalar()) {
      Temporaries temporaries;
      value = convert_to_store(value, *declaration.type, temporaries);
      const Raw checked = value.failed() ? value : check_range(value, *declaration.metadata);
      if (checked.failed()) return within_member(checked, "set", member);
    }
    const View argument(value);
    Value result = Value::adopt(call_on(member, declaration.setter, self, {{&argument, 1}}, "set"));
    return result.raw().failed() ? result.detach() : done();
  });
}

Raw call_function(const Member& member, Raw self, const Arguments& arguments) noexcept {
  return guarded([&] { return call_on(member, declared(member).function, self, arguments, "call"); });
}

Raw call_compiled_function(const Member& member, Raw self, const Arguments& arguments) noexcept {
  if (!View(self).is_null()) return call_function(member, self, arguments);
  return fail(ErrorKind::null_value, {"cannot call a null ", self.type()});
}

Raw get_function(const Member& member, Raw self) {
  if (self.type().kind() == Kind::none || declared(member).is_static) return bind_method(member, done());
  const Raw owner = find_owner(member, self);
  return owner.failed() ? owner : bind_method(member, self);
}

/// Calls what a field or a property holds.
Raw call_value(const Member& member, Raw self, const Arguments& arguments) noexcept {
  return guarded([&] {
    Value value = Value::adopt(Members::slots(member).get(member, self));
    if (value.raw().failed()) return value.detach();
    const Raw result = invoke_value(value.raw(), arguments);
    return result.failed() ? within_member(result, "call", member) : result;
  });
}

/// Makes a slot of `body`, with "cannot get ..." or the like before its failures.
template <auto body, const std::string_view& verb, class... Rest>
Raw slot(const Member& member, Raw self, Rest... rest) noexcept {
  return guarded([&] {
    const Raw result = body(member, self, rest...);
    return result.failed() ? within_member(result, verb, member) : result;
  });
}

constexpr auto refuse = [](const Member& member, auto&&...) {
  return fail(ErrorKind::unsupported, {"it is a ", to_string(member.kind())});
};

constexpr auto refuse_ambiguous = [](const Member& member, auto&&...) {
  return fail(ErrorKind::ambiguous, {"the name is ambiguous between ", member.owner(), "::", member.name(), " and ",
                                     member.type(), "::", member.name()});
};

constexpr std::string_view getting = "get", setting = "set", calling = "call", viewing = "view";

template <auto body>
constexpr MemberSlots all_slots{slot<body, getting>, slot<body, setting, Raw>, slot<body, calling, const Arguments&>,
                                slot<body, viewing>};

/// Where a bool or number field lies in an object of a derived class, or behind a virtual base. The inline shortcut
/// misses those, and they are too common for the general way. Null if that way must look.
[[gnu::always_inline]] inline char* find_plain_field(const Declaration& field, Raw self) {
  const MemberTable& table = self.type().table();
  char* object = nullptr;
  if (field.kind != MemberKind::field || field.bit_width != 0 || !plain_builtin(*field.type) || &table == &empty_table)
    return nullptr;
  const Upcast* upcast = static_cast<const Table&>(table).find_ancestor(*field.owner);
  return upcast && !upcast->is_repeated && self.locate(object) ? (*upcast)(object) + field.value : nullptr;
}

Raw get_field(const Member& member, Raw self) noexcept {
  const Declaration& field = declared(member);
  const char* address = find_plain_field(field, self);
  if (!address) return slot<get_data, getting>(member, self);
  return Raw::of(*field.type, Raw::immediate, load_scalar(address, field.type->size()));
}

constexpr MemberSlots refusing = all_slots<refuse>;
constexpr MemberSlots data_slots{get_field, slot<set_data, setting, Raw>, call_value, slot<view_data, viewing>};
constexpr MemberSlots property_slots{get_property, set_property, call_value, refusing.view};
constexpr MemberSlots function_slots{slot<get_function, getting>, refusing.set, call_function, refusing.view};
constexpr MemberSlots call_operator_slots{function_slots.get, refusing.set, call_compiled_function, refusing.view};

}  // namespace

constinit const MemberSlots ambiguous_slots = all_slots<refuse_ambiguous>;

const MemberSlots& slots_for(const Declaration& declaration) noexcept {
  if (declaration.kind == MemberKind::function)
    return declaration.owner->kind() == Kind::func ? call_operator_slots : function_slots;
  return declaration.kind == MemberKind::property ? property_slots : data_slots;
}

Raw initialise(const Member& field, Raw self, Raw value) {
  const Raw place = find_place(field, self);
  const Raw stored =
      place.failed() ? place : store(declared(field), {place.tag & ~Raw::read_only, place.payload}, value);
  if (!stored.failed()) return stored;
  return within(stored, {"field ", field.name(), ": "}, field.name());
}

Raw fail_in_callee(const Member& member) noexcept { return fail_in(*member.overloads()[0]); }

}  // namespace detail

std::string_view to_string(MemberKind kind) noexcept {
  static constexpr std::array names{"field", "property", "variable", "constant", "function"};
  return names[static_cast<std::size_t>(kind)];
}

MemberKind Member::kind() const noexcept { return declaration_->kind; }
const Type& Member::owner() const noexcept { return *declaration_->owner; }
const Type& Member::type() const noexcept { return *declaration_->type; }
bool Member::is_static() const noexcept { return declaration_->is_static; }
bool Member::is_overlapping() const noexcept { return declaration_->is_overlapping; }
unsigned Member::bit_width() const noexcept { return declaration_->bit_width; }
std::size_t Member::offset() const noexcept { return kind() == MemberKind::field ? declaration_->value : 0; }

bool Member::is_read_only() const noexcept {
  const bool is_fixed =
      kind() == MemberKind::property ? declaration_->setter.overloads.empty() : declaration_->is_const;
  return is_fixed || declaration_->metadata->read_only;
}

std::span<const Overload* const> Member::overloads() const noexcept {
  return kind() == MemberKind::function ? declaration_->function.overloads : std::span<const Overload* const>();
}

const Metadata& Member::metadata() const noexcept {
  return overloads().empty() ? *declaration_->metadata : *overloads()[0]->metadata;
}

}  // namespace ilk
