// Declarations that are awkward to write as a Python stub.
#include <array>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>
#include <vector>

#include <ilk/describe.hpp>

namespace town {

enum class Colour : unsigned long { red, None, name, value, all = ~0UL };
enum class Empty {};

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
  Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
  Point& operator+=(double shift) { return *this = {x + shift, y + shift}; }
};
Point operator*(double scale, const Point& point) { return {scale * point.x, scale * point.y}; }

struct Street {
  struct Sign {
    std::string text;
  };
  static constexpr int lanes = 2;
  static inline int count = 0;

  std::vector<Point> corners = {{1, 2}};
  std::map<std::string, int> houses;
  std::set<int> numbers;
  std::optional<Sign> sign;
  std::variant<std::monostate, int, std::string> owner;
  std::pair<int, std::string> code;
  std::complex<double> phase;
  Street* next = nullptr;

  Point* begin() { return corners.data(); }
  Point* end() { return corners.data() + corners.size(); }
  [[nodiscard]] std::size_t size() const { return corners.size(); }
  Point& operator[](std::size_t position) { return corners.at(position); }
  [[nodiscard]] int visit(const std::function<int(const Point&)>& visitor) const { return visitor(corners[0]); }
  static Street make() { return {}; }
};

struct Avenue : Street {
  static constexpr double lanes = 4.5;
  [[nodiscard]] std::string visit() const { return "hidden"; }
};

/// Its members hide the names that a stub needs.
struct Hider {
  int number = 0;
  [[nodiscard]] Point place(int) const { return {}; }
  static std::string text(float) { return {}; }
};

struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual double area() const = 0;
};

// Python has no order for the bases of Knot.
struct Left {
  int side = 0;
};
struct Right {
  double side = 0;
};
struct LeftFirst : virtual Left, virtual Right {};
struct RightFirst : virtual Right, virtual Left {};
struct Knot : LeftFirst, RightFirst {};

std::string sort_of(double) { return "real"; }
int sort_of(long) { return 1; }
int sort_of(int) { return 1; }
bool sort_of(bool) { return true; }
Point sort_of(Colour) { return {}; }
double paint(Colour, double from, const std::string&, bool) { return from; }
int total(const std::vector<int>& numbers) { return static_cast<int>(numbers.size()); }
std::unique_ptr<Point> find_point() { return nullptr; }
void double_it(int& number) { number *= 2; }
int population = 7;

}  // namespace town

ILK_MODULE(python_stubs, m) {
  using namespace town;
  using ilk::default_value, ilk::doc, ilk::overload, ilk::parameter;
  m.enumeration<Colour>("town::Colour", doc("How it looks."))
      .value("red", Colour::red, doc("Like a rose."))
      .value("None", Colour::None)
      .value("name", Colour::name)
      .value("value", Colour::value)
      .value("all", Colour::all);
  m.enumeration<Empty>("town::Empty");
  m.type<Point>("town::Point", doc("Says \"\"\"hi\"\"\",\nin C:\\new \x01 é\""))
      .field<&Point::x>("x", doc("Eastward."))
      .field<&Point::y>("y", ilk::read_only)
      .method<&Point::operator== >("operator==")
      .method<&Point::operator+ >("operator+", "other")
      .method<&Point::operator+= >("operator+=", "shift");
  m.function<&town::operator*>("town::operator*", "scale", "point");
  m.alias<Point>("town::Place");
  m.alias<std::vector<Point>>("town::Path");

  m.type<Street::Sign>("town::Street::Sign").field<&Street::Sign::text>("text");
  m.type<Street>("town::Street")
          .constant("lanes", Street::lanes)
          .field<&Street::count>("count")
          .field<&Street::corners>("corners")
          .field<&Street::houses>("houses")
          .field<&Street::numbers>("numbers")
          .field<&Street::sign>("sign")
          .field<&Street::owner>("owner")
          .field<&Street::code>("code")
          .field<&Street::phase>("phase")
          .field<&Street::next>("next")
          .method<&Street::begin>("begin")
          .method<&Street::end>("end")
          .method<&Street::size>("size", doc("How many corners it has."))
          .method < &Street::operator[]>("operator[]", "position")
                         .method<&Street::visit>("visit", "visitor")
                         .method<&Street::make>("make");
  m.type<Avenue>("town::Avenue").base<Street>().constant("lanes", Avenue::lanes).method<&Avenue::visit>("visit");
  m.type<Hider>("town::Hider")
      .field<&Hider::number>("int")
      .field<&Hider::number>("property", ilk::read_only)
      .method<&Hider::place>("town", "self")
      .method<&Hider::text>("staticmethod", "lambda")
      .method<&Hider::text>("str");
  m.type<Shape>("town::Shape").method<&Shape::area>("area");

  m.type<Left>("town::Left").field<&Left::side>("side");
  m.type<Right>("town::Right").field<&Right::side>("side");
  m.type<LeftFirst>("town::LeftFirst").base<Left>().base<Right>();
  m.type<RightFirst>("town::RightFirst").base<Right>().base<Left>();
  m.type<Knot>("town::Knot").base<LeftFirst>().base<RightFirst>();

  m.function<overload<double>(&sort_of)>("town::sort_of", "value");
  m.function<overload<long>(&sort_of)>("town::sort_of", "value");
  m.function<overload<int>(&sort_of)>("town::sort_of", "value");
  m.function<overload<bool>(&sort_of)>("town::sort_of", "value");
  m.function<overload<Colour>(&sort_of)>("town::sort_of", "value");
  m.function<&paint>("town::paint", parameter("colour", default_value(Colour::None)),
                     parameter("from", default_value(2.0)), parameter("label", default_value("a\"b")),
                     parameter("twice", default_value(false)));
  m.function<&total>("town::sums::total", "numbers");
  m.function<&find_point>("town::find_point");
  m.function<&double_it>("town::double_it", "number");
  m.variable<&population>("town::population");
  m.constant("town::favourite", Colour::red);
  m.function<&total>("overload", "numbers");
  m.constant("ilk", 3);
}
