// Ways for two Python objects to mean the same memory, and for a result to point into an argument.
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <ilk/describe.hpp>

namespace reef {

struct Coral {
  std::string name;
  std::vector<int> rings;
  std::vector<Coral> branches;
  Coral* neighbour = nullptr;
};

struct Reef {
  Coral main;
  std::vector<std::unique_ptr<Coral>> owned;
  std::map<int, Coral> by_depth;
  std::vector<std::array<float, 3>> points;
  std::function<int(int)> on_wave;

  const Coral& viewed() const { return main; }
  Coral* last_owned() { return owned.back().get(); }
  Coral& at_depth(int depth) { return by_depth.at(depth); }
  Coral& twig() { return main.branches.at(0).branches.at(0); }
  std::span<int> rings() { return main.rings; }
  void bud() { main.branches.push_back(main.branches.at(0)); }
  Coral cutting() const { return main.branches.at(0); }
  int wave() const { return on_wave(1); }
};

class Scanner {
 public:
  explicit Scanner(const char* text) : rest_(text) {}
  Scanner advanced() const { return Scanner(rest_ + 1); }
  std::string rest() const { return rest_; }

 private:
  const char* rest_;
};

Scanner scan(const char* text) { return Scanner(text); }
Scanner scan_string(const std::string& text) { return Scanner(text.c_str()); }
const Coral& first_of(const std::vector<Coral>& corals) { return corals.front(); }
std::span<const double> tail(std::span<const double> numbers) { return numbers.subspan(1); }
void grow(Coral& coral, const std::function<void()>& meanwhile) { meanwhile(), coral.rings.push_back(1); }
std::string names_of(const std::vector<Coral*>& corals, const std::function<void()>& before) {
  before();
  std::string all;
  for (const Coral* coral : corals) all += coral->name;
  return all;
}
template <class Text>
std::string join(const std::vector<Text>& texts) {
  std::string all;
  for (const Text& text : texts) all += text;
  return all;
}
void sample(const std::function<void(std::span<const double>)>& listener) { listener(std::vector{1.0, 2.0, 3.0}); }

struct Tide {
  void start(std::function<int()> height) {
    thread = std::jthread([height = std::move(height)](const std::stop_token& stop) {
      while (!stop.stop_requested()) height();
    });
  }
  std::jthread thread;
};

}  // namespace reef

template <>
inline constexpr bool ilk::enable_copy<reef::Reef> = false;

ILK_MODULE(python_reef, m) {
  using namespace reef;
  m.type<Coral>("Coral")
      .field<&Coral::name>("name")
      .field<&Coral::rings>("rings")
      .field<&Coral::branches>("branches")
      .field<&Coral::neighbour>("neighbour");
  m.type<Reef>("Reef")
      .field<&Reef::main>("main")
      .field<&Reef::owned>("owned")
      .field<&Reef::by_depth>("by_depth")
      .field<&Reef::points>("points")
      .field<&Reef::on_wave>("on_wave")
      .method<&Reef::viewed>("viewed")
      .method<&Reef::last_owned>("last_owned")
      .method<&Reef::at_depth>("at_depth")
      .method<&Reef::twig>("twig")
      .method<&Reef::rings>("rings")
      .method<&Reef::bud>("bud")
      .method<&Reef::cutting>("cutting")
      .method<&Reef::wave>("wave");
  m.type<Scanner>("Scanner").method<&Scanner::advanced>("advanced").method<&Scanner::rest>("rest");
  m.type<Tide>("Tide").method<&Tide::start>("start");
  m.function<&scan>("scan");
  m.function<&scan_string>("scan_string");
  m.function<&first_of>("first_of");
  m.function<&tail>("tail");
  m.function<&grow>("grow");
  m.function<&names_of>("names_of");
  m.function<&join<std::string_view>>("join_views");
  m.function<&join<const char*>>("join_c_strings");
  m.function<&sample>("sample");
}
