#pragma once

namespace zoo {
struct Vendor {};
}  // namespace zoo
