#include "classes/layout.hpp"

#include <algorithm>

#include "classes/class_state.hpp"

namespace ilk::detail {
namespace {

constexpr std::size_t round_up_to(std::size_t size, std::size_t align) { return (size + align - 1) / align * align; }

/// Gives the offset of room for one more value of `stored`, or for a boxed one.
std::size_t reserve_part(Layout& layout, const Type* stored) {
  const std::size_t align = stored ? stored->align() : alignof(Raw);
  const std::size_t offset = round_up_to(layout.size, align);
  layout.size = round_up_to(offset + (stored ? stored->size() : sizeof(Raw)), alignof(Raw));
  layout.align = std::max(layout.align, align);
  return offset;
}

Raw add_compiled_base(Layout& layout, const Type& base) {
  if (std::ranges::count(layout.parts, &base, &Part::owner) != 0) return done();
  if (base.kind() != Kind::structure)
    return fail(ErrorKind::wrong_type, {base, " cannot be a base, as it is not a described class"});
  const ShimRecord* shim = find_shim(base);
  const Type& stored = shim ? *shim->shim : base;
  if (const Raw refusal = check_constructible(stored); refusal.failed())
    return within(refusal, {base, " cannot be a base without a shim: "});
  layout.parts.push_back({&base, &stored, reserve_part(layout, &stored), shim, {}});
  layout.has_shim |= shim != nullptr;
  ++layout.base_count;
  return done();
}

Result<std::vector<Slot>> slots_in(const Value& declared) {
  if (declared.type() == type_of<std::vector<Slot>>()) return declared.as<std::vector<Slot>>();
  const Result<std::vector<std::string>> names = declared.as<std::vector<std::string>>();
  if (!names) return Error::adopt(within(names.error().detach(), {"__slots__: "}));
  return std::vector<Slot>(names->begin(), names->end());
}

Raw check_slot(const Slot& slot, const Layout& layout, const Namespace& body) {
  if (layout.is_metaclass) return fail(ErrorKind::wrong_type, {"a metaclass cannot have slots"});
  if (slot.name.empty()) return fail(ErrorKind::syntax, {"a slot needs a name"});
  if (body.find(slot.name))
    return fail(ErrorKind::ambiguous, {"the slot ", in_quotes(slot.name), " has the name of another attribute"});
  for (const Part& part : layout.parts) {
    if (part.is_base() ? part.owner->find_member(slot.name) != nullptr : part.slot().text == slot.name)
      return fail(ErrorKind::ambiguous, {"the slot ", in_quotes(slot.name), " would hide that of ", *part.owner});
  }
  if (slot.type && slot.type->is_run_time_class()) {
    return fail(ErrorKind::wrong_type, {"the slot ", in_quotes(slot.name), " cannot hold a ", *slot.type,
                                        " in place; give it a pointer to that class, or no type"});
  }
  if (slot.type && !slot.type->is_default_constructible())
    return within(fail_without_default(*slot.type), {"the slot ", in_quotes(slot.name), ": "});
  return done();
}

}  // namespace

Result<Layout> inherited_layout(const Bases& bases) {
  const ClassState* fullest = &state_of(object_class());
  const ClassState* metaclass = nullptr;
  bool has_dict = false;
  for (const Type& base : bases) {
    if (!base.is_run_time_class()) continue;
    const ClassState& state = state_of(base);
    const auto [mine, theirs] = std::ranges::mismatch(state.layout.parts, fullest->layout.parts);
    if (mine != state.layout.parts.end() && theirs != fullest->layout.parts.end()) {
      return Error::adopt(fail(ErrorKind::wrong_type, {"the layouts of ", fullest->type(), " and ", base,
                                                       " conflict, as each has slots or compiled bases of its own"}));
    }
    if (mine != state.layout.parts.end()) fullest = &state;
    if (state.layout.is_metaclass) metaclass = &state;
    has_dict |= state.layout.has_dict;
  }
  Layout layout = fullest->layout;
  for (const Type& base : bases) {
    if (base.is_run_time_class()) continue;
    if (const Raw added = add_compiled_base(layout, base); added.failed()) return Error::adopt(added);
  }
  if (metaclass && !layout.parts.empty()) {
    return Error::adopt(fail(ErrorKind::wrong_type, {"the layouts of ", metaclass->type(), " and ",
                                                     *layout.parts[0].owner, " conflict, as one is a metaclass"}));
  }
  layout.has_dict = has_dict;
  layout.is_metaclass = metaclass != nullptr;
  return layout;
}

Result<void> add_slots(Layout& layout, const Type& owner, Namespace& body) {
  const Value* declared = body.find("__slots__");
  if (!declared) return layout.has_dict = true, Result<void>();
  Result<std::vector<Slot>> listed = slots_in(*declared);
  if (!listed) return listed.error();
  layout.has_dict |= std::erase_if(*listed, [](const Slot& slot) { return slot.name == "__dict__"; }) != 0;

  std::vector<const Slot*> by_name;
  for (const Slot& slot : *listed) {
    if (const Raw checked = check_slot(slot, layout, body); checked.failed()) return Error::adopt(checked);
    body.set(slot.name, Value());
    by_name.push_back(&slot);
  }
  // Offsets go by name, so that classes with the same slots in any order are interchangeable.
  std::ranges::sort(by_name, {}, &Slot::name);
  const std::size_t first = layout.parts.size();
  layout.parts.resize(first + by_name.size());
  for (const Slot* slot : by_name) {
    const std::size_t offset = reserve_part(layout, slot->type.get());
    const std::size_t part = first + static_cast<std::size_t>(slot - listed->data());
    layout.parts[part] = {&owner, slot->type.get(), offset, nullptr, make_slot(*slot, offset, part)};
    body.set(slot->name, layout.parts[part].descriptor);
  }
  return {};
}

bool are_interchangeable(const Layout& a, const Layout& b) noexcept {
  const auto are_alike = [](const Part& x, const Part& y) {
    if (x.offset != y.offset || x.stored != y.stored || x.is_base() != y.is_base()) return false;
    return x.is_base() || x.slot().text == y.slot().text;
  };
  return a.has_dict == b.has_dict && a.is_metaclass == b.is_metaclass &&
         std::is_permutation(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end(), are_alike);
}

}  // namespace ilk::detail
