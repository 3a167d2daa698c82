#include <ilk/describe.hpp>

namespace blocks {
struct Last {};
}  // namespace blocks

ILK_MODULE(last, m) { m.type<blocks::Last>("blocks::Last"); }
