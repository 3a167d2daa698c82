// Making the plans of call sites, and following those that run a method.
#include <algorithm>

#include "classes/attributes.hpp"

namespace ilk {
namespace detail {
namespace {

/// What `self` has been seen to do, as a word for the cache. `self` is an instance that is not a class.
class Planner {
 public:
  Planner(Raw self, const Name& name)
      : state_(state_of(self.type())), lookup_(lookup_of(self.type())), entry_(lookup_.find(name)), name_(name) {}

  [[nodiscard]] std::uint64_t for_get() const {
    if (lookup_.hook(Hook::getattribute)) return SitePlan::none;
    // If a getter finds nothing, `__getattr__` has to follow.
    if (entry_ && entry_->role == Role::property && !lookup_.hook(Hook::getattr)) return to_body(SitePlan::getter);
    return to_storage(&Shortcut::readable);
  }

  [[nodiscard]] std::uint64_t for_set() const {
    return lookup_.hook(Hook::setattr) ? SitePlan::none : to_storage(&Shortcut::writable);
  }

  [[nodiscard]] std::uint64_t for_call() const {
    const bool is_plain = !lookup_.hook(Hook::getattribute) && entry_ && entry_->role == Role::method &&
                          state_.keys.find(name_) == SharedKeys::none;
    return is_plain ? to_body(SitePlan::method) : SitePlan::none;
  }

 private:
  [[nodiscard]] std::uint64_t plan(unsigned way, std::size_t place) const {
    return place < SitePlan::places ? state_.type().version() | SitePlan::first(way) | place : SitePlan::none;
  }

  [[nodiscard]] std::uint64_t to_body(SitePlan::Way way) const {
    if (!entry_->body || !entry_->body->takes_first) return SitePlan::none;
    return plan(way, static_cast<std::size_t>(entry_ - lookup_.entries.data()));
  }

  [[nodiscard]] std::uint64_t to_storage(std::uint8_t Shortcut::* builtin) const {
    // A plain class attribute may be replaced by a descriptor only by a change that ends the version.
    if (!entry_ || (entry_->value && is_plain_value(*entry_->value))) {
      const std::uint32_t index = state_.keys.find(name_);
      return index == SharedKeys::none ? SitePlan::none : plan(SitePlan::shared_key, index);
    }
    if (const SlotState* slot = entry_->slot) {
      if (!slot->type) return plan(SitePlan::boxed_slot, slot->offset);
      return plain_builtin(*slot->type) ? plan(plain_builtin(*slot->type), slot->offset) : SitePlan::none;
    }
    if (!entry_->member) return SitePlan::none;
    const Shortcut& shortcut = MemberAccess::shortcut(*entry_->member);
    if (shortcut.*builtin == 0) return SitePlan::none;
    const Part& part = *std::ranges::find(state_.layout.parts, entry_->owner, &Part::owner);
    return plan(shortcut.*builtin, part.base_offset() + static_cast<std::size_t>(shortcut.offset));
  }

  const ClassState& state_;
  const Lookup& lookup_;
  const Entry* entry_;
  const Name& name_;
};

/// Notes the plan, and does this use in the ordinary way.
template <class OnInstance, class OnOther>
[[gnu::noinline]] Raw plan_and_use(Atomic<std::uint64_t>& cache, std::uint64_t (Planner::*plan)() const, Raw object,
                                   const Name& name, OnInstance on_instance, OnOther on_other) noexcept {
  return guarded([&] {
    if (!is_instance_handle(object)) return on_other();
    const Raw self = as_instance(object);
    if (!class_in(self)) {
      const std::uint64_t made = (Planner(self, name).*plan)();
      if (made != SitePlan::none && made != cache.load(MemoryOrder::relaxed)) cache.store(made, MemoryOrder::relaxed);
    }
    return on_instance(self);
  });
}

[[gnu::always_inline]] inline Raw run_planned(Raw object, std::uint64_t index, const Arguments& arguments) noexcept {
  const Type& type = object.object()->type();
  const Entry& entry = state_of(type).lookup.load(std::memory_order_acquire)->entries[index];
  const Raw self = Raw::of(type, object.tag & (Raw::counted | Raw::read_only), object.payload);
  return run_body(*entry.body, self, entry.owner, arguments);
}

constexpr Arguments no_site_arguments{};

}  // namespace
}  // namespace detail

using detail::Planner;
using detail::Raw;

Raw Site::get_in_library(std::uintptr_t tag, IlkWord payload) const noexcept {
  const Raw object{tag, payload};
  if (const std::uint64_t index = plan_for(get_, object, 0) - Plan::first(Plan::getter); index < Plan::places)
      [[likely]]
    return detail::run_planned(object, index, detail::no_site_arguments);
  return detail::plan_and_use(
      get_, &Planner::for_get, object, name_.name(), [this](Raw self) { return detail::get_from(self, name_.name()); },
      [this, object] { return detail::detach(View(object).get(name_)); });
}

Raw Site::set_in_library(std::uintptr_t tag, IlkWord payload, Raw value) const noexcept {
  const Raw object{tag, payload};
  return detail::plan_and_use(
      set_, &Planner::for_set, object, name_.name(),
      [&](Raw self) { return detail::set_on(self, name_.name(), value); },
      [&] { return detail::set_attribute(object, name_.text(), value); });
}

Raw Site::call_in_library(std::uintptr_t tag, IlkWord payload, const Arguments& arguments) const noexcept {
  const Raw object{tag, payload};
  const std::uint64_t index = plan_for(call_, object, 0) - Plan::first(Plan::method);
  if (index < Plan::places && !detail::head_of(object).extras) [[likely]]
    return detail::run_planned(object, index, arguments);
  return detail::plan_and_use(
      call_, &Planner::for_call, object, name_.name(),
      [this, &arguments](Raw self) { return detail::call_on(self, name_.name(), arguments); },
      [this, object, &arguments] { return detail::call_attribute(object, name_.text(), arguments); });
}

}  // namespace ilk
