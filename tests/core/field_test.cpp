#include <cmath>
#include <limits>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace fields {

using ilk::ErrorKind;
using namespace ilk::testing;

struct Pos {
  float x = 0;
  Tally tally;
};
struct Body {
  Pos pos;
};
struct Ship {
  Body body;
  std::vector<Pos> route;
  int grid[2][3] = {};
  Pos* target = nullptr;
  Pos anchor() const { return anchor_; }
  void set_anchor(const Pos& pos) { anchor_ = pos; }
  Pos anchor_;
};

enum class Mood : std::int8_t { sad = -1, calm, glad };
enum Access { can_read = 1, can_write = 2, can_run = 4 };

struct Unit {
  int value;
};

struct Dial {
  std::uint8_t small = 0;
  short medium = -2;
  int hp = 10;
  std::uint64_t big = 0;
  float ratio = 0;
  double weight = 0;
  bool on = false;
  std::string label;
  const int serial = 7;
  int locked = 1;
  Mood mood = Mood::calm;
  Access access = can_read;
  unsigned mode : 3 = 5;
  int trim : 4 = -3;
  int a_name_that_is_longer_than_sixteen_1 = 1;
  int a_name_that_xx_longer_than_sixteen_1 = 2;
  static inline int made = 0;

  int percent() const { return hp * 10; }
  void set_percent(int percent) { hp = percent / 10; }
};

struct Tag {
  const char* text = "kept";
  std::string_view note = "also kept";
};

struct Swatch {
  int hue = 1;
};
struct Palette {
  int shade = 3;
  Swatch first;
  std::vector<Swatch> swatches{1};
  std::shared_ptr<Swatch> shared = std::make_shared<Swatch>();
  void darken() { --shade; }
  int brightness() const { return shade; }
};
struct Theme {
  Palette palette_;
  const Palette& palette() const { return palette_; }
};

struct Tree {
  std::string name;
  std::vector<Tree> kids;
};

double gravity = 9.8;

ILK_MODULE(fields, m) {
  m.type<Pos>("Pos").field<&Pos::x>("x");
  m.type<Body>("Body").field<&Body::pos>("pos");
  m.type<Ship>("Ship")
      .field<&Ship::body>("body")
      .field<&Ship::route>("route")
      .field<&Ship::grid>("grid")
      .field<&Ship::target>("target")
      .property<&Ship::anchor, &Ship::set_anchor>("anchor");
  m.enumeration<Mood>("Mood").value("sad", Mood::sad).value("calm", Mood::calm).value("glad", Mood::glad);
  m.enumeration<Access>("fields::Access")
      .value("can_read", can_read)
      .value("can_write", can_write)
      .value("can_run", can_run);
  m.type<Dial>("Dial", ilk::doc("A panel."))
      .field<&Dial::small>("small")
      .field<&Dial::medium>("medium")
      .field<&Dial::hp>("hp", ilk::range(0, 100), ilk::doc("Hit points."), ilk::rename("health"),
                        ilk::former_name("life"), Unit{5})
      .field<&Dial::big>("big", ilk::skip)
      .field<&Dial::ratio>("ratio")
      .field<&Dial::weight>("weight")
      .field<&Dial::on>("on")
      .field<&Dial::label>("label")
      .field<&Dial::serial>("serial")
      .field<&Dial::locked>("locked", ilk::read_only)
      .field<&Dial::mood>("mood")
      .field<&Dial::access>("access")
      .bit_field<unsigned>("mode", [](auto& dial, auto value) { dial.mode = value; })
      .bit_field<int>("trim", [](auto& dial, auto value) { dial.trim = value; })
      .field<&Dial::a_name_that_is_longer_than_sixteen_1>("a_name_that_is_longer_than_sixteen_1")
      .field<&Dial::a_name_that_xx_longer_than_sixteen_1>("a_name_that_xx_longer_than_sixteen_1")
      .field<&Dial::made>("made")
      .constant("limit", 100)
      .property<&Dial::percent, &Dial::set_percent>("percent", ilk::range(0, 1000))
      .property<&Dial::percent>("shown");
  m.type<Tag>("Tag").field<&Tag::text>("text").field<&Tag::note>("note");
  m.type<Swatch>("Swatch").field<&Swatch::hue>("hue");
  m.type<Palette>("Palette")
      .field<&Palette::shade>("shade")
      .field<&Palette::first>("first")
      .field<&Palette::swatches>("swatches")
      .field<&Palette::shared>("shared")
      .method<&Palette::darken>("darken")
      .method<&Palette::brightness>("brightness");
  m.type<Theme>("Theme").method<&Theme::palette>("palette");
  m.type<Tree>("Tree").field<&Tree::name>("name").field<&Tree::kids>("kids");
  m.variable<&gravity>("fields::gravity");
}

