// The types that the tests of JSON read and write. model.cpp describes them.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <complex>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <ilk/core/access.hpp>

namespace saved {

struct Dial {
  std::uint8_t a = 0;
  unsigned b = 0;
  std::uint64_t c = 0;
};

struct User {
  std::string role;
  std::array<int, 2> xy{};
};

struct Line {
  std::string item;
  int qty = 1;
};

struct Order {
  std::vector<Line> lines;
};

struct Note {
  std::string text;
  double w = 0;
};

struct Limits {
  int clients = 64;
  int percent = 50;  // Has a range.
};

struct Config {
  int port = 8080;
  Limits limits;
  std::vector<std::string> hosts{"localhost"};
  std::optional<int> timeout = 30;
};

struct Node {
  std::map<std::string, std::shared_ptr<Node>> kids;
};

struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual double area() const = 0;
  std::string label;
};

struct Ring : Shape {
  [[nodiscard]] double area() const override { return radius; }
  double radius = 0;
};

struct Box : Shape {  // Stored as "box", and once as "Crate".
  [[nodiscard]] double area() const override { return side * side; }
  int side = 0;
};

struct Bomb {
  Bomb() { throw std::logic_error("a Bomb was made"); }
};

struct Scene {
  std::vector<std::shared_ptr<Shape>> items;
  std::unique_ptr<Shape> focus;
};

enum class Colour : std::int8_t { red = -1, green, blue };  // blue is stored as "navy", and once as "azure".
enum Access : unsigned { readable = 1, writable = 2, runnable = 4 };

struct Account {
  std::string name;  // Required, stored as "user_name", and once as "login".
  std::vector<int> scores;
  int retries = 3;  // It and the scores are omit_empty.
  const int id = 0;
  std::function<int()> on_change;  // It and the lock are skipped.
  std::mutex lock;
};

/// Its own form is text such as "12.50".
class Money {
 public:
  explicit Money(int cents) : cents_(cents) {}
  [[nodiscard]] std::string to_data() const {
    return std::to_string(cents_ / 100) + "." + std::to_string(100 + cents_ % 100).substr(1);
  }
  static Money from_data(const std::string& text) {
    const bool is_amount = text.size() >= 4 && text[text.size() - 3] == '.' && text.find('-') == std::string::npos;
    if (!is_amount) throw std::invalid_argument("no amount of money");
    return Money(std::stoi(text) * 100 + std::stoi(text.substr(text.size() - 2)));
  }

 private:
  int cents_;
};

struct Stamp {
  int serial = 0;
};

struct Stamped : virtual Stamp {
  unsigned mode : 3 = 0;
  [[nodiscard]] int level() const { return level_; }
  void set_level(int level) { level_ = level; }
  [[nodiscard]] int doubled() const { return 2 * level_; }

 private:
  int level_ = 0;
};

struct Everything {
  Colour colour = Colour::green;
  Access access = readable;
  std::vector<std::uint8_t> bytes;
  std::chrono::sys_time<std::chrono::milliseconds> when{};
  std::chrono::sys_days day{};
  std::chrono::seconds wait{};
  std::complex<float> wave;
  std::filesystem::path path;
  char code[4] = "";
  std::tuple<int, std::string> tuple;
  std::forward_list<int> list;
  std::vector<bool> flags;
  std::set<int> set;
  std::map<int, std::string> by_number;
  std::map<Colour, int> by_colour;
  std::multimap<std::string, int> multi;
  std::optional<std::optional<int>> twice;
  std::variant<std::monostate, int, std::string> plain;
  std::variant<Line, Note, int, double, bool> tagged;
  Money price{0};
  std::vector<Money> prices;
  Stamped stamped;
  ilk::Value extra;
};

enum class Reply { moved, missing };  // Stored as "1" and "404".

struct Weight {
  double grams = 0;  // From 0 to infinity.
};

/// Its setter looks at a field, and may refuse.
struct Valve {
  std::unique_ptr<int> serial;
  std::vector<int> stops{0};
  int most = 100;  // Skipped.
  std::string note;

  [[nodiscard]] const std::string& name() const { return name_; }
  void set_name(const std::string& name) { name_ = name; }
  [[nodiscard]] int stop() const { return stops.empty() ? -1 : stop_; }
  void set_stop(int stop) {
    if (stop > most || !std::ranges::count(stops, stop)) throw std::invalid_argument("no such stop");
    stop_ = stop;
  }

 private:
  std::string name_;
  int stop_ = 0;
};

// These have no data form.
struct Leash {
  Note* held = nullptr;
};
struct Kennel {
  std::vector<Leash> leashes;
};
struct Either {
  union {
    int whole;
    float real;
  };
};
struct Shadow : Line {
  int qty = 0;
};
struct Unlisted {
  int secret = 0;
};
struct Heir : Unlisted {
  int known = 0;
};
struct ExcusedHeir : Unlisted {  // Is skip_hidden.
  int known = 0;
};

}  // namespace saved
