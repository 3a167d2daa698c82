// The suites that ilk-conformance runs. Each takes one case and gives the array of its answers.
#pragma once

#include <nlohmann/json.hpp>

namespace conformance {

using Json = nlohmann::json;

[[gnu::weak]] Json run_classes(const Json& test_case);
Json run_types(const Json& test_case);

}  // namespace conformance
