// --type, and what else `ilk build` must spell out for reflection.
#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

class Templates : public testing::Test {
 protected:
  struct Built {
    Folder folder;
    Outcome outcome = [this] {
      Command command{"build", "templates.hpp", "-I", ILK_TEST_INPUTS, "-o", "algebra.so", "-j1"};
      for (const char* named :
           {"algebra::Point", "algebra::Pair<int>", "algebra::half<double>",
            "algebra::Point::Point(algebra::Pair<int>)", "algebra::dot(algebra::Point, algebra::Point)",
            "Counter::as<double>()", "algebra::Counter::operator[](const std::string&)", "algebra::dot(int)"}) {
        command.insert(command.end(), {"--type", named});
      }
      return run_ilk(command, folder.path());
    }();
  };

  static const Built& built() {
    static const Built once;
    return once;
  }

  void SetUp() override { ASSERT_THAT(built().outcome, Succeeds()); }

  static ilk::Module algebra() { return ilk::load(built().folder / "algebra.so").value(); }

  template <class... Args>
  static ilk::Value make(std::string_view type, Args&&... arguments) {
    return algebra().type(type).value().create(std::forward<Args>(arguments)...).value();
  }
};

TEST_F(Templates, AnInstanceKeepsItsAliasAndHasItsOperators) {
  const ilk::Value point = make("algebra::Point", 1.5, 2);
  EXPECT_EQ(point.type().name(), "algebra::Point");
  EXPECT_EQ(point.call("operator+", point).value().get<double>("x").value(), 3);
  EXPECT_EQ(point.call("operator*", make("algebra::Pair<int>", 4, 1)).value().get<double>("x").value(), 6);
}

TEST_F(Templates, WhatDoesNotCompileForAnInstanceIsListed) {
  std::vector<std::string_view> names;
  for (const ilk::Skipped& skipped : algebra().skipped()) {
    if (skipped.reason.starts_with("it does not compile")) names.push_back(skipped.name);
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"algebra::Point::remainder", "algebra::operator/", "algebra::dot(int)"}));
  EXPECT_EQ(make("algebra::Pair<int>", 7, 4).call("remainder").value().as<int>().value(), 3);
}

TEST_F(Templates, AFunctionIsNamedByItsArgumentsOrByACall) {
  EXPECT_EQ(algebra().call("algebra::half", 3).value().as<double>().value(), 1.5);
  const ilk::Value point = make("algebra::Point", make("algebra::Pair<int>", 3, 4));
  EXPECT_EQ(algebra().call("algebra::dot", point, point).value().as<double>().value(), 25);
  const ilk::Value counter = make("algebra::Counter", 5);
  EXPECT_EQ(counter.call("as<double>").value().type(), ilk::type_of<double>());
  EXPECT_EQ(counter.call("operator[]", "abc").value().as<int>().value(), 8);
}

TEST_F(Templates, UsingDeclarationsAreFoundInTheHeader) {
  const ilk::Value counter = make("algebra::WordCounter");
  counter.call("add", "abc").value();
  EXPECT_EQ(counter.call("add", 4).value().as<int>().value(), 7);
}

TEST_F(Templates, ABaseThatIsAnInstanceNeedsNoNaming) {
  const ilk::Value counter = make("algebra::WordCounter");
  counter.set("total", 4).value();
  EXPECT_EQ(counter.call("doubled").value().as<int>().value(), 8);
}

TEST_F(Templates, AResultThatIsAnInstanceNeedsNoNaming) {
  const ilk::Value root = algebra().call("algebra::root", 4).value();
  EXPECT_EQ(root.call("value_or", 0).value().as<int>().value(), 2);
  EXPECT_EQ(root.type().name(), "algebra::MaybeInt");
}

TEST_F(Templates, AnInlineNamespaceIsNoPartOfAName) {
  EXPECT_EQ(algebra().call("algebra::version").value().type().name(), "algebra::Version");
  EXPECT_EQ(make("algebra::v2::Version").get<int>("major").value(), 2);
}

TEST_F(Templates, ANamespaceHasTheTypesThatItTakesFromItsPrivateOne) {
  EXPECT_EQ(make("algebra::Unit").get<int>("scale").value(), 10);
}

TEST_F(Templates, AResultFromAPrivateNamespaceIsDescribed) {
  EXPECT_EQ(algebra().call("algebra::receipt").value().get<int>("number").value(), 3);
}

TEST(NamedCall, IsNeverCode) {
  for (const char* text : {"f(int); run(int)", "f(int)>(0); run(x)", "a::operator/*(int)", "f(\"x\")"}) {
    EXPECT_THAT(run_ilk({"build", "cstddef", "--type", text, "-o", "never.so"}),
                FailsWith("expected the name of a type"));
  }
}

}  // namespace
}  // namespace tool_test
