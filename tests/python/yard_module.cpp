// Owners, handles, callbacks, threads and virtual functions.
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>
#include <ilk/python/notes.hpp>

namespace yard {

int alive = 0;

struct Counted {
  Counted() { ++alive; }
  Counted(const Counted&) { ++alive; }
  Counted& operator=(const Counted&) = default;
  ~Counted() { --alive; }
};

struct Boat : Counted {
  std::string name = "a name that is too long to lie in the string";
  std::vector<int> cargo;
  Boat* escort = nullptr;
};

struct Barge : Boat {
  int load = 3;
};

struct Chain {
  std::unique_ptr<Chain> next;
  int number = 0;

  void cut() {
    while (next) next = std::move(next->next);  // With no recursion.
  }
};

using Owners = std::vector<std::unique_ptr<Boat>>;

struct Dock {
  std::vector<Owners> piers;
  unsigned char cranes = 0;
  std::list<Boat> queue;
};

std::size_t moor(std::vector<Owners> piers, std::optional<std::unique_ptr<Boat>> tug, unsigned char) {
  return piers.size() + tug.has_value();
}

/// A handle with hidden state, as pugi::xml_node is.
class Cursor {
 public:
  explicit Cursor(const std::string* text, std::size_t at) : text_(text), at_(at) {}
  Cursor next() const { return Cursor(text_, (at_ + 1) % text_->size()); }
  char letter() const { return (*text_)[at_]; }

 private:
  const std::string* text_;
  std::size_t at_;
};

class Logbook : Counted {
 public:
  Cursor start() const { return Cursor(text_.get(), 0); }
  Logbook amended() const { return *this; }
  const std::string* text() const { return text_.get(); }
  Boat& flagship() { return *flagship_; }

 private:
  std::shared_ptr<std::string> text_ = std::make_shared<std::string>("abc");
  std::shared_ptr<Boat> flagship_ = std::make_shared<Boat>();
};

class Pilot {
 public:
  Pilot(const Boat& boat, const char* greeting, const std::string& farewell)
      : boat_(boat), greeting_(greeting), farewell_(farewell) {}
  std::string speak() const { return greeting_ + boat_.name + farewell_; }

 private:
  const Boat& boat_;
  const char* greeting_;
  const std::string& farewell_;
};

struct Fleet {
  std::vector<Boat> boats;
  std::map<std::string, Boat> by_name;
  std::unique_ptr<Boat> sole;
  std::vector<std::unique_ptr<Boat>> owned;
  std::shared_ptr<Boat> shared;
  std::optional<Boat> spare;
  std::variant<int, Boat> either;
  std::vector<Boat*> watched;

  Boat& first() { return boats.front(); }
  void watch(Boat* boat) { watched.push_back(boat); }
  void note(Boat& boat) { watched.push_back(&boat); }
  void glance(Boat*) {}
  Boat* last_watched() const { return watched.back(); }
  void adopt(std::unique_ptr<Boat> boat, unsigned char) { owned.push_back(std::move(boat)); }
  std::unique_ptr<Boat> release() { return std::move(sole); }

  ~Fleet() {
    for (Boat* boat : watched) boat->cargo.push_back(1);
  }
};

std::shared_ptr<Fleet> common_fleet;
std::shared_ptr<Fleet> common() { return common_fleet ? common_fleet : common_fleet = std::make_shared<Fleet>(); }
Boat* same(Boat* boat) { return boat; }
Boat* remembered = nullptr;
Boat* recall() { return remembered; }
void remember(Boat* boat) { remembered = boat; }
void inspect(Boat& boat, const std::function<void()>& meanwhile) { meanwhile(), boat.cargo.push_back(1); }

struct Button : Counted {
  std::function<int(int)> on_click;
  std::vector<std::function<void()>> listeners;
  ilk::Value tag;

  int click(int times) const { return on_click(times); }
};

void show(const std::function<void(const Boat&, Fleet&)>& viewer) {
  const auto boat = std::make_unique<Boat>();
  const auto fleet = std::make_unique<Fleet>();
  viewer(*boat, *fleet);
}
int total(const std::function<std::vector<int>()>& source) { return source().at(0) + source().at(1); }
std::string name_from(const std::function<const Boat&()>& source) { return source().name; }
std::string caught(const std::function<void()>& action) try {
  return action(), "nothing";
} catch (const std::exception& error) {
  return error.what();
}

/// It knows nothing of Python. Its thread copies the function, calls the copy and drops the last one.
class Timer {
 public:
  void every(std::function<void()> action, int times) {
    thread_ = std::jthread([action = std::move(action), times](const std::stop_token& stop) {
      for (int run = 0; run != times && !stop.stop_requested(); ++run) std::function<void()>{action}();
    });
  }
  void join() { thread_.join(); }

