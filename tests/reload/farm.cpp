// A plugin in two builds, which BUILD chooses between.
#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <ilk/core/access.hpp>
#include <ilk/describe.hpp>

#include "common.hpp"

#if BUILD == 1
#define OLD(...) __VA_ARGS__
#define NEW(...)
#else
#define OLD(...)
#define NEW(...) __VA_ARGS__
#endif

namespace farm {

/// Tests change these digits in the file, which makes a new build with no compiler. Being an inline function's static,
/// the text would be bound to the first generation's if the module were not built to be reloadable.
inline std::string edition() {
  static char text[] = "edition-000";
  return text;
}

enum class Mood : std::uint8_t { NEW(sleepy, ) calm, OLD(cross, wild) NEW(angry) };
enum Needs { OLD(food = 1, water = 2) NEW(shade = 1, food = 2, water = 4) };

struct Hen {
  NEW(double weight = 2.5;)
  std::string OLD(name) NEW(title);
  OLD(int) NEW(std::uint8_t) eggs = 0;
  Mood mood = Mood::calm;
  Needs needs = food;
  unsigned age : OLD(6) NEW(4) = 0;

  [[nodiscard]] std::string cluck() const { return edition(); }
};

struct Animal {
  virtual ~Animal() = default;
  [[nodiscard]] virtual int legs() const = 0;
  NEW(long tag = 7;)
  int hunger = 0;
};

struct Branded {
  virtual ~Branded() = default;
  int brand = 3;
};

struct OLD(Cow) NEW(Cattle) : NEW(Branded, ) Animal {
  [[nodiscard]] int legs() const override { return 4 * BUILD; }
  int milk = 0;
};
using Bovine = OLD(Cow) NEW(Cattle);

struct Dodo : Animal {
  [[nodiscard]] int legs() const override { return 2; }
};

struct Pen : std::enable_shared_from_this<Pen> {
  NEW(std::string label = "new";)
  int number = 0;
  std::vector<std::shared_ptr<Pen>> gates;
  std::weak_ptr<Pen> parent;
};

struct Link {
  Link() = default;
  Link(Link&&) = default;
  ~Link() {
    while (next) next = std::move(next->next);
  }
  NEW(long extra = 1; Link* self = this;)
  long number = 0;
  std::unique_ptr<Link> next;
};

struct Farm {
  Farm() = default;
  Farm(Farm&&) = default;

  Hen* favourite = nullptr;
  std::map<Animal*, int> rations;
  std::vector<Hen> hens;
  std::map<std::string, Hen> by_name;
  std::map<Mood, int> moods;
  std::vector<std::unique_ptr<Animal>> animals;
  std::optional<Hen> guest;
  std::variant<NEW(double, ) int, Hen> prize;
  std::array<Hen, OLD(1) NEW(2)> roost;
  std::vector<OLD(int) NEW(double)> yields;
  OLD(int) NEW(std::optional<long>) debt = {};
  Spot gate;
  std::minstd_rand dice;
  std::shared_ptr<Radio> radio;
  ilk::Value anything;
};

struct Barn {
  OLD(int hay = 0;)
  int doors = 0;
  std::function<int()> bell;
  OLD(int cache = 0;)
};

struct Safe {
  int shown = 0;
  long unlisted = 0;
};

/// Its `latch` is not listed, and lies where padding would.
struct Coop {
  long perches = 0;
  int nests = 0;
  bool latch = false;
};

struct Plough {
  explicit Plough(std::string its_make) : make(std::move(its_make)) {}
  std::string make;
  NEW(long blades = 3;)
};

/// Its views lead into containers that are copied in one piece.
struct Ledger {
  std::vector<std::string> buyers;
  std::map<std::string, std::string> notes;
  std::vector<int> sales;
  std::string_view buyer, topic, note;
  int* sale = nullptr;
  std::list<int>::iterator chore;
  std::list<int> chores;

