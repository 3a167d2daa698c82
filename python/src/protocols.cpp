// The special methods that a class gets from its operators and its conventional members.
#include "classes.hpp"

#include <sstream>

#include "function.hpp"
#include "iterator.hpp"

namespace ilk::python {
namespace {

using Form = Protocol::Form;
using Operands = std::span<PyObject* const>;

Owned call_on_operands(const Owned& function, Operands operands) {
  return checked(PyObject_Vectorcall(function.get(), operands.data(), operands.size(), nullptr));
}

/// The sign of what `operator<=>` gave: an integer, or one of the standard orderings. Nothing if it is unordered.
std::optional<int> sign_of(View order) {
  if (is_integer(order.kind())) return (order.as<long>().value() > 0) - (order.as<long>().value() < 0);
  if (!order.type().name().ends_with("_ordering") || order.type().size() != 1)
    raise(PyExc_TypeError, "operator<=> gave a " + std::string(order.type().name()) + ", which is no ordering");
  // Each is one byte. Versions of libstdc++ differ only in the value that means unordered.
  const int sign = *static_cast<const signed char*>(order.address());  // NOLINT(bugprone-signed-char-misuse)
  return sign >= -1 && sign <= 1 ? std::optional(sign) : std::nullopt;
}

Owned compare_three_way(const std::string& name, const Owned& function, Operands operands) {
  const auto finish = [&](Value order, const Sources&) {
    const std::optional<int> sign = sign_of(order);
    return boolean(sign && (*sign == 0 ? name.find('e') != std::string::npos : name[2] == (*sign < 0 ? 'l' : 'g')));
  };
  return call(function_at(function.get()), {&instance_at(operands[0]), operands.subspan(1), nullptr},
              {.finish = finish});
}

/// C++ does not check a subscript, so that of a sequence is checked here, and may count from the end.
Owned checked_subscript(PyObject* object, PyObject* subscript, bool is_sequence) {
  if (!is_sequence || !PyIndex_Check(subscript)) return Owned(subscript);
  const Py_ssize_t position = PyNumber_AsSsize_t(subscript, PyExc_IndexError);
  if (position == -1 && PyErr_Occurred()) throw Raised();
  const Py_ssize_t length = checked(PyObject_Size(object));
  if (position < -length || position >= length)
    raise(PyExc_IndexError, std::string(Py_TYPE(object)->tp_name) + " index out of range");
  return checked(PyLong_FromSsize_t(position < 0 ? position + length : position));
}

Owned assign_to_subscript(const Owned& function, PyObject* object, PyObject* subscript, PyObject* value) {
  const auto finish = [&](Value place, const Sources& sources) {
    // The place is found again after the conversion, which may run Python code.
    const Type& type = place.type();
    if (place.raw().tag & Raw::counted) {
      checked(PyObject_CallMethod(to_python(std::move(place), sources).get(), "operator_assign", "(O)", value));
      return none();
    }
    Conversion conversion;
    const View from = conversion.to(value, type);
    conversion.finish();
    call(function_at(function.get()), {&instance_at(object), {&subscript, 1}, nullptr},
         {.finish = [&](Value again, const Sources&) { return again.assign(from).value(), none(); }});
    conversion.commit();
    keep_all(&instance_at(object), conversion.referents);
    return none();
  };
  return call(function_at(function.get()), {&instance_at(object), {&subscript, 1}, nullptr}, {.finish = finish});
}

Owned write_to_stream(const Protocol& protocol, PyObject* object) {
  std::ostringstream stream;
  Conversion conversion;
  const View views[] = {View(*protocol.overloads[0]->parameters[0].type, static_cast<std::ostream*>(&stream)),
                        in_place(conversion.natural(object))};
  Choice::among(protocol.overloads, {}, {views}).value().call({}, views).value();
  return make_text(stream.view());
}

Owned method_for(const Type& type, const Protocol& protocol, bool is_sequence) {
  const std::string& name = protocol.name;
  if (protocol.overloads.empty()) {
    return make_special_method(name, 0, [&type](Operands operands, PyObject*) {
      return checked(PyLong_FromUnsignedLong(hash(view_of(instance_at(operands[0])).cast(type).value()).value()));
    });
  }
  const Owned function = make_function(name, std::string(type.name()) + "." + name, protocol.overloads);
  function_at(function.get()).state->is_binary = protocol.form >= Form::binary && protocol.form <= Form::three_way;
  const auto special = [&](int count, auto body) {
    return make_special_method(name, count, [body](Operands operands, PyObject*) { return body(operands); });
  };
  switch (protocol.form) {
    case Form::in_place:
      return special(1, [function](Operands operands) {
        const Owned result = call_on_operands(function, operands);
        return result.get() == Py_NotImplemented ? result : Owned(operands[0]);
      });
    case Form::reflected:
      return special(
          1, [function](Operands operands) { return call_on_operands(function, {{operands[1], operands[0]}}); });
    case Form::three_way:
      return special(1, [name, function](Operands operands) { return compare_three_way(name, function, operands); });
    case Form::get_item:
      if (!is_sequence) return function;
      return special(1, [function](Operands operands) {
        return call_on_operands(function, {{operands[0], checked_subscript(operands[0], operands[1], true).get()}});
      });
    case Form::set_item:
      return special(2, [function, is_sequence](Operands operands) {
        return assign_to_subscript(function, operands[0],
                                   checked_subscript(operands[0], operands[1], is_sequence).get(), operands[2]);
      });
    case Form::iterate:
      return special(0, [range = make_range(type, function)](Operands operands) {
        return iterate(range, instance_at(operands[0]));
      });
    case Form::stream:
      return special(0, [protocol](Operands operands) { return write_to_stream(protocol, operands[0]); });
    default:
      return function;
  }
}

}  // namespace

void add_protocols(const Type& type, PyObject* dict) {
  const std::vector<Protocol> found = protocols(type, loaded_free_operators());
  const auto find = [&](Form form) {
    const auto protocol = std::ranges::find(found, form, &Protocol::form);
    return protocol == found.end() ? nullptr : &*protocol;
  };
  const auto takes_position = [](const Overload* each) { return is_integer(each->parameters[0].type->kind()); };
  const bool is_keyed = type.find_member("find") && (type.find_member("count") || type.find_member("contains")) &&
                        !type.find_member("data") && !type.find_member("front");
  const bool is_sequence = find(Form::length) && find(Form::get_item) && !is_keyed &&
                           std::ranges::any_of(find(Form::get_item)->overloads, takes_position);
  for (const Protocol& protocol : found) set_item(dict, protocol.name, method_for(type, protocol, is_sequence));
  // Python would otherwise iterate by subscripts until one failed, which in C++ none does.
  if (find(Form::get_item) && !find(Form::iterate) && !is_sequence) set_item(dict, "__iter__", none());
}

}  // namespace ilk::python
