// Go's conversions, which unlike the implicit ones may change the value.
#include <algorithm>
#include <cmath>
#include <complex>

#include <ilk/core/utf8.hpp>
#include <ilk/reflect/relations.hpp>
#include <ilk/reflect/values.hpp>

#include "core/bits.hpp"
#include "core/ownership.hpp"
#include "reflect/relations.hpp"

namespace ilk {
namespace detail {
namespace {

constexpr std::uint32_t replacement_character = 0xfffd;

template <class Number>
Raw rounded(Number number, const Type& to) {
  const bool is_narrow = to.kind() == Kind::float32;
  return wrapped(is_narrow ? to_word(static_cast<float>(number)) : to_word(static_cast<double>(number)), to);
}

Raw cast_number(Raw place, const Type& to) {
  if (!is_floating(place.type().kind())) {
    const IlkWord bits = widened(place);
    if (!is_floating(to.kind())) return wrapped(bits, to);
    return is_signed(place.type()) ? rounded(static_cast<std::int64_t>(bits), to) : rounded(bits, to);
  }
  const IlkWord bits = load_scalar(place);
  const double real = place.type().kind() == Kind::float32 ? from_word<float>(bits) : from_word<double>(bits);
  if (is_floating(to.kind())) return rounded(real, to);
  Temporaries temporaries;
  const Type& integer = to.kind() == Kind::enumeration ? *to.elem() : to;
  const Raw whole = convert_to_store(argument(std::trunc(real)).raw(), integer, temporaries);
  return whole.failed() ? whole : wrapped(whole.payload, to);
}

Raw cast_complex(Raw place, const Type& to) {
  const void* source = pointer(place.payload);
  const std::complex<double> wide = place.type().kind() == Kind::complex64
                                        ? std::complex<double>(*static_cast<const std::complex<float>*>(source))
                                        : *static_cast<const std::complex<double>*>(source);
  const std::complex<float> narrow(wide);
  return make_copy(Raw::of(to, 0, to.kind() == Kind::complex64 ? word(&narrow) : word(&wide)));
}

bool is_code_point(IlkWord code) { return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff); }
int continuation_count(IlkWord code) { return (code >= 0x80) + (code >= 0x800) + (code >= 0x10000); }

void encode_utf8(IlkWord code, std::string& text) {
  if (!is_code_point(code)) code = replacement_character;
  int more = continuation_count(code);
  text += static_cast<char>(more == 0 ? code : (0xff80U >> more) | code >> 6 * more);
  while (more-- > 0) text += static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
}

/// Takes one code point from the start of `text`. A byte that begins none stands for the replacement character.
std::uint32_t decode_utf8(std::string_view& text) {
  const std::size_t length = utf8_character_length(text);
  const std::string_view bytes = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(bytes.size());
  if (length == 0) return replacement_character;
  std::uint32_t code = static_cast<unsigned char>(bytes[0]) & (0xffU >> length);
  for (const char next : bytes.substr(1)) code = code << 6 | (next & 0x3f);
  return code;
}

Raw cast_to_text(Raw place, const Type& to) {
  std::string text;
  if (place.type().kind() != Kind::slice) {
    encode_utf8(widened(place), text);
  } else {
    for (const View element : View(place).elements().value()) {
      if (element.kind() == Kind::uint8) {
        text += static_cast<char>(load_scalar(element.raw()));
      } else {
        encode_utf8(widened(element.raw()), text);
      }
    }
  }
  return converted_copy(argument(std::move(text)).raw(), to);
}

Raw cast_from_text(Raw place, const Type& to) {
  Value characters = Value::adopt(make_default(to));
  for (std::string_view text = text_at(place); !text.empty() && !characters.raw().failed();) {
    const bool is_byte = to.elem()->kind() == Kind::uint8;
    const IlkWord code = is_byte ? static_cast<unsigned char>(text[0]) : decode_utf8(text);
    text.remove_prefix(is_byte);
    if (const Raw added = append(characters.raw(), wrapped(code, *to.elem())); added.failed()) return added;
  }
  return characters.detach();
}

/// A counted pointer of type `to` to `address`, which `owner` keeps alive.
Raw point_at(const Type& to, void* address, const Object* owner) {
  const Value target = Value::adopt(borrow(Raw::of(*to.elem(), 0, word(address)), owner));
  const Object* object = target.raw().object();
  return make_copy(Raw::of(to, 0, word(&object)));
}

Raw cast_same_bytes(Raw place, const Type& to) {
  // An Object knows its own type, so a pointer to another needs another Object.
  if (is_counted(to, Kind::pointer) && to.elem() != place.type().elem() && target_of(place))
    return point_at(to, target_of(place), Heap::owner_of(counted_target(place)));
  if (to.is_scalar()) return Raw::of(to, Raw::immediate, load_scalar(place));
  return make_copy(Raw::of(to, 0, place.payload));
}

Raw cast_slice(Raw value, const Type& to) {
  const View source(value);
  const Type& array = to.kind() == Kind::array ? to : *to.elem();
  if (const std::size_t length = source.len().value(); length < array.len())
    return fail(ErrorKind::out_of_range, {"expected at least ", array.len(), " elements, got ", length});
  Value made = Value::adopt(make_default(to));
  if (made.raw().failed()) return made.detach();
  if (to.kind() == Kind::array) {
    const Result<std::size_t> copied = copy_elements(made, source);
    return copied ? made.detach() : copied.error().detach();
  }
  if (source.is_read_only()) return fail(ErrorKind::read_only, {"the slice is read-only"});
  const Result<Value> shared = slice(source, 0, array.len());
  if (!shared) return shared.error().detach();
  const auto& header = *static_cast<const SliceHeader*>(shared->address());
  return header.data ? point_at(to, header.data, header.backing.get()) : made.detach();
}

Raw cast_explicitly(Raw value, const Type& to) {
  const Raw place = place_of(value);
  if (place.failed()) return place;
  switch (conversion_between(value.type(), to)) {
    case Conversion::implicit:
      return converted_copy({value.tag & ~Raw::movable, value.payload}, to);
    case Conversion::same_bytes:
      return cast_same_bytes(place, to);
    case Conversion::number:
      return cast_number(place, to);
    case Conversion::complex:
      return cast_complex(place, to);
    case Conversion::to_text:
      return cast_to_text(place, to);
    case Conversion::from_text:
      return cast_from_text(place, to);
    case Conversion::to_array:
    case Conversion::to_array_pointer:
      return cast_slice(value, to);
    case Conversion::none:
      break;
  }
  if (to.kind() != Kind::interface || to.elem()) return fail(ErrorKind::wrong_type, {"the types are not convertible"});
  const DeclaredMethod& missing = *missing_method(value.type(), to);
  return fail(ErrorKind::wrong_type, {"it has no method ", missing.name, " of type ", *missing.type});
}

}  // namespace
}  // namespace detail

Result<Value> convert(const Handle& value, const Type& to) noexcept {
  return Result<Value>(detail::guarded([&] {
    const detail::Raw result = detail::cast_explicitly(value.raw(), to);
    if (!result.failed()) return result;
    return detail::within(result, {"cannot convert ", value.type(), " to ", to, ": "});
  }));
}

}  // namespace ilk
