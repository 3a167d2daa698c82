// Data and Array, which are vectors under names of their own, and the naming of all this layer's types.
#include <algorithm>
#include <iterator>

#include "core/immortal.hpp"
#include "core/registry.hpp"
#include "objects/internal.hpp"

namespace ilk {
namespace detail {
namespace {

/// Releasing an element may run code that uses the Array, or may end it, so that comes last.
int resize_array(const IlkSequenceOperations*, void* array, std::size_t length) {
  auto& elements = *static_cast<std::vector<Value>*>(array);
  const auto cut = elements.begin() + static_cast<std::ptrdiff_t>(std::min(length, elements.size()));
  const std::vector<Value> removed(std::make_move_iterator(cut), std::make_move_iterator(elements.end()));
  elements.resize(length);
  return 1;
}

template <class Element>
const Type& make_slice_type(const char* name) {
  const Type& vector = resolve(type_use<std::vector<Element>>);
  Structure structure = structure_of(vector);
  structure.template_name = nullptr;
  if constexpr (std::is_same_v<Element, Value>) {
    static IlkSequenceOperations operations = operations_of<IlkSequenceOperations>(vector);
    operations.resize = resize_array;
    structure.operations = &operations;
  }
  return make_object_type(name, structure, vector.lifecycle());
}

Raw fail_past_end(std::size_t position, std::size_t length) {
  return fail(ErrorKind::out_of_range, {"index ", position, " is past the end of an ilk::Array of length ", length});
}

// The registry cannot ask a higher layer for its types, so they are named as the library is loaded.
[[gnu::constructor]] void name_object_types() {
  const auto lock = lock_registry();
  for (const Type* type : {&string_type, &Data::class_type(), &Array::class_type(), &Dict::class_type()})
    add_global_name(type->name(), *type, "ilk");
}

}  // namespace

const Type& make_object_type(const char* name, const Structure& structure, const IlkLifecycle& lifecycle) {
  const auto lock = lock_registry();
  const Type& type = TypeState::make();
  TypeState::define(type, structure);
  TypeState::offer(type, &lifecycle);
  TypeState::complete(type, name, {});
  return type;
}

Raw array_append(Raw array, Raw value) noexcept {
  return change_state<std::vector<Value>>(array, [&](std::vector<Value>& elements) {
    const Raw element = own(value);
    if (element.failed()) return within(element, {"cannot append: "});
    elements.push_back(Value::adopt(element));
    return done();
  });
}

}  // namespace detail

using detail::Raw;

const Type& Data::class_type() {
  static const Type& type = detail::make_slice_type<std::uint8_t>("ilk::Data");
  return type;
}

Data::Data(std::span<const std::uint8_t> bytes) : Data() { append_bytes(bytes).value(); }

Result<void> Data::append_bytes(std::span<const std::uint8_t> bytes) const noexcept {
  return Result<void>::adopt(detail::change_state<std::vector<std::uint8_t>>(raw_, [&](auto& own) {
    // Growing may move the bytes that are being appended, if they are its own.
    const std::size_t length = own.size();
    const std::size_t offset = detail::word(bytes.data()) - detail::word(own.data());
    own.resize(length + bytes.size());
    std::copy_n(offset < length ? own.data() + offset : bytes.data(), bytes.size(), own.data() + length);
    return detail::done();
  }));
}

const Type& Array::class_type() {
  static const Type& type = detail::make_slice_type<Value>("ilk::Array");
  return type;
}

Result<void> Array::insert_view(std::size_t position, View value) const noexcept {
  return Result<void>::adopt(detail::change_state<std::vector<Value>>(raw_, [&](std::vector<Value>& elements) {
    if (position > elements.size()) return detail::fail_past_end(position, elements.size());
    const Raw element = detail::own(value.raw());
    if (element.failed()) return detail::within(element, {"cannot insert: "});
    elements.insert(elements.begin() + static_cast<std::ptrdiff_t>(position), Value::adopt(element));
    return detail::done();
  }));
}

Result<Value> Array::remove_at(std::size_t position) const noexcept {
  return Result<Value>(detail::change_state<std::vector<Value>>(raw_, [&](std::vector<Value>& elements) {
    if (position >= elements.size()) return detail::fail_past_end(position, elements.size());
    const Raw removed = elements[position].detach();
    elements.erase(elements.begin() + static_cast<std::ptrdiff_t>(position));
    return removed;
  }));
}

}  // namespace ilk
