// Routes from strings and sequences to raw pointers, and how far such a pointer may be followed.
#include <optional>

#include <ilk/core/region.hpp>

#include "core/bits.hpp"
#include "core/container.hpp"
#include "core/extent.hpp"
#include "core/ownership.hpp"

namespace ilk::detail {
namespace {

/// A char, an int8, a uint8 or a std::byte. A buffer of one serves as a buffer of another.
bool is_byte(const Type& type) { return type.size() == 1 && (is_integer(type.kind()) || type.name() == "std::byte"); }

bool is_const_target(const Type& pointer) { return pointer.kind() == Kind::string || pointer.is_elem_const(); }

Raw to_first_element(const Route& route, Raw from, Temporaries&) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  void* data = nullptr;
  if (place.type().kind() == Kind::string)
    return Raw::of(*route.target.type, Raw::immediate, word(text_at(place).data()));
  find_data(place, data);
  return Raw::of(*route.target.type, Raw::immediate, word(data));
}

/// Bytes that may hold nulls, with one more after them, since a function that takes a length may still look for that.
Raw to_terminated_bytes(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw first = to_first_element(route, from, temporaries);
  if (first.failed() || from.type() == type_of<std::string>()) return first;
  const std::string_view bytes(static_cast<const char*>(pointer(first.payload)), length_of(place_of(from)));
  const Raw copy = temporaries.keep(make_string(bytes));
  return copy.failed() ? copy : to_first_element(route, copy, temporaries);
}

const Region& region_at(Raw value) { return *static_cast<const Region*>(pointer(place_of(value).payload)); }

Raw to_start_of_region(const Route& route, Raw from, Temporaries&) {
  return Raw::of(*route.target.type, Raw::immediate, word(region_at(from).address));
}

Raw to_text_in_region(const Route& route, Raw from, Temporaries& temporaries) {
  const auto [address, size] = region_at(from);
  if (strnlen(static_cast<const char*>(address), size) + 1 == size) return to_start_of_region(route, from, temporaries);
  return fail(ErrorKind::out_of_range, {"expected a C string, which has no null byte but its last"});
}

/// Elements that were converted for one call, side by side.
class ConvertedArray {
 public:
  ConvertedArray(const Type& element, std::size_t capacity)
      : element_(element), storage_(static_cast<char*>(::operator new(capacity * element.size(), alignment()))) {}
  ConvertedArray(ConvertedArray&& other) noexcept
      : element_(other.element_),
        storage_(std::exchange(other.storage_, nullptr)),
        count_(std::exchange(other.count_, 0)),
        kept_(std::move(other.kept_)) {}
  ~ConvertedArray() {
    const IlkLifecycle& lifecycle = element_.lifecycle();
    while (lifecycle.destroy && count_ > 0) lifecycle.destroy(&lifecycle, storage_ + --count_ * element_.size());
    ::operator delete(storage_, alignment());
  }

  [[nodiscard]] const void* data() const { return storage_; }

  Raw add(Raw value) {
    const Route route = find_route(value, {&element_, Passing::const_reference});
    Temporaries temporaries;
    const Raw converted = route ? follow(route, value, temporaries) : explain(route, value);
    const Raw made = converted.failed() ? converted : construct_from(storage_ + count_ * element_.size(), converted);
    if (made.failed()) return made;
    ++count_;
    for (const Raw each : temporaries.values()) kept_.emplace_back(View(each));  // The element may point into them.
    return done();
  }

 private:
  [[nodiscard]] std::align_val_t alignment() const { return std::align_val_t{element_.align()}; }

  const Type& element_;
  char* storage_;
  std::size_t count_ = 0;
  std::vector<Value> kept_;
};

Raw to_converted_array(const Route& route, Raw from, Temporaries& temporaries) {
  Pass pass;
  if (const Raw started = start_pass(from, pass); started.failed()) return started;
  ConvertedArray array(*route.target.type->elem(), pass.length);
  for (std::size_t position = 0; position < pass.length; ++position) {
    const Raw added = array.add(element_in_turn(pass, position));
    if (added.failed()) return within(added, {"element ", position, ": "}, "[" + std::to_string(position) + "]");
  }
  const void* data = pass.length != 0 ? array.data() : nullptr;
  const Raw kept = temporaries.keep(Value::of(std::move(array)).detach());
  return kept.failed() ? kept : Raw::of(*route.target.type, Raw::immediate, word(data));
}

/// How many of the `pointer`'s elements `given` has, if that is known. Only the first `enough` of a C string are seen.
std::optional<std::size_t> room_in(Raw given, const Type& pointer_type, std::size_t enough) {
  const Type &type = given.type(), &target = target_type(pointer_type);
  if (type == target) return 1;
  if (type == type_of<Region>()) return region_at(given).size / std::max<std::size_t>(target.size(), 1);
  if (is_wrapper(type)) return room_in(content_of(given), pointer_type, enough);
  if (type.kind() == Kind::none || is_builtin(type, ILK_BUILTIN_NULL)) return 0;
  if (type.kind() == Kind::pointer || (is_class(type) && target.kind() != Kind::none && !type.is_a(target))) return {};
  const Raw place = place_of(given);
  if (type == type_of<const char*>()) {
    const auto* text = static_cast<const char*>(pointer(load_scalar(place)));
    return text ? strnlen(text, enough) + 1 : 0;
  }
  if (type.kind() == Kind::string) {
    const bool is_terminated = pointer_type.kind() == Kind::string;
    return type.len() != 0 ? type.len() : length_of(place) + is_terminated;
  }
  if (!is_sequence(type)) return target.kind() != Kind::none ? 1 : type.size() != 0 ? type.size() : enough;
  if (target.kind() == Kind::none) return length_of(place) * type.elem()->size();
  // The elements of a derived class lie further apart than the function thinks.
  return *type.elem() != target && type.elem()->is_a(target) ? std::min<std::size_t>(length_of(place), 1)
                                                             : length_of(place);
}

/// The number that a parameter gives, directly or through its address. A negative one is larger than any buffer.
std::size_t count_in(const Parameter& parameter, IlkWord argument) {
  const bool is_direct = parameter.passing == Passing::value && !is_raw_pointer(parameter);
  const Type& type = is_raw_pointer(parameter) ? target_type(*parameter.type) : *parameter.type;
  return widened(Raw::of(type, is_direct || argument == 0 ? Raw::immediate : 0, argument));
}

}  // namespace

