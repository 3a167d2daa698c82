#include <algorithm>
#include <cmath>
#include <list>
#include <optional>
#include <random>

#include <ilk/describe.hpp>
#include <ilk/reflect/algorithms.hpp>

#include "support/expect.hpp"

namespace sorting {

using ilk::ErrorKind;
using ilk::Value;
using ilk::View;
using testing::ElementsAre;
using namespace ilk::testing;
constexpr auto descending = ilk::Direction::descending;

struct Team {
  std::string name;
};

struct Player {
  [[nodiscard]] std::string nickname() const { return id < 0 ? throw std::runtime_error("no id") : std::to_string(id); }
  bool operator==(const Player& other) const { return id == other.id; }

  int id = 0;
  double score = 0;
  Team home = {};
  std::shared_ptr<Team> team = {};
  std::optional<std::int64_t> rank = {};
};

/// Its nth copy or assignment throws.
struct Fragile {
  static inline int countdown = 0;

  Fragile(int key) : key(key) {}
  Fragile(const Fragile& other) { *this = other; }
  Fragile& operator=(const Fragile& other) {
    if (--countdown == 0) throw std::runtime_error("broken");
    return key = other.key, *this;
  }
  bool operator==(const Fragile&) const = default;
  int key;
};

}  // namespace sorting

ILK_MODULE(sorting, m) {
  using namespace sorting;
  m.type<Team>("Team").field<&Team::name>("name");
  m.type<Player>("Player")
      .field<&Player::id>("id")
      .field<&Player::score>("score")
      .field<&Player::home>("home")
      .field<&Player::team>("team")
      .field<&Player::rank>("rank")
      .property<&Player::nickname>("nickname");
  m.type<Fragile>("Fragile").field<&Fragile::key>("key");
}

ILK_TEST_FIXTURE(Sort, sorting);

namespace sorting {
namespace {

std::vector<Player> random_players(std::mt19937& random, std::size_t count) {
  const auto name = [&] {
    return std::string(random() % 17, 'a') + std::string(random() % 2, "\0b\xff"[random() % 3]);
  };
  std::vector<Player> players;
  for (int id = 0; players.size() < count; ++id) {
    Player& player = players.emplace_back(Player{id, (static_cast<int>(random() % 200) - 100) / 8.0, {name()}});
    if (random() % 4) player.team = std::make_shared<Team>(Team{name()});
    if (random() % 4) player.rank = (random() % 2 ? INT64_MIN : INT64_MAX - 9) + static_cast<int>(random() % 10);
  }
  return players;
}

TEST_F(Sort, AgreesWithStableSort) {
  using Less = bool (*)(const Player&, const Player&);
  static constexpr auto team = [](const Player& p) { return p.team ? std::optional(p.team->name) : std::nullopt; };
  const std::pair<std::vector<ilk::SortKey>, Less> orders[] = {
      {{{"score"}}, [](auto& a, auto& b) { return a.score < b.score; }},
      {{{"home.name", descending}}, [](auto& a, auto& b) { return a.home.name > b.home.name; }},
      {{{"nickname"}}, [](auto& a, auto& b) { return a.nickname() < b.nickname(); }},
      {{{"team.name"}, {"rank", descending}},
       [](auto& a, auto& b) { return team(a) != team(b) ? team(a) < team(b) : a.rank > b.rank; }}};
  std::mt19937 random(1);
  for (const std::size_t count : {0, 1, 2, 31, 33, 300, 3000}) {
    for (const auto& [keys, less] : orders) {
      std::vector<Player> players = random_players(random, count), expected = players;
      std::stable_sort(expected.begin(), expected.end(), less);
      ilk::sort(View(players), keys).value();
      EXPECT_TRUE(players == expected) << count << " by " << keys[0].path;
    }
  }
}

TEST_F(Sort, PutsNullFirstAndNanLast) {
  std::vector<Value> values{Value::of("a"),  Value::of(-NAN), Value::of(2),        Value(),
                            Value::of(true), Value::of(1.5),  Value::of(-INFINITY)};
  ilk::sort(View(values)).value();
  EXPECT_EQ(ilk::describe(View(values)).value(), R"([null, true, -inf, 1.5, 2, -nan, "a"])");
}

TEST_F(Sort, SortsAndSwapsArraysListsAndPackedSlices) {
  int array[] = {3, -1, 2};
  std::list<std::string> list{"b", "", "a"};
  std::vector<bool> flags{true, false, true};
  for (const View each : {View(array), View(list), View(flags)}) ilk::sort(each).value();
  EXPECT_THAT(array, ElementsAre(-1, 2, 3));
  EXPECT_THAT(list, ElementsAre("", "a", "b"));
  EXPECT_THAT(flags, ElementsAre(false, true, true));

  for (const View each : {View(array), View(list), View(flags)}) ilk::swapper(each).value()(0, 2).value();
  EXPECT_TRUE(fails(ilk::swapper(View(list)).value()(0, 3), ErrorKind::out_of_range));
  EXPECT_THAT(array, ElementsAre(3, 2, -1));
  EXPECT_THAT(list, ElementsAre("b", "a", ""));
  EXPECT_THAT(flags, ElementsAre(true, true, false));
}

TEST_F(Sort, RefusesBadKeysAndLeavesTheSliceAsItWas) {
  std::vector<Player> none, players{{3}, {1}, {-1}};
  const std::vector<Player> before = players;
  EXPECT_TRUE(fails(ilk::sort(View(none), {{"team.nmae"}}), ErrorKind::no_such_member, {"team.nmae", "\"name\""}));
  EXPECT_TRUE(fails(ilk::sort(View(players), {{"id"}, {"home"}}), ErrorKind::wrong_type, {"Team"}));
  EXPECT_TRUE(fails(ilk::sort(View(players), {{"nickname"}}), ErrorKind::exception, {"no id"}));
  EXPECT_TRUE(fails(ilk::sort(View(before), {{"id"}}), ErrorKind::read_only));
  EXPECT_TRUE(fails(ilk::swapper(View(players[0])), ErrorKind::wrong_type));
  EXPECT_TRUE(players == before);
}

TEST_F(Sort, UndoesItsMovesIfOneThrows) {
  for (int failing = 1; failing <= 6; ++failing) {
    std::vector<Fragile> items{3, 1, 2};
    Fragile::countdown = failing;
    EXPECT_TRUE(fails(ilk::sort(View(items), {{"key"}}), ErrorKind::exception));
    EXPECT_TRUE((items == std::vector<Fragile>{3, 1, 2}));
  }
}

}  // namespace
}  // namespace sorting
