// The header that three plugins share.
#pragma once

#include <string>
#include <vector>

namespace audio {

struct Filter {
  virtual ~Filter() = default;
  [[nodiscard]] virtual int apply(int sample) const { return sample; }

  std::string label = "a label that is too long to lie in the string itself";
};

struct Vec2 {
  float x = 0;
  float y = 0;
};

}  // namespace audio
