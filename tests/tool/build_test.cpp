// One build that uses every option, since each run of the compiler takes seconds.
#include <dlfcn.h>

#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Zoo {
  Folder folder;
  std::string sources = folder / R"(Bob's "zoo", $HOME \ é)";
  std::string file = sources + "/zoo.so";
  Outcome built;

  Zoo() {
    std::filesystem::copy(ILK_TEST_INPUTS, sources, std::filesystem::copy_options::recursive);
    // clang-format off
    built = run_ilk({"build", "-l", "tally_early", "-ltally_late", "zoo.hpp", sources + "/tally.hpp", "-o", file,
                     "-L", ILK_TEST_MODULES, "--from", "zoo", "--namespace", "zoo", "--type", "zoo::Row<int, 4>",
                     "--exclude", "zoo::Office", "--exclude", "zoo::Keeper::secret", "--with", "zoo_notes.cpp",
                     "-DCAPACITY=40"}, sources);
    // clang-format on
    if (built.status != 0) throw std::runtime_error(built.err);
    if (!dlopen(ILK_TEST_MODULES "/libtally_early.so", RTLD_NOW | RTLD_LOCAL)) throw std::runtime_error(dlerror());
  }
};

const Zoo& zoo() {
  static const Zoo once;
  return once;
}

ilk::Module module() { return ilk::load(zoo().file).value(); }
ilk::Value create(std::string_view type) { return module().type(type).value().create().value(); }

TEST(Build, DescribesTheNamedHeaderUnderAPathWithSpacesAndQuotes) {
  EXPECT_EQ(create("zoo::Keeper").get<int>("keys").value(), 3);
}

TEST(Build, NamesTheModuleAfterItsFile) { EXPECT_EQ(module().name(), "zoo"); }

TEST(Build, ReportsOnStandardErrorOnly) {
  EXPECT_EQ(zoo().built.out, "");
  EXPECT_THAT(zoo().built.err, HasSubstr("wrote " + zoo().file + ": 3 types"));
}

TEST(Build, LeavesNoTemporaryFiles) {
  for (const auto& entry : std::filesystem::directory_iterator(zoo().sources)) {
    EXPECT_THAT(entry.path().filename().string(), Not(testing::StartsWith(".")));
  }
}

TEST(Build, FromAddsTheIncludedHeadersUnderThatFolderAndNoOthers) {
  EXPECT_EQ(create("zoo::Otter").get<int>("fish").value(), 2);
  EXPECT_EQ(module().find_type("zoo::Vendor"), nullptr);
}

TEST(Build, NamespaceLeavesOutTheOthers) { EXPECT_EQ(module().find_type("circus::Clown"), nullptr); }

TEST(Build, TypeAddsATemplateInstance) {
  const ilk::Value row = create("zoo::Row<int, 4>");
  EXPECT_EQ(row.field("cells").value().len().value(), 4);
}

TEST(Build, ExcludeLeavesOutATypeOrAMember) {
  EXPECT_EQ(module().find_type("zoo::Office"), nullptr);
  EXPECT_EQ(module().type("zoo::Keeper").value().find_member("secret"), nullptr);
}

TEST(Build, WithAddsMembersAndMetadataToADescribedType) {
  const ilk::Value otter = create("zoo::Otter");
  EXPECT_EQ(otter.call("feed", 3).value().as<int>().value(), 5);
  EXPECT_EQ(otter.type().metadata().doc, "Swims.");
}

TEST(Build, DefinesMacros) { EXPECT_EQ(module().get("zoo::capacity").value().as<int>().value(), 40); }

TEST(Build, WhatCannotBeDescribedIsListedWithItsReason) {
  EXPECT_THAT(run_ilk({"skipped", zoo().file}).out, testing::ContainsRegex("zoo::log[^\n]*: [^\n]*variadic"));
  EXPECT_THAT(run_ilk({"show", zoo().file, "zoo::log"}), FailsWith("was left out"));
}

TEST(Build, AnExceptionReachesTheHostAsItself) {
  try {
    const ilk::Result<ilk::Value> bitten = create("zoo::Otter").call("bite");
    ASSERT_FALSE(bitten);
    bitten.error().rethrow();
  } catch (const std::system_error& error) {
    EXPECT_EQ(error.code(), std::errc::permission_denied);
  }
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

TEST(Build, CopiesInTheArithmeticThatAnOlderLibgccLacks) {
  EXPECT_EQ(module().call("zoo::roughly", 257.0f).value().as<float>().value(), 256);
  EXPECT_EQ(read_file(zoo().file).find("GCC_13.0.0"), std::string::npos);
}

TEST(UndefinedSymbols, AreListedByTheBuild) {
  EXPECT_THAT(zoo().built.err, AllOf(HasSubstr("  zoo::never_defined(int)\n"), HasSubstr("  never_defined_in_c\n"),
                                     HasSubstr("  zoo::never_defined_count\n"), Not(HasSubstr("-l:"))));
}

TEST(UndefinedSymbols, CallingAFunctionIsAnErrorThatNamesIt) {
  const auto in_cxx = module().call("zoo::never_defined", 1);
  const auto in_c = module().call("zoo::never_defined_in_c");
  ASSERT_FALSE(in_cxx || in_c);
  EXPECT_THAT(in_cxx.error().message(), HasSubstr("zoo::never_defined(int) is declared, but"));
  EXPECT_THAT(in_c.error().message(), HasSubstr("never_defined_in_c is declared, but"));
}

TEST(UndefinedSymbols, ReadingAVariableIsAnErrorThatNamesIt) {
  const auto count = module().get("zoo::never_defined_count");
  ASSERT_FALSE(count);
  EXPECT_THAT(count.error().message(), AllOf(HasSubstr("never_defined_count"), HasSubstr("never defines it")));
}

TEST(InlineSingleton, IsSharedWithALibraryThatWasLoadedFirst) {
  module().call("zoo::early::set_tally", 7).value();
  EXPECT_EQ(module().call("zoo::early::read_in_library").value().as<int>().value(), 7);
}

TEST(InlineSingleton, IsSharedWithALibraryThatTheModuleLoads) {
  module().call("zoo::late::set_tally", 8).value();
  EXPECT_EQ(module().call("zoo::late::read_in_library").value().as<int>().value(), 8);
}

}  // namespace
}  // namespace tool_test
