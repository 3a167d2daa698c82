#pragma once

#include <system_error>

namespace zoo {

struct Otter {
  int fish = 2;

  void bite() const { throw std::system_error(std::make_error_code(std::errc::permission_denied), "bitten"); }
};

}  // namespace zoo
