// What a migration could not carry over.
#pragma once

#include <set>

#include "reflect/plan.hpp"

namespace ilk::detail {

/// Has one error for each field, kind of error and type, however many objects it holds for.
class Losses {
 public:
  /// Takes a failure. `field` may be null. What is left out of stored data is not missed here either.
  void add(Raw failure, const Declaration* field, const Type* type = nullptr);
  [[nodiscard]] bool has(ErrorKind kind, const Declaration* field, const Type* type) const {
    return seen_.contains({kind, field, type});
  }

  [[nodiscard]] const std::vector<Error>& errors() const { return errors_; }
  /// The first of the errors, with a message that names the others too.
  [[nodiscard]] Raw as_failure() const;

 private:
  std::vector<Error> errors_;
  std::set<std::tuple<ErrorKind, const Declaration*, const Type*>> seen_;
};

}  // namespace ilk::detail