ILK_TEST_FIXTURE(Field, fields);

TEST_F(Field, IsReadAndSetByStringSymbolAndHandle) {
  Dial dial;
  const ilk::View view(dial);
  const ilk::Symbol weight("weight");
  const ilk::Member& handle = view.type().member("weight").value();

  view.set("weight", 1.5).value();
  EXPECT_EQ(view.get<double>(weight).value(), 1.5);
  view.set(weight, 2.5).value();
  EXPECT_EQ(handle.get<double>(view).value(), 2.5);
  handle.set(view, 3.5).value();
  EXPECT_EQ(as<double>(view.get("weight")), 3.5);
  EXPECT_EQ(dial.weight, 3.5);
}

TEST_F(Field, OfEverySizeKeepsItsValueAndItsNeighbours) {
  Dial dial;
  const ilk::View view(dial);
  view.set("small", 255).value();
  view.set("big", std::numeric_limits<std::uint64_t>::max()).value();
  view.set("on", true).value();
  view.set("label", "north").value();

  EXPECT_EQ(as<int>(view.get("small")), 255);
  EXPECT_EQ(as<int>(view.get("medium")), -2);
  EXPECT_EQ(as<std::uint64_t>(view.get("big")), std::numeric_limits<std::uint64_t>::max());
  EXPECT_TRUE(as<bool>(view.get("on")));
  EXPECT_EQ(view.get<std::string>("label").value(), "north");
}

TEST_F(Field, NamesThatDifferOnlyInTheMiddleAreToldApart) {
  const ilk::Value dial = make("Dial");
  EXPECT_EQ(as<int>(dial.get("a_name_that_is_longer_than_sixteen_1")), 1);
  EXPECT_EQ(as<int>(dial.get("a_name_that_xx_longer_than_sixteen_1")), 2);
  EXPECT_TRUE(fails(dial.get("a_name_that_yy_longer_than_sixteen_1"), ErrorKind::no_such_member));
}

