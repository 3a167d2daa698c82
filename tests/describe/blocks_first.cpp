#include <ilk/describe.hpp>

namespace blocks {
struct First {};
struct Second {};
}  // namespace blocks

ILK_MODULE(first, m) { m.type<blocks::First>("blocks::First"); }

ILK_MODULE(second, m) { m.type<blocks::Second>("blocks::Second"); }
