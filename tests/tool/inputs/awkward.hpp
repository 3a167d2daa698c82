// A header that compiles, though much of it cannot be used.
#pragma once

#include <map>
#include <string>

namespace awkward {

struct Unordered {
  int value = 0;
};

template <class T>
struct Box {
  T content;
  int size() const { return 1; }
  bool less(const Box& other) const { return content < other.content; }
  bool greater(const Box& other) const { return other.less(*this); }
  void refill(T with = T(1, 2, 3)) { content = with; }
};

template <class T>
struct Deduced {
  auto get() { return T::absent; }
};

// Compilers before GCC 15 accept this as long as nothing uses it.
template <class T>
struct Sloppy {
  const int length = 0;
  void reset() { length = 0; }
};

struct Retired {
  int kept = 1;
  int add(int amount) const { return kept + amount; }
  [[gnu::unavailable]] int add(const char* amount) const;
};

enum Mode { current, former [[gnu::unavailable]] };

// Each of these faults lies in a type that several functions mention.

struct Undefined;
template <class T>
struct Holder {
  T held;
};
Holder<Undefined> first_holder();
Holder<Undefined> second_holder();
Holder<Undefined> third_holder();

template <class T>
struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(Uncopyable&&) noexcept = default;
  Uncopyable(const Uncopyable&) { T::absent(); }
};
struct Parcel {
  Uncopyable<int> wrapping;
  int weight = 7;
};
inline Parcel make_parcel() { return {}; }

template <class T>
struct BadOrder {
  bool operator()(const T& left, const T& right) const { return left < right; }
};
struct Index {
  std::map<Unordered, int, BadOrder<Unordered>> entries;
  int count = 3;
};

// Only the vtable of Sum needs this function.
template <class T>
struct Adder {
  virtual ~Adder() = default;
  virtual T twice(const T& value) const { return value + value; }
};
struct Sum : Adder<Unordered> {
  int total = 4;
};

// Only making machine code finds this.
[[gnu::error("not on this platform")]] void forbidden();

// No library defines these.
int lacking(int number) noexcept;
int lacking_with_default(const std::string& first = "a text too long to be stored inline",
                         const std::string& second = "and another that is just as long") noexcept;
struct Token {
  static inline int alive = 0;
  Token() { ++alive; }
  Token(const Token&) { ++alive; }
  ~Token() { --alive; }
};
struct Gate {
  virtual int count(const Token& = {}) const noexcept;  // The key function, so the vtable is here.
  virtual void show_virtually(const Token& = {}) noexcept;
  void show(const Token& = {}) const noexcept;
  static void show_statically(const Token& = {}) noexcept;
  void pay(Token) noexcept;
};
inline int Gate::count(const Token&) const noexcept { return Token::alive; }
inline int calls_lacking(int number) noexcept {
  const std::string text(number, ' ');
  return lacking(number) + static_cast<int>(text.size());
}
int lacking_but_may_throw();
inline int cleans_up(int& cleaned) noexcept {
  struct Guard {
    int& count;
    ~Guard() { ++count; }
  } guard{cleaned};
  return lacking_but_may_throw();
}
struct Tally {
  int cleaned = 0;
  int run() { return cleans_up(cleaned); }
};

}  // namespace awkward
