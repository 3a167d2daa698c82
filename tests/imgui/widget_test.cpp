// The widgets for single values, properties and methods, and the history of what they report.
#include "model.hpp"

namespace {

using namespace studio;
using ilk::View;
using ilk::imgui::Action;
using ilk::testing::Screen;
using testing::HasSubstr;

TEST_F(Inspecting, DrawingAloneChangesAndReportsNothing) {
  Leaves leaves;
  Screen screen{View(leaves)};

  EXPECT_EQ(screen.value_of("count"), "5");
  EXPECT_EQ(screen.value_of("delay"), "20 ms");
  EXPECT_EQ(screen.value_of("at"), "x: 0, y: 0");
  EXPECT_TRUE(screen.reported.empty());
  const Leaves untouched;
  EXPECT_TRUE(ilk::deep_equal(View(leaves), View(untouched)).value());
}

TEST_F(Inspecting, ABoolIsACheckboxAndEachClickIsAChange) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.click(screen.cell("lit"));
  EXPECT_TRUE(leaves.lit);
  EXPECT_EQ(screen.last_change(), "lit: false -> true");
  screen.click(screen.cell("lit"));
  screen.undo();
  EXPECT_TRUE(leaves.lit);
}

TEST_F(Inspecting, NumbersOfEverySortTakeTypedValues) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.type("huge", "18446744073709551615");
  screen.type("mass", "0.000123456789");
  screen.type("delay", "250");
  screen.type("wave", "-3");
  screen.type("tiny", "300");
  screen.type("x", "2.5");

  EXPECT_EQ(leaves.huge, std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(leaves.mass, 0.000123456789);
  EXPECT_EQ(leaves.delay.count(), 250);
  EXPECT_EQ(leaves.wave, std::complex<double>(1, -3));
  EXPECT_EQ(leaves.tiny, 255);
  EXPECT_EQ(leaves.at.x, 2.5F);
  EXPECT_EQ(screen.last_change(), "at.x: 0 -> 2.5");
}

TEST_F(Inspecting, AWholeDragIsOneStepOfTheHistory) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.drag(screen.cell("count", 0.1F), {20, 50, 100});
  const int dragged = leaves.count;
  screen.drag(screen.cell("count", 0.1F), {20, 50});

  EXPECT_GT(screen.reported.size(), 2U);
  EXPECT_GT(leaves.count, dragged);
  screen.undo();
  EXPECT_EQ(leaves.count, dragged);
  screen.undo();
  EXPECT_EQ(leaves.count, 5);
  EXPECT_EQ(screen.history.next_undo(), nullptr);
  screen.redo();
  EXPECT_EQ(leaves.count, dragged);
}

TEST_F(Inspecting, ARangeMakesASliderThatReachesBothEndsAndNoFurther) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.click(screen.cell("level", 0.5F));
  EXPECT_EQ(leaves.level, 50);
  screen.type("level", "999");
  EXPECT_EQ(leaves.level, 100);
  screen.click(screen.cell("blend", 1));
  EXPECT_EQ(leaves.blend, 0.1F);
  screen.drag(screen.cell("vast", 0.5F), {50, -200});  // Too wide a range for a slider.
  EXPECT_EQ(leaves.vast, 0);
  screen.type("vast", "9000000000000000000");
  EXPECT_EQ(leaves.vast, 9'000'000'000'000'000'000);
}

TEST_F(Inspecting, TextGrowsAsItIsTypedAndIsOneStepOfTheHistory) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.type("title", "a title that is too long for a small string");

  EXPECT_EQ(leaves.title, "a title that is too long for a small string");
  screen.undo();
  EXPECT_EQ(leaves.title, "old");
}

TEST_F(Inspecting, TextThatABoxWouldDamageIsOnlyShown) {
  Leaves leaves{.title = std::string("a\0b", 3), .at = {}};
  Screen screen{View(leaves)};

  screen.type("title", "z");

  EXPECT_EQ(leaves.title, std::string("a\0b", 3));
}

