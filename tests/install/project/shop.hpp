#pragma once

#include <stdexcept>
#include <string>

namespace shop {

struct Order {
  std::string item;
  int count = 0;

  int add(int more) {
    if (more < 0) throw std::invalid_argument("cannot take away");
    return count += more;
  }
};

}  // namespace shop
