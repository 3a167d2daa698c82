// The input is a field's tag, which is searched by key and then says how the field is stored.
#include <ilk/json.hpp>

#include "model.hpp"

using fuzz::require;
using fuzz::succeeded;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view tag(reinterpret_cast<const char*>(data), size);

  for (const std::string_view key : {std::string_view("json"), std::string_view("db"), tag.substr(0, tag.find(':'))}) {
    const auto value = ilk::tag_value(tag, key);
    require(!value || tag.find(key) != std::string_view::npos, "only a key that is there has a value");
    if (value) require(value == ilk::tag_value(std::string(tag) + R"( more:"x")", key), "later keys change nothing");
  }

  const auto type = ilk::struct_of({{"A", ilk::type_of<int>(), tag}, {"B", ilk::type_of<int>()}});
  if (!succeeded(type)) return 0;
  require(ilk::field_at(*type, 0)->tag == tag, "a field keeps its tag");
  const auto text = ilk::json::write(type->create(1, 2).value());
  if (!succeeded(text)) return 0;
  require(ilk::json::write(ilk::json::read(*type, *text).value()).value() == *text, "what is written reads back");
  return 0;
}
