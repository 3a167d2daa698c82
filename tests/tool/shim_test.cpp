// Run-time classes override the virtual functions of a module that `ilk build` made, with no shim written by hand.
#include <ilk/classes.hpp>
#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

using testing::HasSubstr;

ilk::Module jobs_module() { return ilk::load(ILK_TEST_MODULES "/tool_jobs.so").value(); }

ilk::Class job_class(const ilk::Namespace& body) {
  const ilk::Class runs =
      ilk::make_class("Runs", {jobs_module().type("jobs::Job").value()},
                      {{"run", [](ilk::Self, ilk::View size) { return size.set("width", 40).value(), 2; }}})
          .value();
  return ilk::make_class("Chore", {runs}, body).value();
}

/// What C++ gets from `job` through the method of jobs::Caller that has this name.
template <class T>
T seen(const ilk::Value& job, std::string_view method) {
  const ilk::Value caller = jobs_module().type("jobs::Caller").value().create(job).value();
  return caller.call(method).value().as<T>().value();
}

ilk::Value job_with(const ilk::Namespace& body) { return job_class(body).create().value(); }

TEST(GeneratedShim, APureFunctionMustBeOverriddenAndCanChangeItsArgument) {
  EXPECT_EQ(seen<int>(job_with({}), "run"), 42);
  const auto idle = ilk::make_class("Idle", {jobs_module().type("jobs::Job").value()}, {}).value().create();
  ASSERT_FALSE(idle);
  EXPECT_THAT(idle.error().message(), HasSubstr("does not override jobs::Job::run"));
}

TEST(GeneratedShim, WhatIsNotOverriddenRunsAsItWasCompiled) {
  const ilk::Value job = job_with({});
  EXPECT_EQ(seen<std::string>(job, "name"), "nameless");
  EXPECT_EQ(seen<int>(job, "seconds"), 120);
  EXPECT_EQ(seen<int>(job, "costs"), 304);
  EXPECT_EQ(seen<int>(job, "limit"), 9);
  EXPECT_EQ(seen<int>(job, "grown"), 2);
  EXPECT_EQ(seen<int>(job, "perform"), 110);
  EXPECT_FALSE(seen<bool>(job, "is_last"));
}

TEST(GeneratedShim, OverridesWhatEachBaseDeclaresUnlessItIsFinal) {
  const ilk::Value job = job_with({
      {"name", [](ilk::Self self) { return "not " + self.super().call("name").value().as<std::string>().value(); }},
      {"seconds", [](ilk::Self) { return 7; }},
      {"version", [](ilk::Self) { return 3; }},
  });
  EXPECT_EQ(seen<std::string>(job, "name"), "not nameless");
  EXPECT_EQ(seen<int>(job, "seconds"), 7);
  EXPECT_EQ(seen<int>(job, "version"), 2);
}

TEST(GeneratedShim, OneMethodOverridesEveryOverload) {
  const ilk::Value job = job_with({{"cost", [](ilk::Self self, ilk::View what) {
                                      return 2 * self.super().call("cost", what).value().as<int>().value();
                                    }}});
  EXPECT_EQ(seen<int>(job, "costs"), 608);
}

TEST(GeneratedShim, OverridesProtectedAndPrivateFunctionsAndCanCallProtectedOnes) {
  const ilk::Value job = job_with({
      {"prepare", [](ilk::Self self) { return 2 + self.super().call("prepare").value().as<int>().value(); }},
      {"finish", [](ilk::Self self) { return self.call("spare"); }},
  });
  EXPECT_EQ(seen<int>(job, "perform"), 309);
  EXPECT_EQ(jobs_module().type("jobs::Job").value().find_member("spare"), nullptr);
}

TEST(GeneratedShim, OverridesOperators) {
  const ilk::Value job = job_with({{"operator()", [](ilk::Self, int number) { return -number; }},
                                   {"operator bool", [](ilk::Self) { return false; }}});
  EXPECT_EQ(seen<int>(job, "applied"), -4);
  EXPECT_FALSE(seen<bool>(job, "truth"));
}

