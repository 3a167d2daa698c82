// The input is a path into a Node, a sort key and the name of a type.
#include "model.hpp"

using fuzz::require;
using fuzz::succeeded;

namespace {

ilk::Value family() {
  ilk::Value parent = fuzz::node_type().create().value();
  for (int count = 0; count < 2; ++count) parent.field("kids")->append(fuzz::node_type().create().value()).value();
  return parent;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view path(reinterpret_cast<const char*>(data), size);
  static const ilk::Value original = family();
  const ilk::Value node = family();

  const bool is_readable = succeeded(node.get(path));
  require(is_readable || !succeeded(node.field(path)), "what has an address can be read");
  require(!succeeded(ilk::View(node).read_only().set(path, 1)), "nothing is written through a read-only handle");
  require(ilk::deep_equal(node, original).value(), "reading changes nothing");

  for (const ilk::Value& value : {ilk::Value::of(300), ilk::Value::of(std::string("blue")), ilk::Value::of(1.5)}) {
    if (succeeded(node.set(path, value))) break;
    require(ilk::deep_equal(node, original).value(), "a failed set changes nothing");
  }
  succeeded(node.call(path, 1));
  succeeded(ilk::sort(node.field("kids").value(), {{path}}));
  succeeded(fuzz::model().type(path));
  return 0;
}
