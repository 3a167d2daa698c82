#include "model.hpp"

#include <chrono>
#include <complex>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <variant>

#include <ilk/describe.hpp>

namespace fuzz {

enum class Team { red, blue = 5 };

struct Point {
  float x = 1;
  double y = 2;
};

struct Shape {
  virtual ~Shape() = default;
  std::string label = "shape";
};

struct Ring : Shape {
  std::uint16_t radius = 3;
};

struct Node {
  bool on = true;
  std::int8_t tiny = 1;
  std::uint64_t big = 2;
  int hp = 50;
  Team team = Team::red;
  std::string name = "a name that is too long to lie inside a std::string";
  char code[4] = "ab";
  Point at;
  std::array<int, 2> pair{1, 2};
  std::vector<Point> path{{}, {}};
  std::vector<bool> bits{true, false};
  std::vector<std::uint8_t> bytes{1, 2, 3};
  std::list<std::string> words{"one"};
  std::set<int> marks{4};
  std::map<std::string, int> bag{{"rope", 2}};
  std::map<int, std::vector<int>> rows{{7, {8}}};
  std::optional<Point> goal = Point();
  std::variant<int, std::string, Point> either = Point();
  std::tuple<int, std::string> both{1, "b"};
  std::complex<double> phase{1, 2};
  std::chrono::milliseconds wait{5};
  std::chrono::system_clock::time_point when;
  std::shared_ptr<Shape> shape = std::make_shared<Ring>();
  std::vector<std::shared_ptr<Node>> kids;
  ilk::Value any;

  int heal(int amount) { return amount > 9 ? throw std::out_of_range("too much") : hp = amount; }
  [[nodiscard]] std::string heal(const std::string& with) const { return with.substr(0, 8); }
  [[nodiscard]] static std::size_t count(const std::vector<int>& numbers) { return numbers.size(); }
  [[nodiscard]] const Point& place() const { return at; }
  void take(std::unique_ptr<Shape> given) { shape = std::move(given); }
};

ILK_MODULE(fuzz_model, m) {
  m.enumeration<Team>("fuzz::Team").value("red", Team::red).value("blue", Team::blue);
  m.type<Point>("fuzz::Point").field<&Point::x>("x").field<&Point::y>("y");
  m.type<Shape>("fuzz::Shape").field<&Shape::label>("label");
  m.type<Ring>("fuzz::Ring").base<Shape>().field<&Ring::radius>("radius");
  m.type<Node>("fuzz::Node")
      .field<&Node::on>("on")
      .field<&Node::tiny>("tiny")
      .field<&Node::big>("big", ilk::former_name("large"))
      .field<&Node::hp>("hp", ilk::range(0, 100))
      .field<&Node::team>("team")
      .field<&Node::name>("name")
      .field<&Node::code>("code")
      .field<&Node::at>("at")
      .field<&Node::pair>("pair")
      .field<&Node::path>("path")
      .field<&Node::bits>("bits")
      .field<&Node::bytes>("bytes")
      .field<&Node::words>("words")
      .field<&Node::marks>("marks")
      .field<&Node::bag>("bag")
      .field<&Node::rows>("rows")
      .field<&Node::goal>("goal")
      .field<&Node::either>("either")
      .field<&Node::both>("both")
      .field<&Node::phase>("phase")
      .field<&Node::wait>("wait")
      .field<&Node::when>("when")
      .field<&Node::shape>("shape")
      .field<&Node::kids>("kids")
      .field<&Node::any>("any")
      .method<ilk::overload<int>(&Node::heal)>("heal", "amount")
      .method<ilk::const_overload<const std::string&>(&Node::heal)>("heal", "with")
      .method<&Node::count>("count", "numbers")
      .method<&Node::place>("place")
      .method<&Node::take>("take", "given");
}

const ilk::Module& model() {
  static const ilk::Module module = ILK_LOAD(fuzz_model).value();
  return module;
}

const ilk::Type& node_type() { return model().type("fuzz::Node").value(); }

}  // namespace fuzz
