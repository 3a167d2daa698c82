// With extra.hpp, a library for selection_test_cxx26.cpp to pick from.
#pragma once

struct Global {};

namespace library {

struct Book {
  int open() { return 1; }
  int open(int page) { return page; }
  int close() { return 2; }

  int pages = 0;
};

struct Stamp {};

template <class T>
struct Shelf {
  void sort() { item.sort(); }  // It does not compile for an int.

  T item{};
};

using IntShelf = Shelf<int>;

namespace loans {
struct Loan {};
}  // namespace loans

namespace detail {
struct Ledger {};
}  // namespace detail

inline constexpr char core_header[] = __FILE__;

}  // namespace library
