// Every operation that may wait is a select: it looks at its channels with all their locks held, and if none is ready,
// queues itself on each. Whoever claims it first does the transfer for it.
#include <algorithm>
#include <deque>
#include <mutex>

#include <ilk/reflect/channel.hpp>

#include "core/ownership.hpp"
#include "reflect/composed.hpp"

namespace ilk {
namespace detail {
namespace {

/// A thread in a select. It reads the outcome only once it has the locks again, and so after its waker has finished.
struct Sleeper {
  std::atomic<bool> is_claimed = false;
  std::size_t chosen = 0;
  bool was_closed = false;
};

struct ChannelState;

/// One case of a select.
struct Transfer {
  ChannelState* state;  // Null for a nil channel.
  bool sends;
  Value item;
  Sleeper* sleeper;
  std::size_t index;
};

struct ChannelState {
  std::mutex mutex;
  std::size_t capacity = 0;
  bool is_closed = false;
  std::deque<Value> queued;
  std::deque<Transfer*> senders;
  std::deque<Transfer*> receivers;

  /// Wakes the first that no other channel has woken, and gives it. Null if there is none.
  Transfer* wake(std::deque<Transfer*>& waiting) const noexcept {
    while (!waiting.empty()) {
      Transfer* first = waiting.front();
      waiting.pop_front();
      if (first->sleeper->is_claimed.exchange(true)) continue;
      first->sleeper->chosen = first->index;
      first->sleeper->was_closed = is_closed;
      first->sleeper->is_claimed.notify_one();
      return first;
    }
    return nullptr;
  }

  bool try_send(Value& item) {
    if (Transfer* receiver = wake(receivers)) return receiver->item = std::move(item), true;
    if (queued.size() == capacity) return false;
    return queued.push_back(std::move(item)), true;
  }

  bool try_receive(Value& item) {
    if (!senders.empty()) {
      queued.emplace_back();  // Nothing may fail once a sender is woken.
      if (Transfer* sender = wake(senders)) {
        queued.back() = std::move(sender->item);
      } else {
        queued.pop_back();
      }
    }
    if (queued.empty()) return false;
    item = std::move(queued.front());
    return queued.pop_front(), true;
  }
};

ChannelState* channel_state(const Handle& channel) {
  return channel.can_addr() ? shared_state_at<ChannelState>(channel.address()) : nullptr;
}

/// The locks of a select's channels, taken in the order of their addresses. At its end no transfer is still queued.
class SelectLocks {
 public:
  explicit SelectLocks(std::span<Transfer> transfers) : transfers_(transfers) {
    for (const Transfer& transfer : transfers) {
      if (transfer.state) states_.push_back(transfer.state);
    }
    std::ranges::sort(states_);
    states_.erase(std::unique(states_.begin(), states_.end()), states_.end());
    lock();
  }
  SelectLocks(SelectLocks&&) = delete;
  ~SelectLocks() {
    for (Transfer& transfer : transfers_.first(queued_)) {
      if (transfer.state) std::erase(waiting_for(transfer), &transfer);
    }
    unlock();
  }

  [[nodiscard]] bool is_empty() const noexcept { return states_.empty(); }

  void wait(const Sleeper& sleeper) {
    for (Transfer& transfer : transfers_) {
      if (transfer.state) waiting_for(transfer).push_back(&transfer);
      ++queued_;
    }
    unlock();
    sleeper.is_claimed.wait(false);
    lock();
  }

 private:
  static std::deque<Transfer*>& waiting_for(const Transfer& transfer) {
    return transfer.sends ? transfer.state->senders : transfer.state->receivers;
  }
  void lock() {
    for (ChannelState* state : states_) state->mutex.lock();
  }
  void unlock() {
    for (ChannelState* state : states_) state->mutex.unlock();
  }

