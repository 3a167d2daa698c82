#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace inheritance {

using ilk::ErrorKind;
using namespace ilk::testing;

struct Tool {
  int id = 1;
  int weight = 5;
  int size() { return 1; }
  int size(int times) { return times; }
};
struct Drill : Tool {
  int id = 2;
  int size() { return 2; }  // NOLINT(bugprone-derived-method-shadowing-base-method)
};

struct Root {
  int n = 7;
  int rank() const { return 0; }
  static inline int shared = 3;
};
struct Left : virtual Root {
  long left = 1;
  int rank() const { return 1; }  // NOLINT(bugprone-derived-method-shadowing-base-method)
};
struct Right : virtual Root {
  long right = 2;
};
struct Both : Left, Right {};
struct Undescribed : Left, Right {
  char padding[40] = {};
};

struct Near : Root {};
struct Far : Root {};
struct Twice : Near, Far {};

struct Named {
  std::string name = "named";
  int id = 10;
  std::string greet(const std::string& other) const { return name + " greets " + other; }
};
struct Mixed : Tool, Named {};
int weigh(const Root& root) { return root.n; }
std::string name_of(const Named* named) { return named ? named->name : "nobody"; }

struct Animal {
  virtual ~Animal() = default;
  virtual std::string sound() const = 0;
  int legs = 4;
};
struct Swimmer {
  virtual ~Swimmer() = default;
  int speed = 3;
};
struct Otter : Swimmer, Animal {
  std::string sound() const override { return "squeak"; }
  int stones = 1;
};
struct SeaOtter : Otter {};
struct Stoat : Animal {
  std::string sound() const override { return "hiss"; }
};
struct Zoo {
  Otter otter;
  SeaOtter sea_otter;
  Animal* first() { return &otter; }
  Animal& second() { return sea_otter; }
  Animal* none() { return nullptr; }
};

struct Early {
  int early = 1;
};
struct Late : Early {};
const char* choose(const Early&) { return "Early"; }
const char* choose(const void*) { return "anything"; }

ILK_MODULE(inheritance, m) {
  m.type<Tool>("Tool")
      .field<&Tool::id>("id")
      .field<&Tool::weight>("weight")
      .method<ilk::overload<>(&Tool::size)>("size")
      .method<ilk::overload<int>(&Tool::size)>("size");
  m.type<Drill>("Drill").base<Tool>().field<&Drill::id>("id").method<&Drill::size>("size");
  m.type<Root>("Root").field<&Root::n>("n").method<&Root::rank>("rank").field<&Root::shared>("shared");
  m.type<Left>("Left").base<Root>().field<&Left::left>("left").method<&Left::rank>("rank");
  m.type<Right>("Right").base<Root>().field<&Right::right>("right");
  m.type<Both>("Both").base<Left>().base<Right>();
  m.type<Near>("Near").base<Root>();
  m.type<Far>("Far").base<Root>();
  m.type<Twice>("Twice").base<Near>().base<Far>();
  m.type<Named>("Named").field<&Named::name>("name").field<&Named::id>("id").method<&Named::greet>("greet");
  m.type<Mixed>("Mixed").base<Tool>().base<Named>();
  m.function<&weigh>("weigh").function<&name_of>("name_of");
  m.type<Animal>("Animal").field<&Animal::legs>("legs").method<&Animal::sound>("sound");
  m.type<Swimmer>("Swimmer").field<&Swimmer::speed>("speed");
  m.type<Otter>("Otter").base<Swimmer>().base<Animal>().field<&Otter::stones>("stones");
  m.type<Stoat>("Stoat").base<Animal>();
  m.type<Zoo>("Zoo").method<&Zoo::first>("first").method<&Zoo::second>("second").method<&Zoo::none>("none");
  m.function<ilk::overload<const Early&>(&choose)>("choose").function<ilk::overload<const void*>(&choose)>("choose");
}

ILK_MODULE(inheritance_later, m) {
  m.type<Early>("Early").field<&Early::early>("early");
  m.type<Late>("Late").base<Early>();
}

ILK_TEST_FIXTURE(Inheritance, inheritance);

std::vector<std::string_view> names_of(std::span<const ilk::Member* const> members) {
  std::vector<std::string_view> names;
  for (const ilk::Member* member : members) names.push_back(member->name());
  return names;
}

TEST_F(Inheritance, ADerivedMemberHidesTheBasesWhichStaysReachableThroughTheBase) {
  const ilk::Value drill = make("Drill");
  const ilk::Type& tool = module.type("Tool").value();
  EXPECT_EQ(as<int>(drill.get("id")), 2);
  EXPECT_EQ(as<int>(drill.call("size")), 2);
  EXPECT_TRUE(fails(drill.call("size", 3), ErrorKind::wrong_arguments));

  EXPECT_EQ(as<int>(tool.member("id")->get(drill)), 1);
  EXPECT_EQ(as<int>(tool.member("size")->call(drill)), 1);
  EXPECT_EQ(as<int>(drill.cast(tool)->call("size", 3)), 3);
  EXPECT_THAT(names_of(drill.type().fields()), testing::ElementsAre("weight", "id"));
}

TEST_F(Inheritance, AVirtualBaseIsFoundFromAnyClassDescribedOrNot) {
  Left left;
  Both both;
  Undescribed undescribed;
  for (const ilk::View view : {ilk::View(left), ilk::View(both), ilk::View(static_cast<Right&>(both)),
                               ilk::View(static_cast<Right&>(undescribed))}) {
    EXPECT_EQ(as<int>(view.get("n")), 7);
    EXPECT_EQ(as<int>(module.call("weigh", view)), 7);
  }
  ilk::View(static_cast<Right&>(both)).set("n", 8).value();
  EXPECT_EQ(both.n, 8);
  EXPECT_THAT(names_of(ilk::type_of<Both>().fields()), testing::ElementsAre("n", "left", "right"));
}

