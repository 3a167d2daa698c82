// Declarations that cannot be described. Each is listed with its reason, and none harms its neighbours.
#include <cstdarg>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace awkward {

struct Undefined;

struct Immovable {
  Immovable(Immovable&&) = delete;
};

class Eternal {
 public:
  explicit Eternal(int);

 private:
  ~Eternal();
};

struct Abstract {
  explicit Abstract(int) {}
  virtual ~Abstract() = default;
  virtual void run() = 0;
};

struct Unclear {
  explicit Unclear(int);
  Unclear(int, int = 0) {}
};

struct Early {
  explicit consteval Early(int) {}
};

template <class T>
struct Box {};

struct Boxed : Box<int> {};

class Mixed {
  struct Secret {};

 public:
  int ordinary() const { return 5; }
  Secret secret() const { return {}; }

  template <class T>
  void generic(T);
  void print(const char*, ...);
  void vprint(const char*, std::va_list);
  void removed() = delete;
  consteval int at_compile_time() const { return 1; }
  void takes_undefined(Undefined);
  Undefined gives_undefined();
  void takes_immovable(Immovable);
  Eternal gives_eternal();
  static void* operator new[](std::size_t);
};

extern int table[];
extern Undefined undefined;
extern int& reference;
using Reference = int&;
int operator""_km(unsigned long long);

namespace detail {
struct Hidden {};
}  // namespace detail

}  // namespace awkward

ILK_MODULE(awkward, m) { m.reflect<^^awkward>(); }

namespace skipped_test {

struct Case {
  std::string_view name;
  const char* reason;

  friend std::ostream& operator<<(std::ostream& out, const Case& one) { return out << one.name; }
};

constexpr Case cases[] = {
    {"awkward::Undefined", "declared but not defined"},
    {"awkward::Immovable::Immovable", "deleted"},
    {"awkward::Eternal::Eternal", "cannot be destroyed"},
    {"awkward::Abstract::Abstract", "abstract"},
    {"awkward::Unclear::Unclear", "ambiguous"},
    {"awkward::Early::Early", "consteval"},
    {"awkward::Box", "template"},
    {"awkward::Box<int>", "base that is a template instance"},
    {"awkward::Mixed::generic", "template"},
    {"awkward::Mixed::print", "C variadic"},
    {"awkward::Mixed::vprint", "va_list"},
    {"awkward::Mixed::removed", "deleted"},
    {"awkward::Mixed::at_compile_time", "consteval"},
    {"awkward::Mixed::takes_undefined", "takes an incomplete type"},
    {"awkward::Mixed::gives_undefined", "returns an incomplete type"},
    {"awkward::Mixed::takes_immovable", "neither moved nor copied"},
    {"awkward::Mixed::gives_eternal", "cannot be destroyed"},
    {"awkward::Mixed::operator new[]", "allocation function"},
    {"awkward::table", "unknown length"},
    {"awkward::undefined", "incomplete"},
    {"awkward::reference", "reference type"},
    {"awkward::Reference", "alias of a reference"},
    {"awkward::operator\"\"_km", "literal operator"},
    {"awkward::detail", "implementation details"},
};

class Skipped : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(EachKind, Skipped, testing::ValuesIn(cases));

TEST_P(Skipped, IsListedWithItsReason) {
  EXPECT_THAT(ILK_LOAD(awkward).value().skipped(),
              testing::Contains(testing::FieldsAre(GetParam().name, testing::HasSubstr(GetParam().reason))));
}

TEST(Awkward, NothingElseIsListed) { EXPECT_EQ(ILK_LOAD(awkward).value().skipped().size(), std::size(cases)); }

TEST(Awkward, TheOtherMembersOfTheClassWork) {
  const ilk::Value mixed = ILK_LOAD(awkward).value().type("awkward::Mixed").value().create().value();
  EXPECT_EQ(mixed.call("ordinary").value().as<int>().value(), 5);
  EXPECT_EQ(mixed.call("secret").value().kind(), ilk::Kind::opaque);
}

}  // namespace skipped_test
