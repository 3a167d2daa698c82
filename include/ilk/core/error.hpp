// Errors, which are values.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>

#include <ilk/core/raw.hpp>

namespace ilk {

enum class ErrorKind : std::uint8_t {
  no_such_type,
  no_such_member,
  no_such_key,
  ambiguous,             ///< A name, a base or a call that could mean two things.
  wrong_type,            ///< A value that does not convert to the type that is needed.
  wrong_receiver,        ///< A member used on an object of another class, or on none.
  wrong_arguments,       ///< Too many or too few, or a name that no parameter has.
  no_matching_overload,  ///< None of several overloads accepts the arguments.
  out_of_range,          ///< A number that would change or breaks its stated range, or an index past the end.
  read_only,
  null_value,   ///< A null pointer, or an object that was given away.
  lifetime,     ///< It would leave a dangling pointer, or needs an ownership that the caller lacks.
  unsupported,  ///< The type cannot do this, such as copying one that is move-only.
  syntax,       ///< Text that cannot be parsed.
  exception,    ///< The callee threw. `rethrow` gives the original.
  bad_module,
  out_of_memory,
  io,          ///< A file or a database that cannot be opened, read or written.
  busy,        ///< Another user of a database kept it locked for too long. Trying again may succeed.
  constraint,  ///< A row that a database refuses, such as one whose key is taken.
};

[[nodiscard]] ILK_API std::string_view to_string(ErrorKind kind) noexcept;

/// Why something failed. It is immutable and counted, so copies are cheap and any thread may read it.
class ILK_API Error {
 public:
  Error(ErrorKind kind, std::string message) noexcept;

  /// Wraps the exception that is being handled.
  [[nodiscard]] static Error from_current_exception() noexcept;

  [[nodiscard]] ErrorKind kind() const noexcept;
  /// The way from the value that was asked to the place that failed, such as "lines[2].qty". May be empty.
  [[nodiscard]] std::string_view path() const noexcept;
  /// A sentence in the user's names. It is put together on each call, so a failure that nobody reads costs little.
  [[nodiscard]] std::string message() const;

  /// The same failure seen from further out: `context` goes before its message, and `path` before its path.
  [[nodiscard]] Error within(std::string_view context, std::string_view path = {}) const noexcept;

  /// Throws the callee's own exception if this error came from one, and an `Exception` otherwise.
  [[noreturn]] void rethrow() const;

  /// Moves between an Error and a failed Raw, each time with its reference.
  [[nodiscard]] static Error adopt(detail::Raw failure) noexcept { return Error(failure.object()); }
  [[nodiscard]] detail::Raw detach() && noexcept {
    return {detail::Raw::counted, reinterpret_cast<IlkWord>(object_.detach()) + sizeof(Object)};
  }
  [[nodiscard]] const Object& object() const noexcept { return *object_; }

 private:
  explicit Error(const Object* adopted) noexcept : object_(Ref<const Object>::adopt(adopted)) {}

  Ref<const Object> object_;
};

/// For messages: a user's text in quotes, and cut off if it is long. Control characters, and bytes that are not UTF-8,
/// are escaped.
[[nodiscard]] ILK_API std::string in_quotes(std::string_view text);

/// For messages: the words `; did you mean "..."?` with the nearest of `candidates`, or nothing if none is near.
[[nodiscard]] ILK_API std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);

/// What `Result::value` throws.
class ILK_API Exception : public std::exception {
 public:
  explicit Exception(Error error);
  ~Exception() override;

  [[nodiscard]] const Error& error() const noexcept { return error_; }
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

 private:
  Error error_;
  std::string message_;
};

namespace detail {
[[noreturn]] ILK_API void throw_error(const Object* error);
/// Throws `error` out of an operation that has no result to put it in. `from_current_exception` gives it back as it is.
[[noreturn]] ILK_API void relay(Error error);
}  // namespace detail

}  // namespace ilk
