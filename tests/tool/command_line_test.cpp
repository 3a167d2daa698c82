#include "run.hpp"

namespace tool_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(CommandLine, HelpListsTheCommandsWithExamples) {
  const Outcome help = run_ilk({"--help"});
  EXPECT_THAT(help, Succeeds());
  EXPECT_THAT(help.out, AllOf(HasSubstr("skipped"), HasSubstr("ilk build pugixml.hpp -l pugixml -o pugi.so")));
}

TEST(CommandLine, ACommandHasHelpOfItsOwn) {
  EXPECT_THAT(run_ilk({"build", "--help"}).out, AllOf(HasSubstr("--from DIR"), HasSubstr("ILK_CXX")));
}

TEST(CommandLine, VersionIsTheProjects) { EXPECT_EQ(run_ilk({"--version"}).out, "ilk " ILK_TEST_VERSION "\n"); }

TEST(CommandLine, NoCommandIsAFailureThatShowsHelp) {
  const Outcome outcome = run_ilk({});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Examples:"));
}

TEST(CommandLine, AMisspeltCommandGetsTheNearest) {
  EXPECT_THAT(run_ilk({"biuld", "a.hpp"}), FailsWith("did you mean \"build\"?"));
}

TEST(CommandLine, AMissingOptionIsNamed) { EXPECT_THAT(run_ilk({"build", "a.hpp"}), FailsWith("--output")); }

TEST(CommandLine, BuildingWithoutGcc16SaysHowToGetIt) {
  const Folder folder;
  const Outcome outcome =
      run({"env", "ILK_CXX=" + folder / "g++", ILK_TEST_TOOL, "build", "a.hpp", "-o", "a.so"}, folder.path());
  EXPECT_THAT(outcome, AllOf(FailsWith("needs GCC 16"), FailsWith("conda-forge gxx=16")));
  EXPECT_THAT(folder.entries(), testing::IsEmpty());
}

TEST(CommandLine, TextThatIsNoNameNeverReachesTheCompiler) {
  const auto build_with = [](const char* option, const char* text) {
    return run_ilk({"build", "a.hpp", "-o", "a.so", option, text});
  };
  EXPECT_THAT(build_with("--type", "int>(); run(); f<int"), FailsWith("expected the name of a type"));
  EXPECT_THAT(build_with("--type", "Grid<int"), FailsWith("expected the name of a type"));
  EXPECT_THAT(build_with("--namespace", "game\""), FailsWith("expected a name"));
  EXPECT_THAT(build_with("-D", "=1"), FailsWith("expected NAME or NAME=VALUE"));
}

TEST(CommandLine, AnOutputThatIsAnInputIsRefused) {
  const Folder folder;
  folder.write("a.hpp", "struct A {};");
  EXPECT_THAT(run_ilk({"build", "a.hpp", "-o", "./a.hpp"}, folder.path()), FailsWith("would overwrite a.hpp"));
}

TEST(CommandLine, AnOutputThatCannotBeWrittenFailsBeforeAnyWork) {
  const Folder folder;
  EXPECT_THAT(run_ilk({"build", "a.hpp", "-o", "absent/a.so"}, folder.path()), FailsWith("cannot write absent/a.so"));
  EXPECT_THAT(run_ilk({"build", "a.hpp", "-o", folder.path()}), FailsWith("must name a regular file"));
}

}  // namespace
}  // namespace tool_test
