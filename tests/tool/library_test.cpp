#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

/// tinyxml2, built by an ilk that was installed and then moved.
struct Tinyxml2 {
  Folder folder;
  std::string file = folder / "tinyxml2.so";

  Tinyxml2() {
    const Outcome installed = run({ILK_TEST_CMAKE, "--install", ILK_TEST_BUILD_TREE, "--prefix", folder / "first"});
    if (installed.status != 0) throw std::runtime_error(installed.err);
    std::filesystem::rename(folder / "first", folder / "moved");
    const Outcome built = run({"env", "-u", "LD_LIBRARY_PATH", "-u", "CPATH", folder / "moved/bin/ilk", "build",
                               "tinyxml2.h", "-l", "tinyxml2", "-o", file});
    if (built.status != 0) throw std::runtime_error(built.err);
  }
};

const Tinyxml2& tinyxml2() {
  static const Tinyxml2 once;
  return once;
}

TEST(Tinyxml2, ReadsAnAttribute) {
  const ilk::Module xml = ilk::load(tinyxml2().file).value();
  const ilk::Value document = xml.type("tinyxml2::XMLDocument").value().create().value();
  document.call("Parse", R"(<crate label="tea" weight="12"/>)").value();

  const ilk::Value crate = document.call("RootElement").value();

  EXPECT_EQ(crate.call("Attribute", "label").value().as<std::string>().value(), "tea");
  EXPECT_EQ(crate.call("IntAttribute", "weight").value().as<int>().value(), 12);
}

TEST(BuiltModule, HoldsNoPathIntoTheIlkThatBuiltIt) {
  EXPECT_EQ(read_file(tinyxml2().file).find(tinyxml2().folder / "moved/lib"), std::string::npos);
}

TEST(BuiltModule, NeedsNoLibstdcxxFromItsHost) {
  EXPECT_EQ(read_file(tinyxml2().file).find("libstdc++.so"), std::string::npos);
}

}  // namespace
}  // namespace tool_test