TEST(GeneratedShim, ABorrowedResultOutlastsTheOverride) {
  const std::string text(40, 'x');
  const ilk::Value job = job_with({
      {"label", [&](ilk::Self) { return text; }},
      {"title", [&](ilk::Self) { return text; }},
      {"limit", [](ilk::Self) { return jobs_module().type("jobs::Size").value().create(6); }},
      {"next", [](ilk::Self) { return nullptr; }},
  });
  EXPECT_EQ(seen<std::string>(job, "label"), text);
  EXPECT_EQ(seen<std::string>(job, "title"), text);
  EXPECT_EQ(seen<int>(job, "limit"), 6);
  EXPECT_TRUE(seen<bool>(job, "is_last"));
}

TEST(GeneratedShim, AProtectedConstructorTakesItsArguments) {
  EXPECT_EQ(job_class({}).create(25).value().call("budget").value().as<int>().value(), 25);
}

TEST(GeneratedShim, AFailureIsThrownToTheCaller) {
  const ilk::Value job = job_with({{"seconds", [](ilk::Self) { return "soon"; }}});
  EXPECT_THAT([&] { seen<int>(job, "seconds"); },
              testing::ThrowsMessage<std::exception>(HasSubstr("the result of the override of seconds")));
}

TEST(GeneratedShim, AFailureUnderNoexceptIsReportedAndTheBaseRuns) {
  EXPECT_EQ(seen<int>(job_with({{"priority", [](ilk::Self) { return 8; }}}), "priority"), 8);
  const ilk::Value job = job_with({{"priority", [](ilk::Self) -> int { throw std::runtime_error("undecided"); }}});
  testing::internal::CaptureStderr();
  EXPECT_EQ(seen<int>(job, "priority"), 5);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::ContainsRegex("priority.*undecided"));
}

TEST(GeneratedShim, AFailureInAPureNoexceptFunctionGivesADefaultValue) {
  const auto refuse = [](ilk::Self) -> int { throw std::runtime_error("blank"); };
  const ilk::Class sign =
      ilk::make_class("Blank", {jobs_module().type("jobs::Sign").value()}, {{"text", refuse}, {"unit", refuse}})
          .value();
  testing::internal::CaptureStderr();
  EXPECT_EQ(sign.create()->call("line")->as<std::string>().value(), "<>");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::AllOf(HasSubstr("of text"), HasSubstr("of unit")));
}

TEST(GeneratedShim, CxxCanHandAnInstanceBackOrOwnIt) {
  const ilk::Class chore = job_class({{"name", [](ilk::Self) { return "chore"; }}});
  ilk::Value job = chore.create().value();
  EXPECT_EQ(ilk::class_of(jobs_module().call("jobs::same", job).value()).as_type(), chore.as_type());
  EXPECT_EQ(jobs_module().call("jobs::name_and_delete", std::move(job)).value().as<std::string>().value(), "chore");
}

TEST(GeneratedShim, IsNoTypeOfTheModuleAndIsListedIfThereIsNone) {
  EXPECT_EQ(run_ilk({"types", ILK_TEST_MODULES "/tool_jobs.so"}).out,
            "jobs::Branch\njobs::Caller\njobs::Job\njobs::Named\njobs::Post\njobs::Printer\njobs::Root\njobs::Sign\n"
            "jobs::Size\njobs::Timed\n");
  const std::string skipped = run_ilk({"skipped", ILK_TEST_MODULES "/tool_jobs.so"}).out;
  EXPECT_THAT(skipped, testing::Not(HasSubstr("jobs::Job::Job: it does not compile")));
  EXPECT_THAT(skipped, testing::ContainsRegex("the overrides of jobs::Printer[^\n]*pure virtual function"));
  EXPECT_THAT(skipped, testing::ContainsRegex("the overrides of jobs::Branch[^\n]*virtual base"));
  EXPECT_THAT(skipped, testing::ContainsRegex("the overrides of jobs::Post[^\n]*sign is pure and noexcept"));
}

TEST(GeneratedShim, IsLeftOutForALibraryWithoutRtti) {
  EXPECT_THAT(run_ilk({"skipped", ILK_TEST_MODULES "/tool_bare.so"}).out,
              HasSubstr("the overrides of bare::Shape: no definition was found for typeinfo"));
}

TEST(GeneratedShim, NeedsNoSymbolOfLibilk) {
  EXPECT_EQ(read_file(ILK_TEST_MODULES "/tool_jobs.so").find("libilk.so"), std::string::npos);
}

}  // namespace
}  // namespace tool_test
