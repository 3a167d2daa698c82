// What the tool can tell about a module, as JSON. The text that it prints is made from the same reports.
#pragma once

#include <nlohmann/json.hpp>

#include <ilk/ilk.hpp>

namespace ilk::tool {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json report_types(const Module& module);
[[nodiscard]] Json report_skipped(const Module& module);
[[nodiscard]] Json report_summary(const Module& module);

/// Reports on a type, a member, a free function or variable, or a namespace, of which "" is the global one.
/// Throws, with the nearest name, if there is none.
[[nodiscard]] Json report_entity(const Module& module, std::string_view name);

}  // namespace ilk::tool
