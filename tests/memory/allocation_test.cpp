// Counts and fails allocations, by replacing the global operator new.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <thread>

#include <ilk/describe.hpp>
#include <ilk/json.hpp>

#include "support/expect.hpp"

namespace {

thread_local long allocations = 0;
thread_local long failing_allocation = -1;

void* allocate(std::size_t size) noexcept { return allocations++ == failing_allocation ? nullptr : std::malloc(size); }

}  // namespace

void* operator new(std::size_t size) {
  void* block = allocate(size);
  return block ? block : throw std::bad_alloc();
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t) noexcept { std::free(block); }

namespace allocation {

using namespace ilk::testing;
using ilk::Result;
using ilk::Value;

constexpr const char* long_text = "a text that is too long to lie inside a std::string";

struct Probe {
  int level = 0;
  std::string note = "as it was";
  std::vector<std::string> tags = {"old"};
  std::map<std::string, int> counts;
  std::vector<std::shared_ptr<Probe>> peers;
  Tally tally;
  std::vector<std::string>::iterator first_tag() { return tags.begin(); }
  double scale(int times, const double& by) const { return times * by; }
  std::string join(const std::string& text, std::shared_ptr<Probe> peer) const { return text + peer->note; }
};

struct Journal {
  Probe probe;
  std::string its_title = "old";
  std::vector<int> pages;
  const std::string& title() const { return its_title; }
  void set_title(std::string title) { its_title = std::move(title); }
};

ILK_MODULE(allocation, m) {
  m.type<Journal>("Journal")
      .field<&Journal::probe>("probe")
      .field<&Journal::its_title>("its_title", ilk::skip)
      .property<&Journal::title, &Journal::set_title>("title")
      .field<&Journal::pages>("pages");
  m.type<Tally>("Tally");
  m.type<Probe>("Probe")
      .field<&Probe::level>("level")
      .field<&Probe::note>("note")
      .field<&Probe::tags>("tags")
      .field<&Probe::counts>("counts")
      .field<&Probe::peers>("peers")
      .field<&Probe::tally>("tally")
      .method<&Probe::first_tag>("first_tag")
      .method<&Probe::scale>("scale")
      .method<&Probe::join>("join", "text", "peer");
}

ILK_TEST_FIXTURE(Allocation, allocation);

TEST_F(Allocation, IsNotNeededToReadWriteOrPassScalars) {
  const Value probe = make("Probe");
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

/// Runs an operation once for each allocation that it makes, with that one failing. Each run is in a process of its
/// own, so that it also has to build the tables and plans, and so that a sanitizer's report of leaks fails it.
class FailedAllocation : public Allocation {
 protected:
  /// After a failure, `state()` must give what it gave before, and the operation must then succeed.
  template <class Operation, class State>
  void fail_each(Operation operation, State state) {
    long failing = 0;
    while (in_child([&] { return attempt(failing, operation, state); }) == Outcome::recovered) ++failing;
    EXPECT_GT(failing, 0);
    EXPECT_FALSE(HasFailure()) << "when allocation " << failing << " failed";
  }

  template <class Operation>
  void fail_each(Operation operation) {
    fail_each(operation, [&] { return std::tuple(probe.note, probe.tags, probe.counts, probe.peers.size()); });
  }

  Probe probe;
  const ilk::View view{probe};

  void TearDown() override {}  // The children count their own.

 private:
  enum class Outcome { recovered, made_fewer_allocations = 64, wrong };

  template <class Operation, class State>
  static Outcome attempt(long failing, Operation operation, State state) {
    const auto before = state();
    const int alive = Tally::alive;
    failing_allocation = allocations + failing;
    const auto result = operation();
    if (allocations <= std::exchange(failing_allocation, -1)) {
      EXPECT_TRUE(result.ok()) << result.error().message();
      return Outcome::made_fewer_allocations;
    }
    if (result.ok()) return Outcome::recovered;  // Some algorithms do without the memory.
    EXPECT_TRUE(fails(result, ilk::ErrorKind::out_of_memory));
    EXPECT_EQ(state(), before);
    EXPECT_EQ(Tally::alive, alive);
    EXPECT_TRUE(operation().ok());
    return Outcome::recovered;
  }

  template <class Body>
  static Outcome in_child(Body body) {
    std::fflush(stdout);
    if (fork() == 0) {
      Outcome outcome{};
      std::thread([&] { outcome = body(); }).join();  // A new thread has no freed blocks to fall back on.
      std::exit(static_cast<int>(HasFailure() ? Outcome::wrong : outcome));
    }
    int status = 0;
    wait(&status);
    const Outcome outcome = WIFEXITED(status) ? static_cast<Outcome>(WEXITSTATUS(status)) : Outcome::wrong;
    EXPECT_TRUE(outcome == Outcome::recovered || outcome == Outcome::made_fewer_allocations) << "status " << status;
    return outcome;
  }
};

TEST_F(FailedAllocation, InCreate) {
  fail_each([&] { return view.type().create(ilk::named("note", long_text)); });
}

TEST_F(FailedAllocation, InSet) {
  const std::vector<const char*> tags = {long_text, long_text};
  fail_each([&] { return view.set("note", long_text); });
  fail_each([&, given = ilk::View(tags)] { return view.set("tags", given); });
  fail_each([counts = ilk::View(probe.counts)] { return counts.put(long_text, 1); });
}

TEST_F(FailedAllocation, InACall) {
  const Value peer = make("Probe");
  fail_each([&] { return view.call("join", long_text, ilk::named("peer", peer)); });
  fail_each([&] { return peer.call("first_tag"); });
}

TEST_F(FailedAllocation, InAFailedLookUp) {
  fail_each([&]() -> Result<Value> {
    auto missing = view.get("notes");
    return missing.error().kind() == ilk::ErrorKind::no_such_member ? Value() : std::move(missing);
  });
}

TEST_F(FailedAllocation, InADeepCopy) {
  probe.peers.assign(2, std::make_shared<Probe>());
  fail_each([&] { return ilk::deep_copy(view); });
}

TEST_F(FailedAllocation, InMakingAClassAndItsInstance) {
  const ilk::Class base = ilk::make_class("Base", {}, {{"legs", 4}}).value();
  const ilk::Bases bases = {base, view.type()};
  const auto body = [] {
    return ilk::Namespace{{"__init__", [](ilk::Self self) { return self.set("name", long_text); }}, {"legs", 2}};
  };
  std::array bodies = {body(), body()};
  std::size_t used = 0;
  fail_each(
      [&]() -> Result<Value> {
        const auto made = ilk::make_class("Derived", bases, std::move(bodies.at(used++)));
        return made ? made->create() : made.error();
      },
      [&] { return base.subclasses().size(); });
}

TEST_F(FailedAllocation, InChangingAClass) {
  const ilk::Class first = ilk::make_class("First", {}, {{"legs", 4}}).value();
  const ilk::Bases others = {ilk::make_class("Other", {}, {{"legs", 2}}).value()};
  const ilk::Class middle = ilk::make_class("Middle", {first}).value();
  const Value instance = ilk::make_class("Last", {middle})->create().value();
  const auto seen = [&] {
    return std::tuple(instance.get<int>("legs").value(), instance.get("tail").ok(), first.subclasses().size());
  };
  fail_each([&] { return middle.set_bases(others); }, seen);
  fail_each([&] { return first.set("tail", long_text); }, seen);
}

TEST_F(FailedAllocation, InJson) {
  const std::string text = R"({"note": "a text that is too long to lie inside a std::string", "tags": ["a", "b"],
                               "counts": {"x": 1}, "peers": [{"level": 2}, null]})";
  fail_each([&] { return ilk::json::read_into(view, text); });
  fail_each([&, &any = ilk::type_of<Value>()] { return ilk::json::read(any, text); });
  fail_each([&] { return ilk::json::write(view); });

  Journal journal;  // It is set member by member.
  const std::string entry = R"({"probe": )" + text + R"(, "title": ")" + long_text + R"(", "pages": [1]})";
  fail_each([&, target = ilk::View(journal)] { return ilk::json::read_into(target, entry); },
            [&] { return std::tuple(journal.probe.note, journal.probe.tags, journal.title(), journal.pages); });
}

}  // namespace allocation
