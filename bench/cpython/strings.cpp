// Short strings, and a dictionary of them. The keys that are looked up equal those stored, but are other objects.
#include "cpython/python.hpp"

#include <cstddef>
#include <string>
#include <vector>

#include <ilk/objects.hpp>

#include "model/inputs.hpp"

namespace bench {
namespace {

constexpr Shape each_name{.inputs = field_count};

std::vector<PyObject*> python_strings() {
  std::vector<PyObject*> strings;
  strings.reserve(field_count);
  for (const std::string& name : field_names) strings.push_back(checked(PyUnicode_FromString(name.c_str())));
  return strings;
}

std::vector<ilk::String> ilk_strings() {
  std::vector<ilk::String> strings;
  strings.reserve(field_count);
  for (const std::string& name : field_names) strings.push_back(ilk::String::make(name).value());
  return strings;
}

BENCH(hash_equal, cpython) {
  static const std::vector<PyObject*> keys = python_strings(), copies = python_strings();
  auto hash_equal = [&](std::size_t i) {
    consume(PyObject_Hash(keys[i % field_count]));
    return PyObject_RichCompareBool(keys[i % field_count], copies[i % field_count], Py_EQ);
  };
  measure(state, hash_equal, equals(1), each_name);
}

BENCH(hash_equal, ilk) {
  static const std::vector<ilk::String> keys = ilk_strings(), copies = ilk_strings();
  auto hash_equal = [&](std::size_t i) {
    consume(keys[i % field_count].hash());
    return keys[i % field_count] == copies[i % field_count];
  };
  measure(state, hash_equal, equals(true), each_name);
}

BENCH(string_create, cpython) {
  auto create = [](std::size_t i) {
    const std::string& name = field_names[i % field_count];
    const PyRef string(PyUnicode_FromStringAndSize(name.data(), static_cast<Py_ssize_t>(name.size())));
    return static_cast<std::size_t>(PyUnicode_GET_LENGTH(string.get())) == name.size();
  };
  measure(state, create, equals(true), each_name);
}

BENCH(string_create, ilk) {
  auto create = [](std::size_t i) {
    const std::string& name = field_names[i % field_count];
    return ilk::String::make(name).value().size() == name.size();
  };
  measure(state, create, equals(true), each_name);
}

BENCH(dict_lookup, cpython) {
  static const std::vector<PyObject*> keys = python_strings(), copies = python_strings();
  const PyRef dict(checked(PyDict_New()));
  for (std::size_t i = 0; i < field_count; ++i)
    PyDict_SetItem(dict.get(), copies[i], PyRef(PyLong_FromSize_t(i)).get());
  auto look_up = [&](std::size_t i) { return PyDict_GetItemWithError(dict.get(), keys[i % field_count]); };
  measure(state, look_up, [](PyObject* found, std::size_t i) { return PyLong_AsSize_t(found) == i; }, each_name);
}

BENCH(dict_lookup, ilk) {
  static const std::vector<ilk::String> keys = ilk_strings(), copies = ilk_strings();
  const ilk::Dict dict;
  for (std::size_t i = 0; i < field_count; ++i) dict.put(copies[i], i).value();
  auto look_up = [&](std::size_t i) { return dict.find(keys[i % field_count]); };
  measure(
      state, look_up, [](auto found, std::size_t i) { return found && found->template as<std::size_t>().value() == i; },
      each_name);
}

}  // namespace
}  // namespace bench