TEST_F(Field, RefusesANumberThatWouldChangeAndKeepsItsValue) {
  Dial dial;
  const ilk::View view(dial);
  EXPECT_TRUE(fails(view.set("small", 300), ErrorKind::out_of_range, {"Dial::small", "uint8 (0 to 255)", "got 300"}));
  EXPECT_TRUE(fails(view.set("small", -1), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("medium", 1.5), ErrorKind::out_of_range, {"1.5"}));
  EXPECT_TRUE(fails(view.set("medium", NAN), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("big", 0x1p64), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("ratio", 1e300), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("on", 1), ErrorKind::wrong_type, {"expected bool, got int32"}));
  EXPECT_TRUE(fails(view.set("medium", true), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(view.set("medium", "2"), ErrorKind::wrong_type));
  EXPECT_EQ(dial.small, 0);
  EXPECT_EQ(dial.medium, -2);
}

TEST_F(Field, TakesANumberOfAnotherTypeThatFits) {
  Dial dial;
  const ilk::View view(dial);
  view.set("medium", -12.0).value();
  view.set("ratio", 0.1).value();
  view.set("weight", -3).value();
  view.set("big", 0x1p63).value();
  EXPECT_EQ(dial.medium, -12);
  EXPECT_EQ(dial.ratio, 0.1F);
  EXPECT_EQ(dial.weight, -3);
  EXPECT_EQ(dial.big, 1ULL << 63);
}

TEST_F(Field, WithARangeRefusesWhatLiesOutsideIt) {
  const ilk::Value dial = make("Dial");
  dial.set("hp", 100).value();
  EXPECT_TRUE(fails(dial.set("hp", 101), ErrorKind::out_of_range, {"0 to 100", "got 101"}));
  EXPECT_TRUE(fails(dial.set("percent", -10), ErrorKind::out_of_range, {"0 to 1000"}));
  EXPECT_EQ(as<int>(dial.get("hp")), 100);
}

TEST_F(Field, ThatIsConstOrMarkedReadOnlyCannotBeSet) {
  const ilk::Value dial = make("Dial");
  EXPECT_TRUE(fails(dial.set("serial", 1), ErrorKind::read_only, {"Dial::serial"}));
  EXPECT_TRUE(fails(dial.set("locked", 2), ErrorKind::read_only));
  EXPECT_TRUE(fails(dial.field("locked")->assign(2), ErrorKind::read_only));
  EXPECT_TRUE(fails(dial.set("shown", 2), ErrorKind::read_only));
  EXPECT_EQ(as<int>(dial.get("serial")), 7);
}

TEST_F(Field, HasItsMetadataAtRunTime) {
  const ilk::Type& dial = module.type("Dial").value();
  const ilk::Metadata& hp = dial.member("hp")->metadata();
  EXPECT_EQ(dial.metadata().doc, "A panel.");
  EXPECT_EQ(hp.doc, "Hit points.");
  EXPECT_EQ(hp.rename, "health");
  EXPECT_THAT(hp.former_names, testing::ElementsAre("life"));
  EXPECT_EQ(hp.maximum.as<int>().value(), 100);
  EXPECT_EQ(hp.find<Unit>()->value, 5);
  EXPECT_EQ(hp.find<Pos>(), nullptr);
  EXPECT_TRUE(dial.member("big")->metadata().skip);
}

TEST_F(Field, ThatIsABitFieldKeepsItsSignAndItsWidth) {
  Dial dial;
  const ilk::View view(dial);
  EXPECT_EQ(as<int>(view.get("trim")), -3);
  view.set("mode", 2).value();
  view.set("trim", -8).value();
  EXPECT_EQ(dial.mode, 2U);
  EXPECT_EQ(dial.trim, -8);
  EXPECT_TRUE(fails(view.set("mode", 8), ErrorKind::out_of_range, {"0 to 7"}));
  EXPECT_TRUE(fails(view.set("trim", 8), ErrorKind::out_of_range, {"-8 to 7"}));
  EXPECT_TRUE(fails(view.field("mode"), ErrorKind::unsupported, {"no address"}));
}

TEST_F(Field, ThatIsAPropertyGoesThroughItsGetterAndSetter) {
  Dial dial;
  const ilk::View view(dial);
  view.set("percent", 50).value();
  EXPECT_EQ(dial.hp, 5);
  EXPECT_EQ(as<int>(view.get("percent")), 50);
  EXPECT_TRUE(fails(view.field("percent"), ErrorKind::unsupported));
}

TEST_F(Field, OfAnEnumTakesAnEnumeratorItsNameOrItsNumber) {
  Dial dial;
  const ilk::View view(dial);
  view.set("mood", module.type("Mood")->get("glad").value()).value();
  EXPECT_EQ(dial.mood, Mood::glad);
  view.set("mood", "sad").value();
  EXPECT_EQ(dial.mood, Mood::sad);
  EXPECT_EQ(as<int>(view.get("mood")), -1);
  view.set("mood", 0).value();
  view.set("access", 5).value();
  EXPECT_EQ(dial.access, can_read | can_run);

  EXPECT_TRUE(fails(view.set("mood", "clam"), ErrorKind::out_of_range, {"did you mean \"calm\""}));
  EXPECT_TRUE(fails(view.set("mood", 2), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("access", 8), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.set("mood", can_read), ErrorKind::wrong_type));
  EXPECT_EQ(dial.mood, Mood::calm);
}

TEST_F(Field, EnumeratorsAreListedAndAnUnscopedOnesAreInTheScopeAroundIt) {
  const auto moods = module.type("Mood")->enumerators();
  ASSERT_EQ(moods.size(), 3U);
  EXPECT_EQ(moods[0].name, "sad");
  EXPECT_EQ(moods[0].value, -1);
  EXPECT_EQ(as<Access>(module.get("fields::can_run")), can_run);
  EXPECT_TRUE(fails(module.get("sad"), ErrorKind::no_such_member));
}

TEST_F(Field, ThatIsStaticIsReachedThroughTheTypeOrAnObject) {
  const ilk::Type& dial = module.type("Dial").value();
  dial.set("made", 3).value();
  EXPECT_EQ(Dial::made, 3);
  EXPECT_EQ(as<int>(make("Dial").get("made")), 3);
  EXPECT_EQ(as<int>(dial.get("limit")), 100);
  EXPECT_TRUE(fails(dial.set("limit", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(dial.get("hp"), ErrorKind::wrong_receiver, {"Dial::hp", "needs an object"}));

  module.set("fields::gravity", 1.6).value();
  EXPECT_EQ(gravity, 1.6);
}

TEST_F(Field, ThatIsMisspeltGetsTheNearestName) {
  const ilk::Value dial = make("Dial");
  EXPECT_TRUE(fails(dial.get("wieght"), ErrorKind::no_such_member,
                    {"Dial has no member \"wieght\"; did you mean \"weight\"?"}));
  EXPECT_THAT(dial.get("zzz").error().message(), testing::Not(testing::HasSubstr("did you mean")));
  EXPECT_EQ(dial.type().find_member("wieght"), nullptr);
}

TEST_F(Field, HandleRefusesAnObjectOfAnotherClass) {
  const ilk::Member& hp = module.type("Dial")->member("hp").value();
  Pos pos;
  EXPECT_TRUE(fails(hp.get(ilk::View(pos)), ErrorKind::wrong_receiver, {"Dial", "Pos"}));
  EXPECT_TRUE(fails(hp.set(ilk::View(pos), 1), ErrorKind::wrong_receiver));
}

TEST_F(Field, WalkedStepByStepOrByPathChangesTheOriginalAndCopiesNothing) {
  Ship ship;
  const ilk::View view(ship);
  view.get("body")->get("pos")->set("x", 2.5).value();
  EXPECT_EQ(ship.body.pos.x, 2.5);
  view.set("body.pos.x", 3.5).value();
  EXPECT_EQ(ship.body.pos.x, 3.5);
  EXPECT_EQ(view.field("body.pos")->address(), &ship.body.pos);
  EXPECT_EQ(Tally::copies, 0);
}

TEST_F(Field, PathGoesThroughIndicesAndPointers) {
  Ship ship;
  ship.route.resize(3);
  ship.target = &ship.route[1];
  const ilk::View view(ship);
  view.set("route[2].x", 4).value();
  view.set("grid[1][2]", 5).value();
  view.set("target.x", 6).value();
  EXPECT_EQ(ship.route[2].x, 4);
  EXPECT_EQ(ship.grid[1][2], 5);
  EXPECT_EQ(as<float>(view.get("route[1].x")), 6);
  EXPECT_EQ(view.field("grid")->type().name(), "int32[2][3]");
}

TEST_F(Field, PathThatFailsSaysWhere) {
  const ilk::Value ship = make("Ship");
  const auto missing = ship.get("body.pos.z");
  EXPECT_TRUE(fails(missing, ErrorKind::no_such_member, {"body.pos.z", "Pos has no member \"z\""}));
  EXPECT_EQ(missing.error().path(), "body.pos.z");
  EXPECT_TRUE(fails(ship.get("route[0].x"), ErrorKind::out_of_range, {"length 0"}));
  EXPECT_EQ(ship.get("route[0].x").error().path(), "route[0]");
  EXPECT_TRUE(fails(ship.get("target.x"), ErrorKind::null_value));
  for (const char* path : {"", ".", "body.", ".body", "body..pos", "grid[", "grid[]", "grid[-1]", "grid[1", "grid[1]x",
                           "grid[99999999999999999999]"}) {
    EXPECT_TRUE(fails(ship.get(path), ErrorKind::syntax)) << path;
  }
}

TEST_F(Field, WriteThroughACopyThatAGetterMadeIsRefused) {
  Ship ship;
  const ilk::View view(ship);
  EXPECT_TRUE(fails(view.set("anchor.x", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(view.get("anchor")->set("x", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(view.field("anchor.x"), ErrorKind::lifetime));

  const ilk::Value changed = view.get("anchor")->copy().value();
  changed.set("x", 1).value();
  view.set("anchor", changed).value();
  EXPECT_EQ(ship.anchor_.x, 1);
}

TEST_F(Field, ConstResultIsReadOnlyAtAnyDepthAndItsCopyIsNot) {
  const ilk::Value theme = make("Theme");
  const ilk::Value palette = theme.call("palette").value();
  EXPECT_TRUE(fails(palette.set("shade", 1), ErrorKind::read_only, {"read-only"}));
  EXPECT_TRUE(fails(palette.call("darken"), ErrorKind::read_only, {"read-only"}));
  EXPECT_TRUE(fails(palette.get("swatches")->append(Swatch{}), ErrorKind::read_only, {"read-only"}));
  for (const char* path : {"first.hue", "swatches[0].hue", "shared.hue"}) {
    EXPECT_TRUE(fails(palette.set(path, 2), ErrorKind::read_only, {"read-only"})) << path;
  }
  EXPECT_TRUE(fails(palette.as<Palette&>(), ErrorKind::read_only));
  EXPECT_TRUE(fails(palette.as<Palette*>(), ErrorKind::read_only));
  EXPECT_EQ(as<int>(palette.call("brightness")), 3);

  const ilk::Value copy = palette.copy().value();
  copy.call("darken").value();
  EXPECT_EQ(as<int>(copy.get("shade")), 2);
  EXPECT_EQ(as<int>(palette.get("shade")), 3);
}

TEST_F(Field, ThatDoesNotOwnItsTextCannotBeSetFromAString) {
  const ilk::Value tag = make("Tag");
  EXPECT_TRUE(fails(tag.set("text", std::string(40, 'x')), ErrorKind::lifetime, {"Tag::text", "dangle"}));
  EXPECT_TRUE(fails(tag.set("note", std::string(40, 'x')), ErrorKind::lifetime));
  EXPECT_EQ(as<std::string>(tag.get("text")), "kept");
  EXPECT_EQ(as<std::string>(tag.get("note")), "also kept");

  tag.set("text", nullptr).value();
  EXPECT_TRUE(tag.get("text")->is_null());
}

TEST_F(Field, ThatIsARawPointerRefusesAnObjectThatIsAboutToDie) {
  const ilk::Value ship = make("Ship");
  const ilk::Value pos = make("Pos");
  EXPECT_TRUE(fails(ship.set("target", make("Pos")), ErrorKind::lifetime));
  ship.set("target", pos).value();
  EXPECT_EQ(ship.get("target")->address(), pos.address());
}

TEST_F(Field, ThatIsAVectorGrowsAndTakesAnotherSequence) {
  std::vector<std::uint8_t> bytes;
  const ilk::View view(bytes);
  view.append(1).value();
  view.set_len(3).value();
  view.index(2)->assign(9).value();
  EXPECT_THAT(bytes, testing::ElementsAre(1, 0, 9));
  EXPECT_TRUE(fails(view.append(256), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.index(3), ErrorKind::out_of_range));
  EXPECT_TRUE(fails(view.assign(std::vector{1, 999}), ErrorKind::out_of_range, {"element 1"}));
  EXPECT_EQ(view.len().value(), 3U);

  view.assign(std::vector{4.0, 5.0}).value();
  EXPECT_THAT(bytes, testing::ElementsAre(4, 5));
}

TEST_F(Field, MayBeGivenAValueThatLiesInsideIt) {
  Tree tree{"root", {{"child", {{"grandchild with a long name", {}}}}}};
  const ilk::View view(tree);
  view.set("kids", view.get("kids[0].kids").value()).value();
  ASSERT_EQ(tree.kids.size(), 1U);
  EXPECT_EQ(tree.kids[0].name, "grandchild with a long name");

  view.get("kids")->append(view.get("kids[0]").value()).value();
  EXPECT_EQ(tree.kids[1].name, tree.kids[0].name);
}

}  // namespace fields
