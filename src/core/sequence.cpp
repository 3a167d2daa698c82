// Arrays and vectors: their elements, and routes from one to another.
#include "core/convert.hpp"

namespace ilk {
namespace detail {
namespace {

bool is_sequence(const Type& type) { return type.kind() == Kind::array || type.kind() == Kind::slice; }

const IlkSequenceOperations& operations(Raw sequence) { return operations_of<IlkSequenceOperations>(sequence.type()); }

std::size_t length_of(Raw place) {
  if (place.type().kind() == Kind::array) return place.type().len();
  return operations(place).length(&operations(place), pointer(place.payload));
}

Raw element_of(Raw place, std::size_t position) {
  const Type& elem = *place.type().elem();
  const IlkWord address = place.type().kind() == Kind::array
                              ? place.payload + position * elem.size()
                              : word(operations(place).at(&operations(place), pointer(place.payload), position));
  return Raw::of(elem, place.type().is_elem_const() ? Raw::read_only : place.tag & Raw::read_only, address);
}

Raw append_to(Raw place, Raw value) {
  if (!operations(place).append)
    return fail(ErrorKind::unsupported, {place.type(), " cannot grow, as its elements cannot be moved"});
  Temporaries temporaries;
  Raw element = convert_to_store(value, *place.type().elem(), temporaries);
  if (element.failed()) return element;
  if (!(element.tag & (Raw::movable | Raw::immediate))) element = temporaries.keep(make_copy(element));
  if (element.failed()) return element;
  operations(place).append(&operations(place), pointer(place.payload),
                           element.tag & Raw::immediate ? &element.payload : pointer(element.payload));
  return done();
}

/// The place of a sequence whose length is about to change.
Raw growable(Raw sequence) {
  if (sequence.type().kind() != Kind::slice)
    return fail(ErrorKind::wrong_type, {"expected a vector, got ", sequence.type()});
  if (sequence.tag & Raw::read_only) return fail(ErrorKind::read_only, {"this ", sequence.type(), " is read-only"});
  return place_of(sequence);
}

Raw element_by_element(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw source = place_of(from);
  if (source.failed()) return source;
  const Type& type = *route.target.type;
  const std::size_t length = length_of(source);
  if (type.kind() == Kind::array && type.len() != length) {
    return fail(ErrorKind::out_of_range, {"expected ", type.len(), " elements, got ", length});
  }
  const Raw target = temporaries.keep(make_default(type));
  for (std::size_t position = 0; position < length && !target.failed(); ++position) {
    const Raw element = element_of(source, position);
    const Raw stored =
        type.kind() == Kind::array ? assign(element_of(target, position), element) : append_to(target, element);
    if (stored.failed()) return within(stored, {"element ", position, ": "}, "[" + std::to_string(position) + "]");
  }
  return target;
}

}  // namespace

Route route_to_sequence(Raw from, const Type& to) {
  if (!is_sequence(from.type())) return {};
  const Route each = find_route(Raw::of(*from.type().elem(), 0, 0), {to.elem(), Passing::const_reference}, false);
  if (!each || each.consumes) return {};
  return {.step = element_by_element, .rank = {Rank::extension, each.rank.tier}};
}

Raw append(Raw sequence, Raw value) noexcept {
  return guarded([&] {
    const Raw place = growable(sequence);
    const Raw appended = place.failed() ? place : append_to(place, value);
    return appended.failed() ? within(appended, {"cannot append: "}) : appended;
  });
}

}  // namespace detail

using detail::Raw;

Result<std::size_t> Handle::len() const noexcept {
  const Raw place = detail::place_of(raw_);
  if (place.failed()) return Error::adopt(place);
  if (detail::is_sequence(type())) return detail::length_of(place);
  if (kind() == Kind::string) return detail::text_at(place).size();
  return Error::adopt(detail::fail(ErrorKind::wrong_type, {type(), " has no length"}));
}

Result<void> Handle::set_len(std::size_t length) const noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    const Raw place = detail::growable(raw_);
    if (place.failed()) return place;
    const IlkSequenceOperations& operations = detail::operations(place);
    if (!operations.resize) {
      return detail::fail(ErrorKind::unsupported,
                          {type(), " cannot be resized, as its elements cannot be made and moved"});
    }
    operations.resize(&operations, detail::pointer(place.payload), length);
    return detail::done();
  }));
}

Result<View> View::index(std::size_t position) const noexcept {
  return Result<View>(detail::guarded([&] {
    if (!detail::is_sequence(type())) return detail::fail(ErrorKind::wrong_type, {type(), " has no elements"});
    const Raw place = detail::place_of(raw_);
    if (place.failed()) return place;
    const std::size_t length = detail::length_of(place);
    if (position < length) return detail::element_of(place, position);
    return detail::fail(ErrorKind::out_of_range,
                        {"index ", position, " is past the end of a ", type(), " of length ", length});
  }));
}

}  // namespace ilk
