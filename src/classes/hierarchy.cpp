// Bases and subclasses: the C3 linearisation, and changing the bases of a class.
#include <algorithm>
#include <unordered_set>

#include "classes/class_state.hpp"
#include "core/immortal.hpp"

namespace ilk {
namespace detail {
namespace {

using Order = std::vector<const Type*>;
using OrderView = std::span<const Type* const>;

Order order_of(const Type& type) {
  return type.is_run_time_class() ? state_of(type).mro : Order{&type, &object_class().as_type()};
}

Error fail_clash(const std::vector<OrderView>& lists) {
  Order heads;
  std::string names;
  for (const OrderView list : lists) {
    if (std::ranges::count(heads, list[0]) != 0) continue;
    names.append(heads.empty() ? "" : " and ").append(list[0]->name());
    heads.push_back(list[0]);
  }
  return {ErrorKind::wrong_type, "its bases disagree on the order of " + names + ", so there is no consistent MRO"};
}

/// Takes, again and again, the first head that is in no list's tail.
Result<void> merge_orders(std::vector<OrderView> lists, Order& merged) {
  std::unordered_map<const Type*, std::size_t> in_tails;
  for (const OrderView list : lists) {
    for (const Type* type : list.subspan(1)) ++in_tails[type];
  }
  while (!lists.empty()) {
    const auto free = std::ranges::find_if(lists, [&](OrderView list) { return in_tails[list[0]] == 0; });
    if (free == lists.end()) return fail_clash(lists);
    merged.push_back(free->front());
    for (OrderView& list : lists) {
      if (list[0] != merged.back()) continue;
      list = list.subspan(1);
      if (!list.empty()) --in_tails[list[0]];
    }
    std::erase_if(lists, [](OrderView list) { return list.empty(); });
  }
  return {};
}

/// A class and all its subclasses, each after its bases: a subclass always has the longer MRO.
std::vector<ClassState*> family_of(ClassState& state) {
  std::vector<ClassState*> family{&state};
  std::unordered_set<const Type*> seen;
  for (std::size_t next = 0; next < family.size(); ++next) {
    for (const Type* subclass : family[next]->subclasses) {
      if (seen.insert(subclass).second) family.push_back(&state_of(*subclass));
    }
  }
  std::ranges::stable_sort(family, {}, [](const ClassState* each) { return each->mro.size(); });
  return family;
}

Raw check_new_bases(const ClassState& state, const Bases& bases) {
  const Type& type = state.type();
  if (bases.empty()) return fail(ErrorKind::wrong_type, {"a class needs at least one"});
  for (const Type& base : bases) {
    if (base.is_run_time_class() && std::ranges::count(state_of(base).mro, &type) != 0)
      return fail(ErrorKind::wrong_type, {base, " would be its own ancestor"});
  }
  const Result<const Type&> metaclass = choose_metaclass(type.type(), bases);
  if (!metaclass) return metaclass.error().detach();
  if (*metaclass != type.type()) return fail(ErrorKind::wrong_type, {"they need the metaclass ", *metaclass});
  const Result<Layout> layout = inherited_layout(bases);
  if (!layout) return layout.error().detach();
  const auto own = std::ranges::find(state.layout.parts, &type, &Part::owner);
  if (std::ranges::equal(layout->parts, std::span(state.layout.parts.begin(), own)) &&
      layout->is_metaclass == state.layout.is_metaclass && (state.layout.has_dict || !layout->has_dict)) {
    return done();
  }
  return fail(ErrorKind::wrong_type, {"they would change the layout of its instances"});
}

void remove_links(const Bases& bases, ClassState::Links& links) noexcept {
  auto link = links.begin();
  for (const Type& base : bases) {
    if (base.is_run_time_class() && link != links.end()) state_of(base).subclasses.erase(*link++);
  }
  links.clear();
}

/// Gives `bases` the old ones. Needs the lock.
Raw exchange_bases(ClassState& state, Bases& bases) {
  if (const Raw refusal = check_new_bases(state, bases); refusal.failed()) return refusal;
  const std::vector<ClassState*> family = family_of(state);
  std::vector<Order> old_orders;
  old_orders.reserve(family.size());
  ClassState::Links links;
  const auto exchange = [&] { std::swap(state.bases, bases), std::swap(state.links, links); };
  exchange();
  const Raw outcome = guarded([&] {
    for (ClassState* each : family) {
      Result<Order> order = linearise(each->type(), each->bases);
      if (!order) return within(order.error().detach(), {"in ", each->type(), ", "});
      old_orders.push_back(std::exchange(each->mro, *std::move(order)));
      update_ancestors(each->type());
    }
    link_to_bases(state);
    return done();
  });
  if (outcome.failed()) {
    exchange();
    for (std::size_t index = 0; index < old_orders.size(); ++index) {
      family[index]->mro = std::move(old_orders[index]);
      update_ancestors(family[index]->type());  // Going back needs no memory.
    }
  }
  remove_links(bases, links);
  forget_lookups(state.type());
  choose_type_slots(state);
  return outcome;
}

}  // namespace

Result<Order> linearise(const Type& type, const Bases& bases) {
  const auto too_long = [] {
    return Error(ErrorKind::unsupported, "an MRO may have at most " + std::to_string(max_mro_length) + " classes");
  };
  if (bases.size() >= max_mro_length) return too_long();
  Order merged;
  if (bases.size() == 1) {
    merged = order_of(bases[0]);
  } else {
    Order direct;
    std::vector<Order> orders;
    for (const Type& base : bases) {
      if (std::ranges::count(direct, &base) != 0)
        return Error::adopt(fail(ErrorKind::wrong_type, {base, " is given twice as a base"}));
      direct.push_back(&base);
      orders.push_back(order_of(base));
    }
    orders.push_back(std::move(direct));
    if (const Result<void> outcome = merge_orders({orders.begin(), orders.end()}, merged); !outcome)
      return outcome.error();
  }
  merged.insert(merged.begin(), &type);
  if (merged.size() > max_mro_length) return too_long();
  return merged;
}

void link_to_bases(ClassState& state) {
  state.links.reserve(state.bases.size());
  for (const Type& base : state.bases) {
    if (!base.is_run_time_class()) continue;
    ClassState::Subclasses& siblings = state_of(base).subclasses;
    state.links.push_back(siblings.insert(siblings.end(), &state.type()));
  }
}

void unlink_from_bases(ClassState& state) noexcept { remove_links(state.bases, state.links); }

}  // namespace detail

Bases Class::bases() const {
  if (as_type().is_run_time_class()) return detail::state_of(*this).bases;
  Bases compiled;
  for (const Base& base : as_type().bases()) compiled.emplace_back(*base.type);
  return compiled;
}

std::vector<Class> Class::mro() const {
  std::vector<Class> classes;
  for (const Type* type : detail::order_of(*this)) classes.emplace_back(*type);
  return classes;
}

std::vector<Class> Class::subclasses() const {
  std::vector<Class> alive;
  if (!as_type().is_run_time_class()) return alive;
  const auto lock = detail::lock_registry();
  const detail::ClassState::Subclasses& listed = detail::state_of(*this).subclasses;
  alive.reserve(listed.size());
  for (const Type* type : listed) {
    if (type->is_immortal()) {
      alive.emplace_back(*type);
    } else if (const Ref<const Object> held = detail::state_of(*type).weak_self.lock_object()) {
      alive.emplace_back(*type);
    }
  }
  return alive;
}

Result<void> Class::set_bases(const Bases& bases) const noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    if (const Raw refusal = detail::check_changeable(*this); refusal.failed()) return refusal;
    Bases exchanged = bases;  // The old ones end once the lock has.
    const auto lock = detail::lock_registry();
    const Raw outcome = detail::exchange_bases(detail::state_of(*this), exchanged);
    return outcome.failed() ? detail::within(outcome, {"cannot change the bases of ", as_type(), ": "}) : outcome;
  }));
}

}  // namespace ilk
