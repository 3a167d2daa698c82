// The input is JSON, read into a Node and as an untyped document.
#include <ilk/json.hpp>

#include "model.hpp"

using fuzz::require;
using fuzz::succeeded;

namespace {

void round_trip(const ilk::Type& type, std::string_view text) {
  const auto value = ilk::json::read(type, text);
  if (!succeeded(value)) return;
  const std::string written = ilk::json::write(*value).value();
  const ilk::Value again = ilk::json::read(type, ilk::json::write(*value, {.indent = 2}).value()).value();
  require(ilk::json::write(again).value() == written, "what is written reads back the same");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  round_trip(fuzz::node_type(), text);
  round_trip(ilk::type_of<ilk::Value>(), text);

  static const ilk::Value original = fuzz::node_type().create().value();
  const ilk::Value target = fuzz::node_type().create().value();
  if (!succeeded(ilk::json::read_into(target, text)))
    require(ilk::deep_equal(target, original).value(), "a failed read leaves the target as it was");
  return 0;
}
