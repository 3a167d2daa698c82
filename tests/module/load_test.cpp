#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/expect.hpp"

namespace {

using ilk::ErrorKind;
using namespace ilk::testing;

std::string path_of(const std::string& variant) { return ILK_TEST_MODULES "/shapes_" + variant + ".so"; }
ilk::Module load(const std::string& variant) { return ilk::load(path_of(variant)).value(); }

/// Loads a copy of a module that `change` has altered.
template <class Change>
ilk::Result<ilk::Module> load_changed(Change change) {
  std::string bytes = (std::ostringstream() << std::ifstream(path_of("flat")).rdbuf()).str();
  change(bytes);
  const std::string path = testing::TempDir() + "changed-" + std::to_string(getpid()) + ".so";
  std::ofstream(path) << bytes;
  auto result = ilk::load(path);
  std::filesystem::remove(path);
  return result;
}

TEST(Load, GivesTypesByNameToAHostThatHasNoHeader) {
  const ilk::Module module = load("flat");
  const ilk::Value path = module.type("shapes::Path")->create().value();
  path.set("points[0].x", 5).value();
  EXPECT_EQ(as<float>(module.call("sum", path)), 7);
  EXPECT_EQ(module.name(), "geometry");
  EXPECT_EQ(module.types().size(), 3U);
  EXPECT_EQ(module.find_type("shapes::Date"), ilk::find_type("shapes::Stamp"));
  EXPECT_EQ(load("flat"), module);
}

TEST(Load, TakesARelativePathFromTheCurrentFolderEachTime) {
  namespace fs = std::filesystem;
  const fs::path start = fs::current_path();
  const fs::path root = testing::TempDir() + "folders-" + std::to_string(getpid());
  const auto load_in_folder = [&](const std::string& variant) {
    fs::create_directories(root / variant);
    fs::create_symlink(path_of(variant), root / variant / "module.so");
    fs::current_path(root / variant);
    const ilk::Result<ilk::Module> module = ilk::load("module.so");
    fs::current_path(start);
    return module.value();
  };
  const ilk::Module flat = load("flat"), deep = load("deep");
  EXPECT_EQ(load_in_folder("flat"), flat);
  EXPECT_EQ(load_in_folder("deep"), deep);
  fs::remove_all(root);
}

TEST(Load, SuggestsTheNearestTypeOrFunction) {
  const ilk::Module module = load("flat");
  EXPECT_TRUE(fails(module.type("shapes::Pth"), ErrorKind::no_such_type, {"did you mean \"shapes::Path\""}));
  EXPECT_TRUE(fails(module.type("Stamp"), ErrorKind::no_such_type, {"did you mean \"shapes::Stamp\""}));
  EXPECT_TRUE(fails(ilk::type("shapes::Stmap"), ErrorKind::no_such_type, {"did you mean \"shapes::Stamp\""}));
  EXPECT_TRUE(fails(module.call("sun"), ErrorKind::no_such_member, {"did you mean \"sum\""}));
  EXPECT_EQ(ilk::find_type("nothing"), nullptr);
  EXPECT_EQ(ilk::find_type("double"), &ilk::type_of<double>());
}

TEST(Load, MergesDescriptionsThatAgree) {
  const ilk::Module flat = load("flat");
  const ilk::Value path = flat.type("shapes::Path")->create().value();
  ASSERT_TRUE(path.get("points[0].x").ok());  // Builds the tables that the second description must replace.

  const ilk::Module twin = load("twin");

  EXPECT_EQ(twin.find_type("shapes::Vec"), flat.find_type("shapes::Vec"));
  EXPECT_EQ(as<float>(twin.call("sum", path)), 3);
  EXPECT_EQ(as<float>(path.get("points[0].y")), 2);
}

TEST(Load, KeepsApartDescriptionsThatDisagreeAndAllThatIsBuiltOnThem) {
  const ilk::Module flat = load("flat");
  const ilk::Module deep = load("deep");
  const ilk::Value path = deep.type("shapes::Path")->create().value();

  EXPECT_NE(deep.find_type("shapes::Vec"), flat.find_type("shapes::Vec"));
  EXPECT_EQ(deep.find_type("shapes::Stamp"), flat.find_type("shapes::Stamp"));
  EXPECT_EQ(as<float>(path.get("points[0].x")), 1);
  EXPECT_TRUE(fails(flat.call("sum", path), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(ilk::type("shapes::Vec"), ErrorKind::ambiguous, {"shapes_flat.so", "shapes_deep.so"}));
}

TEST(Load, SaysWhyAFileIsNoModule) {
  EXPECT_TRUE(fails(ilk::load("absent.so"), ErrorKind::bad_module, {"\"absent.so\"", "No such file"}));
  EXPECT_TRUE(fails(ilk::load(ILK_TEST_MODULES), ErrorKind::bad_module, {"directory"}));
  EXPECT_TRUE(fails(ilk::load(ILK_TEST_MODULES "/libilk.so"), ErrorKind::bad_module, {"not an ilk module"}));
  EXPECT_TRUE(
      fails(load_changed([](std::string& bytes) { bytes = "<feed/>"; }), ErrorKind::bad_module, {"not an ilk module"}));
  EXPECT_TRUE(fails(load_changed([](std::string& bytes) { bytes.clear(); }), ErrorKind::bad_module));
}

TEST(Load, RefusesAFileThatIsCutShort) {
  for (const std::size_t size : {100, 5000}) {
    EXPECT_TRUE(
        fails(load_changed([&](std::string& bytes) { bytes.resize(size); }), ErrorKind::bad_module, {"cut short"}));
  }
}

TEST(Load, RefusesANewerAbiVersion) {
  const auto result = load_changed([](std::string& bytes) {
    const std::string note("\1\0\0\0ilk\0", 8);
    for (std::size_t at = bytes.find(note); at != std::string::npos; at = bytes.find(note, at + 1))
      bytes[at + note.size()] = 99;
  });
  EXPECT_TRUE(fails(result, ErrorKind::bad_module, {"ABI version 99", "upgrade ilk"}));
}

}  // namespace
