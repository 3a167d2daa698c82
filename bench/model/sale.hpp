// The row of the SQL workloads, which the module `sales` describes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace bench {

struct Sale {
  std::int64_t id;
  std::string customer;
  double price;
  int quantity;
  bool is_paid;
  std::optional<std::int64_t> coupon;

  bool operator==(const Sale&) const = default;
};

}  // namespace bench
