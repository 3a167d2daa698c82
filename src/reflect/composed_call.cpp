// Calls through a composed func type, whose parameters and results are known only at run time.
#include <ilk/reflect/values.hpp>

#include "core/function.hpp"
#include "reflect/composed.hpp"

namespace ilk::detail {
namespace {

Raw check_argument_count(const Type& signature, const Arguments& arguments) {
  if (!arguments.names.empty()) return fail(ErrorKind::wrong_arguments, {"its parameters have no names"});
  const bool is_variadic = has_shape(signature, ILK_SHAPE_VARIADIC);
  const std::size_t fixed = signature.parameters().size() - is_variadic;
  if (is_variadic ? arguments.values.size() >= fixed : arguments.values.size() == fixed) return done();
  return fail(ErrorKind::wrong_arguments, {"expected ", std::string_view(is_variadic ? "at least " : ""), fixed,
                                           " arguments, got ", arguments.values.size()});
}

Raw convert_argument(Raw from, const Type& type, bool copies, Temporaries& temporaries) {
  const Passing passing = type.is_scalar() ? Passing::value
                          : copies         ? Passing::rvalue_reference
                                           : Passing::const_reference;
  const Route route = find_route(from, {&type, passing});
  const Raw converted = route ? follow(route, from, temporaries) : explain(route, from);
  // A body may use an argument more than once, so it must not be moved from unless nothing else will do.
  if (converted.failed() || !type.is_copyable()) return converted;
  return {converted.tag & ~Raw::movable, converted.payload};
}

Raw gather(std::span<const View> values, std::size_t first, const Type& slice_type, Temporaries& temporaries) {
  const Raw slice = temporaries.keep(make_default(slice_type));
  for (std::size_t position = first; position < values.size() && !slice.failed(); ++position) {
    const Raw added = append(slice, values[position].raw());
    if (added.failed()) return within(added, {"argument ", position + 1, ": "});
  }
  return slice.failed() ? slice : Raw{slice.tag & ~Raw::movable, slice.payload};
}

/// It is made on first use, as a result's type may be defined after the func is composed.
Result<const Type&> results_type(const Type& signature) {
  std::atomic<const Type*>& known = composed_of(signature)->results;
  if (const Type* type = known.load(std::memory_order_acquire)) return *type;
  std::list<std::string> names;
  std::vector<FieldSpec> fields;
  for (const PassedType& result : signature.results())
    fields.push_back({names.emplace_back(std::to_string(fields.size())), *result.type});
  const Result<const Type&> made = struct_of(fields);
  if (made) known.store(&*made, std::memory_order_release);
  return made;
}

Raw convert_results(const Value& given, const Type& signature) {
  const Result<const Type&> type = results_type(signature);
  if (!type) return type.error().detach();
  const std::size_t count = signature.results().size();
  const bool is_struct = given.kind() == Kind::structure;
  if ((is_struct ? given.type().fields().size() : is_sequence(given.type()) ? given.len().value() : 1) != count)
    return fail(ErrorKind::wrong_type, {"expected ", count, " values, got ", given.type()});
  Value results = Value::adopt(make_default(*type));
  for (std::size_t position = 0; position < count && !results.raw().failed(); ++position) {
    const Raw part = detach(is_struct ? given.type().fields()[position]->view(given) : given.index(position));
    const Raw stored = part.failed() ? part : initialise(*type->fields()[position], results.raw(), part);
    if (stored.failed()) return stored;
  }
  return results.detach();
}

/// What comes of this never borrows, so it outlives the arguments.
Raw convert_result(Value given, const Type& signature) {
  if (signature.results().empty()) return done();
  if (signature.results().size() > 1) return convert_results(given, signature);
  const Type& type = *signature.results()[0].type;
  Temporaries temporaries;
  const Raw converted = convert_to_store(argument(std::move(given)).raw(), type, temporaries);
  return converted.failed() || type.is_scalar() ? converted : make_copy(converted);
}

}  // namespace

Raw call_as(const Type& signature, Raw target, Raw receiver, const Arguments& arguments, bool copies) {
  if (const Raw checked = check_argument_count(signature, arguments); checked.failed()) return checked;
  Temporaries temporaries;
  View views[ILK_MAX_PARAMETERS + 1];
  std::size_t count = 0;
  if (!View(receiver).is_void()) views[count++] = View(receiver);
  const std::span<const PassedType> parameters = signature.parameters();
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    const Type& type = *parameters[position].type;
    const bool gathers = has_shape(signature, ILK_SHAPE_VARIADIC) && position + 1 == parameters.size();
    const Raw passed = gathers ? gather(arguments.values, position, type, temporaries)
                               : convert_argument(arguments.values[position].raw(), type, copies, temporaries);
    if (passed.failed() && gathers) return passed;
    if (passed.failed()) return within(passed, {"argument ", position + 1, ": "});
    views[count++] = View(passed);
  }
  // A target that gathers its own arguments must not get them gathered already.
  const bool spreads = has_shape(signature, ILK_SHAPE_VARIADIC) && is_counted(target.type(), Kind::func) &&
                       has_shape(target.type(), ILK_SHAPE_VARIADIC);
  const Raw given =
      spreads ? detach(invoke_spread(View(target), {views, count})) : invoke_value(target, {{views, count}});
  if (given.failed()) return given;
  const Raw result = convert_result(Value::adopt(given), signature);
  if (!result.failed()) return result;
  return within(result, {"the result: "});
}

Raw call_composed_func(Raw self, const Arguments& arguments) {
  const Raw place = place_of(self);
  if (place.failed()) return place;
  const Value body = *static_cast<const Value*>(pointer(place.payload));  // The call may assign to the func.
  const Raw result = call_as(self.type(), body.raw(), done(), arguments, true);
  if (!result.failed()) return result;
  return within(result, {"in a ", self.type(), ": "});
}

}  // namespace ilk::detail
