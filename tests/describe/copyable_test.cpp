// Types whose standard traits promise what would not compile. That this file builds is half of each test.
#include <any>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <stack>
#include <variant>

#include <gtest/gtest.h>

#include <ilk/ilk.hpp>

namespace copyable_test {

using Owners = std::vector<std::unique_ptr<int>>;
struct Incomplete;

struct Holder {
  int id;
  Owners owners;
};

struct Derived : Holder {};

struct Nested {
  Holder holders[2];
};

struct Needy {
  explicit Needy(int) {}
};

/// The member that matters comes after each kind that is hard to step over.
struct Crowded {
  Needy needy;
  int& reference;
  char buffer[300];
  std::optional<int> optional;
  std::any any;
  std::function<void()> function;
  unsigned bits : 3;
  Owners owners;
};

struct Tree {
  std::vector<Tree> kids;
  std::map<std::string, Tree> named;
};

struct OwningTree {
  std::vector<OwningTree> kids;
  Owners owners;
};

struct Destructed {
  ~Destructed() { owners.clear(); }

  Owners owners;
};

struct Fixed {
  const int value;
};

struct Pimpl {
  std::unique_ptr<Incomplete> state;
};

class Sealed {
  Owners owners_;
};

}  // namespace copyable_test

template <>
inline constexpr bool ilk::enable_copy<copyable_test::Sealed> = false;

namespace copyable_test {

template <class T>
const IlkLifecycle& lifecycle() {
  return *ilk::detail::type_use<T>.lifecycle;
}

template <class T>
bool can(std::uint32_t operation) {
  return lifecycle<T>().flags & operation;
}

TEST(Copyable, AContainerOfMoveOnlyElementsOnlyMoves) {
  EXPECT_FALSE(can<Owners>(ILK_CAN_COPY | ILK_CAN_COPY_ASSIGN));
  EXPECT_TRUE(can<Owners>(ILK_CAN_MOVE));
  EXPECT_FALSE((can<std::map<int, Owners>>(ILK_CAN_COPY)));
  EXPECT_FALSE(can<std::stack<std::unique_ptr<int>>>(ILK_CAN_COPY));
}

TEST(Copyable, AWrapperIsAsCopyableAsWhatItHolds) {
  EXPECT_FALSE((can<std::pair<int, Owners>>(ILK_CAN_COPY)));
  EXPECT_FALSE((can<std::tuple<int, Owners>>(ILK_CAN_COPY)));
  EXPECT_FALSE((can<std::variant<int, Owners>>(ILK_CAN_COPY)));
  EXPECT_FALSE((can<std::array<Owners, 2>>(ILK_CAN_COPY)));
  EXPECT_FALSE(can<std::optional<Owners>>(ILK_CAN_COPY));
  EXPECT_FALSE(can<Owners[2]>(ILK_CAN_COPY));
  EXPECT_TRUE(can<std::optional<std::vector<int>>>(ILK_CAN_COPY));
}

TEST(Copyable, AnAggregateIsAsCopyableAsItsMembers) {
  EXPECT_FALSE(can<Holder>(ILK_CAN_COPY));
  EXPECT_TRUE(can<Holder>(ILK_CAN_MOVE));
  EXPECT_FALSE(can<Derived>(ILK_CAN_COPY));
  EXPECT_FALSE(can<Nested>(ILK_CAN_COPY));
  EXPECT_FALSE(can<Crowded>(ILK_CAN_COPY));
}

TEST(Copyable, TheSearchEndsOnARecursiveType) {
  EXPECT_TRUE(can<Tree>(ILK_CAN_COPY));
  EXPECT_FALSE(can<OwningTree>(ILK_CAN_COPY));
}

TEST(Copyable, AClassThatWouldMoveByCopyingDoesNotMove) { EXPECT_FALSE(can<Destructed>(ILK_CAN_MOVE)); }

TEST(Copyable, AVectorOfElementsWithAConstMemberIsCopiedButNotAssigned) {
  EXPECT_TRUE(can<std::vector<Fixed>>(ILK_CAN_COPY));
  EXPECT_FALSE(can<std::vector<Fixed>>(ILK_CAN_COPY_ASSIGN));
}

TEST(Copyable, AnOwnerOfAnIncompleteTypeIsNeverDestroyed) {
  EXPECT_FALSE(can<Pimpl>(ILK_CAN_DESTROY));
  EXPECT_TRUE(can<std::shared_ptr<Incomplete>>(ILK_CAN_DESTROY));
}

TEST(Copyable, TheUserCanSayWhatIsHidden) { EXPECT_FALSE(can<Sealed>(ILK_CAN_COPY)); }

}  // namespace copyable_test
