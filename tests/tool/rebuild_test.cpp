// Splitting a build among compilers, and not repeating one.
#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

using testing::HasSubstr;

/// Makes a header large enough to be split.
const std::string padding = "//" + std::string(100'000, '-') + "\n";

TEST(SplitBuild, DescribesEverythingOnceAndInOrder) {
  const Folder folder;
  folder.write("wide.hpp", padding + R"(
    namespace wide {
    struct A { int a = 1; }; struct B { A a; }; struct C { struct Inner {}; }; struct D : A {};
    inline int& counter() { static int count; return count; }
    inline void bump() { ++counter(); }
    void first(...); void second(...);
    inline int count(const D& d) { return counter() + d.a; }
    namespace detail { struct Hidden {}; }
    }
  )");
  const Outcome built = run_ilk({"build", "wide.hpp", "-o", "wide.so", "-j2", "-v"}, folder.path());
  ASSERT_THAT(built, Succeeds());
  EXPECT_THAT(built.err, testing::AllOf(HasSubstr("source2.cpp"), testing::Not(HasSubstr("source3.cpp"))));

  const ilk::Module wide = ilk::load(folder / "wide.so").value();
  std::vector<std::string_view> types, skipped;
  for (const ilk::Type* type : wide.types()) types.push_back(type->name());
  for (const ilk::Skipped& one : wide.skipped()) skipped.push_back(one.name);
  EXPECT_THAT(types, testing::ElementsAre("wide::A", "wide::B", "wide::C", "wide::C::Inner", "wide::D"));
  EXPECT_THAT(skipped, testing::UnorderedElementsAre("wide::first", "wide::second", "wide::detail"));
  wide.call("wide::bump").value();
  EXPECT_EQ(wide.call("wide::count", wide.type("wide::D").value().create().value()).value().as<int>().value(), 2);
}

TEST(SplitBuild, IsGivenUpIfItWouldCopyAStaticVariable) {
  const Folder folder;
  folder.write("once.hpp", padding + R"(
    namespace once {
    namespace detail { static int count; }
    static void bump() { ++detail::count; }
    static int count() { return detail::count; }
    }
  )");
  ASSERT_THAT(run_ilk({"build", "once.hpp", "-o", "once.so", "-j2"}, folder.path()), Succeeds());
  const ilk::Module once = ilk::load(folder / "once.so").value();
  once.call("once::bump").value();
  EXPECT_EQ(once.call("once::count").value().as<int>().value(), 1);
}

TEST(Rebuild, HappensOnlyIfAnInputHasChanged) {
  const Folder folder;
  const std::string library = folder / "lib/libtally.so";
  folder.write("box.hpp", "#include <size.hpp>\nstruct Box { int size = SIZE * SCALE; };");
  folder.write("late/size.hpp", "#define SIZE 2");
  folder.write("early/other.hpp", "");
  folder.write("notes.cpp", "const char text[] = {\n#embed \"notes.txt\"\n};");
  folder.write("notes.txt", "first");
  folder.write("forced $in#.hpp", "");
  folder.write("lib/libflag.a", "!<arch>\n");
  folder.write("lib/box.pc",
               "Name: box\nDescription: A box\nVersion: 1\nCflags: -DSCALE=3 -pthread\nLibs: -Llib -ltally");
  std::filesystem::copy(ILK_TEST_MODULES "/libtally_early.so", library);
  const auto build = [&](const Command& options) {
    Command command = {"env",         "PKG_CONFIG_PATH=lib",
                       ILK_TEST_TOOL, "build",
                       "box.hpp",     "-o",
                       "box.so",      "--reloadable",
                       "-Iearly",     "-Ilate",
                       "--pkg",       "box",
                       "--with",      "notes.cpp"};
    command.insert(command.end(), {"--cxxflag=-includeforced $in#.hpp", "--ldflag=-lflag"});
    command.insert(command.end(), options.begin(), options.end());
    const Outcome outcome = run(command, folder.path());
    EXPECT_THAT(outcome, Succeeds());
    return outcome.err;
  };
  const auto is_current = [&](Command options = {}) {
    options.emplace_back("--dry-run");
    return build(options) == "ilk: box.so is up to date\n";
  };
  const auto is_current_with = [&](const std::string& file, std::string_view text) {
    const std::string before = read_file(folder / file);
    folder.write(file, text);
    const bool current = is_current();
    folder.write(file, before);
    return current;
  };

  ASSERT_THAT(build({}), HasSubstr("wrote box.so"));
  EXPECT_EQ(build({}), "ilk: box.so is up to date\n");
  const ilk::Module box = ilk::load(folder / "box.so").value();
  EXPECT_TRUE(box.is_reloadable());
  EXPECT_EQ(box.type("Box").value().create().value().get<int>("size").value(), 6);

  EXPECT_FALSE(is_current_with("late/size.hpp", "#define SIZE 4"));
  EXPECT_FALSE(is_current_with("notes.cpp", "int added;"));
  EXPECT_FALSE(is_current_with("notes.txt", "second"));
  EXPECT_FALSE(is_current_with("forced $in#.hpp", "#define FORCED"));
  EXPECT_FALSE(is_current({"-DOTHER"}));
  EXPECT_FALSE(is_current({"--exclude", "Box::size"}));
  folder.write("early/size.hpp", "#define SIZE 5");
  EXPECT_FALSE(is_current());
  std::filesystem::remove(folder / "early/size.hpp");
  EXPECT_TRUE(is_current());
  for (const std::string& file : {library, folder / "lib/libflag.a"}) {
    const std::filesystem::file_time_type time = std::filesystem::last_write_time(file);
    std::filesystem::last_write_time(file, time + std::chrono::seconds(1));
    EXPECT_FALSE(is_current()) << file;
    std::filesystem::last_write_time(file, time);
  }
  EXPECT_TRUE(is_current({"--depfile", "box.d"}));
  EXPECT_THAT(read_file(folder / "box.d"), testing::AllOf(HasSubstr("/libflag.a"), HasSubstr("/forced\\ $$in\\#.hpp")));
}

TEST(Rebuild, IsAskedForIfAHeaderChangesMeanwhile) {
  const Folder folder;
  // The build loads the new module, which then edits its own header.
  folder.write("moving.hpp", R"(
    #include <cstdio>
    inline const int edited = std::fclose(std::fopen("moving.hpp", "w"));
    struct Moving {};
  )");
  const Outcome built = run_ilk({"build", "moving.hpp", "-o", "moving.so"}, folder.path());
  EXPECT_EQ(built.status, 1);
  EXPECT_THAT(built.err, HasSubstr("changed during the build"));
  EXPECT_THAT(folder.entries(), testing::ElementsAre("moving.hpp"));
}

TEST(Rebuild, NeverOverwritesWhatItReads) {
  const Folder folder;
  folder.write("outer.hpp", "#include \"inner.hpp\"");
  folder.write("inner.hpp", "struct Inner {};");
  folder.write("libinner.a", "!<arch>\n");
  const auto build = [&](const char* output, const char* depfile) {
    return run_ilk({"build", "outer.hpp", "-L.", "-linner", "-o", output, "--depfile", depfile}, folder.path());
  };
  EXPECT_THAT(build("libinner.a", "outer.d"), FailsWith("-o would overwrite"));
  EXPECT_THAT(build("inner.hpp", "outer.d"), FailsWith("-o would overwrite"));
  EXPECT_THAT(build("outer.so", "inner.hpp"), FailsWith("--depfile would overwrite"));
  EXPECT_THAT(build("outer.so", "./outer.so"), FailsWith("--depfile would overwrite"));
  EXPECT_EQ(read_file(folder / "inner.hpp"), "struct Inner {};");
}

}  // namespace
}  // namespace tool_test
