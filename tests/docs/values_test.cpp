// The blocks of the pages about the core library.

#include <map>
#include <memory_resource>

#include <ilk/ilk.h>
#include <ilk/capi/casts.hpp>

#include "fixture.hpp"

extern "C" void heal_a_player();
extern "C" int weigh(IlkValue crate);

template <class T>
class TArray {
 public:
  using value_type = T;

  [[nodiscard]] int Num() const { return static_cast<int>(items_.size()); }
  T* GetData() { return items_.data(); }
  void Add(T&& item) { items_.push_back(std::move(item)); }

 private:
  std::vector<T> items_;
};

#include "values/kinds-2.cpp"

namespace {

using namespace shop;

TEST_F(Manual, APlayerIsUsedByName) {
#include "values/intro.cpp"
  EXPECT_EQ(hp, 85);
}

TEST_F(Manual, AnErrorReadsAsShown) {
  const ilk::Value player = make("game::Player");
  CaptureStderr();
#include "values/errors.cpp"
  EXPECT_THAT(shown("values/errors.cpp"), HasSubstr("// " + GetCapturedStderr() + "\n"));
}

TEST_F(Manual, ArgumentsAreNamedOrGathered) {
  const ilk::Value player = make("game::Player");
  const ilk::Type& type = player.type();
  double distance = 1;
  const ilk::View views[] = {ilk::View(distance)};
#include "values/calls.cpp"
  EXPECT_EQ(player.get<double>("position").value(), 7);
  EXPECT_EQ(ada.get<std::string>("name").value(), "Ada");
  EXPECT_EQ(ada.get<int>("hp").value(), 50);
}

TEST_F(Manual, ContainersAreWalked) {
  const ilk::Value order = ilk::Value::of(Order{{{"fig", 2}, {"nut", 3}}});
  const ilk::Value stock = ilk::Value::of(std::map<std::string, int>{{"fig", 9}});
  int total = 0;
  std::string printed;
  const auto print = [&](ilk::View name, ilk::View count) {
    printed += name.as<std::string>().value() + std::to_string(count.as<int>().value());
  };
#include "values/kinds.cpp"
  EXPECT_EQ(total, 5);
  EXPECT_EQ(printed, "fig9");
}

TEST_F(Manual, AnAdaptedContainerIsASlice) {
  TArray<int> array;
  ilk::View(array).append(4).value();
  EXPECT_EQ(array.Num(), 1);
  EXPECT_EQ(ilk::View(array).index(0)->as<int>().value(), 4);
}

TEST_F(Manual, AResultComesThroughAPointer) {
  const ilk::Value crate = ilk::Value::of(Crate{12});
#include "pointers/results-through-parameters.cpp"
  EXPECT_EQ(weight, 12);
  EXPECT_EQ(weigh(ilk::to_c(crate)), 12);
}

TEST_F(Manual, ALengthPastTheEndReadsAsShown) {
  const auto result = ilk::load("shop.so")->call("sum", std::vector{1, 2, 3}, 4);
  ASSERT_FALSE(result.ok());
  EXPECT_EQ(result.error().message() + "\n", shown("pointers/buffers.text"));
}

TEST_F(Manual, ACallableBecomesAFunctionPointer) {
  Parser native;
  const ilk::View parser(native);
#include "pointers/callbacks.cpp"
  EXPECT_EQ(native.postfix(5), 2.5);
}

TEST_F(Manual, AComposedTypeMentionsItself) {
#include "types/intro.cpp"
  EXPECT_EQ(second, 2);
}

TEST_F(Manual, ANamedTypeHasMethods) {
  using ilk::type_of;
#include "types/named-types-and-methods.cpp"
  EXPECT_EQ(as<int>(answer), 42);
}

TEST_F(Manual, AChannelCarriesAnItem) {
  using ilk::type_of;
#include "types/channels.cpp"
  EXPECT_TRUE(ok);
  EXPECT_EQ(job.as<int>().value(), 5);
}

TEST_F(Manual, AnyValueIsCopiedComparedShownAndSorted) {
  Scene scene{"Dawn", {}};
  std::vector<Entrant> players{{{"red"}, 1}, {{"blue"}, 2}, {{"red"}, 3}};
  CaptureStdout();
#include "algorithms/intro.cpp"
  EXPECT_THAT(GetCapturedStdout(), HasSubstr(R"(Scene{title: "Dawn")"));
  EXPECT_FALSE(changed);
  EXPECT_EQ((std::vector{players[0].score, players[1].score, players[2].score}), (std::vector{2, 3, 1}));
}

TEST_F(Manual, ADictIsFilledAndFrozen) {
  int used = 0;
  const auto use = [&](int score) { used = score; };
#include "objects/intro.cpp"
  EXPECT_EQ(used, 3);
  EXPECT_EQ(shared.kind(), ilk::Kind::map);
  EXPECT_TRUE(ilk::testing::fails(shared.put("cy", 1), ilk::ErrorKind::read_only));
}

TEST_F(Manual, AWeakReferenceLastsAsLongAsItsObject) {
  ilk::Value player = make("game::Player");
#include "objects/weak-references.cpp"
  EXPECT_EQ(player.get<int>("hp").value(), 105);
  player = {};
  EXPECT_TRUE(weak.lock().is_void());
}

TEST_F(Manual, ObjectsComeFromAnArena) {
  struct Memory {
    std::pmr::monotonic_buffer_resource buffer;
    int blocks = 0;
  } memory;
  const auto allocate = [](void* context, std::size_t size, std::size_t align) {
    ++static_cast<Memory*>(context)->blocks;
    return static_cast<Memory*>(context)->buffer.allocate(size, align);
  };
  const ilk::Allocator arena{&memory, allocate, nullptr};
  const ilk::Type& player_type = ilk::type("game::Player").value();
  const std::string text = "Bo";
#include "objects/allocators.cpp"
  EXPECT_EQ(memory.blocks, 2);
  EXPECT_EQ(player.get<std::string>("name").value(), "Ann");
}

TEST_F(Manual, LiveObjectsAreListed) {
  ilk::Value leaked;
  const auto run_level = [&] { leaked = make("game::Player"); };
  CaptureStderr();
#include "objects/finding-leaks.cpp"
  ilk::track_objects(false);
  EXPECT_EQ(GetCapturedStderr(), "1 game::Player\n");
}

TEST_F(Manual, ARunTimeClassIsSubclassedAndChanged) {
#include "classes/intro.cpp"
  EXPECT_EQ(as<std::string>(robin.call("greet")), "I am Robin, tweet");
  EXPECT_EQ(robin.get<int>("legs").value(), 2);
}

TEST_F(Manual, ASiteFindsAnAttribute) {
  const ilk::Value particle = ilk::make_class("Electron", {}, {{"charge", -1.0}}).value().create().value();
#include "classes/call-site-caches.cpp"
  EXPECT_EQ(total, -1);
}

TEST_F(Manual, AShimLeadsToAnOverride) {
#include "classes/compiled-bases.cpp"
  const ilk::Class chore =
      ilk::make_class("Chore", {ilk::type_of<Job>()}, {{"run", [](ilk::Self) { return 7; }}}).value();
  const ilk::Value instance = chore.create().value();
  Job& job = instance.as<Job&>().value();
  EXPECT_EQ(job.run(), 7);
  EXPECT_EQ(job.cost(3), 3);
}

TEST_F(Manual, CUsesAModule) {
  CaptureStdout();
  heal_a_player();
  EXPECT_EQ(GetCapturedStdout(), "105\n");
}

TEST_F(Manual, ACStructIsAClass) {
  const ilk::Value counter = ILK_LOAD(tally)->type("tally::Counter").value().create(2).value();
  EXPECT_EQ(as<int>(counter.call("add", ilk::named("amount", 3))), 5);
}

TEST_F(Manual, AWorldOutlivesItsBuild) {
  // True three times. On the second, game.so gains a byte, which makes it another build.
  struct {
    int turn = 0;
    explicit operator bool() {
      if (++turn == 2) std::ofstream("game.so", std::ios::app) << '\n';
      return turn <= 3;
    }
  } is_running;
  const ilk::Type& first_build = ilk::type("game::World").value();
#include "reloading/intro.cpp"
  EXPECT_NE(&world.type(), &first_build);
  EXPECT_EQ(world.get<int>("steps").value(), 3);
}

}  // namespace
