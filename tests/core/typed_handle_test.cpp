// String, Data, Array and Dict as fields, parameters and results.
#include <map>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace typed_handles {

using ilk::ErrorKind;
using namespace ilk::testing;

struct Parcel {
  ilk::String label;
  ilk::Data stamp;
  ilk::Array items;
  ilk::Dict notes;
};

std::size_t measure(const ilk::Array& items) { return items.size(); }
std::size_t measure_text(ilk::String text) { return 100 + text.size(); }
ilk::Dict noted(ilk::Dict notes) { return notes.put("seen", true).value(), notes; }

ILK_MODULE(typed_handles, m) {
  m.type<Parcel>("Parcel")
      .field<&Parcel::label>("label")
      .field<&Parcel::stamp>("stamp")
      .field<&Parcel::items>("items")
      .field<&Parcel::notes>("notes");
  m.function<&measure>("measure").function<&measure_text>("measure").function<&noted>("noted");
}

ILK_TEST_FIXTURE(TypedHandle, typed_handles);

TEST_F(TypedHandle, AFieldSharesTheObjectThatItIsSetTo) {
  Parcel parcel;
  const ilk::Array items = ilk::Array::of(1, "two");
  ilk::View(parcel).set("items", items).value();
  ilk::View(parcel).get("items")->append(3).value();
  EXPECT_EQ(items.size(), 3U);
  EXPECT_EQ(ilk::View(parcel).get<ilk::Array>("items").value().address(), items.address());
  EXPECT_EQ(ilk::View(parcel).get<std::string>("items[1]").value(), "two");
}

TEST_F(TypedHandle, AFieldTakesWhatConvertsToItsType) {
  Parcel parcel;
  const ilk::View view(parcel);
  view.set("label", "fragile").value();
  view.set("stamp", std::vector{1, 2}).value();
  view.set("notes", std::map<std::string, int>{{"kg", 3}}).value();
  EXPECT_EQ(parcel.label.text(), "fragile");
  EXPECT_EQ(parcel.stamp.bytes()[1], 2);
  EXPECT_EQ(parcel.notes.find("kg")->as<int>().value(), 3);
}

TEST_F(TypedHandle, AFieldRefusesAnythingElse) {
  Parcel parcel{.label = ILK_STRING("kept"), .stamp = {}, .items = {}, .notes = {}};
  const ilk::View view(parcel);
  const ilk::Value number = ilk::Value::of(1);
  EXPECT_TRUE(fails(view.set("label", 1), ErrorKind::wrong_type, {"expected ilk::String, got int32"}));
  EXPECT_TRUE(fails(view.set("label", ilk::View(ilk::type_of<ilk::Value>(), &number)), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(view.set("label", nullptr), ErrorKind::null_value));
  EXPECT_TRUE(fails(view.set("label", "\xff"), ErrorKind::syntax));
  EXPECT_TRUE(fails(view.set("notes", ilk::Array()), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(ilk::convert(number, ilk::type_of<ilk::Dict>()), ErrorKind::wrong_type));
  EXPECT_EQ(parcel.label.text(), "kept");
}

TEST_F(TypedHandle, ChoosesAnOverloadAndIsGivenBackAsItsObject) {
  const ilk::Dict notes;
  EXPECT_EQ(as<int>(module.call("measure", ilk::Array::of(1, 2))), 2);
  EXPECT_EQ(as<int>(module.call("measure", "abc")), 103);
  EXPECT_EQ(module.call("noted", notes).value().address(), notes.address());
  EXPECT_EQ(notes.size(), 1U);
}

TEST_F(TypedHandle, IsCopiedAndComparedByTheDeepAlgorithms) {
  Parcel parcel;
  parcel.items.append(1).value();
  const ilk::Value copy = ilk::deep_copy(ilk::View(parcel)).value();
  EXPECT_TRUE(ilk::deep_equal(copy, ilk::View(parcel)).value());
  parcel.items.append(2).value();
  EXPECT_EQ(ilk::describe(copy).value(), R"(Parcel{label: "", stamp: [], items: [1], notes: {}})");
}

}  // namespace typed_handles
