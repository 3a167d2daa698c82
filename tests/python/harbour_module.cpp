// Classes, fields, calls, operators and containers, for the tests that need no care over lifetimes.
#include <array>
#include <chrono>
#include <compare>
#include <complex>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <ostream>
#include <set>
#include <span>
#include <stdexcept>
#include <system_error>
#include <variant>
#include <vector>

#include <ilk/describe.hpp>

namespace harbour {

enum class Tide : signed char { low = -1, high = 1, None = 3 };

struct Vec {
  double x = 0;
  double y = 0;

  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y}; }
  Vec operator-() const { return {-x, -y}; }
  Vec operator*(double factor) const { return {x * factor, y * factor}; }
  void operator+=(const Vec& other) { *this = *this + other; }
  bool operator==(const Vec&) const = default;
  std::partial_ordering operator<=>(const Vec& other) const { return x <=> other.x; }
  explicit operator bool() const { return x != 0 || y != 0; }
};
Vec scaled(double factor, const Vec& vec) { return vec * factor; }
std::ostream& print(std::ostream& out, const Vec& vec) { return out << vec.x << ';' << vec.y; }

struct Boat {
  struct Flag {
    int stripes = 3;
  };
  static inline int launched = 0;

  Boat() = default;
  Boat(std::string its_name, int its_crew) : name(std::move(its_name)), crew(its_crew) {}

  std::string hail(const std::string& from, int times) const { return from + std::to_string(times) + name; }
  void board(int count) { crew += count; }
  int knots() const { return knots_; }
  void set_knots(int knots) { knots_ = knots; }
  static int launch() { return ++launched; }

  std::string name;
  int crew = 0;
  unsigned char deck = 0;
  float draught = 0;
  bool is_moored = false;
  Tide tide = Tide::low;
  Vec position;
  int knots_ = 0;
};

struct Bag {
  std::vector<int> items;
  std::map<std::string, int> counts;
  std::set<int> seen;
  std::list<std::string> names;
  std::array<std::array<float, 3>, 2> grid{};
  std::vector<bool> bits;
  std::multimap<int, int> repeats;
  std::optional<int> limit;
  std::variant<int, std::string, std::vector<int>> tag;
  std::pair<int, Vec> mark;

  int total() const {
    int sum = std::accumulate(items.begin(), items.end(), 0);
    for (const auto& [name, count] : counts) sum += count;
    return sum;
  }
};

struct Palette {
  Vec accent;
  std::vector<int> shades{1, 2};
  void darken() { shades.clear(); }
  std::size_t count() const { return shades.size(); }
};

struct Theme {
  Palette own;
  const Palette& palette() const { return own; }
};

struct Row {
  std::vector<Vec> cells{{1, 0}, {2, 0}, {3, 0}};
  std::size_t size() const { return cells.size(); }
  Vec& operator[](std::size_t position) { return cells[position]; }
  Vec* begin() { return cells.data(); }
  Vec* end() { return cells.data() + cells.size(); }
};

struct Countdown {
  struct Step {
    int left;
    int operator*() const { return left; }
    Step& operator++() { return --left, *this; }
    bool operator==(const Step&) const = default;
  };
  int from = 0;
  Step begin() const { return {from}; }
  Step end() const { return {0}; }
};

struct Numbers : std::vector<int> {
  int unit = 1;
};

// Python cannot linearise Both: its bases have theirs in opposite orders.
struct Fore {
  int fore = 1;
  int shared = 0;
};
struct Aft {
  int aft = 2;
  int shared = 0;
};
struct Port : virtual Fore, virtual Aft {};
struct Starboard : virtual Aft, virtual Fore {};
struct Both : Port, Starboard {};
int aft_of(const Aft& part) { return part.aft; }

int depth = 7;
std::vector<int> log;

double add(int a, double b) { return a + b; }
std::size_t length(const char* text) { return text ? std::char_traits<char>::length(text) : 99; }
std::string echo(std::string text) { return text; }
unsigned long widest(unsigned long number) { return number; }
char next(char letter) { return static_cast<char>(letter + 1); }
Tide turn(Tide tide) { return static_cast<Tide>(-static_cast<int>(tide)); }
double length_of(const Vec& vec) { return vec.x + vec.y; }
void refill(Boat& boat) { boat.crew = 9; }
void fill(std::vector<int>& numbers) { numbers.assign(3, 1); }
double sum(std::span<const double> numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }
void negate(std::span<double> numbers) {
  for (double& number : numbers) number = -number;
}
std::tuple<int, std::string, Vec> triple() { return {1, "two", {3, 0}}; }
std::optional<Vec> maybe(std::optional<Vec> vec) { return vec; }
std::map<int, std::vector<Vec>> nest(std::map<int, std::vector<Vec>> nested) { return nested; }
std::complex<double> twice(std::complex<double> number) { return 2.0 * number; }
long milliseconds(std::chrono::milliseconds time) { return time.count(); }

template <int which, class T>
int pick(T) {
  return which;
}

void fail(int how) {
  if (how == 0) throw std::out_of_range("past the quay");
  if (how == 1) throw std::invalid_argument("no such berth");
  if (how == 2) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory), "chart");
  if (how == 3) throw std::runtime_error("aground");
  throw how;
}

template <class T>
struct Box {
  T content{};
};

}  // namespace harbour

