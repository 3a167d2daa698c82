// The hooks and descriptors of the class model, whose answers are CPython's; the same from C; and the core's rules for
// creating aggregates and for reaching elements by path.
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <ilk/ilk.h>
#include <ilk/capi/casts.hpp>
#include <ilk/classes.hpp>
#include <ilk/describe.hpp>
#include <ilk/reflect.hpp>

#include "support/expect.hpp"

namespace class_protocol {

struct Parcel {
  std::unique_ptr<int> content;
  std::uint8_t weight = 0;
  std::vector<std::uint8_t> sides;
};

struct Reading {
  int sensor = 0;
  union {
    int steps = 0;
    float degrees;
  };
};

}  // namespace class_protocol

ILK_MODULE(class_protocol, m) {
  using class_protocol::Parcel;
  using class_protocol::Reading;
  m.type<Parcel>("Parcel").field<&Parcel::content>("content").field<&Parcel::weight>("weight").field<&Parcel::sides>(
      "sides");
  m.type<Reading>("Reading").field<&Reading::sensor>("sensor").field<&Reading::steps>("steps").field<&Reading::degrees>(
      "degrees");
}

ILK_TEST_FIXTURE(AggregateCreation, class_protocol);

namespace class_protocol {

using ilk::Arguments;
using ilk::Class;
using ilk::ErrorKind;
using ilk::Self;
using ilk::Site;
using ilk::Value;
using ilk::View;
using ::testing::ElementsAre;
using namespace ilk::testing;
using Log = std::vector<std::string>;

Class define(std::string_view name, const ilk::Bases& bases = {}, ilk::Namespace body = {}) {
  return ilk::make_class(name, bases, std::move(body)).value();
}

Value instance_with(ilk::Namespace body) { return define("Owner", {}, std::move(body)).create().value(); }

Log names_of(const std::vector<Class>& classes) {
  Log names;
  for (const Class& each : classes) names.emplace_back(each.name());
  return names;
}

TEST(Binding, AClassMethodGetsTheClassThatItWasReachedFrom) {
  const Class base = define("Base", {}, {{"who", ilk::class_method([](const Class& type) { return type.name(); })}});
  const Class derived = define("Derived", {base});
  const Value object = derived.create().value();
  EXPECT_EQ(as<std::string>(base.call("who")), "Base");
  EXPECT_EQ(as<std::string>(derived.call("who")), "Derived");
  EXPECT_EQ(as<std::string>(object.call("who")), "Derived");
  EXPECT_EQ(ilk::as_class(ilk::bound_self(object.get("who").value())).value(), derived);
  derived.set("who", ilk::class_method([](Self self) { return as<std::string>(self.super().call("who")) + "!"; }))
      .value();
  EXPECT_EQ(as<std::string>(define("Leaf", {derived}).call("who")), "Leaf!");
}

TEST(Binding, AStaticMethodBindsNothingAndTheDictHidesIt) {
  const Value object = instance_with({{"twice", ilk::static_method([](int n) { return 2 * n; })}});
  EXPECT_EQ(as<int>(object.call("twice", 2)), 4);
  EXPECT_EQ(as<int>(ilk::class_of(object).call("twice", 3)), 6);
  EXPECT_EQ(as<int>(object.get("twice")->invoke(4)), 8);
  EXPECT_TRUE(fails(object.call("twice"), ErrorKind::wrong_arguments, {"Owner.twice"}));
  object.set("twice", 5).value();
  EXPECT_EQ(as<int>(object.get("twice")), 5);
}

TEST(Binding, AMethodCannotBeMadeFromOrOverwrittenByAnotherKindOfCallable) {
  const Value object = instance_with({{"one", [](Self) { return 1; }}});
  const Value plain = ilk::class_of(object).get("one").value();
  const Value bound = object.get("one").value();
  EXPECT_TRUE(fails(plain.assign(bound), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(bound.assign(plain), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(bound.assign(nullptr), ErrorKind::null_value));
  EXPECT_FALSE(bound.type().create(plain).ok());
  EXPECT_EQ(as<int>(bound.invoke()), 1);
}

TEST(Binding, AFunctionBindsThroughAnInstanceAndNotThroughItsClass) {
  const Value object = instance_with({{"n", 1}, {"add", [](Self self, int n) { return as<int>(self.get("n")) + n; }}});
  const Value bound = object.get("add").value();
  object.set("n", 10).value();
  EXPECT_EQ(ilk::bound_self(bound).address(), object.address());
  EXPECT_EQ(as<int>(bound.invoke(2)), 12);
  EXPECT_EQ(ilk::role_of(ilk::class_of(object).get("add").value()), ilk::Role::method);
  EXPECT_EQ(as<int>(ilk::class_of(object).call("add", object, 3)), 13);
}

TEST(Binding, APropertyRunsItsSetterAndItsDeleter) {
  const Value object =
      instance_with({{"x", ilk::property([](Self self) { return self.get("kept"); },
                                         [](Self self, int n) { return self.set("kept", 2 * n); },
                                         [](Self self) { return ilk::remove_attribute(self, "kept"); })}});
  object.set("x", 4).value();
  EXPECT_EQ(as<int>(object.get("x")), 8);
  ilk::remove_attribute(object, "x").value();
  EXPECT_TRUE(fails(object.get("x"), ErrorKind::no_such_member, {"kept"}));
  EXPECT_EQ(ilk::role_of(ilk::class_of(object).get("x").value()), ilk::Role::property);
}

const auto get_one = [](Self, View, View) { return 1; };

TEST(UserDescriptor, GetsTheInstanceOrNoneAndTheClassThatWasAsked) {
  const Value descriptor =
      instance_with({{"__get__", [](Self, View instance, const Class& owner) {
                        return (instance.is_void() ? "class " : "instance of ") + std::string(owner.name());
                      }}});
  const Class derived = define("Derived", {define("Base", {}, {{"x", descriptor}})});
  const Value object = derived.create().value();
  EXPECT_EQ(as<std::string>(derived.get("x")), "class Derived");
  EXPECT_EQ(as<std::string>(object.get("x")), "instance of Derived");
  object.set("own", descriptor).value();
  EXPECT_EQ(object.get("own").value().address(), descriptor.address());
}

TEST(UserDescriptor, WithOnlyGetYieldsToTheDictUntilItGainsSet) {
  const Value descriptor = instance_with({{"__get__", get_one}});
  const Value object = instance_with({{"x", descriptor}});
  const Site x("x");
  EXPECT_EQ(as<int>(x.get(object)), 1);
  object.set("x", 2).value();
  for (int use = 0; use < 2; ++use) EXPECT_EQ(as<int>(x.get(object)), 2);
  ilk::class_of(descriptor).set("__set__", [](Self, View, View) {}).value();
  EXPECT_EQ(as<int>(object.get("x")), 1);
  EXPECT_EQ(as<int>(x.get(object)), 1);
}

TEST(UserDescriptor, WithSetAndDeleteComesBeforeTheDictAndIsReplacedOnItsClass) {
  Log log;
  const Value descriptor =
      instance_with({{"__get__", get_one},
                     {"__set__", [&](Self, View, int n) { log.push_back("set " + std::to_string(n)); }},
                     {"__delete__", [&](Self, View) { log.emplace_back("delete"); }}});
  const Value object = instance_with({{"x", descriptor}});
  ilk::dict_set(object, "x", Value::of(2)).value();
  object.set("x", 3).value();
  ilk::remove_attribute(object, "x").value();
  EXPECT_EQ(as<int>(object.get("x")), 1);
  ilk::class_of(object).set("x", 4).value();
  EXPECT_EQ(as<int>(object.get("x")), 2);
  EXPECT_THAT(log, ElementsAre("set 3", "delete"));
}

TEST(UserDescriptor, WithOnlySetLeavesReadingToTheDict) {
  const Value descriptor = instance_with(
      {{"__set__", [](Self, View instance, int n) { return ilk::dict_set(instance, "x", Value::of(n + 1)); }}});
  const Value object = instance_with({{"x", descriptor}});
  EXPECT_EQ(object.get("x").value().address(), descriptor.address());
  object.set("x", 1).value();
  EXPECT_EQ(as<int>(object.get("x")), 2);
  EXPECT_TRUE(fails(ilk::remove_attribute(object, "x"), ErrorKind::read_only, {"Owner.x"}));
}

TEST(UserDescriptor, WithDeleteAndNoSetIsStillADataDescriptor) {
  const Value object = instance_with({{"x", instance_with({{"__get__", get_one}, {"__delete__", [](Self, View) {}}})}});
  ilk::dict_set(object, "x", Value::of(2)).value();
  EXPECT_EQ(as<int>(object.get("x")), 1);
  EXPECT_TRUE(fails(object.set("x", 3), ErrorKind::read_only, {"Owner.x"}));
}

TEST(AttributeHook, GetattributeSeesReadsAndCallsButNotSpecialMethods) {
  Log log;
  const Value object = instance_with({{"x", 1},
                                      {"method", [](Self) { return 2; }},
                                      {"__call__", [](Self) { return 3; }},
                                      {"__getattribute__", [&](Self self, const std::string& name) {
                                         log.push_back(name);
                                         return self.super().call("__getattribute__", name);
                                       }}});
  const Site x("x");
  for (int use = 0; use < 2; ++use) EXPECT_EQ(as<int>(x.get(object)), 1);
  EXPECT_EQ(as<int>(object.call("method")), 2);
  EXPECT_EQ(as<int>(object.invoke()), 3);
  EXPECT_EQ(as<int>(ilk::class_of(object).get("x")), 1);
  EXPECT_THAT(log, ElementsAre("x", "x", "method"));
}

TEST(AttributeHook, GetattrFollowsOnlyAMissingAttribute) {
  const Value object =
      instance_with({{"missing", ilk::property([](Self self) { return ilk::remove_attribute(self, "absent"); })},
                     {"broken", ilk::property([](Self) { return Value::of(300).as<std::uint8_t>(); })},
                     {"__getattribute__",
                      [](Self self, std::string_view name) { return self.super().call("__getattribute__", name); }},
                     {"__getattr__", [](Self, const std::string& name) { return "no " + name; }}});
  EXPECT_EQ(as<std::string>(object.get("other")), "no other");
  EXPECT_EQ(as<std::string>(object.get("missing")), "no missing");
  EXPECT_TRUE(fails(object.get("broken"), ErrorKind::out_of_range));
}

TEST(AttributeHook, SetattrAndDelattrAreInheritedAndReachASiteThatIsInUse) {
  Log log;
  const Class base = define("Base");
  const Value object = define("Derived", {base}).create().value();
  const Site x("x");
  for (const int n : {1, 2, 3}) x.set(object, n).value();
  const auto set_double = [&](Self self, const std::string& name, int n) {
    log.push_back("set " + name);
    return self.super().call("__setattr__", name, 2 * n);
  };
  const auto remove = [&](Self self, const std::string& name) {
    log.push_back("delete " + name);
    return self.super().call("__delattr__", name);
  };
  base.set("__setattr__", set_double).value();
  base.set("__delattr__", remove).value();

  x.set(object, 4).value();
  EXPECT_EQ(as<int>(object.get("x")), 8);
  ilk::remove_attribute(object, "x").value();
  EXPECT_TRUE(fails(ilk::remove_attribute(object, "x"), ErrorKind::no_such_member));
  ilk::remove_attribute(base, "__setattr__").value();
  x.set(object, 5).value();
  EXPECT_EQ(as<int>(object.get("x")), 5);
  EXPECT_THAT(log, ElementsAre("set x", "delete x", "delete x"));
}

TEST(MetaclassRule, CallWrapsNewAndInitWhichBothGetTheArguments) {
  Log log;
  const Class meta = define("Meta", {ilk::type_class()}, {{"__call__", [&](Self self, int n) {
                                                             log.emplace_back("call");
                                                             return self.super().call("__call__", n + 1);
                                                           }}});
  ilk::Namespace body{{"__new__",
                       [&](Self self, int n) {
                         log.push_back("new " + std::to_string(n));
                         return self.super().call("__new__", self);
                       }},
                      {"__init__", [&](Self, int n) { log.push_back("init " + std::to_string(n)); }}};
  const Class made = ilk::make_class("Made", {}, std::move(body), meta).value();
  EXPECT_TRUE(made.create(1).value().is_a(made));
  EXPECT_THAT(log, ElementsAre("call", "new 2", "init 2"));
}

TEST(MetaclassRule, TheMostDerivedIsChosenAndServesTheClassButNotItsInstances) {
  const Class meta = define("Meta", {ilk::type_class()}, {{"x", ilk::property([](Self) { return 1; })}, {"y", 2}});
  const Class finer = define("Finer", {meta});
  const Class both = define(
      "Both", {ilk::make_class("A", {}, {}, meta).value(), ilk::make_class("B", {}, {}, finer).value()}, {{"x", 3}});
  const Value object = both.create().value();
  EXPECT_EQ(ilk::class_of(both), finer);
  EXPECT_EQ(as<int>(both.get("x")), 1);
  EXPECT_EQ(as<int>(both.get("y")), 2);
  EXPECT_EQ(as<int>(object.get("x")), 3);
  EXPECT_TRUE(fails(object.get("y"), ErrorKind::no_such_member));
}

TEST(Lineage, IsListedInC3OrderAndLosesASubclassThatHasEnded) {
  const Class d = define("D"), e = define("E"), f = define("F");
  const Class b = define("B", {d, e}), c = define("C", {d, f});
  {
    const Class a = define("A", {b, c});
    EXPECT_THAT(names_of(a.mro()), ElementsAre("A", "B", "C", "D", "E", "F", "object"));
    EXPECT_TRUE(a.derives_from(f));
    EXPECT_FALSE(b.derives_from(f));
    EXPECT_THAT(names_of(b.subclasses()), ElementsAre("A"));
  }
  EXPECT_TRUE(b.subclasses().empty());
  EXPECT_THAT(names_of(d.subclasses()), ElementsAre("B", "C"));
}

TEST(Lineage, ASubclassOfASlottedClassHasADictAndSoAnotherLayout) {
  const Class slotted = define("Slotted", {}, {ilk::slots({"x"})});
  const Value object = define("Open", {slotted}).create().value();
  for (const char* name : {"x", "y"}) object.set(name, 1).value();
  EXPECT_EQ(ilk::dict_of(object).value().size(), 1U);
  ilk::remove_attribute(object, "x").value();
  EXPECT_TRUE(fails(object.get("x"), ErrorKind::no_such_member));
  EXPECT_TRUE(fails(ilk::set_class(object, slotted), ErrorKind::wrong_type, {"Open", "Slotted"}));
}

TEST(InstanceDict, KeepsEachInstancesOwnValuesPastTheSharedKeys) {
  const Class type = define("T");
  const Value up = type.create().value(), down = type.create().value();
  const auto key = [](int i) { return "key" + std::to_string(i); };
  for (int i = 0; i < 50; ++i) {
    up.set(key(i), i).value();
    down.set(key(49 - i), i).value();
  }
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(as<int>(up.get(key(i))), i);
    ilk::remove_attribute(up, key(i)).value();
    EXPECT_EQ(as<int>(down.get(key(i))), 49 - i);
  }
  EXPECT_EQ(ilk::dict_of(up).value().size(), 0U);
  EXPECT_TRUE(fails(type.create()->get(key(0)), ErrorKind::no_such_member));
}

struct Turnstile {
  static inline int alive = 0;
  std::int32_t count;
};

const IlkType* turnstile_type() {
  const auto turn = [](void* self, const IlkArguments*, IlkValue* result, IlkError**) {
    *result = ilk_int32(++static_cast<Turnstile*>(self)->count);
    return true;
  };
  const IlkFieldSpec fields[] = {{"count", "int32", offsetof(Turnstile, count), 0, nullptr, nullptr}, {}};
  const IlkFunctionSpec methods[] = {{"turn", turn, "int32", nullptr, 0, nullptr, nullptr}, {}};
  IlkClassSpec spec{};
  spec.size = sizeof spec;
  spec.name = "class_protocol::Turnstile";
  spec.instance_size = sizeof(Turnstile);
  spec.instance_align = alignof(Turnstile);
  spec.fields = fields;
  spec.methods = methods;
  spec.init = [](void* self, IlkError**) {
    static_cast<Turnstile*>(self)->count = 10;
    ++Turnstile::alive;
    return true;
  };
  spec.finalize = [](void*) { --Turnstile::alive; };
  static const IlkType* const type = ilk_class_register(&spec, nullptr);
  return type;
}

TEST(BaseFromC, GivesItsFieldsMethodsAndLifecycleToASubclass) {
  ASSERT_NE(turnstile_type(), nullptr);
  const ilk::Type& base = *ilk::from_c(turnstile_type());
  const Class gate = define("Gate", {base}, {{"turn", [](Self self) { return -as<int>(self.super().call("turn")); }}});
  Value object = gate.create().value();
  EXPECT_EQ(Turnstile::alive, 1);
  EXPECT_TRUE(object.is_a(base));
  EXPECT_EQ(as<int>(object.call("turn")), -11);
  object.set("count", 20).value();
  object.set("extra", 1).value();
  EXPECT_TRUE(fails(object.set("count", 1.5), ErrorKind::out_of_range));
  const void* inner = ilk_value_get_instance(ilk::to_c(object.view()), turnstile_type(), nullptr);
  ASSERT_NE(inner, nullptr);
  EXPECT_EQ(static_cast<const Turnstile*>(inner)->count, 20);
  object = {};
  EXPECT_EQ(Turnstile::alive, 0);
}

/// Keeps the references that the C API gives until the test ends.
class ModelFromC : public ::testing::Test {
 protected:
  ~ModelFromC() override {
    for (const IlkValue value : values_) ilk_value_release(value);
    for (const IlkType* type : classes_) ilk_class_release(type);
  }

  /// What `function(arguments..., &out, error)` gives.
  template <class Function, class... Args>
  IlkValue take(Function function, Args... arguments) {
    IlkValue out{};
    EXPECT_TRUE(function(arguments..., &out, nullptr));
    return values_.emplace_back(out);
  }

  template <class Function, class... Args>
  std::int32_t number(Function function, Args... arguments) {
    std::int32_t out = -1;
    EXPECT_TRUE(ilk_value_to_int32(take(function, arguments...), &out, nullptr));
    return out;
  }

  /// The kind of error that `function(arguments..., &error)` fails with, or -1.
  template <class Function, class... Args>
  static int refusal(Function function, Args... arguments) {
    IlkError* error = nullptr;
    if (function(arguments..., &error)) return -1;
    const int kind = ilk_error_get_kind(error);
    ilk_error_release(error);
    return kind;
  }

  IlkValue method(IlkMethodCallback callback) { return take(ilk_method_create, callback, nullptr, nullptr); }
  IlkValue instance(const IlkType* type) { return take(ilk_value_create, type, nullptr); }

  const IlkType* create(const IlkClassDefinition& definition) {
    return classes_.emplace_back(ilk_class_create(&definition, nullptr));
  }
  const IlkType* create(std::initializer_list<IlkAttribute> body, const IlkType* base = ilk_class_get_object()) {
    return create({"Made", &base, 1, body.begin(), body.size(), nullptr, 0, nullptr});
  }

  const IlkText x = ilk_text("x");

 private:
  std::vector<IlkValue> values_;
  std::vector<const IlkType*> classes_;
};

bool give_first(void*, const IlkType*, const IlkArguments* all, IlkValue* result, IlkError**) {
  *result = ilk_value_retain(all->count == 0 ? ilk_int32(0) : all->values[0]);
  return true;
}

TEST_F(ModelFromC, HasClassMethodsAndStaticMethods) {
  const IlkValue first = method(give_first);
  const IlkType* derived = create({}, create({{"of_class", take(ilk_class_method_create, first)},
                                              {"of_nothing", take(ilk_static_method_create, first)}}));
  const IlkValue object = instance(derived);
  EXPECT_EQ(ilk_value_as_class(take(ilk_value_call, object, ilk_text("of_class"), nullptr)), derived);
  EXPECT_EQ(number(ilk_value_call, object, ilk_text("of_nothing"), nullptr), 0);
  EXPECT_EQ(refusal(ilk_class_method_create, ilk_int32(1), nullptr), ILK_ERROR_WRONG_TYPE);
}

TEST_F(ModelFromC, AMethodThatCopiesAnExpiringArgumentDoesNotEmptyIt) {
  const IlkValue twice = method([](void*, const IlkType*, const IlkArguments* all, IlkValue* copy, IlkError** error) {
    return ilk_value_copy(all->values[1], nullptr, error) && ilk_value_copy(all->values[1], copy, error);
  });
  const ilk::View object = ilk::from_c(instance(create({{"twice", twice}})));
  EXPECT_EQ(as<std::string>(object.call("twice", std::string("kept"))), "kept");
}

TEST_F(ModelFromC, HasPropertiesOverTheInstancesDict) {
  const IlkValue getter = method([](void*, const IlkType*, const IlkArguments* all, IlkValue* out, IlkError** error) {
    return ilk_instance_copy_entry(all->values[0], ilk_text("kept"), out, error);
  });
  const IlkValue setter = method([](void*, const IlkType*, const IlkArguments* all, IlkValue*, IlkError** error) {
    return ilk_instance_set_entry(all->values[0], ilk_text("kept"), all->values[1], error);
  });
  const IlkValue object = instance(create({{"x", take(ilk_property_create, getter, setter, ilk_void())}}));
  ASSERT_TRUE(ilk_value_set_attr(object, x, ilk_int32(7), nullptr));
  EXPECT_EQ(number(ilk_value_copy_attr, object, x), 7);
  EXPECT_EQ(refusal(ilk_value_remove_attr, object, x), ILK_ERROR_READ_ONLY);
  const IlkValue dict = take(ilk_value_copy_namespace, object);
  IlkAttribute entry{};
  ASSERT_TRUE(ilk_namespace_get_at(dict, 0, &entry));
  EXPECT_STREQ(entry.name, "kept");
  EXPECT_FALSE(ilk_namespace_get_at(dict, 1, &entry));
  EXPECT_TRUE(ilk_instance_remove_entry(object, ilk_text("kept"), nullptr));
  EXPECT_EQ(refusal(ilk_value_copy_attr, object, x, nullptr), ILK_ERROR_NO_SUCH_MEMBER);
}

TEST_F(ModelFromC, HasTypedSlotsThatASiteSets) {
  const IlkSlot slot{"x", ilk_get_type("uint8", nullptr)};
  const IlkValue object = instance(create({"Point", nullptr, 0, nullptr, 0, &slot, 1, nullptr}));
  IlkSite* site = ilk_site_create(x, nullptr);
  EXPECT_TRUE(ilk_site_set_attr(site, object, ilk_int32(7), nullptr));
  EXPECT_EQ(refusal(ilk_site_set_attr, site, object, ilk_int32(300)), ILK_ERROR_OUT_OF_RANGE);
  EXPECT_EQ(number(ilk_site_copy_attr, site, object), 7);
  EXPECT_EQ(refusal(ilk_value_set_attr, object, ilk_text("y"), ilk_int32(1)), ILK_ERROR_NO_SUCH_MEMBER);
  ilk_site_release(site);
}

TEST_F(ModelFromC, HasMetaclassesThatEditTheNamespace) {
  const auto edit = [](void*, const IlkType* owner, const IlkArguments* all, IlkValue* result, IlkError** error) {
    const IlkValue body = all->values[all->count - 1];
    return ilk_namespace_erase(body, ilk_text("draft"), error) &&
           ilk_namespace_set(body, ilk_text("x"), ilk_int32(2), error) &&
           ilk_super_call(owner, all->values[0], ilk_text("__new__"), all, result, error);
  };
  const IlkType* meta = create({{"__new__", method(edit)}}, ilk_class_get_type());
  const IlkAttribute draft{"draft", ilk_int32(1)};
  IlkClassDefinition definition{"Edited", nullptr, 0, &draft, 1, nullptr, 0, meta};
  const IlkValue edited = ilk_class_as_value(create(definition));
  EXPECT_EQ(ilk_value_get_class(edited), meta);
  EXPECT_EQ(number(ilk_value_copy_attr, edited, x), 2);
  EXPECT_EQ(refusal(ilk_value_copy_attr, edited, ilk_text("draft"), nullptr), ILK_ERROR_NO_SUCH_MEMBER);
  definition.attribute_count = 0;
  EXPECT_EQ(refusal(ilk_class_create, &definition), ILK_ERROR_NO_SUCH_KEY);
}

TEST_F(ModelFromC, AssignsBasesAndClasses) {
  const IlkType* one = create({{"x", ilk_int32(1)}});
  const IlkType* two = create({{"x", ilk_int32(2)}});
  const IlkType* derived = create({}, one);
  const IlkValue object = instance(derived);
  EXPECT_EQ(number(ilk_value_copy_attr, object, x), 1);
  ASSERT_TRUE(ilk_class_set_bases(derived, &two, 1, nullptr));
  EXPECT_EQ(number(ilk_value_copy_attr, object, x), 2);
  ASSERT_TRUE(ilk_value_set_class(object, one, nullptr));
  EXPECT_EQ(number(ilk_value_copy_attr, object, x), 1);
  EXPECT_FALSE(ilk_value_is_a(object, two));
}

TEST_F(ModelFromC, EndsAMethodsContextOnFailureOrWhenItsClassIsCleared) {
  static int ended;  // The fixture may keep the method past a failed test.
  ended = 0;
  void (*const end)(void*) = [](void* context) { ++*static_cast<int*>(context); };
  EXPECT_EQ(refusal(ilk_method_create, nullptr, &ended, end, nullptr), ILK_ERROR_NULL_VALUE);
  EXPECT_EQ(ended, 1);
  IlkValue first{};
  ASSERT_TRUE(ilk_method_create(give_first, &ended, end, &first, nullptr));
  const IlkType* type = create({{"first", first}});
  ilk_value_release(first);
  EXPECT_EQ(ended, 1);
  EXPECT_TRUE(ilk_class_clear(type, nullptr));
  EXPECT_EQ(ended, 2);
}

TEST_F(AggregateCreation, LeavesAMovedArgumentAloneWhenALaterOneIsRefused) {
  const ilk::Type& parcel = ilk::type_of<Parcel>();
  auto content = std::make_unique<int>(5);
  const int* address = content.get();
  // NOLINTBEGIN(bugprone-use-after-move): a refused call must not move.
  EXPECT_TRUE(fails(parcel.create(std::move(content), 300), ErrorKind::out_of_range, {"Parcel", "weight"}));
  ASSERT_EQ(content.get(), address);
  EXPECT_TRUE(fails(parcel.create(std::move(content), ilk::named("wieght", 1)), ErrorKind::no_such_member));
  ASSERT_EQ(content.get(), address);
  EXPECT_TRUE(fails(parcel.create(std::move(content), std::string("heavy")), ErrorKind::wrong_type, {"weight"}));
  ASSERT_EQ(content.get(), address);
  EXPECT_TRUE(fails(parcel.create(std::move(content), 3, std::vector{300}), ErrorKind::out_of_range, {"sides"}));
  ASSERT_EQ(content.get(), address);
  const Value made = parcel.create(std::move(content), 3).value();
  // NOLINTEND(bugprone-use-after-move)
  EXPECT_EQ(made.as<Parcel&>()->content.get(), address);
  EXPECT_EQ(made.as<Parcel&>()->weight, 3);
}

TEST_F(AggregateCreation, TakesOnlyOneMemberOfAUnion) {
  const ilk::Type& reading = ilk::type_of<Reading>();
  EXPECT_EQ(reading.create(1, 2).value().as<Reading&>()->steps, 2);
  EXPECT_EQ(reading.create(1, ilk::named("degrees", 2.5)).value().as<Reading&>()->degrees, 2.5F);
  EXPECT_TRUE(fails(reading.create(1, 2, 2.5), ErrorKind::wrong_arguments, {"steps", "degrees", "union"}));
  EXPECT_TRUE(fails(reading.create(ilk::named("degrees", 2.5), ilk::named("steps", 2)), ErrorKind::wrong_arguments,
                    {"steps", "degrees", "union"}));
}

TEST(ElementByPath, OutlastsTheGrowthAndTheEndOfItsComposedSlice) {
  const ilk::Type& row = ilk::struct_of({{"token", ilk::type_of<Value>()}, {"id", ilk::type_of<int>()}}).value();
  const int before = Tally::alive;
  Value table = ilk::struct_of({{"rows", ilk::slice_of(row).value()}}).value().create().value();
  table.get("rows")->append(row.create(Value::of(Tally()), 7).value()).value();
  Value first = table.get("rows[0]").value();

  table.get("rows")->set_len(1000).value();
  table.set("rows[0].id", 8).value();
  EXPECT_EQ(as<int>(first.get("id")), 7);  // As in Go, it stays in the old backing.
  table = {};
  EXPECT_EQ(Tally::alive, before + 1);
  first = {};
  EXPECT_EQ(Tally::alive, before);
}

}  // namespace class_protocol
