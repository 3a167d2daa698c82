// Inside this library a failure is an ilk::Exception. Each entry point turns it into a Result.
#pragma once

#include <fmt/format.h>

#include <ilk/ilk.hpp>

namespace ilk::sql {

template <class... Args>
[[noreturn, gnu::cold]] void refuse(ErrorKind kind, fmt::format_string<Args...> message, Args&&... arguments) {
  throw Exception(Error(kind, fmt::format(message, std::forward<Args>(arguments)...)));
}

/// Throws `failure` again, as seen from further out.
[[noreturn, gnu::cold]] inline void refuse_within(const Exception& failure, std::string_view context,
                                                  std::string_view path = {}) {
  throw Exception(failure.error().within(context, path));
}

}  // namespace ilk::sql
