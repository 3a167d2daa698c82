// simdjson's C++26 reflection, for the three root structs of corpus.hpp. It is compiled apart, for this very processor.
#pragma once

#include <string>
#include <string_view>

namespace peer {

/// `text` has spare capacity for the parser. Throws if it does not fit.
template <class T>
void read(std::string& text, T& value);

/// The text lasts until the next call, which reuses its buffer.
template <class T>
std::string_view write(const T& value);

}  // namespace peer
