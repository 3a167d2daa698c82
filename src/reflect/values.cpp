#include <algorithm>

#include <ilk/reflect/values.hpp>

#include "reflect/embedding.hpp"

namespace ilk {
namespace detail {
namespace {

Raw check_slice_bounds(std::size_t low, std::size_t high, std::size_t max, std::size_t limit) {
  if (low <= high && high <= max && max <= limit) return done();
  return fail(ErrorKind::out_of_range,
              {"cannot slice from ", low, " to ", high, " with room up to ", max, ", out of ", limit});
}

Raw slice_text(Raw place, std::size_t low, std::size_t high) {
  const std::string_view text = text_at(place);
  if (const Raw checked = check_slice_bounds(low, high, high, text.size()); checked.failed()) return checked;
  const std::string_view part = text.substr(low, high - low);
  const Type& type = place.type();
  return type.is_borrowing() || type.len() != 0 ? make_string(part) : converted_copy(View(part).raw(), type);
}

/// `max` is null for all the room that there is.
Raw slice_value(Raw value, std::size_t low, std::size_t high, const std::size_t* max) {
  const Raw place = place_of(value);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type.kind() == Kind::string && !max) return slice_text(place, low, high);
  void* data = nullptr;
  if (!is_sequence(type) || !find_data(place, data)) {
    return fail(ErrorKind::wrong_type, {"expected an array or a slice whose elements lie side by side, got ", type});
  }
  const bool is_composed = is_counted(type, Kind::slice);
  const Result<const Type&> sliced = is_composed ? Result<const Type&>(type) : slice_of(*type.elem());
  if (!sliced) return sliced.error().detach();

  SliceHeader header;
  if (is_composed) {
    header = *static_cast<const SliceHeader*>(pointer(place.payload));
  } else {
    // A host's own container has no owner to keep, and an immortal Object stands in.
    const Object* owner = Heap::owner_of(value);
    header.backing = Ref<const Object>(owner ? *owner : type_of<void>());
    header.capacity = length_of(place);
  }
  const std::size_t end = max ? *max : std::max(high, header.capacity);
  if (const Raw checked = check_slice_bounds(low, high, end, header.capacity); checked.failed()) return checked;
  header.data = static_cast<char*>(data) + low * type.elem()->size();
  header.length = high - low;
  header.capacity = end - low;
  Value made = Value::adopt(make_copy(Raw::of(*sliced, 0, word(&header))));
  if (made.raw().failed() || !((place.tag & Raw::read_only) || type.is_elem_const())) return made.detach();
  if (!is_composed) {
    // A copy of a slice is writable, so one that shared constant memory would be a way to write to it.
    const Result<Value> copies = make_slice(*sliced, header.length, header.length);
    const Result<std::size_t> copied = copies ? copy_elements(*copies, made) : copies.error();
    if (!copied) return copied.error().detach();
    made = *copies;
  }
  return Value(made.view().read_only()).detach();
}

Result<std::size_t> copy_sequence(View target, View source) {
  const Type& source_elem = source.kind() == Kind::string ? type_of<std::uint8_t>()
                            : is_sequence(source.type())  ? *source.type().elem()
                                                          : type_of<void>();
  if (!is_sequence(target.type()) || *target.type().elem() != source_elem) {
    return rejection(ErrorKind::wrong_type, {"cannot copy the elements of ", source.type(), " to ", target.type()});
  }
  const Raw to = changeable(target.raw());
  if (to.failed()) return Error::adopt(to);
  const Raw from = place_of(source.raw());
  if (from.failed()) return Error::adopt(from);
  const std::size_t count = std::min(length_of(to), length_of(from));
  if (count == 0) return count;

  void* to_data = nullptr;
  void* from_data = nullptr;
  const bool is_text = from.type().kind() == Kind::string;
  if (is_text) from_data = const_cast<char*>(text_at(from).data());
  const bool is_flat = find_data(to, to_data) && (is_text || find_data(from, from_data));
  const IlkLifecycle& lifecycle = source_elem.lifecycle();
  if (is_flat && !lifecycle.manage && (lifecycle.flags & ILK_CAN_COPY_ASSIGN) && !to.type().is_elem_const()) {
    std::memmove(to_data, from_data, count * lifecycle.size);
    return count;
  }
  Pass targets{};
  Pass sources{from, Raw::of(source_elem, Raw::read_only, word(from_data)), 1, count, {}, {}};  // For text.
  or_throw(start_pass(to, targets));
  if (!is_text) or_throw(start_pass(from, sources));
  const bool goes_backwards = is_flat && word(to_data) > word(from_data);
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t position = goes_backwards ? count - 1 - step : step;
    const Raw element = element_in_turn(sources, position);
    or_throw(has_shape(to.type(), ILK_SHAPE_PACKED) ? set_index(to, position, element)
                                                    : assign(element_in_turn(targets, position), element));
  }
  return count;
}

Error not_of_kind(Kind kind, const Type& type) {
  return rejection(ErrorKind::wrong_type, {"expected a ", to_string(kind), " type, got ", type});
}

}  // namespace
}  // namespace detail

