// Errors, on their way across the boundary and as C reads them.
#include <ilk/capi/boundary.hpp>

#include <algorithm>

namespace ilk::capi {

bool report(Error failure, IlkError** error) noexcept {
  if (error) *error = give_to_c(std::move(failure));
  return false;
}

bool report_exception(IlkError** error) noexcept {
  return report(as_result([] { throw; }).error(), error);
}

void refuse(ErrorKind kind, std::string message) { throw Exception(Error(kind, std::move(message))); }
void refuse_null(std::string_view what) { refuse(ErrorKind::null_value, std::string(what) + " is null"); }

CheckedArguments::CheckedArguments(const IlkArguments* arguments) {
  if (!arguments) return;
  const auto [values, count, names, name_count] = *arguments;
  if (name_count > count) refuse(ErrorKind::wrong_arguments, "there are more names than arguments");
  if (!values && count != 0) refuse_null("the list of arguments");
  if (!names && name_count != 0) refuse_null("the list of names");
  for (std::size_t position = 0; position < count; ++position) {
    if (is_null_handle(values[position])) refuse_null("argument " + std::to_string(position + 1));
  }
  values_ = {reinterpret_cast<const View*>(values), count};
  for (const IlkText name : std::span(names, name_count)) names_.push_back(need(name, "the name of an argument"));
}

std::size_t write_text(std::string_view text, char* buffer, std::size_t capacity) noexcept {
  if (buffer && capacity != 0) buffer[text.copy(buffer, capacity - 1)] = '\0';
  return text.size();
}

namespace {

Error lent_error(const IlkError* error) { return take_from_c(ilk_error_retain(const_cast<IlkError*>(error))); }

}  // namespace
}  // namespace ilk::capi

using namespace ilk;
using namespace ilk::capi;

uint32_t ilk_get_abi_version(void) { return ILK_ABI_VERSION; }

IlkObject* ilk_object_retain(const IlkObject* object) {
  if (object) from_c(object)->retain();
  return const_cast<IlkObject*>(object);
}

void ilk_object_release(const IlkObject* object) {
  if (object) from_c(object)->release();
}

IlkError* ilk_error_create(int kind, const char* message) {
  const bool exists = kind >= 0 && kind <= ILK_ERROR_CONSTRAINT;
  try {
    return give_to_c(Error(exists ? static_cast<ErrorKind>(kind) : ErrorKind::unsupported, message ? message : ""));
  } catch (...) {
    return give_to_c(Error::from_current_exception());
  }
}

IlkError* ilk_error_retain(IlkError* error) {
  ilk_object_retain(reinterpret_cast<IlkObject*>(error));
  return error;
}

void ilk_error_release(IlkError* error) { ilk_object_release(reinterpret_cast<IlkObject*>(error)); }

IlkErrorKind ilk_error_get_kind(const IlkError* error) {
  return error ? static_cast<IlkErrorKind>(lent_error(error).kind()) : ILK_ERROR_NULL_VALUE;
}

IlkText ilk_error_get_path(const IlkError* error) { return error ? to_c(lent_error(error).path()) : IlkText{}; }

size_t ilk_error_write_message(const IlkError* error, char* buffer, size_t capacity) {
  const std::string message = attempt(nullptr, [&] { return error ? lent_error(error).message() : std::string(); });
  return write_text(message, buffer, capacity);
}
