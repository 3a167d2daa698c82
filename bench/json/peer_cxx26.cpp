#include "peer.hpp"

#define SIMDJSON_STATIC_REFLECTION 1
#include <simdjson.h>

#include "corpus.hpp"

namespace simdjson {

/// Its reflection reads only containers that can grow.
template <class Json>
error_code tag_invoke(deserialize_tag, Json& json, std::array<double, 2>& point) {
  std::size_t axis = 0;
  for (const double coordinate : json.get_array()) point.at(axis++) = coordinate;
  return SUCCESS;
}

namespace SIMDJSON_BUILTIN_IMPLEMENTATION::builder {

/// In C++26 an optional is also a range, and two of simdjson's own overloads tie.
template <class T>
void atom(string_builder& builder, const std::optional<T>& value) {
  value ? atom(builder, *value) : builder.append_null();
}

}  // namespace SIMDJSON_BUILTIN_IMPLEMENTATION::builder
}  // namespace simdjson

namespace peer {
namespace {

simdjson::ondemand::parser parser;
simdjson::builder::string_builder builder;

}  // namespace

template <class T>
void read(std::string& text, T& value) {
  simdjson::ondemand::document document = parser.iterate(text);
  if (const simdjson::error_code error = document.get(value)) throw simdjson::simdjson_error(error);
}

template <class T>
std::string_view write(const T& value) {
  builder.clear();
  simdjson::builder::append(builder, value);
  return builder.view();
}

template void read(std::string&, corpus::Twitter&);
template void read(std::string&, corpus::Catalog&);
template void read(std::string&, corpus::Canada&);
template std::string_view write(const corpus::Twitter&);
template std::string_view write(const corpus::Catalog&);
template std::string_view write(const corpus::Canada&);

}  // namespace peer
