// Bounded channels between threads.
#pragma once

#include <ilk/core/access.hpp>

namespace ilk {

struct SelectCase;

struct Received {
  Value value;  ///< Zero if the channel is closed and drained; void if the call would have had to wait.
  bool ok;      ///< Whether somebody sent it.
};

struct Selected {
  std::size_t index;  ///< Of the case that went ahead, or the number of cases if none could.
  Received received;
};

/// The operations on a value of a `chan_of` type. Any thread may use a channel at any time. Sending or closing after
/// it is closed is an error, as are an operation against its direction and waiting on a nil channel.
class ILK_API Channel {
 public:
  /// A new channel. With a capacity of 0, a sender waits until a receiver has taken its value.
  static Result<Channel> make(const Type& type, std::size_t capacity = 0) noexcept;
  /// The channel that `value` refers to now.
  static Result<Channel> of(const Handle& value) noexcept;

  /// The channel as a value, to store or pass.
  [[nodiscard]] const Value& value() const noexcept { return value_; }
  /// How many values are queued, and how many may be.
  [[nodiscard]] std::size_t len() const noexcept;
  [[nodiscard]] std::size_t cap() const noexcept;

  /// Sends a converted copy of `item`, waiting for room.
  template <class T>
  Result<void> send(T&& item) const {
    const Result<bool> sent = send_view(argument(std::forward<T>(item)), true);
    return sent ? Result<void>() : sent.error();
  }
  /// Gives false instead of waiting.
  template <class T>
  Result<bool> try_send(T&& item) const {
    return send_view(argument(std::forward<T>(item)), false);
  }

  Result<Received> receive() const noexcept { return take(true); }
  Result<Received> try_receive() const noexcept { return take(false); }

  /// Wakes all who wait. What is queued can still be received.
  Result<void> close() const noexcept;

  /// Does one of the cases that can go ahead, each in its turn. If none can, it waits for one, or else gives up.
  static Result<Selected> select(std::span<const SelectCase> cases, bool waits = true) noexcept;

 private:
  explicit Channel(Value value) noexcept : value_(std::move(value)) {}

  Result<bool> send_view(View item, bool waits) const noexcept;
  Result<Received> take(bool waits) const noexcept;

  Value value_;
};

struct SelectCase {
  const Channel& channel;  ///< A nil one is never ready.
  bool sends = false;
  View item = {};
};

}  // namespace ilk
