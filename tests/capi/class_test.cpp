// Classes that are written in C, as C++ uses them.
#include <ilk/capi/casts.hpp>
#include <ilk/describe/native_class.hpp>
#include <ilk/objects.hpp>
#include <ilk/reflect/algorithms.hpp>

#include "support/expect.hpp"

namespace {

using ilk::ErrorKind;
using ilk::Value;
using ilk::testing::as;
using ilk::testing::fails;

class CModule : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(as<int>(notes.call("notes::alive")), 0); }

  [[nodiscard]] Value note_with(const std::string& text) const {
    Value note = type.create().value();
    note.call("write", text, 1).value();
    return note;
  }

  const ilk::Module notes = ilk::load(ILK_TEST_MODULES "/capi_notes.so").value();
  const ilk::Type& type = notes.type("notes::Note").value();
};

TEST_F(CModule, ListsItsClassesAndTheirMembers) {
  EXPECT_EQ(notes.name(), "notes");
  EXPECT_THAT(notes.types(), testing::ElementsAre(&type));
  EXPECT_EQ(ilk::find_type("notes::Note"), &type);
  EXPECT_EQ(type.kind(), ilk::Kind::structure);
  EXPECT_TRUE(type.has_hidden_state());
  EXPECT_EQ(type.member("stars")->metadata().doc, "Out of five");
  EXPECT_EQ(type.member("write")->overloads()[0]->signature(),
            "notes::Note::write(const std::string& text, int32 times)");
  EXPECT_EQ(*type.member("write")->overloads()[0]->result.type, ilk::type_of<std::uint8_t>());
}

TEST_F(CModule, ItsFieldsAreReadAndSetWithTheUsualChecks) {
  const Value note = type.create(ilk::named("stars", 4)).value();

  EXPECT_TRUE(fails(note.set("stars", 1.5), ErrorKind::out_of_range));
  EXPECT_EQ(note.get<int>("stars").value(), 4);
  EXPECT_EQ(as<int>(type.call("alive")), 1);
}

TEST_F(CModule, ItsMethodsTakeConvertedAndNamedArguments) {
  const Value note = type.create().value();

  EXPECT_EQ(as<int>(note.call("write", ilk::named("times", 2L), ilk::named("text", "ab"))), 4);
  EXPECT_EQ(as<std::string>(note.get("read").value().invoke()), "abab");
  EXPECT_TRUE(fails(note.call("write", 1, 1), ErrorKind::wrong_type, {"notes::Note::write", "text"}));
  EXPECT_TRUE(fails(note.call("write", "a"), ErrorKind::wrong_arguments));
  EXPECT_TRUE(fails(note.call("write", "a", -1), ErrorKind::out_of_range, {"Note::write: ink cannot be taken back"}));
  EXPECT_TRUE(fails(note.call("write", "a", 300), ErrorKind::out_of_range, {"its result"}));
}

TEST_F(CModule, ItsMethodsCheckTheirObject) {
  const Value note = note_with("hi");
  const ilk::View fixed = note.view().read_only();
  int number = 0;

  EXPECT_EQ(as<std::string>(fixed.call("read")), "hi");
  EXPECT_TRUE(fails(fixed.call("write", "a", 1), ErrorKind::read_only));
  EXPECT_TRUE(fails(type.call("read"), ErrorKind::wrong_receiver));
  EXPECT_TRUE(fails(type.member("read")->call(ilk::View(number)), ErrorKind::wrong_type));
}

TEST_F(CModule, ItsFunctionsCanChangeTheCallersObject) {
  const Value note = type.create().value();

  notes.call("notes::praise", note).value();

  EXPECT_EQ(note.get<int>("stars").value(), 1);
  EXPECT_TRUE(fails(notes.call("notes::praise", note.view().read_only()), ErrorKind::read_only));
}