TEST_F(Inspecting, AValueThatDoesNotFitIsRefusedWithTheReason) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.type("code", "wxyz");
  EXPECT_STREQ(leaves.code, "wxy");
  EXPECT_THAT(screen.all_text(), HasSubstr("at most 3 bytes"));
  screen.undo();
  EXPECT_STREQ(leaves.code, "ab");

  screen.type("bits", "9");
  EXPECT_EQ(leaves.bits, 1U);
  screen.type("bits", "6");
  EXPECT_EQ(screen.last_change(), "bits: 1 -> 6");
  EXPECT_THAT(screen.all_text(), testing::Not(HasSubstr("expected")));
}

TEST_F(Inspecting, AnEnumIsAListAndFlagsAreCheckboxes) {
  Leaves leaves;
  Screen screen{View(leaves)};

  screen.choose("mode", "run");
  EXPECT_EQ(leaves.mode, Mode::run);
  EXPECT_EQ(screen.last_change(), "mode: idle -> run");

  screen.click(screen.cell("access"));
  const ImVec2 label = Screen::middle_of(screen.find("can_run"));
  screen.click(ImVec2(label.x - 20, label.y));
  EXPECT_EQ(leaves.access, can_read | can_run);
  EXPECT_EQ(screen.value_of("access"), "can_read | can_run");
  screen.click("no_access");
  EXPECT_EQ(leaves.access, no_access);
  screen.undo();
  EXPECT_EQ(leaves.access, can_read | can_run);
}

TEST_F(Inspecting, WhatIsReadOnlyIsDisabledAndIgnoresInput) {
  Leaves leaves;
  Screen screen{View(leaves)};
  screen.drag(screen.cell("serial", 0.1F), {50, 100});
  EXPECT_TRUE(screen.beside("serial").at(0).is_disabled);
  EXPECT_FALSE(screen.beside("y").at(0).is_disabled);

  screen.root = View(std::as_const(leaves));
  screen.drag(screen.cell("y", 0.1F), {50, 100});

  EXPECT_TRUE(screen.beside("y").at(0).is_disabled);
  EXPECT_TRUE(screen.beside("bits").at(0).is_disabled);
  EXPECT_EQ(leaves.serial, 7);
  EXPECT_EQ(leaves.at.y, 0);
  EXPECT_TRUE(screen.reported.empty());
}

TEST_F(Inspecting, ADocIsATooltip) {
  Leaves leaves;
  Screen screen{View(leaves)};
  ASSERT_FALSE(screen.shows("Up to 100%s of ##them."));

  screen.hover(Screen::middle_of(screen.find("count")));
  EXPECT_TRUE(screen.shows("Up to 100%s of ##them."));
  screen.hover(Screen::middle_of(screen.find("at")));
  EXPECT_TRUE(screen.shows("A place on the floor."));
}

TEST_F(Inspecting, NamesAreNeitherFormatsNorIds) {
  Names names;
  Screen screen{View(names)};

  screen.type("%s%n%s", "10");
  screen.drag(screen.cell("c###same", 0.1F), {50, 100});
  screen.choose("##odd", "%n###two");
  screen.click("poke##%s");

  EXPECT_EQ(names.a, 11);
  EXPECT_EQ(names.b, 2);
  EXPECT_GT(names.c, 3);
  EXPECT_EQ(screen.value_of("##odd"), "%n###two");
}

TEST_F(Inspecting, APropertyGoesThroughItsSetterAndReportsWhatThatStored) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.type("power", "99");
  EXPECT_EQ(screen.last_change(), "power: 40 -> 60");
  EXPECT_EQ(screen.value_of("twice"), "120");
  EXPECT_TRUE(screen.beside("twice").at(0).is_disabled);
  EXPECT_THAT(screen.all_text(), HasSubstr("no reading"));

  screen.type("power", "7");
  EXPECT_EQ(lamp.power(), 60);
  EXPECT_THAT(screen.all_text(), HasSubstr("%s seven"));
}

TEST_F(Inspecting, AnEditInsideAPropertyIsWrittenBack) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.type("y", "4");

  EXPECT_EQ(lamp.aim(), (Point{0, 4}));
  EXPECT_EQ(lamp.aims, 1);
  EXPECT_EQ(screen.last_change(), "aim.y: 0 -> 4");
  screen.undo();
  EXPECT_EQ(lamp.aim(), Point());
}

