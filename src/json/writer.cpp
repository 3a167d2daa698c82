#include "writer.hpp"

#include <algorithm>

#include "document.hpp"
#include "per_thread.hpp"

namespace ilk::json {
namespace detail {
namespace {

/// The processor does not foresee the way through elements of this size, since most of an empty part is passed over.
constexpr std::size_t large_element = 512;

void prefetch(const char* element, std::size_t size) noexcept {
  for (std::size_t line = 0; line < std::min<std::size_t>(size, 4096); line += 64) __builtin_prefetch(element + line);
}

}  // namespace

void Writer::write_document(View value) {
  try {
    char* at = out_.start();
    root_ = {&value.type(), value.address()};
    if (value.kind() == Kind::string) {  // The caller vouches for one that borrows.
      at = out_.string(at, checked(value.as<std::string_view>()));
    } else if (value.kind() == Kind::structure) {
      at = write_object(value.type().is_run_time_class() ? &checked(whole_object(value)).type() : &value.type(), value,
                        at);
    } else {
      at = value.is_void() ? put(at, "null") : write_view(plans_.of(value.type()), value, at);
    }
    out_.finish(at);
  } catch (const Error& error) {
    throw failure_at(error, "", path_);
  }
}

void Writer::fail_too_deep() {
  throw Error(ErrorKind::out_of_range, words("the value is nested more than ", std::to_string(max_depth), " deep"));
}

/// The commonest forms are written within the loop over fields or elements.
ILK_INLINE char* Writer::write_inline(Form form, const Plan& plan, const char* source, char* at) {
  if (form == Form::int64) return put_integer(at, load<std::int64_t>(source));
  if (form == Form::std_string) return out_.string(at, *reinterpret_cast<const std::string*>(source));
  if (form == Form::vector) {
    const auto& operations = plan.table<IlkSequenceOperations>();
    const std::size_t count = operations.length(&operations, source);
    if (count == 0 && depth_ < max_depth) return put(at, "[]");
    return write_run(*plan.elem, static_cast<char*>(operations.data(&operations, const_cast<char*>(source))), count,
                     at);
  }
  if (form == Form::record) return write_record(plan, source, at);
  if (form == Form::boolean) return *source ? put(at, "true") : put(at, "false");
  if (form == Form::float64) return put_real(at, load<double>(source));
  return write(plan, source, at);
}

char* Writer::write(const Plan& plan, const char* source, char* at) {
  switch (plan.form) {
    case Form::boolean:
      return *source ? put(at, "true") : put(at, "false");
    case Form::int8:
      return put_integer(at, std::int64_t{load<std::int8_t>(source)});
    case Form::int16:
      return put_integer(at, std::int64_t{load<std::int16_t>(source)});
    case Form::int32:
      return put_integer(at, std::int64_t{load<std::int32_t>(source)});
    case Form::int64:
      return put_integer(at, load<std::int64_t>(source));
    case Form::uint8:
      return put_integer(at, std::uint64_t{load<std::uint8_t>(source)});
    case Form::uint16:
      return put_integer(at, std::uint64_t{load<std::uint16_t>(source)});
    case Form::uint32:
      return put_integer(at, std::uint64_t{load<std::uint32_t>(source)});
    case Form::uint64:
      return put_integer(at, load<std::uint64_t>(source));
    case Form::float32:
      return put_real(at, load<float>(source));
    case Form::float64:
      return put_real(at, load<double>(source));
    case Form::std_string:
      return out_.string(at, *reinterpret_cast<const std::string*>(source));
    case Form::array:
      return write_run(*plan.elem, source, plan.length, at);
    case Form::complex:
      return write_run(*plan.elem, source, 2, at);
    case Form::vector:
      return write_inline(Form::vector, plan, source, at);
    case Form::record:
      return write_record(plan, source, at);
    case Form::optional:
      return write_optional(plan, source, at);
    case Form::map:
      return write_map(plan, source, at);
    default:
      return write_rare(plan, source, at);
  }
}

char* Writer::write_run(const Plan& elem, const char* first, std::size_t count, char* at) {
  const Form form = elem.form;
  const std::size_t size = elem.size;
  at = open(at, '[');
  std::size_t index = 0;
  try {
    for (; index < count; ++index) {
      if (size >= large_element && index + 1 < count) prefetch(first + (index + 1) * size, size);
      at = comma(write_inline(form, elem, first + index * size, at));
    }
  } catch (...) {
    path_.insert(0, path_step(std::to_string(index)));
    throw;
  }
  return close(at, ']');
}

char* Writer::write_record(const Plan& plan, const char* source, char* at) {
  return write_fields(plan, source, open(at, '{'));
}

/// And closes the object.
char* Writer::write_fields(const Plan& plan, const char* source, char* at) {
  for (const Field& field : plan.fields) {
    try {
      if (!field.is_plain) [[unlikely]] {
        at = write_special_field(field, plan.view(source), at);
        continue;
      }
      if (const std::size_t size = field.label_size; size <= Field::short_label) [[likely]] {
        std::memcpy(at, field.label.data(), Field::short_label);
        at += size;
      } else {
        at = out_.raw(at, field.label);
      }
      at = comma(write_inline(field.form, *field.plan, source + field.offset, at));
    } catch (...) {
      path_.insert(0, path_step(field.stored.name));
      throw;
    }
  }
  if (plan.has_dict) [[unlikely]]
    at = write_attributes(plan, plan.view(source), at);
  return close(at, '}');
}

char* Writer::write_optional(const Plan& plan, const char* source, char* at) {
  const auto& operations = plan.table<IlkChoiceOperations>();
  std::size_t alternative = 0;
  const auto* content = static_cast<char*>(operations.get(&operations, const_cast<char*>(source), &alternative));
  if (!content) return put(at, "null");
  return plan.wraps_elem ? write_run(*plan.elem, content, 1, at) : write(*plan.elem, content, at);
}

char* Writer::write_map(const Plan& plan, const char* source, char* at) {
  const auto& operations = plan.table<IlkMapOperations>();
  at = open(at, '{');
  for (IlkCursor cursor{}; operations.next(&operations, const_cast<char*>(source), &cursor); ++cursor.visited) {
    const auto* key = static_cast<const char*>(cursor.key);
    at = put(write_key(*plan.key, key, at), ":");
    const std::size_t key_end = out_.offset(at);
    at = within([&] { return unquoted(out_.key_before(key_end)); },
                [&] { return comma(write(*plan.elem, static_cast<const char*>(cursor.value), at)); });
  }
  return close(at, '}');
}

}  // namespace detail

Result<void> write_to(std::string& text, const Handle& value, const WriteOptions& options) noexcept {
  const Result<void> written = as_result([&]() -> Result<void> {
    if (options.indent > 16) return Error(ErrorKind::out_of_range, "the indent may be at most 16");
    const detail::PerThread<detail::Plans> plans;
    plans->refresh();
    detail::Writer(*plans, text, options).write_document(View(value.raw()));
    if (options.indent != 0) text = detail::indented(text, options.indent);
    return {};
  });
  if (!written) text.clear();
  return written;
}

Result<std::string> write(const Handle& value, const WriteOptions& options) noexcept {
  return as_result([&]() -> Result<std::string> {
    const detail::PerThread<detail::Draft> draft;
    if (const Result<void> written = write_to(draft->text, value, options); !written) return written.error();
    return draft->is_worth_keeping() ? std::string(draft->text) : std::move(draft->text);
  });
}

}  // namespace ilk::json
