// The GIL, and whose turn it is to use C++ values.
//
// C++ may wait for a thread that calls Python, so a call that could do so cannot hold the GIL. It holds the turn
// instead, and other threads wait for that before they touch a C++ value.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cstdint>
#include <optional>

#include <ilk/core/api.h>

namespace ilk::python {

// The GIL: gil.cpp.

/// Lets other threads run while it lasts. Nothing else of the extension may be used meanwhile.
class WithoutGil {
 public:
  explicit WithoutGil(bool is_wanted = true) noexcept : state_(is_wanted ? PyEval_SaveThread() : nullptr) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    if (state_) resume();
  }

 private:
  void resume() noexcept;

  PyThreadState* state_;
};

/// Takes the GIL on any thread. False once Python has begun to shut down, when it must not be used.
class Gil {
 public:
  Gil() noexcept;
  Gil(const Gil&) = delete;
  Gil& operator=(const Gil&) = delete;
  ~Gil();
  explicit operator bool() const noexcept { return is_held_; }

 private:
  PyGILState_STATE state_{};
  bool is_held_ = false;
  bool is_taken_ = false;
};

/// Drops a reference on any thread. It never waits for the GIL: a thread that has it does the work later.
void drop_anywhere(PyObject* object) noexcept;

bool is_python_exiting() noexcept;

// Turns: turns.cpp. All of this needs the GIL.

/// Whether a call holds the turn, or a thread is waiting for it. The hit paths decline meanwhile.
extern constinit bool is_turn_contested;

void wait_for_contested_turn() noexcept;
/// Returns when this thread may use C++ values, which it then may until Python code next runs.
ILK_INLINE void wait_for_turn() noexcept {
  if (is_turn_contested) [[unlikely]]
    wait_for_contested_turn();
}

/// While it lasts, this thread waits for the turn only as long as a callback does. It alone does not need the GIL.
class Impatience {
 public:
  Impatience() noexcept;
  Impatience(const Impatience&) = delete;
  Impatience& operator=(const Impatience&) = delete;
  ~Impatience();
};

/// As WithoutGil, but it holds the turn, which this thread has waited for.
class HoldingTurn {
 public:
  /// `callee` stands for the C++ code that is to run. If it is null, the GIL is simply kept.
  explicit HoldingTurn(const void* callee) noexcept : callee_(callee) {
    if (callee_) begin();
  }
  HoldingTurn(const HoldingTurn&) = delete;
  HoldingTurn& operator=(const HoldingTurn&) = delete;
  ~HoldingTurn() {
    if (callee_) end();
  }

 private:
  friend struct Turns;

  void begin() noexcept;
  void end() noexcept;

  const void* callee_;
  const void* thread_ = nullptr;
  HoldingTurn* next_ = nullptr;
  bool is_overdue_ = false;               // A thread has waited for it in vain, as for an event loop.
  std::optional<Impatience> impatience_;  // C++ may enter Python by a way of its own, and must not wait for itself.
  std::optional<WithoutGil> unlocked_;
};

/// Goes round Python code that C++ has called, which the holder of the turn may be waiting for.
class InCallback {
 public:
  InCallback() noexcept;
  InCallback(const InCallback&) = delete;
  InCallback& operator=(const InCallback&) = delete;
  ~InCallback();

 private:
  friend struct Turns;

  Impatience impatience_;
  InCallback* next_;
  std::uint64_t serial_;
  bool is_stalled_ = false;
};

}  // namespace ilk::python
