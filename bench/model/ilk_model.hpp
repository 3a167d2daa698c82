// The model as ilk sees it: loaded from a module, as a plugin's types would be.
#pragma once

#include <ilk/ilk.hpp>
#include <string_view>

namespace bench {

/// Returns the type called `name`, loading the module on first use.
inline const ilk::Type& ilk_type(std::string_view name) {
  static const ilk::Module model = ilk::load(ILK_BENCH_MODEL).value();
  return model.type(name).value();
}

inline const ilk::Member& ilk_member(std::string_view type, std::string_view name) {
  return ilk_type(type).member(name).value();
}

}  // namespace bench