ILK_MODULE(python_harbour, m) {
  using namespace harbour;
  m.enumeration<Tide>("harbour::Tide").value("low", Tide::low).value("high", Tide::high).value("None", Tide::None);
  m.type<Vec>("harbour::Vec", ilk::doc("A place on the chart."))
      .field<&Vec::x>("x")
      .field<&Vec::y>("y")
      .method<&Vec::operator+ >("operator+")
      .method<&Vec::operator- >("operator-")
      .method<&Vec::operator*>("operator*")
      .method<&Vec::operator+= >("operator+=")
      .method<&Vec::operator== >("operator==")
      .method<&Vec::operator<=> >("operator<=>")
      .method<&Vec::operator bool>("operator bool");
  m.function<&scaled>("harbour::operator*");
  m.function<&print>("harbour::operator<<");
  m.type<Boat>("harbour::Boat")
      .constructor<std::string, int>("name", ilk::parameter("crew", ilk::default_value(1)))
      .field<&Boat::name>("name")
      .field<&Boat::crew>("crew", ilk::doc("Hands on board."))
      .field<&Boat::deck>("deck")
      .field<&Boat::draught>("draught", ilk::range(0, 10))
      .field<&Boat::is_moored>("is_moored")
      .field<&Boat::tide>("tide")
      .field<&Boat::position>("position")
      .field<&Boat::launched>("launched")
      .constant("most", 12)
      .property<&Boat::knots, &Boat::set_knots>("knots")
      .method<&Boat::hail>("hail", ilk::doc("Calls out."), "from", ilk::parameter("times", ilk::default_value(2)))
      .method<&Boat::board>("board", "count")
      .method<&Boat::launch>("launch");
  m.type<Boat::Flag>("harbour::Boat::Flag").field<&Boat::Flag::stripes>("stripes");
  m.type<Bag>("harbour::Bag")
      .field<&Bag::items>("items")
      .field<&Bag::counts>("counts")
      .field<&Bag::seen>("seen")
      .field<&Bag::names>("names")
      .field<&Bag::grid>("grid")
      .field<&Bag::bits>("bits")
      .field<&Bag::repeats>("repeats")
      .field<&Bag::limit>("limit")
      .field<&Bag::tag>("tag")
      .field<&Bag::mark>("mark")
      .method<&Bag::total>("total");
  m.type<Palette>("harbour::Palette")
      .field<&Palette::accent>("accent")
      .field<&Palette::shades>("shades")
      .method<&Palette::darken>("darken")
      .method<&Palette::count>("count");
  m.type<Theme>("harbour::Theme").field<&Theme::own>("own").method<&Theme::palette>("palette");
  m.type<Row>("harbour::Row").field<&Row::cells>("cells").method<&Row::size>("size").method <
      &Row::operator[]>("operator[]").method<&Row::begin>("begin").method<&Row::end>("end");
  m.type<Countdown>("harbour::Countdown")
      .field<&Countdown::from>("from")
      .method<&Countdown::begin>("begin")
      .method<&Countdown::end>("end");
  m.type<Countdown::Step>("harbour::Countdown::Step")
      .method<&Countdown::Step::operator*>("operator*")
      .method<&Countdown::Step::operator++ >("operator++")
      .method<&Countdown::Step::operator== >("operator==");
  m.type<Numbers>("harbour::Numbers").base<std::vector<int>>().field<&Numbers::unit>("unit");
  m.type<Fore>("harbour::Fore").field<&Fore::fore>("fore").field<&Fore::shared>("shared");
  m.type<Aft>("harbour::Aft").field<&Aft::aft>("aft").field<&Aft::shared>("shared");
  m.type<Port>("harbour::Port").base<Fore>().base<Aft>();
  m.type<Starboard>("harbour::Starboard").base<Aft>().base<Fore>();
  m.type<Both>("harbour::Both").base<Port>().base<Starboard>();
  m.type<Box<int>>("harbour::Box<int>").field<&Box<int>::content>("content");
  m.alias<std::vector<int>>("harbour::IntList");
  m.variable<&depth>("harbour::depth");
  m.variable<&harbour::log>("harbour::log");
  m.constant("harbour::inner::berths", 40);
  m.function<&aft_of>("harbour::aft_of");
  m.function<&add>("harbour::add", "a", "b");
  m.function<&length>("harbour::length");
  m.function<&echo>("harbour::echo");
  m.function<&widest>("harbour::widest");
  m.function<&next>("harbour::next");
  m.function<&turn>("harbour::turn");
  m.function<&length_of>("harbour::length_of");
  m.function<&refill>("harbour::refill");
  m.function<&fill>("harbour::fill");
  m.function<&sum>("harbour::sum");
  m.function<&negate>("harbour::negate");
  m.function<&triple>("harbour::triple");
  m.function<&maybe>("harbour::maybe");
  m.function<&nest>("harbour::nest", "nested");
  m.function<&twice>("harbour::twice");
  m.function<&milliseconds>("harbour::milliseconds");
  m.function<&fail>("harbour::raise");
  m.function<&pick<1, bool>>("harbour::pick");
  m.function<&pick<2, int>>("harbour::pick");
  m.function<&pick<3, long>>("harbour::pick");
  m.function<&pick<4, double>>("harbour::pick");
  m.function<&pick<5, const std::string&>>("harbour::pick");
  m.function<&pick<6, const std::vector<double>&>>("harbour::pick");
  m.function<&pick<7, const std::vector<int>&>>("harbour::pick");
  m.function<&pick<8, const std::vector<std::string>&>>("harbour::pick");
  m.function<&pick<9, const Vec&>>("harbour::pick");
  m.function<&pick<10, Tide>>("harbour::pick");
}
