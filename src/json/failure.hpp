// How failures travel within the library, and how they leave it.
#pragma once

#include <ilk/json.hpp>

namespace ilk::json::detail {

/// Joins the parts of a message.
template <class... Parts>
std::string words(const Parts&... parts) {
  std::string text;
  (text.append(parts), ...);
  return text;
}

/// Throws a failure as the Error itself, which `as_result` takes back.
template <class T>
T checked(Result<T> result) {
  if (!result) throw result.error();
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// A key as a step of a JSON Pointer.
inline std::string path_step(std::string_view key) {
  std::string step = "/";
  for (const char letter : key) {
    letter == '~' ? step += "~0" : letter == '/' ? step += "~1" : step += letter;
  }
  return step;
}

/// Gives `cause` a path, and begins its message with `position`, which may be empty, and that path.
inline Error failure_at(const Error& cause, std::string position, std::string_view path) {
  constexpr std::size_t longest = 200;
  std::string shown;
  for (const char letter : path) {
    if (shown.size() >= longest && (letter & 0xc0) != 0x80) {
      shown += "...";
      break;
    }
    shown += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  if (!path.empty()) position += (position.empty() ? "at " : ", at ") + shown;
  if (!position.empty()) position += ": ";
  // A path of the cause's own would be in another notation.
  if (!cause.path().empty() && cause.kind() != ErrorKind::exception)
    return Error(cause.kind(), cause.message()).within(position, path);
  return cause.within(position, path);
}

}  // namespace ilk::json::detail