TEST_F(CModule, CopiesAndAssignmentsShareNoBufferAndRetainListedFields) {
  const Value first = note_with("first");
  first.set("attachment", note_with("attached")).value();
  const Value copy = first.copy().value();
  const Value assigned = note_with("old");
  assigned.assign(first).value();

  first.call("write", "!", 1).value();
  first.set("attachment", nullptr).value();

  for (const Value& each : {copy, assigned}) {
    EXPECT_EQ(as<std::string>(each.call("read")), "first");
    EXPECT_EQ(as<std::string>(each.call("attachment.read")), "attached");
  }
}

TEST_F(CModule, AnAssignmentWhoseCopyFailsLeavesTheTargetAsItWas) {
  const Value target = note_with("old");
  const Value secret = note_with("secret");
  secret.set("attachment", note_with("attached")).value();

  EXPECT_TRUE(fails(target.assign(secret), ErrorKind::unsupported, {"not this one"}));
  EXPECT_EQ(as<std::string>(target.call("read")), "old");
}

TEST_F(CModule, ItsCallbacksServeTheGenericAlgorithms) {
  const std::string long_text(200, 'x');
  const Value note = note_with("hi");
  const ilk::Dict pages;
  pages.put(note, 12).value();

  EXPECT_TRUE(ilk::object_equal(note, note_with("hi")).value());
  EXPECT_FALSE(ilk::object_equal(note, note_with("ho")).value());
  EXPECT_FALSE(ilk::object_equal(note, Value::of(2)).value());
  EXPECT_TRUE(ilk::deep_equal(note, ilk::deep_copy(note).value()).value());
  EXPECT_TRUE(pages.contains(note_with("hi")).value());
  EXPECT_EQ(ilk::description(note_with(long_text)).value(), long_text);
  EXPECT_EQ(ilk::debug_description(note).value(), "<Note hi>");
}

TEST_F(CModule, ThatIsInconsistentIsRefusedWholeWithTheReason) {
  EXPECT_TRUE(fails(ilk::load(ILK_TEST_MODULES "/capi_broken.so"), ErrorKind::no_such_type,
                    {"capi_broken.so", "notes::alive", "int31"}));
  EXPECT_EQ(ilk::find_type("broken::Note"), nullptr);
}

struct Point {
  double x;
  double y;
};

/// A consistent class, for a test to spoil.
struct Draft {
  explicit Draft(const char* name) {
    spec.size = sizeof spec;
    spec.name = name;
    spec.instance_size = sizeof(Point);
    spec.instance_align = alignof(Point);
    spec.fields = fields;
    spec.methods = methods;
  }

  IlkClassSpec spec{};
  std::uint64_t newer_member = 0;
  IlkFieldSpec fields[3] = {{"x", "double", 0, 0, nullptr, nullptr}, {"y", "double", 8, 0, nullptr, nullptr}, {}};
  IlkFunctionSpec methods[2] = {};
};

TEST(CClass, ThatIsInconsistentIsRefusedWithTheReason) {
  const std::pair<const char*, void (*)(Draft&)> faults[] = {
      {"no sizeof(IlkClassSpec)", [](Draft& draft) { draft.spec.size = 16; }},
      {"newer ilk", [](Draft& draft) { draft.spec.size += 8, draft.newer_member = 1; }},
      {"no name", [](Draft& draft) { draft.spec.name = nullptr; }},
      {"not an identifier", [](Draft& draft) { draft.spec.name = "a::\xff"; }},
      {"another type has that name", [](Draft& draft) { draft.spec.name = "int32"; }},
      {"not a power of two", [](Draft& draft) { draft.spec.instance_align = 12; }},
      {"multiple of its alignment", [](Draft& draft) { draft.spec.instance_size = 20; }},
      {"`equal` but no `hash`", [](Draft& draft) { draft.spec.equal = [](const void*, const void*) { return true; }; }},
      {"field \"y\": a float64 at offset 16 lies outside", [](Draft& draft) { draft.fields[1].offset = 16; }},
      {"lies outside", [](Draft& draft) { draft.fields[1].offset = SIZE_MAX - 7; }},
      {"misaligned", [](Draft& draft) { draft.fields[0].offset = 4; }},
      {"overlaps \"x\"", [](Draft& draft) { draft.fields[1].offset = 0; }},
      {"field \"x\": it is named twice", [](Draft& draft) { draft.fields[1].name = "x"; }},
      {"did you mean \"double\"", [](Draft& draft) { draft.fields[0].type_name = "duoble"; }},
      {"size of Spoilt is not known", [](Draft& draft) { draft.fields[0].type_name = "Spoilt"; }},
      {"method \"x\": it is named twice", [](Draft& draft) { draft.methods[0].name = "x"; }},
      {"no callback", [](Draft& draft) { draft.methods[0].name = "norm"; }},
  };
  for (const auto& [reason, spoil] : faults) {
    Draft draft("Spoilt");
    spoil(draft);
    const auto registered = ilk::register_class(draft.spec);
    ASSERT_FALSE(registered) << reason;
    EXPECT_THAT(registered.error().message(), testing::HasSubstr(reason));
  }
  EXPECT_TRUE(ilk::register_class(Draft("Spoilt").spec));
}

