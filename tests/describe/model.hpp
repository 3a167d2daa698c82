// The types that are described both ways. Each description has its own copy, in the namespace that MODEL names, as
// two descriptions of the same C++ type would merge.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <ilk/describe/notes.hpp>

#include "unit.hpp"

#ifdef __cpp_impl_reflection
#define NOTE(note) [[= note]]
#else
#define NOTE(note)
#endif

namespace MODEL {

enum class NOTE(ilk::doc("How it looks.")) Colour : std::uint8_t { red, green NOTE(ilk::rename("lime")) = 7 };

struct Point {
  float x = 0;
  float y = 0;
};

using Path = std::vector<Point>;

inline Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y}; }

struct Entity {
  virtual ~Entity() = default;
  virtual std::string kind() const { return "entity"; }

  int id = 1;
};

struct Tagged {
  std::string tag = "new";
};

struct NOTE(ilk::doc("Someone who plays.")) Player : Entity, virtual Tagged {
  enum Rank { novice, expert };

  Player() = default;
  explicit Player(int health) : hp(health) {}
  Player(std::string called, Colour worn) : name(std::move(called)), colour(worn) {}

  std::string kind() const override { return "player"; }
  NOTE(ilk::doc("Restores health.")) int heal(NOTE(ilk::range(1, 50)) int amount) noexcept { return hp += amount; }
  std::string greet(int times) { return "int " + std::to_string(times); }
  std::string greet(const std::string& whom) const { return "hello " + whom; }
  const Point& where() const& { return position; }
  std::string surrender() && { return std::move(name); }
  [[deprecated]] int old_hp() const { return hp; }
  explicit operator bool() const { return hp > 0; }
  NOTE(ilk::owned) static Player* spawn() { return new Player(7); }

  NOTE(ilk::range(0, 100)) NOTE(Unit{'%'}) int hp = 10;
  NOTE(ilk::rename("nick")) NOTE(ilk::former_name("alias")) std::string name;
  NOTE(ilk::read_only) Colour colour = Colour::red;
  NOTE(ilk::skip) Point position;
  Path trail;
  const int born = 1990;
  volatile int signal = 0;
  short scores[3] = {1, 2, 3};
  unsigned mode : 3 = 5;
  int tilt : 7 = -2;

  static inline int count = 4;
  static const int limit = 99;  // It has no definition.
};

struct Lid {
  int size = 3;
};

struct Crate {
  std::unique_ptr<Lid> take() { return std::move(lid); }
  void put(std::unique_ptr<Lid> other) { lid = std::move(other); }

  std::unique_ptr<Lid> lid = std::make_unique<Lid>();
};

/// It claims to be copyable.
struct Shelf {
  std::vector<std::unique_ptr<Lid>> lids;
};

struct Anchor {
  explicit Anchor(int fathoms) : depth(fathoms) {}
  Anchor(Anchor&&) = delete;

  int depth;
};

struct CopyOnly {
  CopyOnly() = default;
  CopyOnly(const CopyOnly&) = default;
  CopyOnly(CopyOnly&&) = delete;

  int value = 6;
};

struct [[gnu::packed]] Packet {
  char flag = 1;
  std::int64_t stamp = 2;
};

struct alignas(128) Wide {
  bool is_aligned() const { return reinterpret_cast<std::uintptr_t>(this) % 128 == 0; }
};

class Registry {
 public:
  static Registry* instance() {
    static Registry* const only = new Registry;
    return only;
  }
  bool is_stdin(std::FILE* file) const { return file == stdin; }

  int uses = 0;

 private:
  ~Registry() = default;
};

inline Anchor drop_anchor(int depth) { return Anchor(depth); }
inline int open_copy(CopyOnly copy) { return copy.value; }
inline const std::string motto() { return "onward"; }
inline int sum(const int (&numbers)[3]) { return numbers[0] + numbers[1] + numbers[2]; }
inline int apply(int (*function)(int), int argument) { return function(argument); }
inline Wide widen() { return {}; }

inline double gravity = -10;
inline constexpr int max_players = 8;

}  // namespace MODEL
