// What the fuzzers share: a class with a field of each kind, and a way to state what must hold.
#pragma once

#include <cstdio>
#include <cstdlib>

#include <ilk/ilk.hpp>

namespace fuzz {

/// `fuzz::Node`, which has a data form. A new one has something in each of its containers.
const ilk::Type& node_type();
const ilk::Module& model();

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", claim);
  std::abort();
}

/// Whether it succeeded. A failure must be able to say why.
template <class T>
bool succeeded(const ilk::Result<T>& result) {
  require(result.ok() || !result.error().message().empty(), "an error has a message");
  return result.ok();
}

}  // namespace fuzz
