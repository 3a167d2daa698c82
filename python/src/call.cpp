// Running a plan: the arguments, what is kept, the GIL and the result.
#include "function.hpp"

#include <ilk/python/notes.hpp>

#include "classes.hpp"
#include "foreign.hpp"
#include "pointers.hpp"

namespace ilk::python {
namespace {

View pass_instance(Conversion& conversion, const Passage& passage, Instance& instance) {
  const Parameter& parameter = *passage.parameter;
  const Type& type = *parameter.type;
  if (!is_raw_pointer(type) && !instance.type().is_a(type)) return conversion.to(instance.object(), type);
  const bool may_change = is_raw_pointer(type) ? !type.is_elem_const() : parameter.passing == Passing::reference;
  if (may_change && instance.exports && instance.type().kind() == Kind::slice) check_resizable(instance);
  const View view = conversion.natural(instance.object(), may_change ? Pin::call : Pin::reading_call);
  if (is_void_pointer(type) && is_class(view.type())) remember_user_data(instance.object(), view.address());
  if (passage.is_kept && (is_raw_pointer(type) || parameter.passing != Passing::value)) {
    conversion.referents.emplace_back(instance.object());
  } else if (passage.is_kept) {
    add_referents(instance, conversion.referents);
  }
  return in_place(view);
}

View pass(Conversion& conversion, const Passage& passage, PyObject* object) {
  const Type& type = *passage.parameter->type;
  switch (passage.way) {
    case Passage::Way::given:
      return conversion.give(instance_at(object));
    case Passage::Way::lasting:
      return conversion.lasting(object, type);
    case Passage::Way::pointed:
      return pass_pointed(conversion, object, *passage.parameter);
    case Passage::Way::directed:
      return conversion.hold(conversion.make(object, type)).movable();
    case Passage::Way::natural:
      break;
  }
  Instance* instance = as_instance(object);
  return instance ? pass_instance(conversion, passage, *instance) : conversion.natural(object);
}

/// A function that has no object may keep a listener that it is given, and has no owner to keep it for it.
bool is_global_listener(const Overload& overload, const Passage& passage, PyObject* object) {
  const Type& type = *passage.parameter->type;
  return overload.is_static && overload.result.type->kind() == Kind::none && is_raw_pointer(type) &&
         !type.is_elem_const() && type.elem()->is_polymorphic() && as_instance(object) && instance_at(object).is_held &&
         !passage.parameter->metadata->find<Keep>();
}

/// Runs `convert()` for one argument, and says which if it fails.
template <class Convert>
auto for_parameter(const Overload& overload, const Parameter& parameter, Convert convert) try {
  return convert();
} catch (const Exception& failure) {
  raise(failure.error().within("cannot call " + overload.signature() + ": parameter " +
                               std::to_string(&parameter - overload.parameters.data() + 1) +
                               (parameter.name.empty() ? "" : " (" + std::string(parameter.name) + ")") + ": "));
}

/// Leaves among the conversion's referents only what the receiver is to keep.
View pass_and_keep(Conversion& conversion, const Overload& overload, const Passage& passage, PyObject* object) {
  const std::size_t kept = conversion.referents.size();
  const View view = for_parameter(overload, *passage.parameter, [&] { return pass(conversion, passage, object); });
  const bool is_kept = passage.is_kept || passage.way == Passage::Way::given || passage.moves_early ||
                       (passage.way == Passage::Way::pointed && !passage.parameter->metadata->find<Keep>() &&
                        is_user_data(object, *passage.parameter->type));
  if (passage.is_viewed)
    conversion.viewed.insert(conversion.viewed.end(), conversion.referents.begin() + kept, conversion.referents.end());
  if (!is_kept) {
    conversion.hold_referents(kept);
    conversion.referents.resize(kept);
  }
  if (is_global_listener(overload, passage, object)) conversion.referents.emplace_back(object);
  return view;
}

/// What moves instances as it is converted comes last, once nothing can be refused.
void pass_all(Conversion& conversion, const Plan& plan, const CallArguments& arguments, std::span<View> views) {
  const Overload& overload = plan.choice.overload();
  std::vector<std::pair<std::size_t, Owned>> moving;
  for (std::size_t at = 0; at < views.size(); ++at) {
    const Passage& passage = plan.passages[at];
    if (passage.moves_early) moving.emplace_back(at, arguments.values[at]);
    views[at] = passage.moves_early ? stand_in(*passage.parameter->type)
                                    : pass_and_keep(conversion, overload, passage, arguments.values[at]);
  }
  if (moving.empty()) return;
  plan.choice.check(views).value();
  {
    Rehearsal rehearsal;
    for (auto& each : moving) {
      const Parameter& parameter = *plan.passages[each.first].parameter;
      each.second =
          for_parameter(overload, parameter, [&] { return rehearsal.check(each.second.get(), *parameter.type); });
    }
  }
  for (const auto& [at, object] : moving)
    views[at] = pass_and_keep(conversion, overload, plan.passages[at], object.get());
}

/// Makes a call the one that callbacks on this thread belong to.
class CurrentCall {
 public:
  explicit CurrentCall(const Sources& sources) noexcept : outer_(std::exchange(current_call, &sources)) {}
  CurrentCall(const CurrentCall&) = delete;
  ~CurrentCall() { current_call = outer_; }

