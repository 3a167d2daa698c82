// Routes through a non-explicit constructor or conversion operator. One may apply, and it ranks last.
#include <algorithm>
#include <memory>

#include "core/call.hpp"

namespace ilk::detail {
namespace {

/// Brings what a user's function gave to the route's target.
Raw arrive(const Route& route, Raw given, Temporaries& temporaries) {
  if (given.failed()) return given;
  if (given.tag & Raw::counted) {
    const bool is_alone = given.object()->is_sole_owner();
    const std::uintptr_t read_only = given.tag & Raw::read_only;
    given = temporaries.keep(given);
    if (!is_alone) given.tag = (given.tag & ~Raw::movable) | read_only;
  }
  const Route rest = find_route(given, {route.target.type, Passing::const_reference}, false);
  return rest ? rest.step(rest, given, temporaries) : explain(rest, given);
}

Raw choose_constructor(const Type& type, const View& value, CallPlan& plan) {
  return choose_overload(table_of(type).contents->constructors, done(), {{&value, 1}}, false, plan);
}

Raw by_constructor(const Route& route, Raw from, Temporaries& temporaries) {
  const View value(from);
  return arrive(route, run_constructor(*route.constructor, value, temporaries), temporaries);
}

Raw by_operator(const Route& route, Raw from, Temporaries& temporaries) {
  return arrive(route, Members::slots(*route.via).call(*route.via, from, {}), temporaries);
}

}  // namespace

Route route_by_user(Raw from, PassedType to) {
  Route route;
  int found = 0;
  if (to.type->kind() == Kind::structure && !to.type->is_abstract() && !to.type->constructors().empty()) {
    auto plan = std::make_shared<CallPlan>();
    const Raw chosen = choose_constructor(*to.type, View(from), *plan);
    if (!chosen.failed()) {
      route = {.step = by_constructor, .rank = {Rank::user}, .constructor = plan, .consumes = plan->consumes};
      ++found;
    } else if (Error::adopt(chosen).kind() == ErrorKind::ambiguous) {
      return Route::refused(Route::Refusal::ambiguous);
    }
  }
  if (from.type().kind() != Kind::structure) return route;

  // Among the operators, the one whose result needs the least further conversion wins.
  Rank best;
  for (const Member* member : table_of(from.type()).conversions) {
    const auto is_usable = [&](const Overload* each) {
      return !each->is_explicit && (each->is_const || !(from.tag & Raw::read_only));
    };
    if (std::ranges::none_of(member->overloads(), is_usable)) continue;
    const Type& result = *member->overloads()[0]->result.type;
    const Route rest = find_route(Raw::of(result, Raw::movable, 0), {to.type, Passing::const_reference}, false);
    if (!rest || rest.rank.tier > Rank::conversion) continue;
    const int order = route.via ? compare(rest.rank, best) : 0;
    if (order > 0) continue;
    found = order < 0 ? 1 : found + 1;
    best = rest.rank;
    route = {.step = by_operator, .rank = {Rank::user, rest.rank.tier}, .via = member};
  }
  return found > 1 ? Route::refused(Route::Refusal::ambiguous) : route;
}

}  // namespace ilk::detail