using detail::guarded;
using detail::Raw;

Result<bool> is_nil(const Handle& value) noexcept {
  switch (value.kind()) {
    case Kind::pointer:
    case Kind::func:
    case Kind::interface:
    case Kind::optional:
      return value.is_null();
    case Kind::slice:
    case Kind::map:
    case Kind::chan:
      return !value.address() || (detail::is_counted(value.type(), value.kind()) &&
                                  !*static_cast<const Ref<const Object>*>(value.address()));
    default:
      return detail::rejection(ErrorKind::wrong_type, {"a ", value.type(), " cannot be nil"});
  }
}

Result<Value> address_of(const Handle& value) noexcept {
  return Result<Value>(guarded([&] {
    if (value.is_read_only())
      return detail::fail(ErrorKind::read_only, {"this ", value.type(), " is read-only, so nothing may point to it"});
    const Result<const Type&> type = pointer_to(value.type());
    if (!type) return type.error().detach();
    return detail::converted_copy({value.raw().tag & ~Raw::movable, value.raw().payload}, *type);
  }));
}

Result<Value> field_of(const Handle& value, std::size_t position) noexcept { return field_of(value, {&position, 1}); }

Result<Value> field_of(const Handle& value, std::span<const std::size_t> index) noexcept {
  return Result<Value>(guarded([&] {
    const Result<std::vector<detail::DeclaredField>> way = detail::way_along(value.type(), index);
    return way ? detail::descend(value.raw(), *way) : way.error().detach();
  }));
}

Result<Value> element_of(const Handle& sequence, std::size_t position) noexcept {
  return Result<Value>(guarded([&] {
    const Raw element = detail::detach(View(sequence.raw()).index(position));
    if (element.failed() || (element.tag & Raw::immediate)) return element;
    const bool has_backing = detail::is_counted(sequence.type(), Kind::slice);
    return detail::borrow(element, has_backing
                                       ? static_cast<const detail::SliceHeader*>(sequence.address())->backing.get()
                                       : detail::Heap::owner_of(sequence.raw()));
  }));
}

Result<Value> make_slice(const Type& type, std::size_t length, std::size_t capacity) noexcept {
  if (type.kind() != Kind::slice) return detail::not_of_kind(Kind::slice, type);
  if (capacity < length) {
    return detail::rejection(ErrorKind::out_of_range, {"the capacity ", capacity, " is less than the length ", length});
  }
  Result<Value> made = type.create();
  if (!made) return made;
  const bool has_capacity = detail::operations_of<IlkSequenceOperations>(type).set_capacity != nullptr;
  if (const Result<void> reserved = has_capacity ? made->set_cap(capacity) : Result<void>(); !reserved)
    return reserved.error();
  if (const Result<void> sized = made->set_len(length); !sized) return sized.error();
  return made;
}

Result<Value> make_map(const Type& type) noexcept {
  return guarded([&]() -> Result<Value> {
    if (type.kind() != Kind::map) return detail::not_of_kind(Kind::map, type);
    Result<Value> made = type.create();
    if (made && detail::is_counted(type, Kind::map)) detail::start_map(made->address());
    return made;
  });
}

Result<Value> slice(const Handle& value, std::size_t low, std::size_t high) noexcept {
  return Result<Value>(guarded([&] { return detail::slice_value(value.raw(), low, high, nullptr); }));
}

Result<Value> slice(const Handle& value, std::size_t low, std::size_t high, std::size_t max) noexcept {
  return Result<Value>(guarded([&] { return detail::slice_value(value.raw(), low, high, &max); }));
}

Result<std::size_t> copy_elements(const Handle& target, const Handle& source) noexcept {
  return guarded([&] { return detail::copy_sequence(View(target.raw()), View(source.raw())); });
}

Result<Value> invoke_spread(const Handle& callable, std::span<const View> arguments) noexcept {
  return guarded([&]() -> Result<Value> {
    if (arguments.empty() || !detail::is_sequence(arguments.back().type()))
      return detail::rejection(ErrorKind::wrong_arguments, {"the last argument must be a slice to spread"});
    Result<Elements> rest = arguments.back().elements();
    if (!rest) return rest.error();
    std::vector<View> spread(arguments.begin(), arguments.end() - 1);
    for (const View element : *rest) spread.push_back(element);
    return callable.invoke_with({spread});
  });
}

}  // namespace ilk