Route route_to_elements(Raw from, const Type& to) {
  const Type &type = from.type(), &target = target_type(to);
  const bool is_string = type.kind() == Kind::string;
  if (!is_string && !is_contiguous(type)) return {};
  const Type& element = is_string ? type_of<char>() : *type.elem();
  const bool is_plain = element.is_scalar() || (element.lifecycle().flags & ILK_TRIVIAL_COPY);
  if (element != target && !(target.kind() == Kind::none && is_plain) && !(is_byte(element) && is_byte(target)))
    return {};
  const bool is_const = (from.tag & Raw::read_only) || type.is_elem_const() ||
                        (is_string && type != type_of<std::string>() && type.len() == 0);
  if (is_const && !is_const_target(to)) return Route::refused(Route::Refusal::read_only);
  const auto order = static_cast<std::uint8_t>(element == target ? 3 : target.kind() == Kind::none ? 5 : 4);
  return {
      .step = to_first_element,
      .rank = {Rank::extension, order, nullptr, !is_const && is_const_target(to) ? std::uint8_t{2} : std::uint8_t{0}}};
}

Route route_to_buffer(Raw from, PassedType to, bool has_length, bool allow_user) {
  const Type &type = from.type(), &target = target_type(*to.type);
  if (type == type_of<Region>()) {
    const bool is_text = to.type->kind() == Kind::string && !has_length;
    return {.step = is_text ? to_text_in_region : to_start_of_region, .rank = {Rank::extension}, .target = to};
  }
  Route route = find_route(from, to, allow_user);
  const bool is_open = !route && route.refusal == Route::Refusal::wrong_type;
  if (to.type->kind() == Kind::string) {
    if (has_length && !type.is_scalar() && route_to_elements(from, *to.type)) {
      const bool is_char_array = type.kind() == Kind::string && type.len() != 0;
      route = {.step = is_char_array ? to_first_element : to_terminated_bytes,
               .rank = route ? route.rank : Rank{Rank::extension, 4}};
    }
  } else if (is_open && is_sequence(type) && to.type->is_elem_const() && target.is_copyable()) {
    const Route each = find_route(Raw::of(*type.elem(), 0, 0), {&target, Passing::const_reference}, allow_user);
    if (each && !each.consumes) {
      const int order = 40 + 2 * each.rank.tier + (target.kind() == Kind::float32);
      route = {.step = to_converted_array, .rank = {Rank::extension, static_cast<std::uint8_t>(order)}};
    }
  }
  route.target = to;
  return route;
}

Raw check_extent(const Extent& extent, const Overload& overload, Raw given, const IlkWord* words) {
  const Parameter &buffer = overload.parameters[extent.buffer], &bound = overload.parameters[extent.bound];
  const std::size_t stride = std::max<std::size_t>(target_type(*buffer.type).size(), 1);
  const bool is_end = extent.form == Extent::Form::end;
  if (is_end && words[extent.bound] == 0) return done();
  std::size_t needed =
      is_end ? (words[extent.bound] - words[extent.buffer]) / stride : count_in(bound, words[extent.bound]);
  if (extent.form == Extent::Form::product) {
    const std::size_t items = count_in(overload.parameters[extent.bound + 1], words[extent.bound + 1]);
    if (__builtin_mul_overflow(needed, items, &needed)) needed = SIZE_MAX;
  }
  const std::optional<std::size_t> room = room_in(given, *buffer.type, needed);
  if (!room || needed <= *room) return done();
  const std::string name = buffer.name.empty() ? "the buffer" : in_quotes(buffer.name);
  if (is_end) return fail(ErrorKind::out_of_range, {"expected null, or a pointer into ", name});
  const bool is_text =
      given.type().kind() == Kind::string ? given.type().len() == 0 : given.type() == type_of<Region>();
  const bool has_terminator = buffer.type->kind() == Kind::string && is_text && *room != 0;
  return fail(ErrorKind::out_of_range, {"expected at most ", *room - has_terminator, ", the length of ", name, ", got ",
                                        std::to_string(static_cast<std::ptrdiff_t>(needed))});
}

}  // namespace ilk::detail