 private:
  const Sources* outer_;
};

}  // namespace

thread_local constinit const Sources* current_call = nullptr;

Owned call(Function& function, const CallArguments& arguments, const CallHooks& hooks) {
  const std::shared_ptr<const Plan> plan = plan_for(function, arguments);
  if (!plan) return Owned(Py_NotImplemented);
  const Overload& overload = plan->choice.overload();
  Instance* const receiver = overload.is_static ? nullptr : arguments.receiver;

  Conversion conversion;
  const View self = receiver ? conversion.natural(receiver->object()) : View();
  alignas(View) std::byte room[ILK_MAX_PARAMETERS * sizeof(View)];
  const std::span<View> views(reinterpret_cast<View*>(room), arguments.values.size());
  pass_all(conversion, *plan, arguments, views);
  if (!overload.is_constructor()) keep_all(receiver, conversion.referents);
  if (conversion.calls_back) {
    if (receiver) mark_calling_back(*receiver);
    for (std::size_t at = 0; at < views.size(); ++at) {
      const Parameter& parameter = *plan->passages[at].parameter;
      const bool may_change = parameter.passing == Passing::reference ||
                              (parameter.type->kind() == Kind::pointer && !parameter.type->is_elem_const());
      if (Instance* instance = may_change ? as_instance(arguments.values[at]) : nullptr) mark_calling_back(*instance);
    }
  }

  const Sources sources{receiver, arguments.values, plan->result_borrows};
  // C++ may wait for a thread that is waiting to call Python.
  const bool may_wait = !plan->releases_gil.has_value() && python_objects_held &&
                        (conversion.calls_back || (!receiver && !overload.is_constructor()));
  wait_for_turn();
  Result<Value> result = [&] {
    const CurrentCall current(sources);
    const HoldingTurn turn(may_wait ? &overload : nullptr);
    const WithoutGil unlocked(plan->releases_gil.value_or(false));
    if (hooks.run) return hooks.run({views, plan->declared_names});
    if (plan->is_overridden) return super(self.type(), self).call_with(overload.name, {views, plan->declared_names});
    return plan->choice.call(in_place(self), views);
  }();
  if (result || result.error().kind() == ErrorKind::exception) conversion.commit();
  conversion.unpin();

  Value value = std::move(result).value();
  if (!overload.is_constructor()) {
    Owned given = hooks.finish ? hooks.finish(std::move(value), sources) : to_python(std::move(value), sources);
    if (Instance* view = conversion.viewed.empty() ? nullptr : as_instance(given.get())) {
      for (const Owned& each : conversion.viewed) keep_at(view, each.get(), false, each.get());
    }
    return given;
  }
  Owned made = hooks.finish ? hooks.finish(std::move(value), sources) : made_here(std::move(value));
  keep_all(&instance_at(made.get()), conversion.referents);
  if (conversion.calls_back) mark_calling_back(instance_at(made.get()));
  return made;
}

Owned call_dynamic(const CallArguments& arguments, const std::function<Result<Value>(const Arguments&)>& run) {
  Conversion conversion;
  if (arguments.receiver) conversion.natural(arguments.receiver->object());
  std::vector<View> views;
  std::vector<std::string_view> names;
  for (PyObject* value : arguments.values) {
    const Instance* instance = as_instance(value);
    const bool is_stored = sort_of(value).sort == Sort::loose || (instance && !is_native(Py_TYPE(value)));
    views.push_back(is_stored ? conversion.hold(conversion.stored(value, true)) : conversion.natural(value));
  }
  for (std::size_t at = 0; at < arguments.name_count(); ++at)
    names.push_back(text_in(PyTuple_GET_ITEM(arguments.names, at)));
  const Sources sources{arguments.receiver, arguments.values};
  wait_for_turn();
  Result<Value> result = [&] {
    const CurrentCall current(sources);
    const HoldingTurn turn(conversion.calls_back ? &run.target_type() : nullptr);
    return run({views, names});
  }();
  conversion.unpin();
  return to_python(std::move(result).value(), sources);
}

}  // namespace ilk::python