 private:
  std::jthread thread_;
};
Timer ticker;

std::atomic<bool> is_signalled;
void signal() { is_signalled = true; }
void wait_for_signal() {
  while (!is_signalled.exchange(false)) std::this_thread::yield();
}

/// Whether the boat stayed as it was, for long enough that any other thread would have got to it.
bool is_left_alone(const Boat& boat) {
  const std::vector<int> before = boat.cargo;
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return boat.cargo == before;
}
void lade(Boat& boat) { boat.cargo.push_back(1); }
void locked(const std::function<void()>& action) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  action();
}
/// An event loop.
void tick_until_signal(const std::function<void()>& tick) {
  while (!is_signalled.exchange(false)) tick();
}
void join_ticker() { ticker.join(); }
/// Enters Python by a way that ilk does not see, as a host that runs a script does.
void call_at(std::uintptr_t address) { std::bit_cast<void (*)()>(address)(); }

class Weight {
 public:
  static Weight add(Weight sum, const Boat& boat) { return sum.grams_ += 1000 * std::ssize(boat.cargo), sum; }

 private:
  std::ptrdiff_t grams_ = 5000;
};

struct Job : Counted {
  explicit Job(int its_budget = 1) : budget(its_budget) {}
  virtual ~Job() = default;
  virtual int run() = 0;
  virtual int cost(int size) const { return size * budget; }
  virtual const char* label() const { return "job"; }
  int budget;
};

struct JobShim : ilk::Shim<Job> {
  using Shim::Shim;
  ILK_OVERRIDE_PURE(int, run, (), ());
  ILK_OVERRIDE(int, cost, (int size) const, (size));
  ILK_OVERRIDE(const char*, label, () const, ());
};

struct Queue {
  std::vector<std::shared_ptr<Job>> shared;
  std::unique_ptr<Job> sole;
  std::vector<Job*> plain;

  void share(std::shared_ptr<Job> job) { shared.push_back(std::move(job)); }
  void own(std::unique_ptr<Job> job) { sole = std::move(job); }
  void point(Job* job) { plain.push_back(job); }
  Job* front() const { return sole ? sole.get() : shared.empty() ? plain.at(0) : shared[0].get(); }
  std::unique_ptr<Job> give_back() { return std::move(sole); }
  int run() const { return front()->run(); }
  int run_on_thread() const {
    int result = 0;
    std::jthread([&] { result = run(); }).join();
    return result;
  }
  void clear() { *this = {}; }
};
std::string quote(const Job& job, int size) { return job.label() + std::to_string(job.cost(size)); }

/// Uses any value by name, as a host does, on a thread of its own.
std::string probe(const ilk::Value& object, const ilk::Value& other) {
  std::string report;
  std::jthread([&] {
    object.set("visits", object.get<int>("visits").value() + 1).value();
    report = object.call("greet", "C++", ilk::named("mark", "!")).value().as<std::string>().value();
    report += " " + ilk::description(object).value();
    report += ilk::object_equal(object, other).value() ? " equal" : " unequal";
    report += ilk::object_hash(object).value() == ilk::object_hash(other).value() ? " alike " : " unlike ";
    report += ilk::to_string(object.get("missing").error().kind());
  }).join();
  return report;
}

ilk::Value animal_class() {
  return ilk::make_class(
             "Animal", {},
             {{"legs", 4},
              {"__init__", [](ilk::Self self, std::string name) { return self.set("name", name); }},
              {"sound", [](ilk::Self) { return "..."; }},
              {"title", ilk::property([](ilk::Self self) { return "Sir " + self.get<std::string>("name").value(); })},
              {"greet",
               [](ilk::Self self) {
                 return self.get<std::string>("name").value() + self.call("sound").value().as<std::string>().value();
               }}})
      .value();
}

void add_shims() { ilk::add_shim<JobShim>().value(); }

}  // namespace yard

