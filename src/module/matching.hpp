// Which field or enumerator of a new type each one of an old type has become.
#pragma once

#include "reflect/plan.hpp"

namespace ilk::detail {

/// A field, or a whole base that is to be copied as it is.
struct FieldPath {
  const Type* type;
  const Declaration* declaration;  // Null for a base.
  std::vector<Location> way;       // Through the bases that the plan has left sealed.

  [[nodiscard]] Raw place_in(Raw object) const;
};

struct FieldMatch {
  std::vector<std::pair<FieldPath, FieldPath>> pairs;  // Each new field, and its old one.
  std::vector<FieldPath> removed;
  std::vector<const Type*> unseen;  // The old class or bases of it, if they have state that no description lists.
};

FieldMatch match_fields(Plans& plans, const Type& new_class, const Type& old_class);

/// The immediate value of the enum `type` that means what the enum `old` does. Throws a failure.
Raw match_enum(const Type& type, Raw old);

}  // namespace ilk::detail
