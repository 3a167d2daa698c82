// Choosing the overload for Python's arguments. ilk chooses, unless an argument means nothing without its parameter.
#include "function.hpp"

#include <ilk/python/notes.hpp>

#include "classes.hpp"
#include "foreign.hpp"
#include "pointers.hpp"

namespace ilk::python {
namespace {

/// Past this many, a function's further combinations of arguments are chosen afresh on each call.
constexpr std::size_t max_plans = 64;

using Way = Passage::Way;

template <class Note>
std::optional<bool> noted(const Metadata& metadata) {
  const Note* note = metadata.find<Note>();
  return note ? std::optional(note->is_on) : std::nullopt;
}

bool has_same_names(PyObject* a, PyObject* b) {
  return a == b || (a && b && checked(PyObject_RichCompareBool(a, b, Py_EQ)));
}

bool is_kept_by_default(const Overload& overload, const Parameter& parameter) {
  const Type& type = *parameter.type;
  if (overload.is_constructor()) {
    const bool is_reference = parameter.passing == Passing::reference || parameter.passing == Passing::const_reference;
    return holds_pointers(*overload.owner) && ((is_reference && !type.is_scalar()) || holds_pointers(type));
  }
  return !overload.is_static && !overload.is_const && is_raw_pointer(type) && !type.is_elem_const();
}

/// Whether a result may be a view, such as a range or a slice of text. With no destructor, it can have made no copy.
bool may_be_view(PassedType result) {
  const Type& type = *result.type;
  if (is_span(type)) return true;
  return result.passing == Passing::value && is_class(type) && !is_tuple(type) && !type.lifecycle().destroy &&
         type.size() > sizeof(void*) && holds_pointers(type);
}

/// The arguments of one call, against the overloads of one function.
class Planner {
 public:
  Planner(const FunctionState& function, const CallArguments& arguments) : function_(function), arguments_(arguments) {
    if (arguments.receiver) receiver_ = conversion_.natural(arguments.receiver->object());
    for (PyObject* value : arguments.values) {
      const Sorted& sorted = sorts_.emplace_back(sort_of(value));
      views_.push_back(sorted.sort == Sort::loose ? stand_in(foreign_class(false)) : conversion_.natural(value));
    }
    for (std::size_t at = 0; at < arguments.name_count(); ++at)
      names_.push_back(declared_name(text_in(PyTuple_GET_ITEM(arguments.names, at))));
  }

  /// Whether other arguments of the same sorts would get the same plan.
  [[nodiscard]] bool is_reusable() const { return is_by_sort_ || function_.overloads.size() == 1; }

  Result<Plan> plan() {
    const Result<const Overload&> chosen = choose();
    if (!chosen) return chosen.error();
    const Overload& overload = *chosen;
    std::vector<Passage> passages;
    std::vector<View> views;
    for (std::size_t at = 0; at < views_.size(); ++at) {
      const Parameter& parameter = *parameter_at(overload, at);
      Passage& passage = passages.emplace_back(Passage{sorts_[at].key(), &parameter, fit(at, parameter)->way});
      const Sort sort = sorts_[at].sort;
      passage.is_kept = (sort == Sort::instance || sort == Sort::loose || sort == Sort::text) &&
                        noted<Keep>(*parameter.metadata).value_or(is_kept_by_default(overload, parameter));
      const Type& type = *parameter.type;
      const bool is_borrowed_text = type.kind() == Kind::string && type.is_borrowing();
      const bool is_referred_to = passage.is_kept && parameter.passing == Passing::const_reference && !type.is_scalar();
      if (sort != Sort::instance && passage.way != Way::pointed &&
          (is_referred_to || (is_borrowed_text && (passage.is_kept || sort == Sort::loose))))
        passage.way = Way::lasting;
      const bool is_own_text = sort == Sort::text && is_borrowed_text;
      passage.is_viewed =
          (is_own_text || sort == Sort::loose) && !overload.is_constructor() && may_be_view(overload.result);
      if (passage.is_viewed && is_own_text) passage.way = Way::lasting;
      passage.moves_early = (passage.way == Way::directed || passage.way == Way::lasting) && takes_ownership(type);
      views.push_back(view_for(at, passage.way, parameter));
    }
    Result<Choice> choice = Choice::among({{&overload}}, receiver_, {views, names_});
    if (!choice) return choice.error();
    for (std::size_t at = 0; at < names_.size(); ++at)
      names_[at] = passages[views.size() - names_.size() + at].parameter->name;
    return Plan{*std::move(choice),
                arguments_.receiver ? sort_of(arguments_.receiver->object()).key() : 0,
                Owned(arguments_.names),
                names_,
                std::move(passages),
                noted<ResultBorrows>(*overload.metadata),
                function_.always_releases_gil ? true : noted<ReleaseGil>(*overload.metadata),
                is_overridden(overload)};
  }