TEST(CClass, MayComeFromAnOlderOrANewerHeader) {
  Draft older("Older"), newer("Newer");
  older.spec.size = offsetof(IlkClassSpec, init);
  older.spec.finalize = [](void*) { ADD_FAILURE() << "it lies beyond the size"; };
  newer.spec.size += sizeof newer.newer_member;

  for (const Draft* draft : {&older, &newer})
    EXPECT_EQ(ilk::register_class(draft->spec).value().create(1, 2).value().get<double>("y").value(), 2);
}

TEST(CClass, OfPlainFieldsIsComparedAndCopiedFieldByField) {
  const ilk::Type& type = ilk::register_class(Draft("Plain").spec).value();
  const Value point = type.create(1, 2).value();

  EXPECT_FALSE(type.has_hidden_state());
  EXPECT_TRUE(ilk::deep_equal(point, point.copy().value()).value());
  EXPECT_FALSE(ilk::deep_equal(point, type.create(1, 3).value()).value());
}

TEST(CClass, WhoseInitFailsIsNotFinalizedAndWithoutCopyIsNotCopied) {
  Draft draft("Stillborn");
  draft.spec.init = [](void*, IlkError** error) {
    return *error = ilk_error_create(ILK_ERROR_SYNTAX, "no room"), false;
  };
  draft.spec.finalize = [](void*) { ADD_FAILURE() << "it never began"; };
  const ilk::Type& type = ilk::register_class(draft.spec).value();

  EXPECT_TRUE(fails(type.create(), ErrorKind::syntax, {"no room"}));
  EXPECT_FALSE(type.is_copyable());
}

TEST(CClass, MayKeepItsOwnCount) {
  static int finalized = 0;
  Draft draft("SelfCounted");
  draft.spec.init = [](void* self, IlkError**) { return static_cast<Point*>(self)->x = 1, true; };
  draft.spec.count = [](void* self, int change) {
    return static_cast<std::uint64_t>(static_cast<Point*>(self)->x += change);
  };
  draft.spec.finalize = [](void*) { ++finalized; };
  {
    const Value first = ilk::register_class(draft.spec).value().create().value();
    const std::vector<Value> more(2, first);
    EXPECT_EQ(static_cast<const Point*>(first.address())->x, 3);
    EXPECT_EQ(first.raw().object()->retain_count(), 3);
    EXPECT_EQ(finalized, 0);
  }
  EXPECT_EQ(finalized, 1);
}

TEST(CClass, GetsANewIdHoweverManyThereAre) {
  std::uint32_t last = 0;
  for (int count = 0; count < 3000; ++count) {
    const std::string name = "Many" + std::to_string(count);
    const std::uint32_t id = ilk::register_class(Draft(name.c_str()).spec).value().id();
    ASSERT_GT(id, last);
    last = id;
  }
  EXPECT_EQ(ilk::type("Many2999").value().create(1, 2).value().get<double>("x").value(), 1);
}

}  // namespace