  void open() {
    buyer = buyers.emplace_back(40, 'b');
    const auto entry = notes.emplace(std::string(40, 't'), std::string(40, 'n')).first;
    topic = entry->first;
    note = entry->second;
    sales = {1, 2};
    sale = &sales[1];
  }
  void begin_chore() { chore = chores.insert(chores.end(), 1); }
  [[nodiscard]] bool is_its_own() const {
    return buyer.data() == buyers[0].data() && topic.data() == notes.begin()->first.data() &&
           note.data() == notes.begin()->second.data() && sale == &sales[1];
  }
};

struct Shelf {
  const Radio* radio = nullptr;
};

/// Its vtable and its string would each give it a destructor, if it had none of its own.
struct Trough {
  Trough() = default;
  Trough(const Trough&) = delete;
  virtual ~Trough() {
    delete radio;
    delete shelf.radio;
  }
  std::string name;
  const char* motto = "";
  Radio* radio = new Radio;
  Shelf shelf;
  Radio* neighbours = nullptr;

  void furnish() { motto = "drink up", shelf.radio = new Radio; }
};

struct Bucket {
  Bucket() = default;
  Bucket(const Bucket&) = delete;
  ~Bucket() {
    if (has_radio) delete radio;
  }
  bool has_radio = false;
  union {
    long litres = 0;
    Radio* radio;
  };
};

std::unique_ptr<Farm> make_farm() {
  auto farm = std::make_unique<Farm>();
  farm->hens.resize(3);
  farm->hens[1].eggs = 11;
  farm->favourite = &farm->hens[1];
  farm->by_name["Ada"].eggs = 12;
  farm->moods[Mood::calm] = 13;
  auto cow = std::make_unique<Bovine>();
  cow->milk = 14;
  cow->hunger = 15;
  farm->rations[cow.get()] = 16;
  farm->animals.push_back(std::move(cow));
  farm->guest.emplace().eggs = 17;
  farm->prize.emplace<Hen>().eggs = 18;
  farm->roost[0].eggs = 19;
  farm->yields = {20, 21};
  farm->debt = 22;
  farm->gate = {23, 24};
  farm->dice.discard(25);
  return farm;
}

unsigned long roll(Farm& farm) { return farm.dice(); }
int ration(const Farm& farm) { return farm.rations.at(farm.animals[0].get()); }
void add_dodo(Farm& farm) { farm.animals.push_back(std::make_unique<Dodo>()); }
void hang_bell(Barn& barn) {
  barn.bell = [&barn] { return barn.doors; };
}
int forecast(const Weather& weather) { return weather.rain * BUILD; }
double length(const Spot& spot) { return (spot.x + spot.y) * BUILD; }
int count(const std::vector<Hen>& hens) { return static_cast<int>(hens.size()); }
bool knows_itself(Pen& pen) { return pen.weak_from_this().lock().get() == &pen; }

Link make_chain(long length) {
  Link head;
  Link* last = &head;
  for (long number = 1; number < length; ++number)
    (last = (last->next = std::make_unique<Link>()).get())->number = number;
  return head;
}

long sum(const Link& head) {
  long total = 0;
  for (const Link* link = &head; link; link = link->next.get()) total += link->number;
  return total;
}

}  // namespace farm

