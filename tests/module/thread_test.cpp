#include <barrier>
#include <thread>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace racing {
struct Vec {
  float x = 1, y = 2;
};
}  // namespace racing

namespace threads {

using namespace ilk::testing;

struct Counter {
  int base = 40;
  long plus(long more) const { return base + more; }
};

template <int>
struct Fresh {};

ILK_MODULE(threads, m) { m.type<Counter>("Counter").field<&Counter::base>("base").method<&Counter::plus>("plus"); }

constexpr int thread_count = 8;

template <class Work>
void race(Work work) {
  std::barrier start(thread_count);
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int index = 0; index < thread_count; ++index)
    threads.emplace_back([&, index] { start.arrive_and_wait(), work(index); });
}

TEST(Threads, LoadLookUpAndCallAtOnceAndNeverSeeHalfAClass) {
  std::array<std::array<const ilk::Type*, 4>, thread_count> seen{};
  race([&](int index) {
    const ilk::Value counter = ILK_LOAD(threads)->type("Counter")->create().value();
    racing::Vec vec;
    for (int round = 0; round < 200; ++round) {
      if (index % 4 == 0 && round == 20) ilk::load(ILK_TEST_MODULES "/shapes_racing.so").value();
      EXPECT_EQ(as<long>(index % 2 ? counter.call("plus", round) : counter.call("plus", 1.0 * round)), 40 + round);
      EXPECT_EQ(as<int>(counter.get(ilk::Symbol("base"))), 40);
      const ilk::View view(vec);
      const bool is_described = view.kind() == ilk::Kind::structure || ilk::find_type("racing::Vec");
      const std::size_t fields = view.type().fields().size();
      EXPECT_TRUE(fields == 2 || (fields == 0 && !is_described));
      if (const ilk::Type* path = ilk::find_type("racing::Path")) {
        EXPECT_EQ(as<float>(path->create()->get("points[1].y")), 2);
      }
    }
    seen[index] = {&counter.type(), &ilk::type_of<racing::Vec>(), &ilk::type_of<Fresh<1>>(),
                   &ilk::type_of<std::vector<Fresh<2>>>()};
  });
  EXPECT_THAT(seen, testing::Each(seen[0]));
  EXPECT_EQ(seen[0][1], ilk::find_type("racing::Vec"));
}

TEST(Threads, ShareAndReleaseOneObjectWhichIsDestroyedOnce) {
  for (int round = 0; round < 20; ++round) {
    std::vector<ilk::Value> values(thread_count, ilk::Value::of(Tally()));
    race([&](int index) {
      for (int copy = 0; copy < 100; ++copy)
        EXPECT_EQ(values[index].as<std::shared_ptr<Tally>>()->get(), values[index].address());
      values[index] = {};
    });
    ASSERT_EQ(Tally::alive, 0);
  }
}

}  // namespace threads
