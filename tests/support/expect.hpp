// What the tests of ilk's API have in common.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ilk/ilk.hpp>

namespace ilk::testing {

/// Passes if `result` is an error of this kind, whose message holds each of `parts`.
template <class T>
::testing::AssertionResult fails(const Result<T>& result, ErrorKind kind,
                                 std::initializer_list<std::string_view> parts = {}) {
  if (result.ok()) return ::testing::AssertionFailure() << "it succeeded";
  const std::string message = result.error().message();
  if (result.error().kind() != kind) {
    return ::testing::AssertionFailure() << "it failed with " << to_string(result.error().kind()) << ": " << message;
  }
  for (const std::string_view part : parts) {
    if (message.find(part) == std::string::npos)
      return ::testing::AssertionFailure() << "no '" << part << "' in: " << message;
  }
  return ::testing::AssertionSuccess();
}

/// What a successful `get` or `call` gave, as a T.
template <class T>
T as(Result<Value> result) {
  return std::move(result).value().as<T>().value();
}

/// Counts its live instances, to show that objects are neither leaked nor destroyed twice.
struct Tally {
  static inline int alive = 0;
  static inline int copies = 0;

  Tally() { ++alive; }
  Tally(const Tally&) { ++alive, ++copies; }
  Tally(Tally&&) noexcept { ++alive; }
  Tally& operator=(const Tally&) {
    return ++copies, *this;
  }  // NOLINT(cert-oop54-cpp,bugprone-unhandled-self-assignment)
  Tally& operator=(Tally&&) noexcept { return *this; }
  ~Tally() { --alive; }
};

/// A fixture that loads the block that `load` gives, and checks that each test destroys every Tally that it made.
template <Result<Module> (*load)()>
class WithModule : public ::testing::Test {
 protected:
  void SetUp() override { Tally::copies = 0; }
  void TearDown() override { EXPECT_EQ(Tally::alive, alive_before_); }

  template <class... Args>
  Value make(std::string_view type, Args&&... arguments) const {
    return module.type(type).value().create(std::forward<Args>(arguments)...).value();
  }

  const Module module = load().value();

 private:
  int alive_before_ = Tally::alive;
};

}  // namespace ilk::testing

/// Declares the fixture `Fixture` for the ILK_MODULE block `name`.
#define ILK_TEST_FIXTURE(Fixture, name)                                    \
  static ilk::Result<ilk::Module> load_##name() { return ILK_LOAD(name); } \
  using Fixture = ilk::testing::WithModule<load_##name>
