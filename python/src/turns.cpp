// Taking turns at C++ values while a call is without the GIL.
//
// Nothing shows what a blocked thread is waiting for. So a wait that involves a callback has a limit, after which the
// holder of the turn is taken to be waiting for the waiter.
#include "threads.hpp"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <unordered_set>
#include <utility>

#include "bridge.hpp"

namespace ilk::python {
namespace {

/// How long a callback waits for the turn.
constexpr std::chrono::milliseconds callback_patience{50};
/// How long one callback may run before the threads that wait for the turn are let through.
constexpr std::chrono::milliseconds stall_time{250};

/// Its address also tells threads apart.
thread_local constinit int callback_depth = 0;

/// The GIL as the lock of a condition variable.
class GilLock {
 public:
  void unlock() noexcept { unlocked_.emplace(); }
  void lock() noexcept { unlocked_.reset(); }

 private:
  std::optional<WithoutGil> unlocked_;
};

}  // namespace

struct Turns {
  HoldingTurn* holders = nullptr;
  InCallback* callbacks = nullptr;
  std::uint64_t callbacks_begun = 0;
  int waiters = 0;
  std::unordered_set<const void*> waiting_callees;  // Those that a callback has waited for in vain.
  std::unordered_set<const void*> stalled_callees;  // Those during which a callback has stalled.
  std::condition_variable_any changed;

  static inline Turns* all = nullptr;

  template <class Node>
  static void unlink(Node*& first, const Node& node) noexcept {
    Node** link = &first;
    while (*link && *link != &node) link = &(*link)->next_;
    if (*link) *link = node.next_;
  }

  void announce() noexcept {
    is_turn_contested = holders || waiters != 0;
    if (!holders)
      for (InCallback* each = callbacks; each; each = each->next_) each->is_stalled_ = false;
    changed.notify_all();
  }

  [[nodiscard]] bool is_holding_up_callback(const HoldingTurn& holder) const noexcept {
    return holder.thread_ != &callback_depth && !waiting_callees.contains(holder.callee_);
  }

  [[nodiscard]] bool is_free() const noexcept {
    if (is_python_exiting()) return true;
    if (callback_depth == 0) {
      const InCallback* stalled = callbacks;
      while (stalled && !stalled->is_stalled_) stalled = stalled->next_;
      return !holders || stalled;
    }
    const HoldingTurn* holder = holders;
    while (holder && !is_holding_up_callback(*holder)) holder = holder->next_;
    return !holder;
  }

  void lose_patience(std::uint64_t begun_before) {
    if (callback_depth == 0) {
      for (HoldingTurn* each = holders; each; each = each->next_) each->is_overdue_ = true;
      for (InCallback* each = callbacks; each; each = each->next_) {
        if (each->serial_ >= begun_before) continue;
        each->is_stalled_ = true;
        for (const HoldingTurn* holder = holders; holder; holder = holder->next_)
          stalled_callees.insert(holder->callee_);
      }
      return;
    }
    for (const HoldingTurn* each = holders; each; each = each->next_) {
      if (is_holding_up_callback(*each)) waiting_callees.insert(each->callee_);
    }
  }

  /// Lets waiting threads in before a callback runs. Otherwise one that feeds a bounded queue would stall again for
  /// each item, and nothing could stop an event loop.
  void give_way(InCallback& callback) noexcept {
    const HoldingTurn* holder = holders;
    while (holder && (holder->is_overdue_ || stalled_callees.contains(holder->callee_))) holder = holder->next_;
    callback.is_stalled_ = holders && !holder;
    if (!callback.is_stalled_) return;
    changed.notify_all();
    GilLock gil;
    changed.wait_for(gil, callback_patience, [&] { return waiters == 0 || is_python_exiting(); });
  }

  void wait() {
    GilLock gil;
    // Those that have waited go first, or a loop of calls would never let them in.
    changed.wait_for(gil, callback_patience, [&] { return holders || waiters == 0 || is_python_exiting(); });
    if (is_free()) return;
    ++waiters;
    const auto patience = callback_depth == 0 ? stall_time : callback_patience;
    for (auto begun = callbacks_begun; !changed.wait_for(gil, patience, [&] { return is_free(); });)
      lose_patience(std::exchange(begun, callbacks_begun));
    --waiters;
    announce();
  }
};

namespace {

/// The child of a fork has none of the other threads, so it begins afresh too.
void start_turns() {
  Turns::all = new Turns;
  is_turn_contested = false;
}

const Addition turns_addition(nullptr, nullptr, [](PyObject*) {
  start_turns();
  pthread_atfork(nullptr, nullptr, start_turns);
});

}  // namespace

constinit bool is_turn_contested = false;

void wait_for_contested_turn() noexcept { Turns::all->wait(); }

// Inlined, these would have every call look up the thread's storage, whether or not it lets go of the GIL.
[[gnu::noinline]] Impatience::Impatience() noexcept { ++callback_depth; }

[[gnu::noinline]] Impatience::~Impatience() { --callback_depth; }

[[gnu::noinline]] void HoldingTurn::begin() noexcept {
  impatience_.emplace();
  thread_ = &callback_depth;
  next_ = std::exchange(Turns::all->holders, this);
  is_turn_contested = true;
  unlocked_.emplace();
}

void HoldingTurn::end() noexcept {
  unlocked_.reset();
  Turns::unlink(Turns::all->holders, *this);
  Turns::all->announce();
}

InCallback::InCallback() noexcept
    : next_(std::exchange(Turns::all->callbacks, this)), serial_(Turns::all->callbacks_begun++) {
  if (is_turn_contested) Turns::all->give_way(*this);
}

InCallback::~InCallback() {
  if (std::exchange(is_stalled_, false)) wait_for_turn();  // Those that were let through may be in calls of their own.
  Turns::unlink(Turns::all->callbacks, *this);
}

}  // namespace ilk::python
