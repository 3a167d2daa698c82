#pragma once

namespace library {
struct Magazine {};
}  // namespace library
