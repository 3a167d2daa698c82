// The model as EnTT sees it.
#pragma once

#include <entt/core/hashed_string.hpp>
#include <entt/meta/container.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>
#include <string_view>

namespace bench {

/// EnTT looks up by a name's hash, so a look-up by name starts here.
inline entt::id_type entt_id(std::string_view name) { return entt::hashed_string::value(name.data(), name.size()); }

/// Returns the type called `name`, registering the model on first use.
entt::meta_type entt_type(std::string_view name);

}  // namespace bench
