// What reflection does not list: inherited constructors, using-declarations, hidden friends and templates.
#include <sstream>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace unlisted {

struct Account {
  explicit Account(int number, int balance = 10) : number(number), balance(balance) {}
  Account(const std::string& owner) : number(static_cast<int>(owner.size())) {}
  virtual ~Account() = default;

  int number = 0, balance = 0;
};

struct Abstract : Account {
  using Account::Account;
  virtual void run() = 0;
};

struct Savings : Abstract {
  using Abstract::Abstract;
  Savings(const std::string&, int bonus = 5) : Abstract(0, bonus) {}
  void run() override {}
};

struct Current : Account {
  explicit Current(double) : Account(0) {}
};

class Padding {
  [[maybe_unused]] long unused_ = 0;
};

class Store {
 public:
  int put(int amount = 1) { return total += amount; }
  int take() { return --total; }
  int operator[](int index) const { return total + index; }
  static int limit() { return 99; }
  int total = 0;

 protected:
  int peek() const { return total; }
};

class Locker : Padding, Store {
 public:
  using Store::limit, Store::put, Store::total;
  using Store::operator[];
};

struct Shelf : Store {
  using Store::peek;
  using Store::put;
  int put(const std::string& text) { return put(static_cast<int>(text.size())); }
};

struct TopShelf : Shelf {};

struct Crate : Store {
  int put(const std::string&) { return -1; }
};

struct Money {
  int cents;

  friend auto operator<=>(const Money&, const Money&) = default;
  friend Money operator+(Money a, Money b) { return {a.cents + b.cents}; }
  friend Money operator*(int times, Money money) { return {times * money.cents}; }
  friend std::ostream& operator<<(std::ostream& out, const Money& money) { return out << money.cents << "c"; }
};

struct Listed {
  int id;
};
inline bool operator==(Listed a, Listed b) { return a.id == b.id; }

/// Its `==` is a template that is declared for it and does not compile.
struct Unequal : std::vector<Padding> {};

template <int size, class T>
struct Vector {
  T x, y;

  template <class U>
  Vector& operator+=(U other) {
    return x += other.x, y += other.y, *this;
  }
  template <class U>
  U as() const {
    return static_cast<U>(x);
  }
};

template <int size, class T>
Vector<size, T> operator+(const Vector<size, T>& a, const Vector<size, T>& b) {
  return {a.x + b.x, a.y + b.y};
}
template <int size, class T>
Vector<size, T> operator*(T factor, const Vector<size, T>& a) {
  return {factor * a.x, factor * a.y};
}
template <int size, class T>
Vector<size, T> operator%(const Vector<size, T>& a, const Vector<size, T>& b) {
  return {a.x % b.x, a.y % b.y};
}
template <int size, class T>
T dot(const Vector<size, T>& a, const Vector<size, T>& b) {
  return a.x * b.x + a.y * b.y;
}

template <class T>
struct Scale {
  T factor;

  friend Scale operator+(Scale scale, long steps) { return {scale.factor + static_cast<T>(steps)}; }
  constexpr T odd_part() const { return factor % 2; }
};
template <class T>
Vector<2, T> operator*(const Scale<T>& scale, const Vector<2, T>& vector) {
  return scale.factor * vector;
}

template <class T>
T twice(T value, T extra = T()) {
  return value + value + extra;
}

using Vec2 = Vector<2, float>;
using Cell = Vector<2, int>;
using Zoom = Scale<float>;

struct Bag {
  std::vector<int> items{4, 5};

  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
};

}  // namespace unlisted

struct UnlistedSelection {
  static constexpr std::string_view excluded[] = {"unlisted::Zoom::odd_part"};
  ILK_USING(put);
  ILK_USING(peek);
  ILK_USING(total);
  ILK_USING(limit);
  ILK_USING(take);
  ILK_USING(operator[]);
};

ILK_MODULE(unlisted, m) {
  using namespace unlisted;
  m.reflect<^^unlisted, UnlistedSelection>();
  m.reflect<^^Vec2>().reflect<^^Cell>().reflect<^^Zoom, UnlistedSelection>().operators<^^Zoom, ^^Vec2>();
  m.reflect<^^twice<int>>().reflect<^^twice<std::string>>();
  m.instance<^^unlisted, void(Vec2, Vec2)>(ILK_TEMPLATE(dot));
  m.instance<^^Vec2, void()>(ILK_TEMPLATE(as<int>)).instance<^^Vec2, void()>(ILK_TEMPLATE(as<double>));
}

