// Making objects by their constructors.
#include <algorithm>

#include "core/call.hpp"
#include "core/convert.hpp"

namespace ilk {
namespace detail {
namespace {

/// Whether two fields are members of one union, so that setting one would lose the other.
bool share_bytes(const Member& a, const Member& b) {
  return a.is_overlapping() && b.is_overlapping() && a.owner() == b.owner() &&
         (a.bit_width() == 0 || b.bit_width() == 0) && a.offset() < b.offset() + b.type().size() &&
         b.offset() < a.offset() + a.type().size();
}

/// What storing a value may do to it, in the order in which values are stored, so that a refusal precedes the moves.
enum class Taking { leaves, converts, moves };

Taking taking_of(Raw value, const Type& field) {
  if (!(value.tag & Raw::movable) || field.is_scalar()) return Taking::leaves;
  if (value.type() == field) return Taking::moves;
  return find_route(value, {&field, Passing::const_reference}) ? Taking::converts : Taking::leaves;
}

/// Sets the fields of a default-constructed aggregate, as a braced list or designated initialisers would.
Raw fill_aggregate(View object, const Arguments& arguments) {
  std::vector<const Member*> fields;
  fields.reserve(object.type().fields().size());
  for (const Member* field : object.type().fields()) {
    if (field->kind() == MemberKind::field) fields.push_back(field);
  }
  const std::size_t positional = arguments.values.size() - arguments.names.size();
  if (positional > fields.size()) {
    return fail(ErrorKind::wrong_arguments,
                {"it has ", fields.size(), " fields, and got ", arguments.values.size(), " values"});
  }
  fields.resize(positional);
  for (const std::string_view name : arguments.names) {
    const Result<const Member&> field = object.type().member(name);
    if (!field) return field.error().detach();
    if (field->is_static()) return fail(ErrorKind::wrong_arguments, {in_quotes(name), " is not a field"});
    if (std::ranges::count(fields, &*field) != 0)
      return fail(ErrorKind::wrong_arguments, {"it got two values for ", in_quotes(name)});
    fields.push_back(&*field);
  }
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    if (!(*field)->is_overlapping()) continue;
    const auto other =
        std::find_if(fields.begin(), field, [&](const Member* each) { return share_bytes(*each, **field); });
    if (other == field) continue;
    return fail(ErrorKind::wrong_arguments, {"it got values for both ", in_quotes((*other)->name()), " and ",
                                             in_quotes((*field)->name()), ", which are members of one union"});
  }
  std::size_t left = fields.size();
  for (const Taking turn : {Taking::leaves, Taking::converts, Taking::moves}) {
    for (std::size_t position = 0; left != 0 && position < fields.size(); ++position) {
      const Raw value = arguments.values[position].raw();
      if (taking_of(value, fields[position]->type()) != turn) continue;
      if (const Raw set = initialise(*fields[position], object.raw(), value); set.failed()) return set;
      --left;
    }
  }
  return done();
}

Raw create_without_constructor(const Type& type, const Arguments& arguments) {
  if (const Raw refusal = check_constructible(type); refusal.failed()) return refusal;
  if (arguments.values.empty()) return make_default(type);
  const bool is_single = arguments.values.size() == 1 && arguments.names.empty();
  if (is_single && (type.kind() != Kind::structure || arguments.values[0].type().is_a(type))) {
    Temporaries temporaries;
    const Raw converted = convert_to_store(arguments.values[0].raw(), type, temporaries);
    return converted.failed() ? converted : make_copy(converted);
  }
  if (!TypeState::of(type).is_aggregate || arguments.names.size() > arguments.values.size()) {
    return fail(ErrorKind::wrong_arguments, {"it has no constructor that takes these arguments"});
  }
  Value object = Value::adopt(make_default(type));
  if (object.raw().failed()) return object.detach();
  const Raw filled = fill_aggregate(object, arguments);
  return filled.failed() ? filled : object.detach();
}

Raw create_from(const Type& type, const Arguments& arguments) {
  const Function& constructors = table_of(type).contents->constructors;
  const bool is_copy = arguments.values.size() == 1 && arguments.names.empty() && arguments.values[0].type() == type;
  const bool is_default = arguments.values.empty() && type.is_default_constructible();
  if (!constructors.overloads.empty() && !is_copy && !is_default && !type.is_abstract()) {
    return call(constructors, done(), done(), arguments);
  }
  const Raw made = create_without_constructor(type, arguments);
  return made.failed() ? within(made, {"cannot create ", type, ": "}) : made;
}

}  // namespace

Raw create(const Type& type, const Arguments& arguments) noexcept {
  const auto make = type.is_run_time_class() ? TypeState::of(type).hooks->create : create_from;
  return guarded([&] { return make(type, arguments); });
}

Raw create(const Type& type) noexcept {
  static constexpr Arguments none{};
  const IlkLifecycle& lifecycle = type.lifecycle();
  if (!ILK_LIKELY(lifecycle.flags & ILK_CAN_CONSTRUCT)) return create(type, none);
  return guarded([&] { return make_default(type, lifecycle); });
}

}  // namespace detail

Result<Value> Type::create_with(const Arguments& arguments) const noexcept {
  return Result<Value>(detail::create(*this, arguments));
}

}  // namespace ilk
