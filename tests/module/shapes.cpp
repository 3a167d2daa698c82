// Built as several modules. Flat and twin agree on Vec; deep gives it another layout; racing has a namespace of its
// own.
#include <vector>

#include <ilk/describe.hpp>

#ifdef SHAPES_RACING
#define shapes racing
#define PREFIX "racing::"
#else
#define PREFIX "shapes::"
#endif

namespace shapes {

struct Vec {
#ifdef SHAPES_DEEP
  float y = 2, x = 1;
#else
  float x = 1, y = 2;
#endif
};

struct Path {
  std::vector<Vec> points{2};
};

struct Stamp {
  int day = 1;
};

static float sum(const Path& path) { return path.points[0].x + path.points[1].y; }

}  // namespace shapes

ILK_MODULE(geometry, m) {
  m.type<shapes::Path>(PREFIX "Path").field<&shapes::Path::points>("points");
  m.type<shapes::Vec>(PREFIX "Vec").field<&shapes::Vec::x>("x");
#ifndef SHAPES_FLAT
  m.type<shapes::Vec>(PREFIX "Vec").field<&shapes::Vec::y>("y");
#endif
  m.type<shapes::Stamp>(PREFIX "Stamp").field<&shapes::Stamp::day>("day");
  m.alias<shapes::Stamp>(PREFIX "Date");
  m.function<&shapes::sum>("sum");
}
