// The plugin that describes Filter.
#include <functional>
#include <memory>

#include <ilk/describe.hpp>

#include "filter.hpp"

namespace {

using audio::Filter;

struct Mute : Filter {
  [[nodiscard]] int apply(int) const override { return 0; }
};

int run(const Filter& filter, int sample) { return filter.apply(sample); }
std::unique_ptr<Filter> make_mute() { return std::make_unique<Mute>(); }
std::vector<std::string> presets() { return {"hall", Filter().label}; }
std::function<int(int)> make_adder(int amount) {
  return [amount = std::make_shared<int>(amount)](int sample) { return sample + *amount; };
}

}  // namespace

ILK_MODULE(base, m) {
  m.type<Filter>("audio::Filter").field<&Filter::label>("label").method<&Filter::apply>("apply");
  m.function<&run>("run");
  m.function<&make_mute>("make_mute");
  m.function<&presets>("presets");
  m.function<&make_adder>("make_adder");
}
