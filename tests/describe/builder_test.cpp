// What only the builder can say, in a block that is linked into the program.
#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace {

struct Appliance {
  int watts() const { return 900; }

  int serial = 12;
};

enum class Fan : std::uint8_t { off, slow, fast };

class Oven : public Appliance {
 public:
  int degrees() const { return degrees_; }
  void set_degrees(int degrees) { degrees_ = degrees; }
  std::string bake(const std::string& dish, int minutes) const { return dish + " " + std::to_string(minutes); }
  static int made() { return 3; }

  bool lit : 1 = false;
  Fan fan : 2 = Fan::off;

 private:
  int degrees_ = 20;
};

struct Tray {
  int rows;
  int columns;
};

int fahrenheit(const Oven& oven) { return oven.degrees() * 9 / 5 + 32; }
void warm(Oven* oven, int by) { oven->set_degrees(oven->degrees() + by); }

struct Knob : Appliance {
  char marks[2][3];
  bool is_stuck;
};

struct Timer : Appliance {
  double minutes;
  char display[3];
};

class Lamp {
 public:
  int watts = 15;
  bool is_on = false;

  bool is_blown() const { return is_blown_; }

 private:
  bool is_blown_ = false;
};

struct Grill : virtual Appliance {
  long bars = 0;
  long spare_bars[2] = {};
};

struct Manual {
  std::string url;
};

}  // namespace

ILK_MODULE(kitchen, m) {
  m.type<Oven>("kitchen::Oven", Manual{std::string(40, 'x')})
      .field<&Oven::serial>("serial")
      .method<&Oven::watts>("watts")
      .property<&Oven::degrees, &Oven::set_degrees>("degrees", ilk::range(0, 300))
      .property<&fahrenheit>("fahrenheit")
      .property<&Oven::made>("made")
      .extension<&warm>("warm", "by")
      .extension<&fahrenheit>("to_fahrenheit")
      .bit_field<bool>("lit", [](auto& object, auto value) { object.lit = value; })
      .bit_field<Fan>("fan", [](auto& object, auto value) { object.fan = value; })
      .constant("maker", std::string("Hestia"));
  m.type<Oven>("kitchen::Oven")
      .method<&Oven::bake>("bake", ilk::parameter("dish", ilk::default_value("bread")),
                           ilk::parameter("minutes", ilk::default_value(40)));
  m.type<Tray>("kitchen::Tray").constructor<int, int>("high", "wide").field<&Tray::columns>("columns");
  m.type<Knob>("kitchen::Knob").field<&Knob::marks>("marks").base<Appliance>();
  m.type<Timer>("kitchen::Timer").base<Appliance>().field<&Timer::minutes>("minutes");
  m.type<Timer>("kitchen::Timer").field<&Timer::display>("display");
  m.type<Lamp>("kitchen::Lamp", ilk::hidden_state).field<&Lamp::watts>("watts").field<&Lamp::is_on>("is_on");
  m.type<Grill>("kitchen::Grill").base<Appliance>().field<&Grill::bars>("bars");
  m.type<Appliance>("kitchen::Appliance").field<&Appliance::serial>("serial");
}

namespace builder_test {

class Builder : public testing::Test {
 protected:
  ilk::Module module_ = ILK_LOAD(kitchen).value();
  Oven oven_;
  ilk::View view_{oven_};
};

TEST_F(Builder, DescribesTheProgramsOwnType) {
  EXPECT_EQ(&module_.type("kitchen::Oven").value(), &ilk::type_of<Oven>());
}

TEST_F(Builder, AListThatLeavesAFieldOutGivesHiddenState) {
  for (const char* name : {"kitchen::Oven", "kitchen::Tray", "kitchen::Knob", "kitchen::Lamp", "kitchen::Grill"})
    EXPECT_TRUE(module_.type(name).value().has_hidden_state()) << name;
  Tray wide{1, 2}, high{2, 2};
  EXPECT_EQ(ilk::equal(ilk::View(wide), ilk::View(high)).error().kind(), ilk::ErrorKind::unsupported);
}

TEST_F(Builder, PaddingIsNoHiddenStateAndListsAddUp) { EXPECT_FALSE(ilk::type_of<Timer>().has_hidden_state()); }

TEST_F(Builder, InheritedMembersCanBeListedWithoutTheirBase) {
  EXPECT_EQ(view_.get<int>("serial").value(), 12);
  EXPECT_EQ(view_.call("watts").value().as<int>().value(), 900);
}

TEST_F(Builder, APropertyCallsItsSetterWithinItsRange) {
  view_.set("degrees", 180).value();
  EXPECT_EQ(view_.set("degrees", 301).error().kind(), ilk::ErrorKind::out_of_range);
  EXPECT_EQ(oven_.degrees(), 180);
}

TEST_F(Builder, AFreeFunctionServesAsAGetter) {
  EXPECT_EQ(view_.get<int>("fahrenheit").value(), 68);
  EXPECT_EQ(view_.set("fahrenheit", 1).error().kind(), ilk::ErrorKind::read_only);
}

TEST_F(Builder, AStaticGetterNeedsNoObject) { EXPECT_EQ(view_.type().get("made").value().as<int>().value(), 3); }

TEST_F(Builder, AnExtensionIsGivenTheObject) {
  view_.call("warm", ilk::named("by", 5)).value();
  EXPECT_EQ(oven_.degrees(), 25);
}

TEST_F(Builder, AnExtensionIsAsConstAsItsFirstParameter) {
  EXPECT_TRUE(view_.read_only().call("to_fahrenheit"));
  EXPECT_EQ(view_.read_only().call("warm", 5).error().kind(), ilk::ErrorKind::read_only);
}

TEST_F(Builder, BitFieldsOfBoolAndEnumAreFound) {
  view_.set("fan", Fan::fast).value();
  EXPECT_TRUE(oven_.fan == Fan::fast && !oven_.lit);
  EXPECT_EQ(view_.type().member("lit").value().bit_width(), 1U);
  EXPECT_EQ(view_.type().member("fan").value().bit_width(), 2U);
}

TEST_F(Builder, DefaultValuesFillWhatACallLeavesOut) {
  EXPECT_EQ(view_.call("bake").value().as<std::string>().value(), "bread 40");
  EXPECT_EQ(view_.call("bake", ilk::named("minutes", 5)).value().as<std::string>().value(), "bread 5");
}

TEST_F(Builder, ValuesThatAreNoScalarsOutliveTheBlock) {
  EXPECT_EQ(view_.get<std::string>("maker").value(), "Hestia");
  EXPECT_EQ(view_.set("maker", "x").error().kind(), ilk::ErrorKind::read_only);
  const auto* manual = view_.type().metadata().find<Manual>();
  ASSERT_NE(manual, nullptr);
  EXPECT_EQ(manual->url, std::string(40, 'x'));
}

TEST_F(Builder, AnAggregateCanBeGivenAConstructor) {
  const ilk::Value tray = ilk::type_of<Tray>().create(2, ilk::named("wide", 3)).value();
  EXPECT_EQ(tray.get<int>("columns").value(), 3);
}

}  // namespace builder_test
