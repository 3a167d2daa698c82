// Virtual functions of every sort, and C++ that calls them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace jobs {

struct Ledger;

struct Size {
  int width = 0;
};

struct Named {
  virtual ~Named() = default;
  [[nodiscard]] virtual std::string name() const { return "nameless"; }
  [[nodiscard]] virtual int version() const { return 1; }
};

struct Timed {
  virtual int seconds() { return minutes * 60; }
  int minutes = 2;

 protected:
  ~Timed() = default;
};

class Job : public Named, public Timed {
 public:
  virtual int run(Size& size) = 0;
  [[nodiscard]] int version() const final { return 2; }
  virtual int cost(int amount) { return amount; }
  virtual int cost(const std::string& text) { return static_cast<int>(text.size()); }
  [[nodiscard]] virtual int priority() const noexcept { return 5; }
  [[nodiscard]] virtual const char* label() const { return "plain"; }
  [[nodiscard]] virtual std::string_view title() const { return "plain"; }
  [[nodiscard]] virtual const Size& limit() const& { return limit_; }
  virtual Job* next() { return this; }
  virtual std::unique_ptr<Size> grow(std::unique_ptr<Size> size) { return ++size->width, std::move(size); }
  virtual int operator()(int number) { return number; }
  virtual explicit operator bool() const { return true; }
  virtual void log(const char*, ...) {}

  int perform() { return prepare() * 100 + finish(); }
  [[nodiscard]] int budget() const { return budget_; }

 protected:
  explicit Job(int budget = 10) : budget_(budget) {}
  explicit Job(Ledger&, int share) : budget_(share) {}
  virtual int prepare() { return 1; }
  [[nodiscard]] int spare() const { return budget_ - 1; }

 private:
  virtual int finish() { return budget_; }

  int budget_;
  Size limit_{9};
};

/// Calls each function as C++ does, since a call by name would find an override without any shim.
struct Caller {
  Job& job;

  explicit Caller(Job& job) : job(job) {}
  int run() {
    Size size;
    const int result = job.run(size);
    return result + size.width;
  }
  std::string name() { return job.name(); }
  int version() { return job.version(); }
  int seconds() { return static_cast<Timed&>(job).seconds(); }
  int costs() { return job.cost(3) * 100 + job.cost("four"); }
  int priority() { return job.priority(); }
  std::string label() { return job.label(); }
  std::string title() { return std::string(job.title()); }
  int limit() { return job.limit().width; }
  bool is_last() { return job.next() == nullptr; }
  int grown() { return job.grow(std::make_unique<Size>(1))->width; }
  int applied() { return job(4); }
  bool truth() { return static_cast<bool>(job); }
  int perform() { return job.perform(); }
};

inline std::string name_and_delete(std::unique_ptr<Job> job) { return job->name(); }
inline Job* same(Job* job) { return job; }

/// No shim can override this.
struct Printer {
  virtual ~Printer() = default;
  virtual void print(const char* format, ...) = 0;
};

struct Sign {
  virtual ~Sign() = default;
  [[nodiscard]] virtual const std::string& text() const noexcept = 0;
  [[nodiscard]] virtual const char* unit() const noexcept = 0;

  [[nodiscard]] std::string line() const { return "<" + text() + unit() + ">"; }
};

/// If an override failed, there would be no Sign to return.
struct Post {
  virtual ~Post() = default;
  virtual Sign& sign() noexcept = 0;
};

/// A subclass would have to construct the virtual base.
struct Root {
  explicit Root(int) {}
};
struct Branch : virtual Root {
  explicit Branch(int number) : Root(number) {}
  virtual ~Branch() = default;
};

}  // namespace jobs
