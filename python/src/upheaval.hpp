// What points straight into storage that Python is about to free or move.
//
// A part is found again from its owner, but a buffer, a span and a pointer that C++ gave have only an address.
#pragma once

#include "bridge.hpp"

#include <map>
#include <vector>

namespace ilk::python {

struct Instance;

/// Notes, while it lasts, that a span or else an exported buffer shows the elements at an address.
class Window {
 public:
  using All = std::multimap<const char*, Instance*>;

  Window(const void* data, Instance* span);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

 private:
  All::iterator entry_;
};

/// Opens a window for the instance of a span.
void watch_span(Instance& instance);

/// Goes round a change to what a value owns, and costs as much as going through that. It raises if a buffer or a call
/// is using any of it. Each pointer or span whose target the change takes away is gone afterwards.
class Upheaval {
 public:
  /// `whole` stays where it is, as do the elements before `first` if it is a sequence.
  explicit Upheaval(View whole, std::size_t first = 0);
  /// The change ends `value` itself.
  static Upheaval ending(View value) { return {value, 0, true}; }
  Upheaval(const Upheaval&) = delete;
  Upheaval& operator=(const Upheaval&) = delete;
  ~Upheaval();

 private:
  Upheaval(View whole, std::size_t first, bool is_ended);

  View whole_;
  std::size_t first_;
  bool is_ended_;
  std::vector<Owned> borrowers_;
};

/// Raises if a buffer or a call is using what lies in `place`, from its element `first` on.
inline void check_unused(View place, std::size_t first = 0) { const Upheaval rehearsal(place, first); }

}  // namespace ilk::python
