// Templates, of which `ilk build` describes the instances that it is asked for.
#pragma once

#include <string>

namespace algebra {

template <class T>
struct Pair {
  Pair(T x, T y) : x(x), y(y) {}
  template <class Other>
  explicit Pair(const Pair<Other>& other) : x(static_cast<T>(other.x)), y(static_cast<T>(other.y)) {}

  constexpr T remainder() const { return x % y; }

  T x, y;
};

template <class T>
Pair<T> operator+(const Pair<T>& a, const Pair<T>& b) {
  return {a.x + b.x, a.y + b.y};
}
template <class T>
Pair<T> operator/(const Pair<T>& a, const Pair<T>& b) {
  return a.no_such_member(b);
}
template <class T>
Pair<T> operator*(const Pair<T>& a, const Pair<int>& b) {
  return {a.x * b.x, a.y * b.y};
}
template <class T>
T dot(const Pair<T>& a, const Pair<T>& b) {
  return a.x * b.x + a.y * b.y;
}
template <class T>
T half(T value) {
  return value / 2;
}

using Point = Pair<double>;

template <class T>
struct Maybe {
  T value_or(T fallback) const { return is_set ? value : fallback; }

  bool is_set;
  T value;
};

using MaybeInt = Maybe<int>;

inline Maybe<int> root(int square) { return {square == 4, 2}; }

struct Counter {
  int add(int amount) { return total += amount; }
  template <class T>
  T as() const {
    return static_cast<T>(total);
  }
  template <class Key>
  int operator[](const Key& key) const {
    return total + static_cast<int>(key.size());
  }

  int total = 0;
};

template <class Derived>
struct Doubling {
  int doubled() const { return 2 * static_cast<const Derived*>(this)->total; }
  int broken() const { return Derived::absent; }
};

struct WordCounter : Counter, Doubling<WordCounter> {
  using Counter::add;
  int add(const std::string& word) { return add(static_cast<int>(word.size())); }
};

inline namespace v2 {
struct Version {
  int major = 2;
};
inline Version version() { return {}; }
}  // namespace v2

namespace detail {
struct Unit {
  int scale = 10;
};
struct Receipt {
  int number = 3;
};
}  // namespace detail

using detail::Unit;
inline detail::Receipt receipt() { return {}; }

}  // namespace algebra

using algebra::Counter;
