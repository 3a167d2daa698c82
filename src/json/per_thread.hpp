// Working memory that a thread keeps from one call to the next.
#pragma once

#include <memory>
#include <string>
#include <utility>

namespace ilk::json::detail {

/// Memory for a text of up to this size is always kept.
inline constexpr std::size_t large_text = std::size_t{4} << 20;

/// The thread's T, on loan. A call from within another, as from a type's `to_data`, gets a new one, and so does a call
/// from a destructor that runs as the thread ends.
template <class T>
class PerThread {
 public:
  PerThread() : held_(spare ? std::exchange(spare, nullptr) : make()) {}
  PerThread(const PerThread&) = delete;
  PerThread& operator=(const PerThread&) = delete;
  ~PerThread() {
    if (!spare && !has_ended && held_->is_worth_keeping()) spare = held_.release();
  }

  T* operator->() const noexcept { return held_.get(); }
  T& operator*() const noexcept { return *held_; }

 private:
  struct End {
    ~End() {
      has_ended = true;
      delete std::exchange(spare, nullptr);
    }
  };

  [[gnu::noinline]] static T* make() {
    if (!has_ended) thread_local const End end;
    return new T;
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local constinit T* spare = nullptr;
  [[gnu::tls_model("initial-exec")]] static inline thread_local constinit bool has_ended = false;

  std::unique_ptr<T> held_;
};

/// Text on its way to a string of its own. Growing that from nothing would cost several times as much as writing it.
struct Draft {
  std::string text;

  [[nodiscard]] bool is_worth_keeping() const noexcept { return text.capacity() <= large_text; }
};

}  // namespace ilk::json::detail