ILK_MODULE(farm, m) {
  using namespace farm;
  // clang-format off
  m.enumeration<Mood>("farm::Mood").value("calm", Mood::calm)
      OLD(.value("cross", Mood::cross).value("wild", Mood::wild))
      NEW(.value("sleepy", Mood::sleepy).value("angry", Mood::angry, ilk::former_name("cross")));
  m.enumeration<Needs>("farm::Needs").value("food", food).value("water", water) NEW(.value("shade", shade));
  m.type<Hen>("farm::Hen")
      OLD(.field<&Hen::name>("name"))
      NEW(.field<&Hen::weight>("weight").field<&Hen::title>("title", ilk::former_name("name")))
      .field<&Hen::eggs>("eggs").field<&Hen::mood>("mood").field<&Hen::needs>("needs")
      .bit_field<unsigned>("age", [](auto& hen, auto age) { hen.age = age; })
      .method<&Hen::cluck>("cluck");
  m.type<Animal>("farm::Animal") NEW(.field<&Animal::tag>("tag")).field<&Animal::hunger>("hunger")
      .method<&Animal::legs>("legs");
  NEW(m.type<Branded>("farm::Branded").field<&Branded::brand>("brand");)
  m.type<Bovine>(OLD("farm::Cow") NEW("farm::Cattle", ilk::former_name("farm::Cow"))) NEW(.base<Branded>())
      .base<Animal>().field<&Bovine::milk>("milk");
  OLD(m.type<Dodo>("farm::Dodo").base<Animal>();)
  m.type<Pen>("farm::Pen").base<std::enable_shared_from_this<Pen>>() NEW(.field<&Pen::label>("label"))
      .field<&Pen::number>("number").field<&Pen::gates>("gates").field<&Pen::parent>("parent");
  m.type<Link>("farm::Link") NEW(.field<&Link::extra>("extra").field<&Link::self>("self"))
     .field<&Link::number>("number")
      .field<&Link::next>("next");
  m.type<Farm>("farm::Farm").field<&Farm::favourite>("favourite").field<&Farm::rations>("rations")
      .field<&Farm::hens>("hens").field<&Farm::by_name>("by_name").field<&Farm::moods>("moods")
      .field<&Farm::animals>("animals").field<&Farm::guest>("guest").field<&Farm::prize>("prize")
      .field<&Farm::roost>("roost").field<&Farm::yields>("yields").field<&Farm::debt>("debt")
      .field<&Farm::gate>("gate").field<&Farm::dice>("dice").field<&Farm::radio>("radio")
      .field<&Farm::anything>("anything");
  m.type<Barn>("farm::Barn") OLD(.field<&Barn::hay>("hay").field<&Barn::cache>("cache", ilk::skip))
      .field<&Barn::doors>("doors").field<&Barn::bell>("bell");
  m.type<Safe>("farm::Safe").field<&Safe::shown>("shown");
  m.type<Plough>("farm::Plough").constructor<std::string>("make").field<&Plough::make>("make")
      NEW(.field<&Plough::blades>("blades"));
  m.type<Ledger>("farm::Ledger").field<&Ledger::buyers>("buyers").field<&Ledger::notes>("notes")
      .field<&Ledger::sales>("sales").field<&Ledger::buyer>("buyer").field<&Ledger::topic>("topic")
      .field<&Ledger::note>("note").field<&Ledger::sale>("sale").field<&Ledger::chore>("chore")
      .field<&Ledger::chores>("chores").method<&Ledger::open>("open").method<&Ledger::begin_chore>("begin_chore")
      .method<&Ledger::is_its_own>("is_its_own");
  m.type<Coop>("farm::Coop").field<&Coop::perches>("perches").field<&Coop::nests>("nests");
  m.type<Shelf>("farm::Shelf").field<&Shelf::radio>("radio");
  m.type<Trough>("farm::Trough").field<&Trough::name>("name").field<&Trough::motto>("motto")
      .field<&Trough::radio>("radio").field<&Trough::shelf>("shelf")
      .field<&Trough::neighbours>("neighbours" NEW(, ilk::borrowed)).method<&Trough::furnish>("furnish");
  m.type<Bucket>("farm::Bucket").field<&Bucket::has_radio>("has_radio").field<&Bucket::litres>("litres")
      .field<&Bucket::radio>("radio");
  // clang-format on
  m.type<Spot>("farm::Spot").field<&Spot::x>("x").field<&Spot::y>("y").extension<&length>("length");
  m.type<Weather>("farm::Weather").field<&Weather::rain>("rain");
  m.function<&make_farm>("make_farm").function<&roll>("roll").function<&ration>("ration");
  m.function<&add_dodo>("add_dodo").function<&hang_bell>("hang_bell").function<&forecast>("forecast");
  m.function<&count>("count").function<&knows_itself>("knows_itself");
  m.function<&make_chain>("make_chain").function<&sum>("sum");
}
