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

/// The entries of a binary's run path.
std::vector<std::string> run_path_of(const std::string& file) {
  const std::string listing = run({"env", "LC_ALL=C", "readelf", "--dynamic", file}).out;
  const std::size_t start = listing.find('[', listing.find("path: ["));
  if (start == std::string::npos) return {};
  std::vector<std::string> entries(1);
  for (const char character : listing.substr(start + 1, listing.find("]\n", start) - start - 1)) {
    if (character == ':') {
      entries.emplace_back();
    } else {
      entries.back() += character;
    }
  }
  return entries;
}

// The loader reads an empty entry as the current folder.
const auto has_no_empty_entry = testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Ne("")));

TEST(RunPath, OfIlkHasNoEmptyEntry) {
  for (const std::string& prefix : {std::string(ILK_TEST_BUILD_TREE), tinyxml2().folder / "moved"}) {
    for (const char* file : {"/bin/ilk", "/lib/libilk.so", "/lib/libilk-json.so"}) {
      EXPECT_THAT(run_path_of(prefix + file), has_no_empty_entry) << prefix << file;
    }
  }
}

// ilk's own build makes this module with ilk_add_module.
TEST(LibraryWithoutRtti, GivesObjectsThatWorkAsTheirStaticType) {
  const ilk::Module bare = ilk::load(ILK_TEST_MODULES "/tool_bare.so").value();
  EXPECT_EQ(bare.call("bare::square").value().call("corners").value().as<int>().value(), 4);
  const ilk::Result<ilk::Value> variable = bare.get("bare::never_defined");
  ASSERT_FALSE(variable);
  EXPECT_THAT(variable.error().message(), testing::HasSubstr("never defines it"));
}

TEST(AddModule, FollowsTheTargetsOfAProjectAndItsHeaders) {
  const Folder folder;
  const std::string project = folder / "a project";
  const std::string tree = folder / "build";
  std::filesystem::copy(ILK_TEST_INPUTS "/project", project, std::filesystem::copy_options::recursive);
  const auto build = [&] {
    const Outcome outcome = run({ILK_TEST_CMAKE, "--build", tree});
    EXPECT_THAT(outcome, Succeeds());
    return outcome.out + outcome.err;
  };
  // A loaded file stays as it was, so each look is at a copy.
  const auto load_as = [&](const std::string& name) {
    std::filesystem::copy(tree + "/orchard.so", folder / name);
    return ilk::load(folder / name).value();
  };
  ASSERT_THAT(run({ILK_TEST_CMAKE, "-S", project, "-B", tree, "-G", ILK_TEST_GENERATOR,
                   std::string("-DCMAKE_CXX_COMPILER=") + ILK_TEST_COMPILER,
                   "-DCMAKE_PREFIX_PATH=" + tinyxml2().folder / "moved"}),
              Succeeds());

  EXPECT_THAT(build(), testing::HasSubstr("ilk: wrote"));
  const ilk::Module first = load_as("first.so");
  EXPECT_EQ(first.call("orchard::harvest", 2).value().as<int>().value(), 60);
  EXPECT_EQ(first.get("orchard::rows").value().as<int>().value(), 4);
  EXPECT_EQ(first.get("orchard::season").value().as<int>().value(), 3);
  EXPECT_EQ(first.get("orchard::weather").value().as<int>().value(), 14);
  EXPECT_NE(first.find_type("orchard::Basket<int, 2>"), nullptr);
  EXPECT_FALSE(first.get("orchard::secret"));
  EXPECT_THAT(build(), testing::Not(testing::HasSubstr("ilk: ")));

  folder.write("a project/soil/soil.hpp", "#define ROWS 5\nint yield_of_soil();\n");
  build();
  EXPECT_EQ(load_as("second.so").get("orchard::rows").value().as<int>().value(), 5);

  ASSERT_THAT(run({ILK_TEST_CMAKE, "--install", tree, "--prefix", folder / "installed"}), Succeeds());
  std::filesystem::remove_all(tree);
  EXPECT_THAT(run_path_of(folder / "installed/lib/orchard.so"), has_no_empty_entry);
  EXPECT_THAT(run_ilk({"check", folder / "installed/lib/orchard.so"}), Succeeds());
}

}  // namespace
}  // namespace tool_test
