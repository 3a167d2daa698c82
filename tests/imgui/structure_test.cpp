// Containers, choices, pointers, and the types that no compiler made.
#include <unistd.h>

#include <cstring>
#include <deque>
#include <filesystem>
#include <numeric>
#include <random>

#include <ilk/describe/native_class.hpp>

#include "model.hpp"

namespace {

using namespace studio;
using ilk::type_of;
using ilk::View;
using ilk::imgui::Action;
using ilk::testing::Screen;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::string text_of(const ilk::Handle& value) { return ilk::describe(value).value(); }

/// Edits, adds and removes at random, then checks that undo and redo pass through the very same states.
void check_sequence(View sequence) {
  SCOPED_TRACE(sequence.type().name());
  Screen screen(sequence);
  std::mt19937 random(1);
  std::vector<std::string> states{text_of(sequence)};
  std::vector<int> expected = sequence.as<std::vector<int>>().value();
  for (int turn = 1; turn <= 9; ++turn) {
    const std::size_t at = random() % expected.size();
    const std::string row = "[" + std::to_string(at) + "]";
    if (turn % 3 == 0) screen.remove(row), expected.erase(expected.begin() + static_cast<std::ptrdiff_t>(at));
    if (turn % 3 == 1) screen.add_to(sequence.type().name()), expected.push_back(0);
    if (turn % 3 == 2) screen.type(row, std::to_string(expected[at] = 10 * turn));
    ASSERT_EQ(sequence.as<std::vector<int>>().value(), expected);
    states.push_back(text_of(sequence));
  }
  for (std::size_t at = states.size() - 1; at-- > 0;) {
    screen.undo();
    ASSERT_EQ(text_of(sequence), states[at]);
  }
  for (std::size_t at = 1; at < states.size(); ++at) {
    screen.redo();
    ASSERT_EQ(text_of(sequence), states[at]);
  }
}

TEST_F(Inspecting, EverySequenceIsEditedGrownAndShrunkAlike) {
  std::vector<int> vector{1, 2, 3, 4};
  std::list<int> list{1, 2, 3, 4};
  std::deque<int> deque{1, 2, 3, 4};
  const ilk::Value composed = ilk::slice_of(type_of<int>()).value().create(vector).value();
  for (const View sequence : {View(vector), View(list), View(deque), composed.view()}) check_sequence(sequence);
}

TEST_F(Inspecting, ElementsThatHaveNoAddressAreEditedAndRemoved) {
  std::vector<bool> flags{true, false, false};
  Screen screen{View(flags)};

  screen.click(screen.cell("[2]"));
  screen.remove("[0]");
  EXPECT_THAT(flags, ElementsAre(false, true));
  screen.undo();
  EXPECT_THAT(flags, ElementsAre(true, false, true));
}

TEST_F(Inspecting, AnArrayAndAConstVectorHaveNoButtons) {
  std::pair<const std::vector<int>, std::array<int, 1>> both{{1}, {2}};
  const Screen screen{View(both)};

  EXPECT_EQ(screen.value_of("first"), "1 item");
  EXPECT_EQ(screen.value_of("second"), "1 item");
  EXPECT_FALSE(screen.shows("+"));
  EXPECT_FALSE(screen.shows("×"));
}

TEST_F(Inspecting, AMapTakesANewKeyButNeverOverwritesOne) {
  std::map<std::string, int> stock{{"fig##%s", 3}};
  Screen screen{View(stock)};
  const std::string_view top = screen.root.type().name();

  screen.type("fig##%s", "4");
  EXPECT_EQ(screen.last_change(), R"(["fig##%s"]: 3 -> 4)");
  screen.add_to(top);
  screen.type("key", "nut");
  screen.type("value", "8");
  screen.click("Add");
  screen.add_to(top);
  screen.type("value", "9");
  screen.click("Add");
  EXPECT_TRUE(screen.shows("that key is there already"));
  screen.remove("fig##%s");

  EXPECT_THAT(stock, ElementsAre(Pair("nut", 8)));
  screen.undo();
  screen.undo();
  EXPECT_THAT(stock, ElementsAre(Pair("fig##%s", 4)));
}

TEST_F(Inspecting, ASetGainsAndLosesKeysButCannotEditThem) {
  std::set<int> keys{3, 5};
  Screen screen{View(keys)};

  screen.add_to(screen.root.type().name());
  screen.type("key", "4");
  screen.click("Add");
  screen.remove("[0]");

  EXPECT_THAT(keys, ElementsAre(4, 5));
  EXPECT_TRUE(screen.beside("[0]").at(0).is_disabled);
  screen.undo();
  screen.undo();
  EXPECT_THAT(keys, ElementsAre(3, 5));
}

TEST_F(Inspecting, AMultimapLosesOnlyTheEntryThatWasRemoved) {
  std::multimap<std::string, int> scores{{"ann", 1}, {"ann", 2}};
  Screen screen{View(scores)};

  screen.remove("ann");
  screen.type("ann", "7");
  EXPECT_THAT(scores, ElementsAre(Pair("ann", 7)));
  screen.undo();
  screen.undo();
  EXPECT_THAT(scores, ElementsAre(Pair("ann", 1), Pair("ann", 2)));
}

TEST_F(Inspecting, ALongContainerIsDrawnAsRangesThatLeadToEveryElement) {
  std::vector<int> vector(100'000);
  std::iota(vector.begin(), vector.end(), 0);
  std::deque<int> deque(vector.begin(), vector.end());
  std::list<int> list(vector.begin(), vector.end());
  for (const View numbers : {View(vector), View(deque), View(list)}) {
    Screen screen(numbers, {});
    screen.click("[10000..19999]");
    screen.click("[10200..10299]");

    screen.type("[10207]", "-1");

    EXPECT_EQ(numbers.index(10'207)->as<int>().value(), -1);
    EXPECT_EQ(screen.last_change(), "[10207]: 10207 -> -1");
    EXPECT_LT(std::ranges::count(screen.all_text(), '\n'), 500);
  }
}

TEST_F(Inspecting, AnUndoWhosePathIsGoneFailsAndChangesNothing) {
  std::vector<int> numbers{1, 2};
  Screen screen{View(numbers)};
  screen.type("[1]", "5");
  numbers.pop_back();

  EXPECT_TRUE(ilk::testing::fails(screen.history.undo(screen.root), ilk::ErrorKind::out_of_range, {"index 1"}));
  EXPECT_THAT(numbers, ElementsAre(1));
}

TEST_F(Inspecting, AnOptionalIsFilledEditedAndEmptied) {
  Choices choices;
  Screen screen{View(choices)};

  screen.click(screen.cell("limit"));
  screen.type("limit", "6");
  EXPECT_EQ(screen.last_change(), "limit: 0 -> 6");
  screen.click(screen.cell("limit"));
  EXPECT_EQ(choices.limit, std::nullopt);
  screen.undo();
  EXPECT_EQ(choices.limit, 6);
}

TEST_F(Inspecting, AVariantChangesItsAlternative) {
  Choices choices;
  choices.either = 3;
  Screen screen{View(choices)};

  screen.choose("either", "Point");
  screen.type("x", "2");

  EXPECT_EQ(std::get<Point>(choices.either), (Point{2, 0}));
  screen.undo();
  screen.undo();
  EXPECT_EQ(std::get<int>(choices.either), 3);
}

TEST_F(Inspecting, AnInterfaceIsGivenAValueWithoutChangingWhatItShared) {
  Choices choices;
  const ilk::Value shared = choices.anything = ilk::Value::of(std::string("ours"));
  Screen screen{View(choices)};

  screen.type("anything", "mine");
  EXPECT_EQ(shared.as<std::string>().value(), "ours");
  screen.choose("anything", "int64");
  screen.type("anything", "4");

  EXPECT_EQ(choices.anything.as<int>().value(), 4);
  screen.undo();
  screen.undo();
  EXPECT_EQ(choices.anything.as<std::string>().value(), "mine");
}

TEST_F(Inspecting, APointerShowsItsRealClassAndUndoBringsBackTheSameObject) {
  for (const char* row : {"owned", "shared"}) {
    Choices choices;
    auto ring = std::make_unique<Ring>();
    const Ring* original = ring.get();
    const bool is_owned = row == std::string_view("owned");
    is_owned ? static_cast<void>(choices.owned = std::move(ring)) : static_cast<void>(choices.shared = std::move(ring));
    const auto target = [&] { return is_owned ? choices.owned.get() : choices.shared.get(); };
    Screen screen{View(choices)};

    screen.click("grow");
    EXPECT_EQ(screen.value_of("radius"), "2");
    screen.click(screen.cell(row));
    EXPECT_FALSE(screen.shows("Shape"));  // It is abstract.
    screen.click("Box");
    screen.type("side", "5");
    EXPECT_EQ(screen.last_change(), std::string(row) + ".side: 2 -> 5");
    screen.choose(row, "null");
    EXPECT_EQ(target(), nullptr);

    for (int turn = 0; turn < 4; ++turn) screen.undo();
    EXPECT_EQ(target(), original);
    EXPECT_EQ(original->radius, 1);
    for (int turn = 0; turn < 3; ++turn) screen.redo();
    EXPECT_EQ(dynamic_cast<Box&>(*target()).side, 5);
  }
}

TEST_F(Inspecting, AMoveOnlyElementIsAddedByItsClassAndSurvivesRemoval) {
  Stage stage;
  Screen screen{View(stage)};
  for (const char* name : {"Ring", "Box"}) screen.add_to("shapes"), screen.click(name);
  const Shape* ring = stage.shapes.at(0).get();

  screen.remove("[0]");
  ASSERT_EQ(stage.shapes.size(), 1U);
  EXPECT_NE(dynamic_cast<Box*>(stage.shapes[0].get()), nullptr);
  screen.undo();
  EXPECT_EQ(stage.shapes.at(0).get(), ring);

  screen.click("clear");  // No copy of a Stage can be kept, and the earlier changes no longer fit it.
  EXPECT_THAT(screen.reported, ElementsAre(Action::insert, Action::insert, Action::remove, Action::call));
  EXPECT_EQ(screen.history.next_undo(), nullptr);
}

TEST_F(Inspecting, ACycleIsNamedAndNotEnteredAgain) {
  const auto first = std::make_shared<Node>(), second = std::make_shared<Node>();
  first->next = second;
  second->next = second;
  second->back = first;
  ilk::Value holds_itself = ilk::Array();
  holds_itself.append(holds_itself).value();
  Screen screen(View(*first), {.open_levels = 1000});

  EXPECT_TRUE(screen.shows("cycle to next"));
  EXPECT_TRUE(screen.shows("cycle to the top"));
  screen.root = holds_itself;
  screen.frames();
  EXPECT_TRUE(screen.shows("cycle to the top"));
  second->next = nullptr;
  holds_itself.clear().value();
}

TEST_F(Inspecting, ALongChainStopsAtTheLimitOfDepth) {
  auto head = std::make_shared<Node>();
  for (int id = 0; id < 300; ++id) head = std::make_shared<Node>(Node{id, head, {}});
  const Screen screen(View(*head), {.open_levels = 1000});

  EXPECT_TRUE(screen.shows("200"));
  EXPECT_FALSE(screen.shows("199"));
}

TEST_F(Inspecting, UnsetPointersViewsAndUnionsAreNotFollowed) {
  Unset unset;
  std::memset(static_cast<void*>(&unset), 0x5a, sizeof unset);
  Screen screen{View(unset)};
  screen.hover(Screen::middle_of(screen.find("shape")));

  EXPECT_EQ(screen.value_of("shape"), "0x5a5a5a5a5a5a5a5a");
  EXPECT_EQ(screen.value_of("text"), "const char*");
  EXPECT_EQ(screen.value_of("name"), "in a union");
}

TEST_F(Inspecting, RawPointersAreFollowedOnRequest) {
  Ring ring;
  int numbers[] = {1, 2};
  Unset set{&ring, "hello", "world", numbers, {}};
  Screen screen(View(set), {.open_levels = 2, .follows_raw_pointers = true});

  screen.type("radius", "3");
  screen.type("[1]", "4");

  EXPECT_EQ(ring.radius, 3);
  EXPECT_EQ(numbers[1], 4);
  EXPECT_EQ(screen.value_of("text"), "hello");
  EXPECT_TRUE(screen.beside("view").at(0).is_disabled);
  EXPECT_FALSE(screen.shows("+"));
}

TEST_F(Inspecting, AComposedTypeIsEditedLikeACompiledOne) {
  const ilk::Type& link = ilk::declare_type("InspectedLink").value();
  const ilk::Type& counts = ilk::map_of(type_of<std::string>(), type_of<int>()).value();
  const ilk::Type& fields = ilk::struct_of({{"id", type_of<int>()},
                                            {"secret", type_of<int>(), {}, false, ilk::Exported::no},
                                            {"counts", counts},
                                            {"next", ilk::pointer_to(link).value()}})
                                .value();
  const ilk::Value bump = ilk::make_function([](const ilk::Arguments& arguments) -> ilk::Result<ilk::Value> {
    const View self = arguments.values[0];
    self.set("id", self.get<int>("id").value() + arguments.values[1].as<int>().value()).value();
    return ilk::Value();
  });
  const ilk::Type& takes_int = ilk::func_of({&type_of<int>()}, {}).value();
  ilk::define_type(link, fields, {{"bump", takes_int, bump, ilk::Receiver::pointer}}).value();
  const ilk::Value head = link.create().value();
  const std::string blank = text_of(head);
  Screen screen(head);

  screen.click("bump...");
  screen.type("argument 1", "4");
  screen.click("Call");
  screen.add_to("counts");
  screen.type("key", "k");
  screen.click("Add");
  screen.type("k", "2");
  screen.choose("next", "InspectedLink");

  EXPECT_EQ(text_of(head), R"(InspectedLink{id: 4, secret: 0, counts: {"k": 2}, next: &)" + blank + "}");
  EXPECT_TRUE(screen.beside("secret").at(0).is_disabled);
  for (int turn = 0; turn < 4; ++turn) screen.undo();
  EXPECT_EQ(text_of(head), blank);
}

TEST_F(Inspecting, APromotedFieldIsShownOnceInTheFieldThatHoldsIt) {
  const ilk::Value outer = ilk::struct_of({{"base", type_of<Point>(), {}, true}}).value().create().value();
  Screen screen(outer);

  screen.type("x", "2");

  EXPECT_EQ(screen.last_change(), "base.x: 0 -> 2");
  EXPECT_THAT(screen.all_text(), testing::Not(testing::ContainsRegex("\nx\n.*\nx\n")));
}

TEST_F(Inspecting, AStructFromCIsEditedLikeACompiledOne) {
  struct Gauge {
    double reading;
    int id;
  };
  const IlkFieldSpec fields[] = {{"reading", "double", offsetof(Gauge, reading), 0, nullptr, nullptr},
                                 {"id", "int32", offsetof(Gauge, id), ILK_SPEC_CONST, nullptr, nullptr},
                                 {}};
  IlkClassSpec spec{};
  spec.size = sizeof spec;
  spec.name = "InspectedGauge";
  spec.instance_size = sizeof(Gauge);
  spec.instance_align = alignof(Gauge);
  spec.fields = fields;
  const ilk::Value gauge = ilk::register_class(spec).value().create().value();
  Screen screen(gauge);

  screen.type("reading", "0.5");

  EXPECT_EQ(static_cast<Gauge*>(gauge.address())->reading, 0.5);
  EXPECT_EQ(screen.last_change(), "reading: 0 -> 0.5");
  EXPECT_TRUE(screen.beside("id").at(0).is_disabled);
}

TEST_F(Inspecting, AnInstanceShowsItsBaseSlotsPropertiesAndMethods) {
  const auto get_half = [](ilk::Self self) { return self.get<double>("size").value() / 2; };
  const auto set_half = [](ilk::Self self, double half) { return self.set("size", 2 * half); };
  const ilk::Class marker =
      ilk::make_class("Marker", {type_of<Point>()},
                      {ilk::slots({{"size", type_of<double>()}, "label", "spare"}),
                       {"legs", 3},
                       {"half", ilk::property(get_half, set_half)},
                       {"fixed", ilk::property(get_half)},
                       {"rename", [](ilk::Self self, std::string to) { return self.set("label", to); }}})
          .value();
  const ilk::Value instance = marker.create().value();
  instance.set("label", "a").value();
  Screen screen(instance);

  screen.type("x", "1");
  screen.type("size", "3");
  screen.type("half", "4");
  EXPECT_EQ(screen.last_change(), "half: 1.5 -> 4");
  screen.type("label", "b");
  EXPECT_EQ(screen.last_change(), "label: a -> b");
  EXPECT_EQ(instance.get<float>("x").value(), 1);
  EXPECT_EQ(instance.get<double>("size").value(), 8);
  EXPECT_TRUE(screen.beside("fixed").at(0).is_disabled);
  EXPECT_EQ(screen.value_of("legs"), "3");
  EXPECT_EQ(screen.value_of("spare"), "empty");

  screen.click("rename...");
  screen.add_to("arguments");
  screen.click("std::string");
  screen.type("[0]", "c");
  screen.click("Call");
  EXPECT_EQ(instance.get<std::string>("label").value(), "c");
}

TEST_F(Inspecting, AttributesAreEditedAddedAndRemoved) {
  const ilk::Class bag = ilk::make_class("Bag").value();
  const ilk::Value outer = bag.create().value(), inner = bag.create().value();
  outer.set("inner", inner).value();
  inner.set("outer", outer).value();
  ilk::dict_set(inner, "a.b", ilk::Value::of(1)).value();
  Screen screen(outer);

  screen.type("a.b", "2");
  EXPECT_EQ(ilk::dict_get(inner, "a.b").value().as<int>().value(), 2);
  EXPECT_EQ(screen.value_of("outer"), "cycle to the top");
  screen.remove("inner");
  EXPECT_FALSE(outer.get("inner").ok());
  screen.click("add attribute...");
  screen.type("name", "hp");
  screen.choose("value", "int64");
  screen.type("value", "9");
  screen.click("Add");
  EXPECT_EQ(outer.get<int>("hp").value(), 9);

  screen.undo();
  screen.undo();
  EXPECT_FALSE(outer.get("hp").ok());
  EXPECT_EQ(outer.get("inner").value().address(), inner.address());
  screen.remove("outer");  // This breaks the cycle.
  screen.history.clear();
}

TEST_F(Inspecting, AHistoryIsCarriedThroughAReloadWithWhatItShares) {
  const std::filesystem::path built = ILK_TEST_MODULES;
  const std::filesystem::path file = testing::TempDir() + "ilk_garden_" + std::to_string(getpid()) + ".so";
  std::filesystem::copy_file(built / "garden1.so", file);
  const ilk::Module garden = ilk::load(file.native()).value();
  ilk::Value bed = garden.type("garden::Bed").value().create().value();
  Screen screen(bed);
  screen.type("height", "5");
  screen.remove("[0]");

  std::filesystem::copy_file(built / "garden2.so", file, std::filesystem::copy_options::overwrite_existing);
  ilk::reload(garden).value();
  std::filesystem::remove(file);
  bed = screen.history.migrate(bed).value();
  screen.root = bed;
  screen.undo();

  EXPECT_EQ(screen.value_of("leaves"), "2");
  EXPECT_EQ(bed.get<int>("plants[0].size").value(), 5);
  screen.undo();  // This edit was made through `favourite`, to the field's former name.
  EXPECT_EQ(bed.get<int>("plants[0].size").value(), 1);
}

TEST_F(Inspecting, ADictIsEditedThroughItsFrozenValues) {
  const ilk::Dict dict;
  dict.put("name", ilk::String::make("ann").value()).value();
  dict.put(7, 1.5).value();
  Screen screen(dict);

  screen.type("name", "bo");
  screen.remove("7");

  EXPECT_EQ(text_of(dict), R"({"name": "bo"})");
  screen.undo();
  screen.undo();
  EXPECT_EQ(text_of(dict), R"({"name": "ann", 7: 1.5})");
}

}  // namespace
