// Each stated limit of size or depth, tried far past its end with the process's memory capped.
#include <sys/mman.h>
#include <sys/resource.h>

#include <ilk/json.hpp>
#include <ilk/sql.hpp>

#include "support/expect.hpp"

namespace limits {

using namespace ilk::testing;
using ilk::ErrorKind;
using ilk::Value;

constexpr std::size_t gib = std::size_t{1} << 30;
constexpr std::size_t million = 1'000'000;

class Limits : public testing::Test {
 protected:
  void SetUp() override { cap(gib / 4); }
  void TearDown() override { cap(RLIM_INFINITY); }

 private:
  static void cap(rlim_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    ASSERT_EQ(setrlimit(RLIMIT_DATA, &limit), 0);
  }
};

Value nested_arrays(std::size_t depth) {
  Value inner = ilk::Array();
  while (--depth > 0) {
    const ilk::Array outer;
    outer.append(inner).value();
    inner = outer;
  }
  return inner;
}

TEST_F(Limits, OfMemoryIsAnErrorThatChangesNothing) {
  std::vector<double> numbers = {1};
  EXPECT_TRUE(fails(ilk::View(numbers).set_len(gib), ErrorKind::out_of_memory));
  EXPECT_EQ(numbers, std::vector<double>{1});
  EXPECT_TRUE(fails(ilk::array_of(gib, ilk::type_of<double>())->create(), ErrorKind::out_of_memory));
}

TEST_F(Limits, OfJsonNesting) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  const Value deepest = ilk::json::read<Value>(nested(ilk::json::max_depth)).value();
  EXPECT_EQ(ilk::json::write(deepest).value(), nested(ilk::json::max_depth));
  EXPECT_TRUE(fails(ilk::json::read<Value>(nested(million)), ErrorKind::out_of_range, {"500"}));
  EXPECT_TRUE(fails(ilk::json::write(nested_arrays(million)), ErrorKind::out_of_range, {"500"}));
}

TEST_F(Limits, OfJsonSize) {
  void* pages = mmap(nullptr, 4 * gib, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);  // So none of it can be read.
  ASSERT_NE(pages, MAP_FAILED);
  const std::string_view text(static_cast<const char*>(pages), 4 * gib);
  EXPECT_TRUE(fails(ilk::json::read<Value>(text), ErrorKind::out_of_range, {"4 GiB"}));
  munmap(pages, 4 * gib);
}

TEST_F(Limits, OfNestedObjects) {
  EXPECT_TRUE(ilk::object_hash(nested_arrays(ilk::max_object_depth)).ok());
  EXPECT_TRUE(fails(ilk::object_hash(nested_arrays(million)), ErrorKind::out_of_range, {"256"}));
}

TEST_F(Limits, OfComposedTypes) {
  ilk::Result<const ilk::Type&> type = ilk::type_of<int>();
  std::size_t depth = 0;
  for (; type && depth < million; ++depth) type = ilk::slice_of(*type);
  EXPECT_TRUE(fails(type, ErrorKind::unsupported, {"200"}));
  EXPECT_NEAR(depth, ilk::max_composed_depth, 1);
  EXPECT_TRUE(fails(ilk::array_of(ilk::max_composed_size, ilk::type_of<int>()), ErrorKind::out_of_range));
}

TEST_F(Limits, OfPaths) {
  const ilk::Type& ring = ilk::declare_type("limits::Ring").value();
  ilk::define_type(ring, ilk::struct_of({{"next", ilk::pointer_to(ring).value()}}).value()).value();
  std::string path = "next";
  for (std::size_t step = 0; step < million; ++step) path += ".next";
  const Value value = ring.create().value();
  EXPECT_TRUE(fails(value.get(path), ErrorKind::null_value));
  value.set("next", ilk::address_of(value).value()).value();
  EXPECT_TRUE(value.get(path).ok());
  value.set("next", nullptr).value();
}

TEST_F(Limits, OfClasses) {
  ilk::Result<ilk::Class> last =
      ilk::make_class("Endless", {}, {{"go", [](ilk::Self self) { return self.call("go"); }}});
  EXPECT_TRUE(fails(last->create()->call("go"), ErrorKind::unsupported, {"500"}));
  for (std::size_t depth = 0; last && depth < million; ++depth) last = ilk::make_class("Next", {*last});
  EXPECT_TRUE(fails(last, ErrorKind::unsupported, {"1000"}));
}

TEST_F(Limits, OfColumns) {
  const ilk::Type* type = &ilk::type_of<int>();
  for (int level = 0; level < 40; ++level) {  // It would unfold to 2^40 columns.
    type = &ilk::struct_of({{"a", *type}, {"b", *type}}).value();
  }
  ilk::sql::Database database = ilk::sql::Database::open(":memory:").value();
  EXPECT_TRUE(fails(database.create_table("wide", *type), ErrorKind::unsupported, {"2000"}));
}

}  // namespace limits