TEST_F(Inheritance, AMemberThatHidesAVirtualBasesDominatesIt) {
  EXPECT_EQ(as<int>(make("Both").call("rank")), Both().rank());
}

TEST_F(Inheritance, ASecondBaseIsReachedAtItsOwnOffset) {
  const ilk::Value mixed = make("Mixed");
  mixed.set("name", "mixed").value();
  EXPECT_EQ(as<std::string>(mixed.call("greet", "you")), "mixed greets you");
  EXPECT_EQ(as<std::string>(module.call("name_of", mixed)), "mixed");
  EXPECT_EQ(as<std::string>(module.call("name_of", static_cast<Mixed*>(nullptr))), "nobody");
  EXPECT_EQ(&mixed.as<Named&>().value(), static_cast<Named*>(&mixed.as<Mixed&>().value()));
}

TEST_F(Inheritance, ANameInTwoBasesIsAnErrorNamingBoth) {
  const ilk::Value mixed = make("Mixed");
  EXPECT_TRUE(fails(mixed.get("id"), ErrorKind::ambiguous, {"Tool::id", "Named::id"}));
  EXPECT_TRUE(fails(mixed.type().member("id"), ErrorKind::ambiguous));
  EXPECT_EQ(mixed.type().find_member("id"), nullptr);
}

TEST_F(Inheritance, ARepeatedBaseIsAmbiguousExceptForItsStaticMembers) {
  const ilk::Value twice = make("Twice");
  EXPECT_TRUE(fails(twice.get("n"), ErrorKind::ambiguous, {"Near::n", "Far::n"}));
  EXPECT_TRUE(fails(module.call("weigh", twice), ErrorKind::ambiguous));
  EXPECT_TRUE(fails(twice.cast(ilk::type_of<Root>()), ErrorKind::ambiguous));
  EXPECT_EQ(as<int>(twice.get("shared")), 3);
  EXPECT_EQ(as<int>(twice.cast(ilk::type_of<Far>())->get("n")), 7);
}

TEST_F(Inheritance, ABasePointerGivesTheRealClass) {
  Zoo zoo;
  const ilk::Value first = ilk::View(zoo).call("first").value();
  EXPECT_EQ(first.type().name(), "Otter");
  EXPECT_EQ(first.address(), &zoo.otter);
  EXPECT_EQ(as<int>(first.get("stones")), 1);
  EXPECT_EQ(as<std::string>(first.call("sound")), "squeak");
  EXPECT_TRUE(ilk::View(zoo).call("none")->is_null());
}

TEST_F(Inheritance, AnUndescribedRealClassWorksAsTheBaseAndCastsToWhatIsDescribed) {
  Zoo zoo;
  const ilk::Value second = ilk::View(zoo).call("second").value();
  EXPECT_EQ(second.type().name(), "Animal");
  EXPECT_EQ(as<std::string>(second.call("sound")), "squeak");
  EXPECT_TRUE(second.is_a(ilk::type_of<Otter>()));
  EXPECT_EQ(second.cast(ilk::type_of<Otter>())->address(), static_cast<Otter*>(&zoo.sea_otter));
}

TEST_F(Inheritance, CastsAreChecked) {
  Otter otter;
  const ilk::View animal(static_cast<Animal&>(otter));
  EXPECT_TRUE(animal.is_a(ilk::type_of<Swimmer>()));
  EXPECT_FALSE(animal.is_a(ilk::type_of<Stoat>()));
  EXPECT_FALSE(animal.type().is_a(ilk::type_of<Otter>()));
  EXPECT_TRUE(ilk::type_of<Otter>().is_a(animal.type()));
  EXPECT_EQ(animal.dynamic()->address(), &otter);
  EXPECT_EQ(animal.cast(ilk::type_of<Swimmer>())->address(), static_cast<Swimmer*>(&otter));
  EXPECT_TRUE(animal.read_only().cast(ilk::type_of<Otter>())->is_read_only());
  EXPECT_TRUE(fails(animal.cast(ilk::type_of<Stoat>()), ErrorKind::wrong_type, {"Otter", "Stoat"}));
  EXPECT_TRUE(fails(make("Tool").cast(ilk::type_of<Drill>()), ErrorKind::wrong_type));
}

TEST_F(Inheritance, AnAbstractClassCannotBeCreated) {
  EXPECT_TRUE(fails(module.type("Animal")->create(), ErrorKind::unsupported, {"Animal is abstract", "sound"}));
}

TEST_F(Inheritance, ADescriptionThatArrivesLaterCompletesTheSameTypeAndChangesCalls) {
  Late late;
  const ilk::View view(late);
  ASSERT_EQ(view.kind(), ilk::Kind::opaque);
  EXPECT_EQ(view.type().name(), "inheritance::Late");
  EXPECT_TRUE(fails(view.get("early"), ErrorKind::no_such_member, {"not described"}));
  EXPECT_EQ(as<std::string>(module.call("choose", view)), "anything");

  EXPECT_EQ(&ILK_LOAD(inheritance_later)->type("Late").value(), &view.type());

  EXPECT_EQ(as<int>(view.get("early")), 1);
  EXPECT_EQ(as<std::string>(module.call("choose", view)), "Early");
}

}  // namespace inheritance
