// The types that the inspector's tests edit.
#pragma once

#include <array>
#include <chrono>
#include <complex>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "screen.hpp"

namespace studio {

enum class Mode { idle, walk, run };
enum Access : unsigned { no_access = 0, can_read = 1, can_write = 2, can_run = 4 };

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

struct Leaves {
  bool lit = false;
  int count = 5;
  std::uint8_t tiny = 1;
  std::uint64_t huge = 0;
  double mass = 1.5;
  int level = 10;
  float blend = 0;
  std::int64_t vast = 0;
  std::string title = "old";
  char code[4] = "ab";
  Mode mode = Mode::idle;
  Access access = can_read;
  std::chrono::milliseconds delay{20};
  std::complex<double> wave{1, 2};
  unsigned bits : 3 = 1;
  int serial = 7;
  Point at;
};

class Lamp {
 public:
  [[nodiscard]] int power() const { return power_; }
  void set_power(int watts) {
    if (watts == 7) throw std::invalid_argument("not %s seven");
    power_ = std::min(watts, 60);
  }
  [[nodiscard]] Point aim() const { return aim_; }
  void set_aim(Point aim) { aim_ = aim, ++aims; }
  [[nodiscard]] int twice() const { return 2 * power_; }
  [[nodiscard]] int broken() const { throw std::runtime_error("no reading"); }

  void off() { power_ = 0; }
  int boost(int watts, std::string_view why, bool loudly) {
    return reason = std::string(why) + (loudly ? "!" : ""), power_ += watts;
  }
  void mark(const char* note) { reason = note ? note : "unmarked"; }
  void point_at(const Point* target) { aim_ = *target; }

  int aims = 0;
  std::string reason;

 private:
  int power_ = 40;
  Point aim_;
};

struct Shape {
  virtual ~Shape() = default;
  virtual void grow() = 0;
};
struct Ring : Shape {
  int radius = 1;
  void grow() override { ++radius; }
};
struct Box : Shape {
  int side = 2;
  void grow() override { ++side; }
};

struct Choices {
  std::optional<int> limit;
  std::variant<int, std::string, Point> either;
  std::unique_ptr<Shape> owned;
  std::shared_ptr<Shape> shared;
  ilk::Value anything;
};

struct Stage {
  std::vector<std::unique_ptr<Shape>> shapes;

  void clear() { shapes.clear(); }
};

struct Node {
  int id = 0;
  std::shared_ptr<Node> next;
  std::weak_ptr<Node> back;
};

struct Unset {
  Shape* shape;
  const char* text;
  std::string_view view;
  std::span<int> span;
  union {
    const char* name;
    long number;
  };
};

enum class Odd { first, second };
struct Names {
  int a = 1, b = 2, c = 3;
  Odd odd = Odd::first;

  void poke() { ++a; }
};

}  // namespace studio

ilk::Result<ilk::Module> load_studio();
using Inspecting = ilk::testing::WithModule<load_studio>;
