// Values on their way to Python.
#include "classes.hpp"

#include <complex>

#include "foreign.hpp"
#include "numbers.hpp"
#include "pointers.hpp"

namespace ilk::python {
namespace {

Owned number_to_python(View value, Kind kind) {
  const void* address = value.address();
  return checked(number_from_word(kind, address ? load_scalar(address, value.type().size()) : value.raw().payload));
}

/// Whether the caller's reference is the only way to a value that lies in its own Object.
bool is_fresh(const Value& value) noexcept {
  const Raw raw = value.raw();
  return (raw.tag & (Raw::counted | Raw::indirect | Raw::read_only)) == Raw::counted && raw.object()->is_sole_owner();
}

Owned moved_out(View place, const Sources& sources) {
  if (Owned plain = plain_to_python(place)) return plain;
  return to_python((place.is_read_only() ? place.copy() : value_at(place.movable())).value(), sources);
}

template <class Read>
Owned tuple_from(const Type& type, Read read) {
  const std::span<const Member* const> fields = type.fields();
  const Owned items = checked(PyList_New(0));
  for (const Member* field : fields) checked(PyList_Append(items.get(), read(*field).get()));
  return checked(PyList_AsTuple(items.get()));
}

/// An instance that stands for the object already learns what this sighting of it knows.
Owned seen_again(Instance& known, Value value, const Sources& sources) {
  Owned result(known.object());
  if (known.is_counted() || known.busy) return result;
  if (value.raw().tag & Raw::counted) {
    if (known.type() != value.type()) return result;
    if (known.is_part()) unlist_part(known);
    settle(known, std::move(value));
    const Owned former(known.owner);
    set_owner(known, nullptr);
    add_lenders(known, sources);
  } else if (!known.is_part()) {
    // C++ may have freed the object that it stood for, and made this one for another owner.
    const Owned former(known.owner);
    add_lenders(known, sources);
    if (former && former.get() != known.owner && !(known.extras && known.extras->first_lenders))
      known.more().first_lenders = former;
  }
  return result;
}

/// C++ gives back the ownership of an instance of a Python subclass in a holder.
void reclaim(Instance& instance, const Value& value) {
  if (instance.link != Link::given || !(value.raw().tag & Raw::indirect)) return;
  instance.extras->given = {};
  settle(instance, Value(View(ilk::detail::as_instance({value.raw().tag & ~Raw::read_only, value.raw().payload}))));
  reference_in(value)->weaken();
}

}  // namespace

Owned wrap(Value value, const Sources& sources) {
  const bool may_be_known = value.address() && !is_fresh(value);
  if (Instance* known = may_be_known ? find_listed(value) : nullptr)
    return seen_again(*known, std::move(value), sources);
  if (may_be_known && !(value.raw().tag & Raw::counted)) {
    if (Owned part = sources.receiver ? locate_in(*sources.receiver, value) : Owned()) return part;
    for (PyObject* argument : sources.arguments) {
      Instance* source = as_instance(argument);
      if (Owned part = source ? locate_in(*source, value) : Owned()) return part;
    }
  }
  const ClassInfo& info = info_for(value.type());
  Instance& instance = new_instance(info.python_class, value.detach());
  Owned result = Owned::adopt(instance.object());
  if (info.holds_python && instance.is_counted()) track(instance);
  if (may_be_known) list(instance, View(instance.value));
  if (is_span(instance.type())) watch_span(instance);
  add_lenders(instance, sources);
  instance.may_call_back |= !instance.is_counted() && !instance.owner;  // Nothing is known of its history.
  return result;
}

Owned tuple_of_parts(Instance& tuple) {
  return tuple_from(tuple.type(), [&](const Member& field) {
    const View whole = view_of(tuple);
    return read_field(tuple, whole, field.view(whole).value());
  });
}

Owned plain_to_python(View value) {
  const Type& type = value.type();
  switch (type.kind()) {
    case Kind::none:
      return none();
    case Kind::string:
      if (type == type_of<std::string>()) return make_text(*static_cast<const std::string*>(value.address()));
      return value.is_null() ? none() : make_text(value.as<std::string>().value());
    case Kind::enumeration:
      return enumerator_for(type, number_to_python(value, type.elem()->kind()));
    case Kind::complex64:
    case Kind::complex128: {
      const auto number = value.as<std::complex<double>>().value();
      return checked(PyComplex_FromDoubles(number.real(), number.imag()));
    }
    case Kind::pointer:
      if (value.is_null()) return none();
      return is_void_pointer(type) ? user_data_at(value.as<const void*>().value()) : Owned();
    case Kind::opaque:
      return type.size() == 1 && type.name() == "std::monostate" ? none() : Owned();
    default:
      return type.kind() <= Kind::float64 ? number_to_python(value, type.kind()) : Owned();
  }
}

Owned to_python(Value value) { return to_python(std::move(value), {}); }

Owned to_python(Value value, const Sources& sources) {
  if (Owned plain = plain_to_python(value)) return plain;
  const Type& type = value.type();
  if (value.is_null()) return none();
  if (type.kind() == Kind::interface || (type.kind() == Kind::pointer && is_class(*type.elem())))
    return to_python(value_at(value).value(), sources);
  if (PyObject* known = python_object_in(value)) {
    Owned result(known);
    if (Instance* instance = as_instance(known)) reclaim(*instance, value);
    return result;
  }
  if (type.is_run_time_class() || type == type_of<int>().type()) {
    if (const Result<Class> named = as_class(value)) return Owned(class_for(*named));
    if (value.address()) value = Value(View(ilk::detail::as_instance(value.raw())));
  }
  if (!is_choice(type) && !is_tuple(type)) return wrap(std::move(value), sources);

  const View whole = value;
  if (is_fresh(value)) {
    if (is_choice(type)) return moved_out(whole.elem().value(), sources);
    return tuple_from(type, [&](const Member& field) { return moved_out(field.view(whole).value(), sources); });
  }
  Owned wrapper = wrap(std::move(value), sources);
  Instance* parent = as_instance(wrapper.get());
  if (is_tuple(type)) return tuple_of_parts(*parent);
  const View place = in_place(view_of(*parent));
  return read_field(*parent, place, place);
}

std::optional<std::ptrdiff_t> fixed_offset(const Type& type, const Type& base) {
  if (type == base) return 0;
  if (type.is_run_time_class()) return std::nullopt;
  for (const Base& each : type.bases()) {
    if (!each.type->is_a(base)) continue;
    const std::optional<std::ptrdiff_t> rest = each.is_virtual() ? std::nullopt : fixed_offset(*each.type, base);
    return rest ? std::optional(each.offset + *rest) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace ilk::python