template <>
inline constexpr bool ilk::enable_copy<yard::Fleet> = false;
template <>
inline constexpr bool ilk::enable_copy<yard::Dock> = false;

ILK_MODULE(python_yard, m) {
  using namespace yard;
  namespace python = ilk::python;
  m.variable<&alive>("alive");
  m.variable<&common_fleet>("common_fleet");
  m.variable<&ticker>("ticker");
  m.type<Boat>("Boat").field<&Boat::name>("name").field<&Boat::cargo>("cargo").field<&Boat::escort>("escort");
  m.type<Barge>("Barge").base<Boat>().field<&Barge::load>("load");
  m.type<Chain>("Chain").field<&Chain::next>("next").field<&Chain::number>("number").method<&Chain::cut>("cut");
  m.type<Dock>("Dock").field<&Dock::piers>("piers").field<&Dock::cranes>("cranes").field<&Dock::queue>("queue");
  m.type<Cursor>("Cursor").method<&Cursor::next>("next").method<&Cursor::letter>("letter");
  m.type<Logbook>("Logbook")
      .method<&Logbook::start>("start")
      .method<&Logbook::amended>("amended")
      .method<&Logbook::amended>("detached", python::result_independent)
      .method<&Logbook::text>("text")
      .method<&Logbook::flagship>("flagship");
  m.type<Pilot>("Pilot").constructor<const Boat&, const char*, const std::string&>().method<&Pilot::speak>("speak");
  m.type<Fleet>("Fleet")
      .field<&Fleet::boats>("boats")
      .field<&Fleet::by_name>("by_name")
      .field<&Fleet::sole>("sole")
      .field<&Fleet::owned>("owned")
      .field<&Fleet::shared>("shared")
      .field<&Fleet::spare>("spare")
      .field<&Fleet::either>("either")
      .field<&Fleet::watched>("watched")
      .method<&Fleet::first>("first")
      .method<&Fleet::watch>("watch")
      .method<&Fleet::note>("note", ilk::parameter("boat", python::keep))
      .method<&Fleet::glance>("glance", ilk::parameter("boat", python::no_keep))
      .method<&Fleet::last_watched>("last_watched")
      .method<&Fleet::adopt>("adopt")
      .method<&Fleet::release>("release");
  m.type<Button>("Button")
      .field<&Button::on_click>("on_click")
      .field<&Button::listeners>("listeners")
      .field<&Button::tag>("tag")
      .method<&Button::click>("click");
  m.type<Timer>("Timer").method<&Timer::every>("every").method<&Timer::join>("join");
  m.type<Job>("Job")
      .field<&Job::budget>("budget")
      .method<&Job::run>("run")
      .method<&Job::cost>("cost", "size")
      .method<&Job::label>("label");
  m.type<JobShim>("JobShim").constructor<int>("budget");
  m.type<Queue>("Queue")
      .field<&Queue::sole>("sole")
      .method<&Queue::share>("share")
      .method<&Queue::own>("own")
      .method<&Queue::point>("point")
      .method<&Queue::front>("front")
      .method<&Queue::give_back>("give_back")
      .method<&Queue::run>("run")
      .method<&Queue::run_on_thread>("run_on_thread")
      .method<&Queue::clear>("clear");
  m.function<&common>("common");
  m.function<&same>("same");
  m.function<&recall>("recall");
  m.function<&remember>("remember");
  m.function<&inspect>("inspect");
  m.function<&show>("show");
  m.function<&total>("total");
  m.function<&name_from>("name_from");
  m.function<&caught>("caught");
  m.function<&yard::signal>("signal");
  m.function<&wait_for_signal>("wait_for_signal");
  m.function<&wait_for_signal>("wait_noted", python::release_gil);
  m.function<&moor>("moor", "piers", "tug", ilk::parameter("cranes", ilk::range(0, 9)));
  m.function<&is_left_alone>("is_left_alone");
  m.function<&lade>("lade");
  m.function<&locked>("locked");
  m.function<&tick_until_signal>("tick_until_signal");
  m.type<Weight>("Weight");
  m.function<&Weight::add>("add_weight");
  m.function<&join_ticker>("join_ticker");
  m.function<&call_at>("call_at");
  m.function<&quote>("quote");
  m.function<&probe>("probe");
  m.function<&animal_class>("animal_class");
  m.function<&add_shims>("add_shims");
}