  std::span<Transfer> transfers_;
  std::vector<ChannelState*> states_;
  std::size_t queued_ = 0;
};

/// Leaves the outcome in `sleeper`. With no case chosen, that is their number.
Raw choose_transfer(std::span<Transfer> transfers, Sleeper& sleeper, bool waits) {
  thread_local std::size_t turn = 0;
  turn += transfers.size() > 1;
  SelectLocks locks(transfers);
  for (std::size_t step = 0; step < transfers.size(); ++step) {
    auto& [state, sends, item, owner, index] = transfers[(turn + step) % transfers.size()];
    if (!state) continue;
    const bool is_done = sends ? !state->is_closed && state->try_send(item) : state->try_receive(item);
    if (!is_done && !state->is_closed) continue;
    sleeper.chosen = index;
    sleeper.was_closed = !is_done;
    return done();
  }
  sleeper.chosen = transfers.size();
  if (waits && locks.is_empty()) return fail(ErrorKind::null_value, {"a nil channel would keep it waiting for ever"});
  if (waits) locks.wait(sleeper);
  return done();
}

Raw check_direction(const Type& type, bool sends) {
  if (type.has_shape(sends ? ILK_SHAPE_SENDS : ILK_SHAPE_RECEIVES)) return done();
  return fail(ErrorKind::unsupported, {"a ", type, " can only ", std::string_view(sends ? "receive" : "send")});
}

/// Moves each item that was not sent back to the expiring value that it was taken from.
void give_back_items(std::span<const SelectCase> cases, std::span<const Transfer> transfers) {
  for (const Transfer& transfer : transfers) {
    const View origin = cases[transfer.index].item;
    if (!transfer.sends || !(origin.raw().tag & Raw::movable) || origin.type().is_scalar()) continue;
    const bool is_wrapped = transfer.item.type() != origin.type() && is_wrapper(transfer.item.type());
    const View item(is_wrapped ? content_of(transfer.item.raw()) : transfer.item.raw());
    if (item.type() != origin.type() || !origin.address() || item.address() == origin.address()) continue;
    const Value ignored =
        Value::adopt(assign_from(origin.address(), Raw::of(item.type(), Raw::movable, word(item.address()))));
  }
}

Result<Selected> select_case(std::span<const SelectCase> cases, bool waits) {
  Sleeper sleeper;
  std::vector<Transfer> transfers;
  for (const auto& [channel, sends, item] : cases) {
    const Type& type = channel.value().type();
    Raw sent = check_direction(type, sends);
    if (!sent.failed() && sends) sent = converted_copy(item.raw(), *type.elem());
    if (sent.failed()) return give_back_items(cases, transfers), Error::adopt(sent);
    transfers.push_back({channel_state(channel.value()), sends, Value::adopt(sent), &sleeper, transfers.size()});
  }
  const Raw chosen = choose_transfer(transfers, sleeper, waits);
  give_back_items(cases, transfers);
  if (chosen.failed()) return Error::adopt(chosen);
  if (sleeper.chosen == cases.size()) return Selected{cases.size(), {Value(), false}};
  Transfer& transfer = transfers[sleeper.chosen];
  if (!sleeper.was_closed) return Selected{sleeper.chosen, {std::move(transfer.item), !transfer.sends}};
  if (transfer.sends) return rejection(ErrorKind::unsupported, {"cannot send on a closed channel"});
  Result<Value> zero = cases[sleeper.chosen].channel.value().type().elem()->create();
  return Selected{sleeper.chosen, {zero ? *std::move(zero) : Value(), false}};
}

}  // namespace

void add_channel_slots(TypeSlots& slots) noexcept {
  slots.equal = [](Raw self, Raw other) {
    return argument(other.type() == self.type() && channel_state(View(self)) == channel_state(View(other))).raw();
  };
  slots.hash = [](Raw self) { return argument(word(channel_state(View(self))) * 0x9e3779b97f4a7c15).raw(); };
  slots.describe = [](Raw self, bool) { return make_string(channel_state(View(self)) ? self.type().name() : "nil"); };
}

}  // namespace detail

using detail::channel_state;
using detail::guarded;

Result<Channel> Channel::of(const Handle& value) noexcept {
  if (value.kind() != Kind::chan)
    return detail::rejection(ErrorKind::wrong_type, {"expected a channel, got ", value.type()});
  Result<Value> copy = value.copy();
  if (!copy) return copy.error();
  return Channel(*std::move(copy));
}

Result<Channel> Channel::make(const Type& type, std::size_t capacity) noexcept {
  return guarded([&]() -> Result<Channel> {
    if (!type.has_shape(ILK_SHAPE_SENDS) || !type.has_shape(ILK_SHAPE_RECEIVES))
      return detail::rejection(ErrorKind::wrong_type, {"expected a channel type with both directions, got ", type});
    const Ref<const Object> state = detail::make_shared_state<detail::ChannelState>();
    detail::shared_state_at<detail::ChannelState>(&state)->capacity = capacity;
    return of(View(type, &state));
  });
}

std::size_t Channel::len() const noexcept {
  detail::ChannelState* state = channel_state(value_);
  if (!state) return 0;
  const std::lock_guard lock(state->mutex);
  return state->queued.size();
}

std::size_t Channel::cap() const noexcept { return channel_state(value_) ? channel_state(value_)->capacity : 0; }

Result<Selected> Channel::select(std::span<const SelectCase> cases, bool waits) noexcept {
  return guarded([&] { return detail::select_case(cases, waits); });
}

Result<bool> Channel::send_view(View item, bool waits) const noexcept {
  const SelectCase only{*this, true, item};
  const Result<Selected> selected = select({&only, 1}, waits);
  if (!selected) return selected.error();
  return selected->index == 0;
}

Result<Received> Channel::take(bool waits) const noexcept {
  const SelectCase only{*this};
  Result<Selected> selected = select({&only, 1}, waits);
  if (!selected) return selected.error();
  return std::move(selected->received);
}

Result<void> Channel::close() const noexcept {
  return Result<void>::adopt(guarded([&] {
    if (const detail::Raw checked = detail::check_direction(value_.type(), true); checked.failed()) return checked;
    detail::ChannelState* state = channel_state(value_);
    if (!state) return detail::fail(ErrorKind::null_value, {"cannot close a nil channel"});
    const std::lock_guard lock(state->mutex);
    if (std::exchange(state->is_closed, true))
      return detail::fail(ErrorKind::unsupported, {"the channel is closed already"});
    while (state->wake(state->senders) || state->wake(state->receivers)) continue;
    return detail::done();
  }));
}

}  // namespace ilk
