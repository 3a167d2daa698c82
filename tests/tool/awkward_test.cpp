// A header that compiles always gives a module. One build covers every way in which part of one can fail.
#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

using testing::HasSubstr;

class Awkward : public testing::Test {
 protected:
  struct Built {
    Folder folder;
    Outcome outcome = run_ilk({"build", "awkward.hpp", "-I", ILK_TEST_INPUTS, "-o", "awkward.so", "--verbose", "-j1",
                               "--type", "awkward::Box<awkward::Unordered>", "--type", "awkward::Deduced<int>"},
                              folder.path());
  };

  static const Built& built() {
    static const Built once;
    return once;
  }

  void SetUp() override { ASSERT_THAT(built().outcome, Succeeds()); }

  static ilk::Module loaded() { return ilk::load(built().folder / "awkward.so").value(); }
  static ilk::Value make(std::string_view type) { return loaded().type(type).value().create().value(); }

  /// Every reason that is listed for this name.
  static std::string why_skipped(std::string_view name) {
    std::string reasons;
    for (const ilk::Skipped& skipped : loaded().skipped()) {
      if (skipped.name == name) reasons.append(skipped.reason) += '\n';
    }
    return reasons;
  }

  static std::string failure_of(const ilk::Result<ilk::Value>& result) {
    return result ? "no failure" : std::string(result.error().message());
  }
};

TEST_F(Awkward, AMemberThatDoesNotInstantiateIsLeftOutAndTheRestStay) {
  const std::string box = "awkward::Box<awkward::Unordered>";
  EXPECT_THAT(why_skipped(box + "::less"), HasSubstr("it does not compile: no match for 'operator<'"));
  EXPECT_THAT(why_skipped(box + "::greater"), HasSubstr("no match for 'operator<'"));
  EXPECT_THAT(why_skipped(box + "::refill"), HasSubstr("too many initializers"));
  EXPECT_EQ(make(box).call("size").value().as<int>().value(), 1);
}

TEST_F(Awkward, AnInstanceWhoseMembersCannotBeListedIsLeftOut) {
  EXPECT_THAT(why_skipped("awkward::Deduced<int>"), HasSubstr("'absent' is not a member of 'int'"));
}

TEST_F(Awkward, AnUnavailableOverloadIsLeftOutAndTheOtherStays) {
  EXPECT_THAT(why_skipped("awkward::Retired::add"), HasSubstr("is unavailable"));
  EXPECT_EQ(make("awkward::Retired").call("add", 2).value().as<int>().value(), 3);
}

TEST_F(Awkward, AnUnavailableEnumeratorIsLeftOut) {
  EXPECT_THAT(why_skipped("awkward::Mode::former"), HasSubstr("is unavailable"));
  EXPECT_TRUE(loaded().get("awkward::current"));
}

TEST_F(Awkward, AClassThatDoesNotInstantiateTakesAllItsUsersWithIt) {
  EXPECT_THAT(why_skipped("awkward::Holder<awkward::Undefined>"), HasSubstr("has incomplete type"));
  for (const char* name : {"awkward::first_holder", "awkward::second_holder", "awkward::third_holder"}) {
    EXPECT_THAT(why_skipped(name), HasSubstr("returns an incomplete type"));
  }
}

TEST_F(Awkward, AClassWhoseCopyDoesNotCompileLosesOnlyThat) {
  const ilk::Value parcel = loaded().call("awkward::make_parcel").value();
  EXPECT_EQ(parcel.get<int>("weight").value(), 7);
  EXPECT_FALSE(parcel.type().create(parcel));
  EXPECT_THAT(why_skipped("awkward::Parcel"), HasSubstr("copying"));
}

TEST_F(Awkward, AContainerWhoseOperationsDoNotCompileIsOpaque) {
  const ilk::Value index = make("awkward::Index");
  EXPECT_EQ(index.get<int>("count").value(), 3);
  EXPECT_EQ(index.field("entries").value().type().kind(), ilk::Kind::opaque);
}

TEST_F(Awkward, AVirtualFunctionThatDoesNotInstantiateIsLeftUndefined) {
  EXPECT_EQ(make("awkward::Sum").get<int>("total").value(), 4);
  EXPECT_THAT(why_skipped("T awkward::Adder<T>::twice(const T&) const [with T = awkward::Unordered]"),
              HasSubstr("no match for 'operator+'"));
}

TEST_F(Awkward, AnErrorInMakingMachineCodeIsBlamedToo) {
  EXPECT_THAT(why_skipped("awkward::forbidden"), HasSubstr("not on this platform"));
}

TEST_F(Awkward, FaultsThatTheCompilerCanReportTogetherCostOneAttempt) {
  const std::string& log = built().outcome.err;
  int attempts = 0;
  for (std::size_t at = 0; (at = log.find("/source", at + 1)) != std::string::npos;) {
    attempts += log.compare(log.find('.', at), 7, ".cpp -o") == 0;
  }
  // The broken class; the members; `greater`, which fails only once `less` is gone; machine code; success; the shims.
  EXPECT_EQ(attempts, 6);
}

TEST_F(Awkward, ProgressCountsOnThroughEveryAttempt) {
  const std::string& log = built().outcome.err;
  int earliest = 1;
  for (std::size_t end = 0; (end = log.find(" s)\n", end + 1)) != std::string::npos;) {
    const int seconds = std::stoi(log.substr(log.rfind('(', end) + 1));
    EXPECT_GE(seconds, std::exchange(earliest, seconds + 10));
  }
}

TEST_F(Awkward, CallingAnUndefinedNoexceptFunctionIsAnError) {
  EXPECT_THAT(failure_of(loaded().call("awkward::lacking", 1)), HasSubstr("lacking(int) is declared, but"));
  EXPECT_THAT(failure_of(loaded().call("awkward::calls_lacking", 2)), HasSubstr("lacking(int) is declared, but"));
  EXPECT_THAT(failure_of(loaded().call("awkward::lacking_with_default")), HasSubstr("is declared, but"));
}

TEST_F(Awkward, AnUndefinedNoexceptFunctionLeavesNoArgumentAlive) {
  const ilk::Value token = make("awkward::Token"), gate = make("awkward::Gate");
  for (const char* method : {"show", "show_virtually", "show_statically"})
    EXPECT_THAT(failure_of(gate.call(method)), HasSubstr("is declared, but")) << method;
  EXPECT_THAT(failure_of(gate.call("pay", token)), HasSubstr("is declared, but"));
  EXPECT_EQ(gate.call("count").value().as<int>().value(), 2);
  EXPECT_EQ(token.get<int>("alive").value(), 1);
}

TEST_F(Awkward, SoIsReachingAnUndefinedFunctionThroughANoexceptOne) {
  EXPECT_THAT(failure_of(make("awkward::Tally").call("run")), HasSubstr("lacking_but_may_throw() is declared, but"));
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

}  // namespace
}  // namespace tool_test
