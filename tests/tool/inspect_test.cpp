#include <nlohmann/json.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

using nlohmann::json;
using testing::AllOf;

const std::string shop = ILK_TEST_MODULES "/tool_shop.so";

std::string show(const char* name) { return run_ilk({"show", shop, name}).out; }

TEST(Types, PrintsOneALineSortedByName) {
  EXPECT_EQ(run_ilk({"types", shop}).out,
            "decltype(shop::Shirt::label)\nshop::Item\nshop::Shirt\nshop::Size\nshop::table::Column\n");
}

TEST(Types, JsonAddsKindsAndSizes) {
  EXPECT_EQ(json::parse(run_ilk({"types", shop, "--json"}).out).at(4),
            json({{"name", "shop::table::Column"}, {"kind", "struct"}, {"size", 4}, {"align", 4}}));
}

TEST(Types, AModuleInTheCurrentFolderNeedsNoDotSlash) {
  EXPECT_THAT(run_ilk({"types", "tool_shop.so"}, ILK_TEST_MODULES), Succeeds());
}

TEST(Show, AClassHasItsBasesConstructorsMembersAndMetadata) {
  EXPECT_EQ(show("shop::Shirt"), R"(struct shop::Shirt  // Something to wear.
  24 bytes, aligned to 8, default constructible, copyable, movable, destructible, polymorphic

bases:
  shop::Item

constructors:
  explicit shop::Shirt(shop::Size size)

fields:
  read-only int32 shop::Item::id  // read_only
  shop::Size size  // shop::table::Column {"width":12}
  int32 stock  // minimum 0; maximum 99

constants:
  shop::Size usual = 3

functions:
  virtual shop::Item::price() const -> float64
  restock(int32 amount) -> void
)");
}

TEST(Show, AnEnumHasItsEnumerators) {
  EXPECT_EQ(show("shop::Size"), "enum shop::Size : int32\n\nenumerators:\n  small = 1\n  large = 3  // Roomy.\n");
}

TEST(Show, ANamespaceHasWhatIsDirectlyInIt) {
  EXPECT_EQ(show("shop"), R"(namespace shop

namespaces:
  shop::table

types:
  shop::Item
  shop::Shirt
  shop::Size

aliases:
  shop::Top = shop::Shirt

functions:
  with_tax(float64 amount) -> float64
)");
}

TEST(Show, NoNameMeansTheGlobalNamespace) {
  EXPECT_EQ(run_ilk({"show", shop}).out, "namespace ::\n\nnamespaces:\n  shop\n");
}

TEST(Show, AFreeFunctionHasItsSignature) {
  EXPECT_EQ(show("shop::with_tax"), "shop::with_tax(float64 amount) -> float64\n");
}

TEST(Show, AMemberCanBeNamedAlone) {
  EXPECT_EQ(show("shop::Shirt::restock"), "shop::Shirt::restock(int32 amount) -> void\n");
}

TEST(Show, AnAliasGivesItsType) { EXPECT_THAT(show("shop::Top"), testing::StartsWith("struct shop::Shirt")); }

TEST(Show, JsonHasEachPartOnItsOwn) {
  const json shirt = json::parse(run_ilk({"show", shop, "shop::Shirt", "--json"}).out);
  EXPECT_EQ(shirt.at("/bases/0/name"_json_pointer), "shop::Item");
  EXPECT_EQ(shirt.at("/constructors/0/parameters/0/type"_json_pointer), "shop::Size");
  EXPECT_EQ(shirt.at("members").at(4).at("metadata"), json({{"minimum", 0}, {"maximum", 99}}));
}

TEST(Show, AMisspeltNameGetsTheNearest) {
  EXPECT_THAT(run_ilk({"show", shop, "shop::Shrit"}), FailsWith("did you mean \"shop::Shirt\"?"));
  EXPECT_THAT(run_ilk({"show", shop, "with_tax"}), FailsWith("did you mean \"shop::with_tax\"?"));
  EXPECT_THAT(run_ilk({"show", shop, "shop::Shirt::stok"}), FailsWith("did you mean \"stock\"?"));
}

TEST(Skipped, NothingIsAnEmptyList) { EXPECT_EQ(run_ilk({"skipped", shop, "--json"}).out, "[]\n"); }

TEST(Check, CountsWhatAModuleDescribes) {
  EXPECT_EQ(run_ilk({"check", shop}).out, shop + ": 5 types, 1 global, 0 declarations skipped\n");
}

TEST(Loading, AMissingFileIsNamed) {
  EXPECT_THAT(run_ilk({"types", "absent.so"}), AllOf(FailsWith("absent.so"), FailsWith("No such file")));
}

TEST(Loading, AFileThatIsNoModuleIsRefused) {
  EXPECT_THAT(run_ilk({"skipped", ILK_TEST_INPUTS "/shop_module.cpp"}), FailsWith("is not an ilk module"));
  EXPECT_THAT(run_ilk({"skipped", ILK_TEST_TOOL}), FailsWith("is not an ilk module"));
}

TEST(Loading, AModuleOfANewerAbiIsRefused) {
  using namespace std::string_literals;
  const std::string note_before_version = "\4\0\0\0\4\0\0\0\1\0\0\0ilk\0"s;
  std::string bytes = read_file(shop);
  bytes.at(bytes.find(note_before_version) + note_before_version.size()) = 99;
  const Folder folder;
  folder.write("future.so", bytes);

  EXPECT_THAT(run_ilk({"types", folder / "future.so"}), AllOf(FailsWith("ABI"), FailsWith("99")));
}

}  // namespace
}  // namespace tool_test
