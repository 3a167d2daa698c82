// Arrays and slices, and going through any container.
#include "core/container.hpp"

namespace ilk {
namespace detail {
namespace {

const IlkSequenceOperations& operations(Raw sequence) { return operations_of<IlkSequenceOperations>(sequence.type()); }

Raw element_at(Raw container, const void* address) {
  const Type& type = container.type();
  if (has_shape(type, ILK_SHAPE_PACKED)) return Raw::of(*type.elem(), Raw::immediate, word(address));
  const bool is_const = type.is_elem_const() || type.kind() == Kind::set;
  return Raw::of(*type.elem(), is_const ? Raw::read_only : container.tag & Raw::read_only, word(address));
}

Raw index(Raw sequence, std::size_t position) {
  const Type& type = sequence.type();
  if (!is_sequence(type) && type.kind() != Kind::string) return fail(ErrorKind::wrong_type, {type, " has no elements"});
  const Raw place = place_of(sequence);
  if (place.failed()) return place;
  const std::size_t length = length_of(place);
  if (position >= length) {
    return fail(ErrorKind::out_of_range, {"index ", position, " is past the end of a ", type, " of length ", length});
  }
  if (type.kind() == Kind::string)
    return Raw::of(type_of<std::uint8_t>(), Raw::read_only, word(&text_at(place)[position]));
  if (void* data = nullptr; find_data(place, data))
    return element_at(place, static_cast<char*>(data) + position * type.elem()->size());
  const IlkSequenceOperations& with = operations(place);
  if (with.at) return element_at(place, with.at(&with, pointer(place.payload), position));
  IlkCursor cursor{};
  for (; cursor.visited <= position; ++cursor.visited) with.next(&with, pointer(place.payload), &cursor);
  return element_at(place, cursor.value);
}

Raw changeable_slice(Raw slice) {
  if (slice.type().kind() != Kind::slice) return fail(ErrorKind::wrong_type, {"expected a slice, got ", slice.type()});
  return changeable(slice);
}

}  // namespace

Raw fail_unchangeable(const Type& container) {
  return fail(ErrorKind::read_only, {"this ", container, " is read-only"});
}

Raw expiring_element(Raw value, const Type& type, Temporaries& temporaries) {
  const Raw element = convert_to_store(value, type, temporaries);
  return element.failed() || (element.tag & (Raw::movable | Raw::immediate)) ? element
                                                                             : temporaries.keep(make_copy(element));
}

Raw append(Raw sequence, Raw value) noexcept {
  return guarded([&] {
    const Raw place = changeable_slice(sequence);
    if (place.failed()) return place;
    if (!operations(place).append) return fail(ErrorKind::unsupported, {place.type(), " cannot grow"});
    Temporaries temporaries;
    Raw element = expiring_element(value, *place.type().elem(), temporaries);
    if (element.failed()) return within(element, {"cannot append: "});
    operations(place).append(&operations(place), pointer(place.payload), bytes_of(element));
    return done();
  });
}

Raw set_index(Raw sequence, std::size_t position, Raw value) noexcept {
  return guarded([&] {
    const Raw place = changeable(sequence);
    const Raw element = place.failed() ? place : index(place, position);
    if (element.failed()) return element;
    if (!has_shape(place.type(), ILK_SHAPE_PACKED)) return assign(element, value);
    Temporaries temporaries;
    const Raw scalar = convert_to_store(value, element.type(), temporaries);
    if (scalar.failed()) return scalar;
    operations(place).set_packed(&operations(place), pointer(place.payload), position, scalar.payload);
    return done();
  });
}

Raw start_pass(Raw container, Pass& pass) noexcept {
  return guarded([&] {
    const Type& type = container.type();
    if (!is_sequence(type) && !is_keyed(type)) return fail(ErrorKind::wrong_type, {type, " has no elements"});
    const Raw place = place_of(container);
    if (place.failed()) return place;
    void* data = nullptr;
    const std::size_t stride = find_data(place, data) ? type.elem()->size() : 0;
    pass = {place, element_at(place, data), stride, length_of(place), {}, done()};
    return done();
  });
}

Raw next_element(Pass& pass) noexcept {
  const Type& type = pass.container.type();
  void* container = pointer(pass.container.payload);
  IlkCursor& cursor = pass.cursor;
  if (is_keyed(type)) {
    const auto& with = operations_of<IlkMapOperations>(type);
    if (!with.next(&with, container, &cursor)) return done();
    pass.key = Raw::of(*type.key(), Raw::read_only, word(cursor.key));
  } else if (const IlkSequenceOperations& with = operations(pass.container); with.at) {
    cursor.value = with.at(&with, container, cursor.visited);
  } else if (!with.next(&with, container, &cursor)) {
    return done();
  }
  ++cursor.visited;
  return element_at(pass.container, cursor.value);
}

void skip_elements(Pass& pass, std::size_t count) noexcept {
  if (count > pass.length) count = pass.length;
  pass.length -= count;
  if (pass.stride != 0) {
    pass.first.payload += count * pass.stride;
  } else if (!is_keyed(pass.container.type()) && operations(pass.container).at) {
    pass.cursor.visited += count;
  } else {
    for (; count > 0; --count) next_element(pass);
  }
}

}  // namespace detail

using detail::Raw;

Result<std::size_t> Handle::len() const noexcept {
  return detail::guarded([&]() -> Result<std::size_t> {
    const bool has_length = detail::is_sequence(type()) || detail::is_keyed(type()) || kind() == Kind::string;
    const Raw place =
        has_length ? detail::place_of(raw_) : detail::fail(ErrorKind::wrong_type, {type(), " has no length"});
    if (place.failed()) return Error::adopt(place);
    return detail::length_of(place);
  });
}

Result<std::size_t> Handle::cap() const noexcept {
  if (!detail::is_sequence(type()))
    return Error::adopt(detail::fail(ErrorKind::wrong_type, {type(), " has no capacity"}));
  if (kind() == Kind::array || !detail::operations(raw_).capacity || !address()) return len();
  return detail::operations(raw_).capacity(&detail::operations(raw_), address());
}

Result<void> Handle::set_len(std::size_t length) const noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    const Raw place = detail::changeable_slice(raw_);
    if (place.failed() || detail::length_of(place) == length) return place;
    const IlkSequenceOperations& with = detail::operations(place);
    if (with.resize && with.resize(&with, detail::pointer(place.payload), length)) return detail::done();
    return detail::fail(ErrorKind::unsupported, {"this ", type(), " cannot be given the length ", length});
  }));
}

Result<void> Handle::set_cap(std::size_t capacity) const noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    const Raw place = detail::changeable_slice(raw_);
    if (place.failed()) return place;
    if (const std::size_t length = detail::length_of(place); capacity < length) {
      return detail::fail(ErrorKind::out_of_range, {"the capacity ", capacity, " is less than the length ", length});
    }
    const IlkSequenceOperations& with = detail::operations(place);
    if (with.set_capacity && with.set_capacity(&with, detail::pointer(place.payload), capacity)) return detail::done();
    return detail::fail(ErrorKind::unsupported, {"this ", type(), " cannot be given the capacity ", capacity});
  }));
}

Result<View> View::index(std::size_t position) const noexcept {
  return Result<View>(detail::guarded([&] { return detail::index(raw_, position); }));
}

}  // namespace ilk
