// Counts and fails allocations, by replacing the global operator new.
#include <cstdlib>
#include <memory>
#include <thread>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace {
thread_local long allocations = 0;
thread_local long failing_allocation = -1;
}  // namespace

void* operator new(std::size_t size) {
  void* block = allocations++ == failing_allocation ? nullptr : std::malloc(size);
  return block ? block : throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

namespace allocation {

using namespace ilk::testing;

struct Probe {
  int level = 0;
  std::string note;
  std::vector<std::shared_ptr<Probe>> peers;
  Tally tally;
  double scale(int times, const double& by) const { return times * by; }
  std::string join(const std::string& text, std::shared_ptr<Probe> peer) const { return text + peer->note; }
};

ILK_MODULE(allocation, m) {
  m.type<Probe>("Probe")
      .field<&Probe::level>("level")
      .field<&Probe::note>("note")
      .field<&Probe::peers>("peers")
      .method<&Probe::scale>("scale")
      .method<&Probe::join>("join");
}

ILK_TEST_FIXTURE(Allocation, allocation);

TEST_F(Allocation, ThatFailsAtAnyPointGivesAnErrorAndLeaksNothing) {
  const ilk::Type& type = module.type("Probe").value();
  const auto work = [&]() -> ilk::Result<ilk::Value> {
    const char* text = "a text that is too long to lie inside a std::string";
    const auto probe = type.create();
    if (!probe) return probe;
    if (const auto set = probe->set("note", text); !set) return set.error();
    if (const auto peers = probe->get("peers"); !peers) return peers;
    if (const auto missing = probe->get("notes"); missing.error().kind() != ilk::ErrorKind::no_such_member)
      return missing;
    return probe->call("join", text, *probe);
  };
  int failures = 0;
  for (bool succeeded = false; !succeeded; ++failures) {
    std::thread([&] {  // A new thread has no freed blocks to fall back on.
      failing_allocation = failures;
      const auto result = work();
      failing_allocation = -1;
      succeeded = allocations <= failures;
      EXPECT_TRUE(succeeded ? testing::AssertionResult(result.ok()) : fails(result, ilk::ErrorKind::out_of_memory))
          << failures;
    })
        .join();
  }
  EXPECT_GT(failures, 10);
}

TEST_F(Allocation, IsNotNeededToReadWriteOrPassScalars) {
  const ilk::Value probe = make("Probe");
  const auto work = [&] {
    probe.set("level", 2.0).value();
    return as<double>(probe.call("scale", probe.get("level").value(), 3));
  };
  ASSERT_EQ(work(), 6);  // The first call chooses its overload, and keeps the choice.
  const long before = allocations;
  const double result = work();
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(result, 6);
}

}  // namespace allocation
