// A library in the manner of C: results through parameters, buffers, user data, flags and function pointers.
#include <cstring>
#include <istream>
#include <numeric>
#include <ostream>

#include <ilk/describe.hpp>

namespace pointers {

struct Point {
  double x, y;
};

enum Access { readable = 1, writable = 2, executable = 4 };

struct Gauge {
  void watch(double* value) { watched = value; }
  double read() const { return *watched; }
  void set_user(void* data) { user = data; }
  int apply(int value) const { return filter(value); }

  double* watched = nullptr;
  void* user = nullptr;
  int (*filter)(int) = nullptr;
};

struct Word {
  std::string text() const { return {first, last}; }

  const char *first, *last;
};

Word first_word(const char* text) { return {text, text + std::strcspn(text, " ")}; }
void divide(int a, int b, int* quotient, int& remainder) { *quotient = a / b, remainder = a % b; }
void halve(float* value) { *value /= 2; }
void shout(std::string& text) { text += "!"; }
void name_of(const char** name) { *name = name[0] ? name[0] + 1 : "none"; }
void origin(Point** point) {
  static Point shared{3, 4};
  *point = &shared;
}
int kind(int*) { return 1; }
int kind(std::string*) { return 2; }
double sum(const double* values, int count) { return std::accumulate(values, values + count, 0.0); }
void count_up(int* values, std::size_t count) { std::iota(values, values + count, 1); }
void fill(void* data, std::size_t size) { std::memset(data, 'x', size); }
std::string copy(const char* text, std::size_t length) { return {text, length}; }
std::size_t measure(const char* text) { return std::strlen(text); }
std::string last(const char* const* words, int count) { return words[count - 1]; }
double last_x(const Point* points, int count) { return points[count - 1].x; }
Access toggle(Access access) { return static_cast<Access>(access ^ executable); }
int each(int (*visit)(int, void*), void* user) { return visit(1, user) + visit(2, user); }
std::uintptr_t address(int (*function)(int)) { return reinterpret_cast<std::uintptr_t>(function); }
void echo(std::istream& in, std::ostream& out) {
  for (char letter = 0; in.get(letter);) out.put(letter);
  out << 42;
}

}  // namespace pointers

ILK_MODULE(pointers, m) {
  using namespace pointers;
  m.type<Point>("Point").field<&Point::x>("x").field<&Point::y>("y");
  m.enumeration<Access>("Access")
      .value("readable", readable)
      .value("writable", writable)
      .value("executable", executable);
  m.type<Gauge>("Gauge")
      .method<&Gauge::watch>("watch")
      .method<&Gauge::read>("read")
      .method<&Gauge::set_user>("set_user")
      .method<&Gauge::apply>("apply")
      .field<&Gauge::watched>("watched")
      .field<&Gauge::user>("user")
      .field<&Gauge::filter>("filter");
  m.type<Word>("Word").method<&Word::text>("text");
  m.function<&first_word>("first_word");
  m.function<&divide>("divide").function<&halve>("halve").function<&shout>("shout").function<&name_of>("name_of");
  m.function<ilk::overload<int*>(&kind)>("kind").function<ilk::overload<std::string*>(&kind)>("kind");
  m.function<&origin>("origin").function<&sum>("sum", "values", "count");
  m.function<&count_up>("count_up", "values", "count").function<&pointers::fill>("fill", "data", "size");
  m.function<&pointers::copy>("copy", "text", "length").function<&measure>("measure");
  m.function<&last>("last", "words", "count").function<&last_x>("last_x", "points", "count");
  m.function<&toggle>("toggle").function<&each>("each").function<&address>("address").function<&echo>("echo");
}
