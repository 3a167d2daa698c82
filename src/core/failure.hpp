// How the library makes errors and passes them up.
#pragma once

#include <functional>
#include <variant>
#include <vector>

#include <ilk/core/type.hpp>

namespace ilk::detail {

/// Part of a message, kept as it is until someone asks for the text.
class Piece {
 public:
  template <std::size_t size>
  Piece(const char (&literal)[size]) : content_(literal) {}
  Piece(std::string_view text) : content_(std::string(text)) {}
  Piece(std::string text) : content_(std::move(text)) {}
  Piece(std::size_t number) : content_(std::to_string(number)) {}
  Piece(const Type& type) : content_(Ref<const Type>(type)) {}
  /// For text that is costly to work out. `write` may capture only what outlives the error.
  template <std::invocable Write>
  Piece(Write write) : content_(std::function<std::string()>(std::move(write))) {}

  [[nodiscard]] std::string text() const;

 private:
  std::variant<const char*, std::string, Ref<const Type>, std::function<std::string()>> content_;
};

using Pieces = std::initializer_list<Piece>;

/// The payload of an error's Object.
struct ErrorState {
  ErrorKind kind;
  std::vector<Piece> message;
  std::string path = {};
  std::exception_ptr exception = {};
  // For `fail_to_find`. Its name is the last `name_size` bytes of the path.
  Ref<const Type> searched = {};
  std::size_t name_size = 0;
  std::string (*explain)(const Type& type, std::string_view name) = nullptr;
};

[[gnu::cold]] Raw fail(ErrorKind kind, Pieces message) noexcept;

/// A failure to find `name` in `type`, which is common enough to be made without allocating. Its path is the name.
Raw fail_to_find(ErrorKind kind, const Type& type, std::string_view name,
                 std::string (*explain)(const Type&, std::string_view)) noexcept;

/// Puts `context` before a failure's message, and `path` before its path. Takes over the failure's reference.
[[gnu::cold]] Raw within(Raw failure, Pieces context, std::string_view path = {}) noexcept;

/// Runs `body`, which gives a Raw or a Result, and turns an exception into a failure. Every entry point that can
/// allocate or reach a user's code goes through this.
template <class Body>
[[gnu::always_inline]] inline auto guarded(Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    if constexpr (std::is_same_v<decltype(body()), Raw>) {
      return Error::from_current_exception().detach();
    } else {
      return Error::from_current_exception();
    }
  }
}

/// A Raw that is a success and nothing more.
inline Raw done() noexcept { return Raw::of(builtin_types[ILK_BUILTIN_VOID], Raw::immediate, 0); }

}  // namespace ilk::detail
