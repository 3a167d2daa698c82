// Run-time classes. Both sides have the same hierarchy, and methods in their own language.
#include "cpython/python.hpp"

#include <cstddef>
#include <string>

#include <ilk/classes.hpp>

#include "model/inputs.hpp"

namespace bench {
namespace {

constexpr double charge_value = 11, step_time = 0.5;

PyObject* python_global(const char* name) {
  static PyObject* const globals = [] {
    std::string source = "FIELDS = (";
    for (const std::string& field : field_names) source += "'" + field + "', ";
    return run_python((source + R"py()
def new_init():
    exec("def __init__(self):\n" + "".join(f" self.{name} = 11.\n" for name in FIELDS), scope := {})
    return scope["__init__"]
class Entity:
    def energy(self): return self.mass * self.charge
    def reset(self): self.spin = 14
    def advance(self, steps, dt): return steps * dt + self.charge
    def scale(self, k): self.mass *= k
    def echo(self, steps, dt): return dt
    @property
    def prop(self): return self.charge
class Body(Entity): pass
class Particle(Body): __init__ = new_init()
class Deep4(Particle): pass
class Deep5(Deep4): __init__ = new_init()
class Super(Deep4):
    __init__ = new_init()
    def echo(self, steps, dt): return super().echo(steps, dt)
class Slots:
    __slots__ = FIELDS
    __init__ = new_init()
class Pair:
    def __init__(self, spin, charge): self.spin = spin; self.charge = charge
particle, deep, sup, slots, three, half = Particle(), Deep5(), Super(), Slots(), 3, .5
name, bases, members = "C", (Body,), {k: getattr(Entity, k) for k in ("energy", "reset", "advance", "scale")}
)py")
                          .c_str());
  }();
  return checked(PyDict_GetItemString(globals, name));
}

double unbox_float(PyObject* number) { return PyFloat_AS_DOUBLE(PyRef(number).get()); }

void python_get(benchmark::State& state, const char* variable, const char* attribute) {
  PyObject *object = python_global(variable), *name = PyUnicode_InternFromString(attribute);
  measure(state, [&](std::size_t) { return unbox_float(PyObject_GetAttr(object, name)); }, equals(charge_value));
}

void python_echo(benchmark::State& state, const char* variable) {
  PyObject *object = python_global(variable), *three = python_global("three"), *half = python_global("half");
  PyObject* echo = PyUnicode_InternFromString("echo");
  auto call = [&](std::size_t) {
    PyObject* arguments[] = {object, three, half};
    return unbox_float(PyObject_VectorcallMethod(echo, arguments, 3, nullptr));
  };
  measure(state, call, equals(step_time));
}

struct IlkClasses {
  using Self = ilk::Self;

  static ilk::Class define(std::string_view name, const ilk::Bases& bases, ilk::Namespace body = {}) {
    return ilk::make_class(name, bases, std::move(body)).value();
  }

  ilk::Site charge{"charge"}, spin{"spin"};
  ilk::Attribute init{"__init__", [](Self self) {
                        for (const std::string& field : field_names) self.set(field, charge_value).value();
                      }};
  ilk::Namespace members{
      {"energy", [this](Self self) { return self.get<double>("mass").value() * charge.get<double>(self).value(); }},
      {"reset", [this](Self self) { return spin.set(self, 14); }},
      {"advance", [this](Self self, int steps, double dt) { return steps * dt + charge.get<double>(self).value(); }},
      {"scale", [](Self self, double k) { return self.set("mass", self.get<double>("mass").value() * k); }}};
  ilk::Class entity = [this] {
    ilk::Namespace all = members;
    all.set("echo", [](Self, int, double dt) { return dt; });
    all.set("prop", ilk::property([this](Self self) { return charge.get(self); }));
    return define("Entity", {}, all);
  }();
  ilk::Class body = define("Body", {entity});
  ilk::Class particle = define("Particle", {body}, {init});
  ilk::Class deep4 = define("Deep4", {particle});
  ilk::Class deep5 = define("Deep5", {deep4}, {init});
  ilk::Class sup =
      define("Super", {deep4},
             {init, {"echo", [](Self self, int steps, double dt) { return self.super().call("echo", steps, dt); }}});
  ilk::Class slots = define("Slots", {}, {init, ilk::slots({std::begin(field_names), std::end(field_names)})});
  ilk::Class pair = define("Pair", {}, {{"__init__", [this](Self self, int its_spin, double its_charge) {
                                           spin.set(self, its_spin).value();
                                           charge.set(self, its_charge).value();
                                         }}});
};

const IlkClasses& ilk_classes() {
  static const IlkClasses classes;
  return classes;
}

void ilk_get(benchmark::State& state, const ilk::Class& type, const char* attribute) {
  const ilk::Value object = type.create().value();
  const ilk::Site site(attribute);
  measure(state, [&](std::size_t) { return site.get<double>(object).value(); }, equals(charge_value));
}

void ilk_echo(benchmark::State& state, const ilk::Class& type) {
  const ilk::Value object = type.create().value();
  const ilk::Site echo("echo");
  auto call = [&](std::size_t) { return echo.call(object, 3, double{step_time}).value().as<double>().value(); };
  measure(state, call, equals(step_time));
}

BENCH(instance_dict_get, cpython) { python_get(state, "particle", "charge"); }
BENCH(instance_dict_get, ilk) { ilk_get(state, ilk_classes().particle, "charge"); }
BENCH(slot_get, cpython) { python_get(state, "slots", "charge"); }
BENCH(slot_get, ilk) { ilk_get(state, ilk_classes().slots, "charge"); }
BENCH(property_get, cpython) { python_get(state, "particle", "prop"); }
BENCH(property_get, ilk) { ilk_get(state, ilk_classes().particle, "prop"); }
BENCH(mro_call, cpython) { python_echo(state, "deep"); }
BENCH(mro_call, ilk) { ilk_echo(state, ilk_classes().deep5); }
BENCH(super_call, cpython) { python_echo(state, "sup"); }
BENCH(super_call, ilk) { ilk_echo(state, ilk_classes().sup); }

BENCH(instance_create, cpython) {
  PyObject *pair = python_global("Pair"), *arguments[] = {python_global("three"), python_global("half")};
  auto create = [&](std::size_t) { return PyRef(PyObject_Vectorcall(pair, arguments, 2, nullptr)); };
  measure(state, create, [](const PyRef& made, std::size_t) {
    return unbox_float(PyObject_GetAttrString(made.get(), "charge")) == step_time;
  });
}

BENCH(instance_create, ilk) {
  const ilk::Class& pair = ilk_classes().pair;
  auto create = [&](std::size_t) { return pair.create(3, double{step_time}).value(); };
  measure(state, create,
          [](const ilk::Value& made, std::size_t) { return made.get<double>("charge").value() == step_time; });
}

BENCH(class_create, cpython) {
  PyObject* arguments[] = {python_global("name"), python_global("bases"), python_global("members")};
  auto* type = reinterpret_cast<PyObject*>(&PyType_Type);
  auto create = [&](std::size_t) { return PyRef(PyObject_Vectorcall(type, arguments, 3, nullptr)); };
  measure(state, create, [](const PyRef& made, std::size_t) { return PyType_Check(made.get()) != 0; });
}

BENCH(class_create, ilk) {
  const IlkClasses& classes = ilk_classes();
  const ilk::Bases bases{classes.body};
  auto create = [&](std::size_t) { return ilk::make_class("C", bases, classes.members).value(); };
  measure(state, create, [](const ilk::Class& made, std::size_t) { return made.get("advance").ok(); });
}

}  // namespace
}  // namespace bench
