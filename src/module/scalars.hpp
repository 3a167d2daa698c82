// Migrating what has no parts: numbers, enums, bit-fields and the members of unions. Each function throws a failure.
#pragma once

#include "reflect/plan.hpp"

namespace ilk::detail {

/// The immediate `type` that means what `old` does. An enum goes by the names of its enumerators.
Raw migrate_scalar(const Type& type, Raw old);

/// Stores what `source` means in `target`, which are the places of these two fields. Either may be a bit-field.
void migrate_scalar_field(Raw target, const Declaration& field, Raw source, const Declaration& old_field);

/// Nothing says which member of a union is in use, so only the bytes of an unchanged one can be carried.
void migrate_union_member(Raw target, const Declaration& field, Raw source, const Declaration& old_field);

}  // namespace ilk::detail
