// The classes that the manual's blocks take for granted. shop.so describes them.
#pragma once

#include <numeric>
#include <string>
#include <vector>

namespace shop {

struct Line {
  std::string item;
  int qty = 1;
};

struct Order {
  std::vector<Line> lines;
};

enum class Genre { novel, poetry };

struct Book {
  int id = 0;
  std::string title;
  int year = 0;
  Genre genre = Genre::novel;
  int author_id = 0;
};

struct Author {
  int id = 0;
  std::string name;
};

struct Team {
  std::string name;
};

struct Entrant {
  Team team;
  int score = 0;
};

struct Colour {
  float r = 0, g = 0, b = 0;
};

struct Scene {
  std::string title;
  Colour sky;
};

struct Bag {
  std::vector<int> items;
};

struct Boat {
  std::string name;
};

struct Fleet {
  std::vector<Boat> boats;
};

struct Job {
  virtual ~Job() = default;
  virtual int run() = 0;
  [[nodiscard]] virtual int cost(int size) const { return size; }
};

struct Crate {
  int weight = 0;

  void QueryIntAttribute(const char* name, int* value) const {
    if (std::string(name) == "weight") *value = weight;
  }
};

struct Parser {
  double (*postfix)(double) = nullptr;

  void DefinePostfixOprt(const std::string&, double (*function)(double)) { postfix = function; }
};

inline int sum(const int* values, int count) { return std::accumulate(values, values + count, 0); }

}  // namespace shop
