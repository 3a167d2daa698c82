#pragma once

#include <string>

#include <ilk/ilk.hpp>

/// All that the public API says of a module, one fact to a line, with `scope` taken out of every name.
std::string dump(const ilk::Module& module, const std::string& scope);