namespace unlisted_test {

using ilk::ErrorKind;
using ilk::testing::as;
using ilk::testing::fails;

ILK_TEST_FIXTURE(Unlisted, unlisted);

TEST_F(Unlisted, ConstructorsAreInheritedWithTheirNamesAndDefaults) {
  EXPECT_EQ(make("unlisted::Savings", 7).get<int>("balance").value(), 10);
  EXPECT_EQ(make("unlisted::Savings", 7, ilk::named("balance", 3)).get<int>("balance").value(), 3);
}

TEST_F(Unlisted, AClassesOwnConstructorTakesThePlaceOfAnInheritedOne) {
  EXPECT_EQ(make("unlisted::Savings", std::string("Ada")).get<int>("balance").value(), 5);
}

TEST_F(Unlisted, ConstructorsAreNotInheritedUnasked) {
  EXPECT_EQ(module.type("unlisted::Current").value().constructors().size(), 1u);
}

TEST_F(Unlisted, AUsingDeclarationReachesIntoAPrivateBase) {
  const ilk::Value locker = make("unlisted::Locker");
  EXPECT_EQ(as<int>(locker.call("put")), 1);
  EXPECT_EQ(as<int>(locker.call("put", 4)), 5);
  EXPECT_EQ(locker.get<int>("total").value(), 5);
  EXPECT_EQ(as<int>(locker.call("operator[]", 2)), 7);
  EXPECT_EQ(as<int>(locker.type().call("limit")), 99);
  EXPECT_TRUE(fails(locker.call("take"), ErrorKind::no_such_member));
}

TEST_F(Unlisted, AUsingDeclarationJoinsOverloadsAndOpensProtectedMembers) {
  for (const char* name : {"unlisted::Shelf", "unlisted::TopShelf"}) {
    const ilk::Value shelf = make(name);
    shelf.call("put", 4).value();
    shelf.call("put", "abc").value();
    EXPECT_EQ(as<int>(shelf.call("peek")), 7);
    EXPECT_EQ(shelf.type().fields().size(), 1u);
  }
}

TEST_F(Unlisted, WithoutAUsingDeclarationABasesOverloadStaysHidden) {
  EXPECT_TRUE(fails(make("unlisted::Crate").call("put", 4), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(make("unlisted::Crate").call("peek"), ErrorKind::no_such_member));
}

TEST_F(Unlisted, HiddenFriendsAreOperatorsLikeAnyOther) {
  const ilk::Value less = make("unlisted::Money", 5), more = make("unlisted::Money", 9);
  EXPECT_TRUE(as<bool>(less.call("operator<", more)));
  EXPECT_FALSE(as<bool>(less.call("operator==", more)));
  EXPECT_TRUE(as<bool>(less.call("operator!=", more)));
  EXPECT_EQ(less.call("operator+", more)->get<int>("cents").value(), 14);
  EXPECT_EQ(module.call("unlisted::operator*", 3, less)->get<int>("cents").value(), 15);
  EXPECT_FALSE(module.call("unlisted::operator*", 1.5, less));

  std::ostringstream text;
  module.call("unlisted::operator<<", static_cast<std::ostream&>(text), more).value();
  EXPECT_EQ(text.str(), "9c");
}

TEST_F(Unlisted, AnOperatorThatIsListedIsNotFoundAgain) {
  const ilk::Value one = make("unlisted::Listed", 1);
  EXPECT_TRUE(as<bool>(one.call("operator==", one)));
  EXPECT_EQ(one.type().member("operator==").value().overloads().size(), 1u);
}

TEST_F(Unlisted, AnInstanceComesWithTheOperatorsThatApplyToIt) {
  const ilk::Value a = make("unlisted::Vec2", 1, 2);
  EXPECT_EQ(a.type().name(), "unlisted::Vec2");
  EXPECT_EQ(a.call("operator+", a)->get<float>("y").value(), 4);
  EXPECT_EQ(module.call("unlisted::operator*", 3.0f, a)->get<float>("y").value(), 6);
  EXPECT_EQ(make("unlisted::Zoom", 5).call("operator*", a)->get<float>("y").value(), 10);
  EXPECT_EQ(make("unlisted::Zoom", 5).call("operator+", 2L)->get<float>("factor").value(), 7);
  a.call("operator+=", make("unlisted::Vec2", 1, 1)).value();
  EXPECT_EQ(a.get<float>("y").value(), 3);
  EXPECT_TRUE(fails(a.call("operator%", a), ErrorKind::no_such_member));
  EXPECT_EQ(make("unlisted::Cell", 7, 7).call("operator%", make("unlisted::Cell", 4, 5))->get<int>("y").value(), 2);
}

TEST_F(Unlisted, AFunctionTemplatesInstancesAreOverloadsOfItsName) {
  EXPECT_EQ(as<int>(module.call("unlisted::twice<int>", 4, ilk::named("extra", 1))), 9);
  EXPECT_EQ(as<std::string>(module.call("unlisted::twice<std::string>", "a")), "aa");
  EXPECT_EQ(as<std::string>(module.call("unlisted::twice", "ab")), "abab");
  const ilk::Value a = make("unlisted::Vec2", 1.5, 2);
  EXPECT_EQ(as<float>(module.call("unlisted::dot", a, a)), 6.25);
  EXPECT_EQ(as<int>(a.call("as<int>")), 1);
  EXPECT_TRUE(fails(a.call("as"), ErrorKind::ambiguous, {"as<int>", "as<double>"}));
}

TEST_F(Unlisted, AnIteratorThatIsATemplateInstanceCanBeWalked) {
  const ilk::Value bag = make("unlisted::Bag");
  std::vector<int> seen;
  const ilk::Value end = bag.call("end").value();
  for (const ilk::Value at = bag.call("begin").value(); as<bool>(at.call("operator!=", end));
       at.call("operator++").value())
    seen.push_back(as<int>(at.call("operator*")));
  EXPECT_THAT(seen, testing::ElementsAre(4, 5));
}

}  // namespace unlisted_test
