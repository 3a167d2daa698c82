// Two libraries, each with an inline singleton that its own code reads. One is loaded before the module.
#pragma once

namespace zoo::early {
inline int& tally() {
  static int count = 0;
  return count;
}
inline void set_tally(int count) { tally() = count; }
int read_in_library();
}  // namespace zoo::early

namespace zoo::late {
inline int& tally() {
  static int count = 0;
  return count;
}
inline void set_tally(int count) { tally() = count; }
int read_in_library();
}  // namespace zoo::late
