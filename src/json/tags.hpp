// Which types a tag may name.
#pragma once

#include "failure.hpp"

namespace ilk::json::detail {

/// `declared` and its subclasses or, for an interface, the types that implement it. Only described types, run-time
/// subclasses of a run-time class, and `extra` can be found.
std::vector<Class> taggable_types(const Type& declared, std::span<const Class> extra = {});

/// The one of them that answers to `name`.
Result<Class> type_for_tag(const Type& declared, std::string_view name, std::span<const Class> extra);

}  // namespace ilk::json::detail