TEST_F(Inspecting, AMethodIsAButtonWhoseCallCanBeUndone) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.click("measure");
  EXPECT_TRUE(screen.shows("measure gave 40"));
  EXPECT_TRUE(screen.reported.empty());

  screen.click("off");
  EXPECT_EQ(lamp.power(), 0);
  EXPECT_EQ(screen.reported, std::vector{Action::call});
  EXPECT_EQ(screen.history.next_undo()->method, "off");
  screen.undo();
  EXPECT_EQ(lamp.power(), 40);
  screen.redo();
  EXPECT_EQ(lamp.power(), 0);
}

TEST_F(Inspecting, AConstObjectOffersOnlyItsConstMethods) {
  const Lamp lamp;
  Screen screen{View(lamp)};

  screen.click("off");
  screen.click("measure");

  EXPECT_TRUE(screen.find("off").is_disabled);
  EXPECT_TRUE(screen.shows("measure gave 40"));
}

TEST_F(Inspecting, ArgumentsAreFilledInAFormThatRemembersThem) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.click("boost...");
  EXPECT_EQ(screen.value_of("watts"), "1");
  screen.click(screen.cell("watts", 1));
  screen.type("why", "dusk");
  EXPECT_TRUE(screen.reported.empty());
  screen.click("Call");
  EXPECT_EQ(lamp.reason, "dusk!");
  EXPECT_TRUE(screen.shows("boost gave 49"));

  screen.click("boost...");
  screen.click(screen.cell("loudly"));
  screen.click("Call");
  EXPECT_EQ(lamp.reason, "dusk");
  EXPECT_EQ(lamp.power(), 58);
}

TEST_F(Inspecting, ADefaultThatTheFormCannotHoldIsLeftToTheCall) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.click("mark...");
  EXPECT_EQ(screen.value_of("note"), "default +");
  screen.click("Call");
  EXPECT_EQ(lamp.reason, "unmarked");

  screen.click("mark...");
  screen.add_to("note");
  screen.type("note", "mine");
  screen.click("Call");
  EXPECT_EQ(lamp.reason, "mine");
}

TEST_F(Inspecting, AMethodIsNeverGivenANullPointerThatItDidNotAskFor) {
  Lamp lamp;
  Screen screen{View(lamp)};

  screen.click("point_at...");
  screen.click("Call");

  EXPECT_TRUE(screen.shows("target needs a value"));
  EXPECT_TRUE(screen.reported.empty());
}

TEST_F(Inspecting, ACustomWidgetStandsInForItsTypeAndItsEditsAreReported) {
  Leaves leaves;
  Screen screen{View(leaves)};
  screen.inspector.set_widget<Point>([](Point& point) { return ImGui::Button("shift") && (point.x += 3, true); });
  screen.inspector.set_widget(
      "uint8", [](View value, const ilk::Metadata&) { return ImGui::Button("max") && value.assign(255).ok(); });
  screen.frames();

  screen.click("max");
  screen.click("shift");

  EXPECT_EQ(leaves.tiny, 255);
  EXPECT_FALSE(screen.shows("x"));
  EXPECT_EQ(screen.last_change(), "at: Point{x: 0, y: 0} -> Point{x: 3, y: 0}");
  screen.undo();
  EXPECT_EQ(leaves.at.x, 0);
}

TEST_F(Inspecting, ANewChangeEndsRedoAndTheHistoryHasALimit) {
  int number = 0;
  Screen screen{View(number)};
  screen.history = ilk::imgui::History(2);
  for (const char* text : {"1", "2", "3", "4"}) screen.type("int32", text);
  screen.undo();
  screen.undo();
  EXPECT_EQ(number, 2);
  EXPECT_EQ(screen.history.next_undo(), nullptr);

  screen.type("int32", "9");

  EXPECT_EQ(screen.history.next_redo(), nullptr);
  EXPECT_EQ(screen.last_change(), ": 2 -> 9");
}

}  // namespace
