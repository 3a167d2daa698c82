// What every C function does at the boundary: check its handles, catch exceptions, and hand out its result.
// A library that adds C functions of its own, as ilk::json and ilk::sql do, writes them with these too.
#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include <ilk/capi/casts.hpp>

namespace ilk::capi {

/// Gives `failure` to the caller, if it asked. Always false.
[[gnu::cold]] ILK_API bool report(Error failure, IlkError** error) noexcept;
/// The same for the exception that is being handled. An ilk::Exception gives its own error.
[[gnu::cold]] ILK_API bool report_exception(IlkError** error) noexcept;

// These check what C passed in, and throw, so they belong inside `attempt`, `succeed` or `give`.
// `what` is how the message names the argument, such as "the type".

[[noreturn]] ILK_API void refuse(ErrorKind kind, std::string message);
[[noreturn]] ILK_API void refuse_null(std::string_view what);

template <class Handle>
ILK_NO_DANGLING const auto& need(const Handle* handle, std::string_view what) {
  if (!handle) refuse_null(what);
  return *from_c(handle);
}

ILK_INLINE bool is_null_handle(IlkValue value) noexcept { return value.tag <= detail::Raw::flags; }

inline View need(IlkValue value, std::string_view what) {
  if (is_null_handle(value)) refuse_null(what);
  return from_c(value);
}

inline std::string_view need(const char* text, std::string_view what) {
  if (!text) refuse_null(what);
  return text;
}

/// Null data is fine for empty text.
inline std::string_view need(IlkText text, std::string_view what) {
  if (!text.data && text.size != 0) refuse_null(what);
  return {text.data, text.size};
}

/// A null array is fine if it is empty.
template <class Item>
std::span<const Item> need(const Item* items, std::size_t count, std::string_view what) {
  if (!items && count != 0) refuse_null(what);
  return {items, count};
}

/// The arguments of a call, checked. Null stands for none.
class CheckedArguments {
 public:
  ILK_API explicit CheckedArguments(const IlkArguments* arguments);

  operator Arguments() const noexcept { return {values_, names_}; }

 private:
  std::span<const View> values_;
  std::vector<std::string_view> names_;
};

/// Gives what `body` gives, or zero if it throws. So `body` can simply use Result's `value()`.
template <class Body>
auto attempt(IlkError** error, Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    report_exception(error);
    return {};
  }
}

/// For a `body` that gives a Result whose value is not wanted.
template <class Body>
bool succeed(IlkError** error, Body body) noexcept {
  return attempt(error, [&] {
    const auto result = body();
    return result.ok() || report(result.error(), error);
  });
}

/// Stores a Result's value in `out`, which may be null. A Value is given, and anything else is lent.
template <class T, class Out>
ILK_INLINE bool deliver(Result<T> result, Out* out, IlkError** error) noexcept {
  if (!result) [[unlikely]] {
    if (out) *out = {};
    return report(result.error(), error);
  }
  if (!out) return true;
  if constexpr (std::is_same_v<T, Value>) {
    *out = give_to_c(std::move(*result));
  } else if constexpr (std::is_arithmetic_v<T>) {
    *out = *result;
  } else {
    *out = to_c(*result);
  }
  return true;
}

/// For a `body` that gives a Result whose value goes to `out`.
template <class Out, class Body>
bool give(Out* out, IlkError** error, Body body) noexcept {
  if (attempt(error, [&] { return deliver(body(), out, error); })) return true;
  if (out) *out = {};
  return false;
}

/// For a `body` that gives a Result of a reference, whose handle is lent. Null after a failure.
template <class Body>
auto lend(IlkError** error, Body body) noexcept {
  return attempt(error, [&]() -> decltype(to_c(&*body())) {
    const auto found = body();
    return found ? to_c(&*found) : (report(found.error(), error), nullptr);
  });
}

/// For a function with no `error`: what `read` says of the object, or zero for a null handle.
template <class Handle, class Read>
auto ask(const Handle* handle, Read read) noexcept {
  using Answer = decltype(read(*from_c(handle)));
  return handle ? attempt(nullptr, [&] { return read(*from_c(handle)); }) : Answer{};
}

/// As snprintf.
ILK_API std::size_t write_text(std::string_view text, char* buffer, std::size_t capacity) noexcept;

}  // namespace ilk::capi
