// Which field of a new class each one of an old class has become.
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

struct FieldPair {
  FieldPath now;
  FieldPath old;
  bool may_be_freed;  // A destructor of either class might free what the field's raw pointers lead to.
};

struct FieldMatch {
  std::vector<FieldPair> pairs;
  std::vector<FieldPath> removed;
  std::vector<const Type*> unseen;  // The old class or bases of it, if they have state that no description lists.
};

FieldMatch match_fields(Plans& plans, const Type& new_class, const Type& old_class);

}  // namespace ilk::detail
