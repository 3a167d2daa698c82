// Choosing among overloads by C++'s rules, and saying why none fits.
#include <algorithm>

#include "core/call.hpp"

namespace ilk {
namespace detail {
namespace {

using Mode = Binding::Mode;

/// One overload against one call.
struct Match {
  const Overload* overload;
  Binding receiver = {};
  std::vector<Binding> bindings = {};
  std::vector<Rank> ranks = {};  // Of the caller's values, in the caller's order.
  std::vector<Extent> extents = {};
};

Mode mode_for(const Route& route, Raw from) {
  const auto [type, passing] = route.target;
  if (from.type() != *type || (from.tag & Raw::untyped && !type->is_scalar())) return Mode::follow;
  if (from.tag & Raw::immediate) return passing == Passing::value ? Mode::payload : Mode::follow;
  if (passing == Passing::value && type->is_scalar()) return Mode::load;
  const bool is_safe = passing == Passing::reference || passing == Passing::const_reference ||
                       (from.tag & Raw::movable) ||
                       (passing == Passing::value && (type->lifecycle().flags & ILK_TRIVIAL_COPY));
  return is_safe ? Mode::address : Mode::follow;
}

Raw bind_receiver(Match& match, Raw self) {
  const Overload& overload = *match.overload;
  if (overload.is_static) return done();
  if (self.type().kind() == Kind::none) return fail(ErrorKind::wrong_receiver, {"it needs an object"});
  // With no & or && in its declaration, a method takes an expiring object like any other.
  if (!overload.is_rvalue_only && !overload.is_lvalue_only && !overload.is_free_operator) self.tag &= ~Raw::movable;
  const Route route = find_route(self, {overload.owner, overload.receiver}, false);
  if (overload.is_rvalue_only && !(self.tag & Raw::movable)) {
    return fail(ErrorKind::wrong_receiver, {"it is declared with &&, so it needs a movable view of its object"});
  }
  if (!route && route.refusal == Route::Refusal::read_only)
    return fail(ErrorKind::read_only, {"it is not const, and the object is read-only"});
  if (!route) return explain(route, self);
  match.receiver = {mode_for(route, self), 0, route, nullptr};
  return done();
}

[[gnu::cold]] Raw fail_with_count(const Overload& overload, std::size_t given) {
  const std::size_t most = overload.parameters.size();
  const auto least = static_cast<std::size_t>(std::ranges::count(overload.parameters, false, &Parameter::has_default));
  const std::string range =
      least == most ? std::to_string(most) : std::to_string(least) + " to " + std::to_string(most);
  return fail(ErrorKind::wrong_arguments,
              {"it takes ", range, std::string_view(range == "1" ? " argument" : " arguments"), ", and got ", given});
}

/// Sets each parameter's source to the position of its argument, or leaves it `absent`.
constexpr std::uint8_t absent = 0xff;
Raw place_arguments(const Overload& overload, const Arguments& arguments, std::span<std::uint8_t> sources) {
  const auto& parameters = overload.parameters;
  if (arguments.values.size() > parameters.size()) return fail_with_count(overload, arguments.values.size());
  const std::size_t positional = arguments.values.size() - arguments.names.size();
  std::ranges::fill(sources, absent);
  for (std::size_t source = 0; source < arguments.values.size(); ++source) {
    std::size_t position = source;
    if (source >= positional) {
      const std::string_view name = arguments.names[source - positional];
      position = static_cast<std::size_t>(std::ranges::find(parameters, name, &Parameter::name) - parameters.begin());
      if (position == parameters.size() || name.empty()) {
        std::vector<std::string_view> names;
        for (const Parameter& parameter : parameters) names.push_back(parameter.name);
        return fail(ErrorKind::wrong_arguments, {"it has no parameter ", in_quotes(name), did_you_mean(name, names)});
      }
      if (sources[position] != absent)
        return fail(ErrorKind::wrong_arguments, {"it got two values for ", in_quotes(name)});
    }
    sources[position] = static_cast<std::uint8_t>(source);
  }
  return done();
}

/// Binds every argument, or fails with the reason.
Raw bind_arguments(Match& match, Raw self, const Arguments& arguments, bool allow_user) {
  const Overload& overload = *match.overload;
  const auto& parameters = overload.parameters;
  std::uint8_t sources[ILK_MAX_PARAMETERS];
  if (const Raw placed = place_arguments(overload, arguments, sources); placed.failed())
    return within_call(placed, overload);

  std::size_t count = parameters.size();
  while (count > parameters.size() - overload.thunk_defaults && sources[count - 1] == absent &&
         parameters[count - 1].default_value.is_void())
    --count;
  match.ranks.resize(arguments.values.size());
  match.extents = extents_of(overload);
  std::erase_if(match.extents, [&](const Extent& extent) {
    if (sources[extent.buffer] == absent || extent.bound + std::size_t{extent.form == Extent::Form::product} >= count)
      return true;
    const Type& given = arguments.values[sources[extent.buffer]].type();
    return given.kind() == Kind::pointer && !is_builtin(given, ILK_BUILTIN_NULL) &&
           given != target_type(*parameters[extent.buffer].type);
  });
  for (std::size_t position = 0; position < count; ++position) {
    const Parameter& parameter = parameters[position];
    const bool is_given = sources[position] != absent;
    if (!is_given && parameter.default_value.is_void()) {
      const Raw missing =
          parameter.has_default
              ? fail(ErrorKind::wrong_arguments,
                     {"only the function knows its default, so it cannot be left out before a later one"})
              : fail(ErrorKind::wrong_arguments, {"expected ", *parameter.type, ", got no argument"});
      return within_parameter(missing, overload, position);
    }
    const Raw from = is_given ? arguments.values[sources[position]].raw() : parameter.default_value.raw();
    const bool has_length = std::ranges::any_of(match.extents, [&](const Extent& extent) {
      return extent.buffer == position && extent.form != Extent::Form::end;
    });
    const Route route = parameter.metadata->adopts  ? route_to_adopted(from, parameter)
                        : is_raw_pointer(parameter) ? route_to_buffer(from, parameter, has_length, allow_user)
                                                    : find_route(from, parameter, allow_user);
    if (!route) return within_parameter(explain(route, from), overload, position);
    const Metadata* range = parameter.metadata->has_range() ? parameter.metadata : nullptr;
    const Mode mode = !is_given ? Mode::default_value : range || route.consumes ? Mode::follow : mode_for(route, from);
    match.bindings.push_back({mode, sources[position], route, range});
    if (is_given) match.ranks[sources[position]] = route.rank;
  }
  // The object comes last, so that it is blamed only by an overload that the arguments fit.
  const Raw bound = bind_receiver(match, self);
  return bound.failed() ? within_call(bound, overload) : done();
}

/// No worse for any argument, and better for one.
bool is_better(const Match& a, const Match& b) {
  const bool both_have_objects = !a.overload->is_static && !b.overload->is_static;
  int best = both_have_objects ? compare(a.receiver.route.rank, b.receiver.route.rank) : 0;
  if (best > 0) return false;
  for (std::size_t source = 0; source < a.ranks.size(); ++source) {
    const int order = compare(a.ranks[source], b.ranks[source]);
    if (order > 0) return false;
    best = std::min(best, order);
  }
  return best < 0;
}

[[gnu::cold]] Raw fail_among(ErrorKind kind, std::string_view problem, const Arguments& arguments,
                             std::vector<const Overload*> candidates) {
  std::vector<Ref<const Type>> types;
  for (const View& value : arguments.values.first(std::min<std::size_t>(arguments.values.size(), ILK_MAX_PARAMETERS)))
    types.emplace_back(value.type());
  const Overload& first = *candidates[0];
  const auto list = [problem, types = std::move(types), candidates = std::move(candidates)] {
    std::string text = "(";
    for (const Ref<const Type>& type : types) text.append(text.size() > 1 ? ", " : "").append(type->name());
    text.append(") ").append(problem);
    for (const Overload* candidate : candidates)
      text.append(candidate == candidates[0] ? " " : "; ").append(candidate->signature());
    return text;
  };
  return within_call(fail(kind, {list}), first);
}

}  // namespace

Raw choose_overload(const Function& function, Raw self, const Arguments& arguments, bool allow_user, CallPlan& plan) {
  std::vector<Match> viable;
  std::vector<Error> near_misses;  // The overloads that take this many arguments say best what is wrong.
  for (const Overload* overload : function.overloads) {
    if (!allow_user && overload->is_explicit) continue;
    Match match{overload};
    const Raw bound = bind_arguments(match, self, arguments, allow_user);
    if (!bound.failed()) {
      viable.push_back(std::move(match));
    } else if (Error error = Error::adopt(bound);
               function.overloads.size() == 1 || error.kind() != ErrorKind::wrong_arguments) {
      near_misses.push_back(std::move(error));
    }
  }
  if (viable.empty()) {
    const auto is_specific = [](const Error& error) {
      return error.kind() != ErrorKind::wrong_type && error.kind() != ErrorKind::null_value;
    };
    const auto found = near_misses.size() == 1 ? near_misses.begin() : std::ranges::find_if(near_misses, is_specific);
    if (found != near_misses.end()) return std::move(*found).detach();
    return fail_among(ErrorKind::no_matching_overload, "fits none of", arguments, function.overloads);
  }

  Match* best = viable.data();
  for (Match& match : viable) best = is_better(match, *best) ? &match : best;
  std::vector<const Overload*> tied;
  for (const Match& match : viable) {
    if (!is_better(*best, match)) tied.push_back(match.overload);
  }
  if (tied.size() > 1) return fail_among(ErrorKind::ambiguous, "is ambiguous between", arguments, std::move(tied));

  plan.overload = best->overload;
  plan.receiver = best->receiver;
  plan.bindings = std::move(best->bindings);
  const auto is_direct = [](const Binding& binding) { return binding.mode < Mode::follow; };
  plan.extents = std::move(best->extents);
  plan.is_direct = plan.extents.empty() && is_direct(plan.receiver) && std::ranges::all_of(plan.bindings, is_direct);
  plan.consumes = std::ranges::any_of(plan.bindings, [](const Binding& binding) { return binding.route.consumes; });
  const auto [result, passing] = plan.overload->result;
  const bool is_word = result->kind() == Kind::none || result->kind() == Kind::enumeration || plain_builtin(*result);
  plan.word_result = is_word && passing == Passing::value ? Raw::of(*result, Raw::immediate, 0).tag : 0;
  return done();
}

std::string qualified_name(const Type& owner, std::string_view name) {
  if (name.empty() || owner.size() == 0)
    return std::string(name.empty() ? owner.name() : name);  // A module's scope has no size.
  return std::string(owner.name()).append("::").append(name);
}

Raw within_call(Raw failure, const Overload& overload) {
  const auto action = [&overload] {
    return (overload.is_constructor() ? "cannot create " : "cannot call ") +
           qualified_name(*overload.owner, overload.name) + ": ";
  };
  return within(failure, {action});
}

Raw within_parameter(Raw failure, const Overload& overload, std::size_t position) {
  const auto which = [&overload, position] {
    const std::string_view name = overload.parameters[position].name;
    return "parameter " + std::to_string(position + 1) + (name.empty() ? "" : " (" + std::string(name) + ")") + ": ";
  };
  return within_call(within(failure, {which}), overload);
}

}  // namespace detail

std::string PassedType::spelling() const {
  std::string text(type->name());
  if (passing == Passing::const_reference)
    text = type->kind() == Kind::pointer && type->is_scalar() ? text + " const" : "const " + text;
  return text + (passing == Passing::value ? "" : passing == Passing::rvalue_reference ? "&&" : "&");
}

std::string Overload::signature() const {
  std::string text = detail::qualified_name(*owner, name) + "(";
  for (const Parameter& parameter : parameters) {
    if (&parameter != parameters.data()) text += ", ";
    text += parameter.spelling();
    if (!parameter.name.empty()) text.append(" ").append(parameter.name);
    if (parameter.has_default) text += " = ...";
  }
  return text + ")" + (is_const ? " const" : "") + (is_lvalue_only ? " &" : is_rvalue_only ? " &&" : "");
}

}  // namespace ilk
