#include <csignal>
#include <thread>

#include "run.hpp"

namespace tool_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Builds a.hpp over an existing a.so.
class BuildTest : public testing::Test {
 protected:
  Command command_for(std::string_view header, const Command& options = {}) const {
    folder.write("a.hpp", header);
    folder.write("a.so", "the old module");
    Command command = {ILK_TEST_TOOL, "build", "a.hpp", "-o", "a.so"};
    command.insert(command.end(), options.begin(), options.end());
    return command;
  }

  /// Leaves the lines that report progress out of the outcome, as they come and go with the machine's speed.
  Outcome build(std::string_view header, const Command& options = {}) const {
    Outcome outcome = run(command_for(header, options), folder.path());
    const std::size_t progress = outcome.err.rfind(" s)\n");
    if (outcome.status != 0 && progress != std::string::npos) outcome.err.erase(0, progress + 4);
    return outcome;
  }

  Folder folder;
};

/// Every failure must also leave the output as it was, and no temporary file.
class FailedBuild : public BuildTest {
 protected:
  void TearDown() override {
    EXPECT_EQ(read_file(folder / "a.so"), "the old module");
    EXPECT_THAT(folder.entries(), testing::Each(testing::Not(testing::StartsWith("."))));
  }
};

TEST_F(FailedBuild, NamesAMissingHeader) {
  EXPECT_THAT(build("", {"absent.hpp"}), FailsWith("cannot find the header absent.hpp"));
}

TEST_F(FailedBuild, NamesAMissingInclude) {
  EXPECT_THAT(build("#include <absent.hpp>"), FailsWith("a.hpp:1:10: fatal error: absent.hpp: No such file"));
}

TEST_F(FailedBuild, NamesAMissingLibrary) {
  EXPECT_THAT(build("", {"-l", "absent"}), FailsWith("cannot find the library libabsent.so"));
}

TEST_F(FailedBuild, NamesAMissingPackage) { EXPECT_THAT(build("", {"--pkg", "absent"}), FailsWith("--pkg absent: ")); }

TEST_F(FailedBuild, NamesAMissingSource) {
  EXPECT_THAT(build("", {"--with", "absent.cpp"}), FailsWith("--with absent.cpp: there is no such file"));
}

TEST_F(FailedBuild, NamesAFromThatAddsNothing) {
  EXPECT_THAT(build("", {"--from", "absent"}), FailsWith("--from absent: the headers include nothing"));
}

TEST_F(FailedBuild, ShowsAnErrorInTheHeaderWithoutItsTrace) {
  const Outcome outcome = build("template <class T> struct Box { T::absent x; };\nstruct Crate { Box<int> box; };");
  EXPECT_THAT(outcome, AllOf(FailsWith("a.hpp:1:"), FailsWith("error: 'int' is not a class")));
}

TEST_F(FailedBuild, BlamesTheOptionForAnUnknownType) {
  EXPECT_THAT(build("struct Crate {};", {"--type", "Crane"}), FailsWith("ilk: --type Crane:"));
}

TEST_F(FailedBuild, SuggestsFromForAHeaderThatOnlyIncludesOthers) {
  folder.write("parts/crate.hpp", "struct Crate {};");
  EXPECT_THAT(build("#include <crate.hpp>", {"-I", "parts"}), AllOf(FailsWith("nothing"), FailsWith("--from . ")));
}

TEST_F(FailedBuild, SurvivesAModuleThatDiesWhileLoading) {
  const Outcome outcome = build("#include <cstdlib>\ninline int doomed = (std::abort(), 0);");
  EXPECT_THAT(outcome, FailsWith("the new module does not load: Aborted"));
}

TEST_F(FailedBuild, ShowsProgressAndStopsAtCtrlC) {
  constexpr const char* slow = R"(
    consteval bool spin() { for (int i = 0; i < 99999; ++i) for (int j = 0; j < 99999; ++j); return true; }
    static_assert(spin());
  )";
  const Process process(command_for(slow), folder.path());
  for (int tenths = 0; tenths < 600 && process.err_so_far().empty(); ++tenths) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }

  kill(process.id(), SIGINT);

  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, -SIGINT);
  EXPECT_THAT(outcome.err, HasSubstr("ilk: describing a.hpp ("));
}

TEST_F(BuildTest, LibrariesPackagesAndFlagsAreLinkedInTheirOrder) {
  for (const char* library : {"libfirst.a", "libpacked.a", "libpacked.so", "liblast.a"})
    folder.write(library, "!<arch>\n");
  folder.write("box.pc", "Name: box\nDescription: A box\nVersion: 1\nLibs: -Wl,-Bstatic -lpacked -Wl,-Bdynamic");
  Command command = command_for("", {"-L.", "-lfirst", "--ldflag=-Wl,--whole-archive", "--pkg", "box", "--ldflag",
                                     "-Wl,--no-whole-archive", "-l", "last", "--dry-run", "--verbose"});
  command.insert(command.begin(), {"env", "PKG_CONFIG_PATH=."});
  EXPECT_THAT(run(command, folder.path()).err,
              testing::ContainsRegex("/libfirst.a -Wl,--whole-archive -Wl,-Bstatic [^ ]*/libpacked.a -Wl,-Bdynamic "
                                     "-Wl,--no-whole-archive [^ ]*/liblast.a "));
}

TEST_F(BuildTest, ManyUndefinedFunctionsSuggestAMissingLibrary) {
  std::string header;
  for (int number = 0; number < 25; ++number) header += "void f" + std::to_string(number) + "();\n";
  const Outcome outcome = build(header);
  EXPECT_THAT(outcome, Succeeds());
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("25 symbols; a library is probably missing"), HasSubstr("and 15 more")));
}

TEST_F(BuildTest, WhatAddressZeroCannotStandInForIsLeftOutWithAReason) {
  const Outcome outcome = build(R"(
    struct Crate { int size = 2; };
    struct Hollow { virtual void key_function(); };
    [[gnu::visibility("hidden")]] extern int hidden_count;
  )");
  ASSERT_THAT(outcome, Succeeds());
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("leaving out Hollow: no definition was found for vtable for Hollow"),
                                 HasSubstr("leaving out hidden_count")));
  EXPECT_THAT(run_ilk({"skipped", folder / "a.so"}).out, HasSubstr("Hollow: no definition was found for vtable"));
  EXPECT_EQ(run_ilk({"types", folder / "a.so"}).out, "Crate\n");
}

}  // namespace
}  // namespace tool_test
