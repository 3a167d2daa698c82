// That blocks survive the linker, and run only when asked.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace {
int runs = 0;
}

ILK_MODULE(counted, m) { ++runs; }

namespace linking_test {

TEST(Linking, ABlockRunsOnceAndOnlyWhenLoaded) {
  EXPECT_EQ(runs, 0);
  const ilk::Module first = ILK_LOAD(counted).value();
  EXPECT_EQ(ILK_LOAD(counted).value(), first);
  EXPECT_EQ(runs, 1);
}

TEST(Linking, ATypeInAStaticLibraryIsFoundByNameAlone) {
  ILK_LOAD(comets).value();
  EXPECT_EQ(ilk::type("Comet").value().create().value().get<int>("period").value(), 76);
}

TEST(Linking, TheBlocksOfASharedObjectLoadAsOneModuleInLinkOrder) {
  const ilk::Module module = ilk::load(ILK_TEST_MODULES "/describe_blocks.so").value();
  std::vector<std::string_view> names;
  for (const ilk::Type* type : module.types()) names.push_back(type->name());
  EXPECT_THAT(names, testing::ElementsAre("blocks::First", "blocks::Second", "blocks::Last"));
  EXPECT_EQ(module.name(), "first");
}

}  // namespace linking_test
