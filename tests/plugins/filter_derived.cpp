// Built as two plugins that know nothing of each other. Each derives a FILTER from Filter, and describes Vec2.
#include <ilk/describe.hpp>

#include "filter.hpp"

namespace audio {

struct Gain : Filter {
  [[nodiscard]] int apply(int sample) const override { return sample * amount; }
  int amount = 3;
};

struct Shift : Filter {
  [[nodiscard]] int apply(int sample) const override { return sample + amount; }
  int amount = 100;
};

static std::vector<Vec2> repeat(Vec2 point) { return {point, point}; }
static float sum(const std::vector<Vec2>& points) { return points.at(0).x + points.at(1).y; }

}  // namespace audio

ILK_MODULE(derived, m) {
  using namespace audio;
  m.type<FILTER>(FILTER_NAME).base<Filter>().field<&FILTER::amount>("amount");
  m.type<Vec2>("audio::Vec2").field<&Vec2::x>("x").field<&Vec2::y>("y");
  m.alias<std::vector<Vec2>>("audio::Path");
  m.function<&repeat>("repeat");
  m.function<&sum>("sum");
}
