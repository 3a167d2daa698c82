#include "forms.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include <ilk/json.hpp>
#include <ilk/reflect.hpp>

#include "failure.hpp"

namespace ilk::sql {
namespace {

/// Begins the BLOB for an `any` that holds what SQL has no type for. JSON follows it.
constexpr std::string_view json_mark = "ilk:json:";
constexpr std::string_view no_flags = "0";
/// With the same number in every time, the order of the texts is the order of the times.
constexpr std::size_t fraction_length = 9;

[[noreturn]] void refuse_cell(const Type& type, const Cell& cell) {
  const std::string got = cell.storage == Storage::null      ? "NULL"
                          : cell.storage == Storage::integer ? fmt::to_string(cell.integer)
                          : cell.storage == Storage::real    ? fmt::to_string(cell.real)
                          : cell.storage == Storage::text    ? "the text " + in_quotes(cell.bytes)
                                                             : fmt::format("a BLOB of {} bytes", cell.bytes.size());
  refuse(cell.is_null() ? ErrorKind::null_value : ErrorKind::wrong_type, "expected {}, got {}", type.name(), got);
}

template <class Number>
Value converted_scalar(const Type& type, Number number) {
  IlkWord word = 0;
  View(type, &word).assign(Number{number}).value();
  return Value::adopt(detail::Raw::of(type, detail::Raw::immediate, word));
}

Value decode_number(const Type& type, const Cell& cell) {
  if (cell.storage == Storage::integer) return converted_scalar(type, cell.integer);
  if (cell.storage == Storage::real && type.kind() != Kind::enumeration) return converted_scalar(type, cell.real);
  refuse_cell(type, cell);
}

Cell encode_integer(View value) {
  if (const Result<std::int64_t> number = value.as<std::int64_t>()) return Cell::of_integer(*number);
  refuse(ErrorKind::out_of_range, "{} is too large for SQLite, whose integers are below 2^63",
         value.as<std::uint64_t>().value());
}

Cell encode_real(View value) {
  const double number = value.as<double>().value();
  if (std::isnan(number)) refuse(ErrorKind::out_of_range, "SQLite would store NaN as NULL");
  return Cell::of_real(number);
}

/// What is not UTF-8 would be changed in a UTF-16 database, and could not be read by other programs.
Cell encode_text(View value) {
  const std::string_view text = value.as<std::string_view>().value();
  return Cell::of_bytes(is_utf8(text) ? Storage::text : Storage::blob, text);
}

char* bytes_in(View slice) {
  const auto* operations = slice.type().operations<IlkSequenceOperations>();
  return static_cast<char*>(operations->data(operations, slice.address()));
}

Cell encode_bytes(View value) {
  const std::size_t size = value.len().value();
  return Cell::of_bytes(Storage::blob, {bytes_in(value), size});
}

Value decode_bytes(const Type& type, const Cell& cell) {
  Value bytes = make_slice(type, cell.bytes.size(), cell.bytes.size()).value();
  if (!cell.bytes.empty()) std::memcpy(bytes_in(bytes), cell.bytes.data(), cell.bytes.size());
  return bytes;
}

/// Goes round the conversion to a number, which an enum of bool does not have.
std::int64_t bits_of_enum(View value) {
  IlkWord word = value.can_addr() ? 0 : value.raw().payload;
  if (value.can_addr()) std::memcpy(&word, value.address(), value.type().size());
  const std::size_t unused = is_signed_integer(value.type().elem()->kind()) ? 64 - 8 * value.type().size() : 0;
  return static_cast<std::int64_t>(word << unused) >> unused;
}

/// Fails for a value that is neither an enumerator nor a union of flags.
Value enum_of_bits(const Type& type, std::int64_t bits) {
  if (is_signed_integer(type.elem()->kind())) return converted_scalar(type, bits);
  return converted_scalar(type, static_cast<std::uint64_t>(bits));
}

Cell encode_enumerator(View value, Scratch& scratch) {
  const std::int64_t bits = bits_of_enum(value);
  std::string flags;
  std::int64_t named = 0;
  for (const Enumerator& each : value.type().enumerators()) {
    if (each.value == bits) return Cell::of_bytes(Storage::text, stored_name(each));
    if ((each.value & ~bits) != 0 || (each.value & ~named) == 0) continue;
    flags.append(named == 0 ? "" : "|").append(stored_name(each));
    named |= each.value;
  }
  enum_of_bits(value.type(), bits);
  return Cell::of_bytes(Storage::text, bits == 0 ? no_flags : scratch.keep(std::move(flags)));
}

Value decode_enumerator(const Type& type, const Cell& cell) {
  if (cell.storage != Storage::text) return decode_number(type, cell);
  for (const Enumerator& each : type.enumerators()) {
    if (answers_to(each, cell.bytes)) return enum_of_bits(type, each.value);
  }
  std::int64_t bits = 0;
  for (std::size_t start = 0; cell.bytes != no_flags && start <= cell.bytes.size();) {
    const std::size_t end = std::min(cell.bytes.find('|', start), cell.bytes.size());
    const Enumerator& flag = stored_enumerator(type, cell.bytes.substr(start, end - start)).value();
    if (flag.value == 0) refuse(ErrorKind::out_of_range, "{} is not a flag of {}", flag.name, type.name());
    bits |= flag.value;
    start = end + 1;
  }
  return enum_of_bits(type, bits);
}

Cell encode_time(View value, Scratch& scratch) {
  std::string text = format_time(value).value();
  if (text.ends_with('Z')) {
    text.pop_back();
    if (text.find('.') == text.npos) text += '.';
    text.resize(std::max(text.size(), text.find('.') + 1 + fraction_length), '0');
    text += 'Z';
  }
  return Cell::of_bytes(Storage::text, scratch.keep(std::move(text)));
}

/// SQLite's own functions write times in UTC, with no zone.
Value decode_time(const Type& type, std::string_view text) {
  const std::size_t clock = text.find(':');
  const bool lacks_zone = clock != text.npos && text.find_first_of("Zz+-", clock) == text.npos;
  return parse_time(type, std::string(text) + (lacks_zone ? "Z" : "")).value();
}

/// What most parameters and loose values are, and has the same form whether or not it is held as `any`.
ILK_INLINE bool encode_common(View value, Cell& cell) {
  const Type& type = value.type();
  const IlkWord immediate = value.raw().payload;
  const void* const place = value.raw().tag & detail::Raw::immediate ? &immediate : value.address();
  if (!place) return false;
  if (value.is_void() || type == type_of<std::nullptr_t>()) return cell = {}, true;
  if (type == type_of<int>()) return cell = Cell::of_integer(detail::load<int>(place)), true;
  if (type == type_of<std::int64_t>()) return cell = Cell::of_integer(detail::load<std::int64_t>(place)), true;
  if (type == type_of<double>()) return cell = Cell::of_real(detail::load<double>(place)), !std::isnan(cell.real);
  if (type == type_of<std::string_view>()) {
    cell = Cell::of_bytes(Storage::text, *static_cast<const std::string_view*>(place));
  } else if (type == type_of<std::string>()) {
    cell = Cell::of_bytes(Storage::text, *static_cast<const std::string*>(place));
  } else if (type == String::class_type()) {
    cell = Cell::of_bytes(Storage::text, String::from(value).value().text());
  } else {
    return false;
  }
  return is_utf8(cell.bytes);
}

Cell encode_any(View value, Scratch& scratch) {
  if (Cell cell; encode_common(value, cell)) return cell;
  if (value.is_void() || value.is_null()) return {};
  if (value.kind() == Kind::interface) return encode_any(value.elem().value(), scratch);
  const Form form = form_of(value.type());
  const bool is_plain_number = is_number(value.kind()) && !value.type().time_unit();
  if (is_plain_number || form == Form::text || form == Form::bytes) {
    const Cell cell = encode(form, value, scratch);
    if (cell.storage != Storage::blob) return cell;
    if (form == Form::text) refuse(ErrorKind::out_of_range, "text that is not UTF-8 would be read back as bytes");
    if (cell.bytes.starts_with(json_mark))
      refuse(ErrorKind::out_of_range, "bytes that begin with \"{}\" would be read back as JSON", json_mark);
    return cell;
  }
  const Value held(value);
  const std::string text = json::write(View(type_of<Value>(), &held, true), {.keeps_types = true}).value();
  return Cell::of_bytes(Storage::blob, scratch.keep(std::string(json_mark) + text));
}

Value decode_any(const Type& type, const Cell& cell) {
  switch (cell.storage) {
    case Storage::integer:
      return Value::of(cell.integer);
    case Storage::real:
      return Value::of(cell.real);
    case Storage::text:
      return String::make(cell.bytes).value();
    case Storage::blob:
      if (!cell.bytes.starts_with(json_mark)) return decode_bytes(Data::class_type(), cell);
      if (Value read = json::read(type, cell.bytes.substr(json_mark.size())).value(); read.kind() != Kind::interface) {
        return read;
      } else {
        return read.is_null() ? Value() : Value(read.elem().value());
      }
    default:
      return {};
  }
}

[[gnu::noinline]] Cell encode_uncommon(View value, Scratch& scratch) {
  for (int depth = 0; depth < 100; ++depth) {
    const Type& type = value.type();
    if (value.is_void() || value.is_null() || is_unit(type) || type == type_of<std::nullopt_t>()) return {};
    if (type == type_of<char*>()) return encode_text(value);
    if (type.kind() == Kind::optional || type.kind() == Kind::interface || points_to_plain_value(type)) {
      value = value.elem().value();
    } else if (type.id() > ILK_BUILTIN_STRING && own_form(type).value()) {
      value = scratch.keep(to_own_form(value).value());
    } else {
      return encode(form_of(type), value, scratch);
    }
  }
  refuse(ErrorKind::unsupported, "a {} leads only to itself", value.type().name());
}

}  // namespace

Form form_of(const Type& type) {
  const Kind kind = type.kind();
  if (kind == Kind::boolean) return Form::boolean;
  if (is_integer(kind)) return is_calendar_time(type) ? Form::time : Form::integer;
  if (is_floating(kind)) return Form::real;
  if (kind == Kind::string) return Form::text;
  if (kind == Kind::enumeration) return type.enumerators().empty() ? Form::integer : Form::enumerator;
  if (kind == Kind::interface) {
    const Form content = type.elem() ? form_of(*type.elem()) : Form::any;  // A String or a Data, as a field.
    return content == Form::text || content == Form::bytes ? content : Form::any;
  }
  return is_bytes(type) ? Form::bytes : Form::json;
}

Storage storage_of(Form form) {
  using enum Storage;
  constexpr std::array storages{integer, integer, real, text, blob, text, text, null, text};
  return storages[static_cast<std::size_t>(form)];
}

bool points_to_plain_value(const Type& type) {
  return type.kind() == Kind::pointer && form_of(*type.elem()) < Form::any;
}

Cell encode(Form form, View value, Scratch& scratch) {
  if (form != Form::any && value.kind() == Kind::interface) value = value.elem().value();
  switch (form) {
    case Form::boolean:
      return Cell::of_integer(value.as<bool>().value());
    case Form::integer:
      return encode_integer(value);
    case Form::real:
      return encode_real(value);
    case Form::text:
      return encode_text(value);
    case Form::bytes:
      return encode_bytes(value);
    case Form::enumerator:
      return encode_enumerator(value, scratch);
    case Form::time:
      return encode_time(value, scratch);
    case Form::any:
      return encode_any(value, scratch);
    default:
      if (value.kind() == Kind::pointer && value.is_null()) return {};
      return Cell::of_bytes(Storage::text, scratch.keep(json::write(value, {.keeps_types = true}).value()));
  }
}

void encode_by_type(View value, Cell& cell, Scratch& scratch) {
  if (!encode_common(value, cell)) cell = encode_uncommon(value, scratch);
}

Value borrow_any(const Cell& cell) {
  return cell.storage == Storage::text ? Value(View(cell.bytes)) : decode_any(type_of<Value>(), cell);
}

Value decode(Form form, const Type& type, const Cell& cell) {
  if (form == Form::any) return decode_any(type, cell);
  if (type.kind() == Kind::interface) return decode(form, *type.elem(), cell);
  if (form == Form::integer || form == Form::real) return decode_number(type, cell);
  if (form == Form::enumerator) return decode_enumerator(type, cell);
  if (form == Form::boolean && cell.storage == Storage::integer && (cell.integer == 0 || cell.integer == 1))
    return converted_scalar(type, cell.integer == 1);
  if (cell.is_null() && type.kind() == Kind::pointer) return type.create().value();
  if (form == Form::boolean || !cell.has_bytes()) refuse_cell(type, cell);
  const std::string_view bytes = cell.bytes;
  if (form == Form::text) return type.create(bytes).value();
  if (form == Form::bytes) return decode_bytes(type, cell);
  return form == Form::time ? decode_time(type, bytes) : json::read(type, bytes).value();
}

}  // namespace ilk::sql