 private:
  struct Fit {
    Way way;
    int cost;
  };

  [[nodiscard]] bool is_overridden(const Overload& overload) const {
    if (overload.is_static || !overload.owner->is_polymorphic() || !reference_in(receiver_)) return false;
    return dict_of(Class(receiver_.type())).value().find(overload.name) != nullptr;
  }

  [[nodiscard]] std::string_view declared_name(std::string_view name) const {
    for (const Overload* overload : name.ends_with('_') ? function_.overloads : std::vector<const Overload*>()) {
      const auto& parameters = overload->parameters;
      if (std::ranges::count(parameters, name, &Parameter::name) != 0) return name;
      for (const Parameter& parameter : parameters) {
        if (!parameter.name.empty() && identifier(parameter.name) == name) return parameter.name;
      }
    }
    return name;
  }

  [[nodiscard]] const Parameter* parameter_at(const Overload& overload, std::size_t at) const {
    const auto& parameters = overload.parameters;
    const std::size_t positional = views_.size() - names_.size();
    if (at < positional) return at < parameters.size() ? &parameters[at] : nullptr;
    const auto found = std::ranges::find(parameters, names_[at - positional], &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
  }

  [[nodiscard]] View view_for(std::size_t at, Way way, const Parameter& parameter) const {
    const Type& type = *parameter.type;
    if (way == Way::pointed) return pointed_stand_in(parameter);
    if (way == Way::natural || way == Way::given) return way == Way::given ? views_[at].movable() : views_[at];
    return way == Way::lasting && !type.is_scalar() ? View(type, &type) : stand_in(type);
  }

  /// How an argument would reach a parameter, if at all.
  [[nodiscard]] std::optional<Fit> fit(std::size_t at, const Parameter& parameter) const {
    const Type& type = *parameter.type;
    const Sort sort = sorts_[at].sort;
    const bool is_by_value = parameter.passing == Passing::value || parameter.passing == Passing::rvalue_reference;
    if (sort == Sort::instance && !is_choice(type) &&
        (parameter.metadata->adopts || (is_by_value && takes_ownership(type))))
      return Fit{Way::given, conversion_cost(views_[at].movable(), parameter).value_or(mismatch_cost)};
    if (const std::optional<int> cost = sort == Sort::loose ? std::nullopt : conversion_cost(views_[at], parameter)) {
      const bool is_wrapped = type.kind() == Kind::interface || (is_choice(type) && sort == Sort::instance);
      return Fit{is_wrapped && sorts_[at].type != &type ? Way::directed : Way::natural, *cost};
    }
    if (sort == Sort::instance && !is_choice(type)) return std::nullopt;
    if (is_pointed(parameter)) {
      const std::optional<int> cost = pointed_cost(arguments_.values[at], parameter);
      if (cost) return Fit{Way::pointed, *cost};
    }
    const std::optional<int> cost = directed_cost(arguments_.values[at], type);
    return cost ? std::optional(Fit{Way::directed, *cost}) : std::nullopt;
  }

  Result<const Overload&> choose() {
    is_by_sort_ = std::ranges::count(sorts_, Sort::loose, &Sorted::sort) == 0;
    std::optional<Error> refusal;
    if (is_by_sort_) {
      const Result<Choice> choice = Choice::among(function_.overloads, receiver_, {views_, names_});
      if (choice) return choice->overload();
      if (refusal = choice.error(); refusal->kind() == ErrorKind::ambiguous) return *refusal;
    }
    is_by_sort_ = false;
    std::vector<const Overload*> best;
    std::vector<View> best_views;
    long best_cost = function_.is_binary ? mismatch_cost - 1 : LONG_MAX;
    for (const Overload* overload : function_.overloads) {
      std::vector<View> views = views_;
      long cost = 0;
      std::size_t fitted = 0;
      for (std::size_t at = 0; at < views.size(); ++at) {
        const Parameter* parameter = parameter_at(*overload, at);
        const std::optional<Fit> found = parameter ? fit(at, *parameter) : std::nullopt;
        if (!found) continue;
        views[at] = view_for(at, found->way, *parameter);
        cost += found->cost;
        ++fitted;
      }
      const Result<Choice> alone = Choice::among({{overload}}, receiver_, {views, names_});
      if (!alone &&
          (function_.overloads.size() == 1 || (fitted == views.size() && alone.error().kind() == ErrorKind::read_only)))
        refusal = alone.error();
      if (!alone || fitted != views.size() || cost > best_cost) continue;
      if (std::exchange(best_cost, cost) > cost) best.clear();
      if (best.empty()) best_views = std::move(views);
      best.push_back(overload);
    }
    if (best.size() > 1) {
      // Those that take the first one's types are left to C++'s rules. Python has no way to tell any others apart.
      const Result<Choice> choice = Choice::among(best, receiver_, {best_views, names_});
      if (choice) return choice->overload();
    }
    if (!best.empty()) return *best[0];
    return with_python_types(refusal);
  }

  /// Says which Python types stood behind the arguments that ilk knows only as objects.
  [[nodiscard]] Error with_python_types(std::optional<Error> refusal) const {
    if (!refusal) {
      const Result<Choice> choice = Choice::among(function_.overloads, receiver_, {views_, names_});
      if (!choice) refusal = choice.error();
    }
    std::string types;
    for (std::size_t at = 0; at < views_.size(); ++at) {
      if (sorts_[at].sort != Sort::loose) continue;
      types += (types.empty() ? " (argument " : ", argument ") + std::to_string(at + 1) + " is a " +
               Py_TYPE(arguments_.values[at])->tp_name;
    }
    if (refusal && types.empty()) return *refusal;
    const std::string message =
        refusal ? refusal->message() : "cannot call " + function_.qualified_name + " with these arguments";
    return {refusal ? refusal->kind() : ErrorKind::wrong_type, message + types + (types.empty() ? "" : ")")};
  }

  const FunctionState& function_;
  const CallArguments& arguments_;
  Conversion conversion_;
  View receiver_;
  std::vector<Sorted> sorts_;
  std::vector<View> views_;
  std::vector<std::string_view> names_;
  bool is_by_sort_ = false;
};

}  // namespace

std::shared_ptr<const Plan> plan_for(Function& function, const CallArguments& arguments) {
  FunctionState& state = *function.state;
  if (arguments.values.size() > ILK_MAX_PARAMETERS)
    raise(Error(ErrorKind::wrong_arguments, "cannot call " + state.qualified_name + " with so many arguments"));
  const std::uint64_t receiver_key = arguments.receiver ? sort_of(arguments.receiver->object()).key() : 0;
  std::uint64_t keys[ILK_MAX_PARAMETERS];
  std::ranges::transform(arguments.values, keys, [](PyObject* value) { return sort_of(value).key(); });
  for (std::size_t at = 0; at < state.plans.size(); ++at) {
    const Plan& plan = *state.plans[at];
    if (plan.receiver_key == receiver_key &&
        std::ranges::equal(plan.passages, std::span(keys, arguments.values.size()), {}, &Passage::key) &&
        has_same_names(plan.names.get(), arguments.names))
      return state.plans[at];
  }

  Planner planner(state, arguments);
  Result<Plan> made = planner.plan();
  if (!made) {
    const ErrorKind kind = made.error().kind();
    const bool is_other_type =
        kind == ErrorKind::wrong_type || kind == ErrorKind::no_matching_overload || kind == ErrorKind::null_value;
    if (state.is_binary && is_other_type) return nullptr;
    raise(made.error());
  }
  auto plan = std::make_shared<const Plan>(*std::move(made));
  const bool has_loose = std::ranges::count(plan->passages, Sorted{Sort::loose}.key(), &Passage::key) != 0;
  if (planner.is_reusable() && !(state.is_binary && has_loose) && state.plans.size() < max_plans) {
    state.plans.push_back(plan);
    offer_direct_call(function, plan, arguments);
  }
  return plan;
}

}  // namespace ilk::python
