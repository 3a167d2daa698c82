// The suite "classes": builds what each step describes through the public API, and reports what ilk does with it.
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <ilk/classes.hpp>

#include "suites.hpp"

namespace conformance {
namespace {

using ilk::Arguments;
using ilk::Class;
using ilk::Result;
using ilk::Self;
using ilk::Value;
using ilk::View;

std::string text(const Json& object, const char* key) { return object.at(key).get<std::string>(); }
bool flag(const Json& object, const char* key) { return object.value(key, false); }
bool lists(const Json& object, const char* key, const std::string& item) {
  return std::ranges::count(object.value(key, std::vector<std::string>()), item) != 0;
}

ilk::Error attribute_error() { return {ilk::ErrorKind::no_such_member, "refused"}; }

std::string python_name(ilk::ErrorKind kind) {
  if (kind == ilk::ErrorKind::no_such_member || kind == ilk::ErrorKind::read_only) return "AttributeError";
  return kind == ilk::ErrorKind::ambiguous ? "ValueError" : "TypeError";
}

class Case {
 public:
  ~Case() {
    for (const Class& made : classes_) static_cast<void>(made.clear());
  }

  Json run(const Json& step) {
    events_.clear();
    std::string result;
    try {
      result = perform(step);
    } catch (const ilk::Exception& exception) {
      result = python_name(exception.error().kind());
    }
    events_.insert(events_.begin(), result);
    return events_;
  }

 private:
  std::string perform(const Json& step) {
    const std::string op = text(step, "op");
    if (op == "class") return show(bind(text(step, "name"), define(step)));
    const Value on = names_.at(text(step, "on"));
    std::vector<Value> kept;
    for (const Json& each : step.value("args", Json::array()))
      kept.push_back(each.is_string() ? names_.at(each.get<std::string>()) : Value::of(each.get<long>()));
    const std::vector<View> values(kept.begin(), kept.end());
    const std::string name = step.value("name", "");

    if (op == "new") {
      const Value made = on.invoke_with({values}).value();
      return show(is_instance(made) ? bind(text(step, "as"), made) : made);
    }
    if (op == "get" || op == "call") {
      if (!step.contains("super")) return show((op == "get" ? on.get(name) : on.call_with(name, {values})).value());
      const ilk::Super next = ilk::super(class_named(step.at("super")), on);
      return show((op == "get" ? next.get(name) : next.call_with(name, {values})).value());
    }
    if (op == "dict") return show_dict(ilk::dict_of(on).value());
    if (op == "type") return show(ilk::class_of(on));
    if (op == "mro") return show_all(ilk::as_class(on).value().mro());
    if (op == "isinstance") return on.is_a(class_named(step.at("class"))) ? "True" : "False";
    if (op == "issubclass")
      return ilk::as_class(on).value().derives_from(class_named(step.at("class"))) ? "True" : "False";
    change(op, on, step).value();
    return "None";
  }

  Result<void> change(const std::string& op, const Value& on, const Json& step) {
    if (op == "delete") return ilk::remove_attribute(on, text(step, "name"));
    if (op == "set_class") return ilk::set_class(on, class_named(step.at("class")));
    if (op == "set_bases") return ilk::as_class(on).value().set_bases(bases_of(step));
    const bool has_entry = step.contains("entry");
    const std::string name = text(has_entry ? step.at("entry") : step, "name");
    const Value value = has_entry ? build(step.at("entry")) : Value::of(step.at("value").get<long>());
    if (op == "set") return on.set(name, value);
    if (op == "dict_set") return ilk::dict_set(on, name, value);
    throw std::runtime_error("unknown step " + op);
  }

  Class define(const Json& step) {
    ilk::Namespace body;
    if (step.contains("slots")) {
      const auto names = step.at("slots").get<std::vector<std::string>>();
      body.set(ilk::slots({names.begin(), names.end()}));
    }
    for (const Json& entry : step.value("body", Json::array())) body.set(text(entry, "name"), build(entry));
    const Class metaclass = step.contains("meta") ? class_named(step.at("meta")) : ilk::type_class();
    return classes_.emplace_back(ilk::make_class(text(step, "name"), bases_of(step), body, metaclass).value());
  }

  Value build(const Json& entry) {
    const std::string kind = text(entry, "kind");
    if (kind == "value") return Value::of(entry.at("value").get<long>());
    if (kind == "function") return function(entry);
    if (kind == "classmethod") return ilk::class_method(function(entry));
    if (kind == "staticmethod") return ilk::static_method(function(entry));
    if (kind == "property")
      return ilk::property(accessor(entry, "get"), accessor(entry, "set"), accessor(entry, "delete"));
    if (kind == "descriptor") return descriptor(entry);
    if (kind == "getattr" || kind == "getattribute" || kind == "setattr" || kind == "delattr")
      return attribute_hook(entry);
    return ilk::method([this, entry](Self self, const Arguments& rest) { return creation_hook(entry, self, rest); });
  }

  Value function(const Json& entry) {
    const std::string label = text(entry, "label");
    const Value plain = ilk::method([this, label](const Arguments& all) { return log(label, all.values), label; });
    if (!flag(entry, "super")) return plain;
    return ilk::method([this, label, entry](std::optional<Self> first, const Arguments& rest) -> Result<std::string> {
      if (!first) return log(label, {}), label;
      log(label, *first, rest);
      Result<Value> next = first->super().get(text(entry, "name"));
      if (!next && python_name(next.error().kind()) == "AttributeError") return label;
      const ilk::Role role = ilk::role_of(next.value());
      if (role == ilk::Role::method || role == ilk::Role::bound_method) next = next->invoke_with(rest);
      return label + ">" + show(next.value());
    });
  }

  /// What an accessor does with its arguments. Those of a descriptor begin with the descriptor itself.
  Value accessor(const Json& entry, const std::string& which, std::size_t skipped = 0) {
    if (!lists(entry, "has", which)) return {};
    return ilk::method([=, this](const Arguments& all) -> Result<std::string> {
      log(text(entry, "label") + "." + which, all.values.subspan(skipped));
      if (which == "get" && flag(entry, "fails")) return attribute_error();
      return text(entry, "label");
    });
  }

  Value descriptor(const Json& entry) {
    ilk::Namespace body;
    for (const auto& which : entry.at("has").get<std::vector<std::string>>())
      body.set("__" + which + "__", accessor(entry, which, 1));
    return ilk::make_class("descriptor", {descriptor_base_}, body).value().create().value();
  }

  Value attribute_hook(const Json& entry) {
    return ilk::method([this, entry](Self self, const Arguments& rest) -> Result<Value> {
      const std::string name = rest.values[0].as<std::string>().value();
      const bool is_fallback = text(entry, "kind") == "getattr";
      if (!name.starts_with("__")) {
        log(text(entry, "label"), self, rest);
        if (lists(entry, "refuse", name)) return attribute_error();
        if (is_fallback) return Value::of(text(entry, "label") + ":" + name);
      }
      return is_fallback ? attribute_error() : self.super().call_with(text(entry, "name"), rest);
    });
  }

  Result<Value> creation_hook(const Json& entry, Self self, const Arguments& rest) {
    const std::string kind = text(entry, "kind"), name = text(entry, "name");
    const std::size_t logged = kind == "meta_new" ? 1 : kind == "meta_init" ? 0 : rest.values.size();
    log(text(entry, "label"), self, {rest.values.first(logged)});
    if (entry.contains("returns")) return Value::of(entry.at("returns").get<long>());
    if (kind == "new") {
      if (!entry.contains("makes")) return self.super().call(name, self);
      const auto made = names_.find(text(entry, "makes"));
      return ilk::object_class().call(name, made == names_.end() ? View(self) : made->second.view());
    }
    if (kind == "meta_new") {
      if (entry.contains("set")) {
        const Json& set = entry.at("set");
        rest.values[2].as<ilk::Namespace&>().value().set(set[0].get<std::string>(), set[1].get<long>());
      }
      return self.super().call(name, self, rest.values[0], rest.values[1], rest.values[2]);
    }
    Value result;
    if (kind.starts_with("meta_")) result = self.super().call_with(name, rest).value();
    if (flag(entry, "super") && !kind.starts_with("meta_")) self.super().call(name).value();
    if (entry.contains("set") && (kind != "meta_call" || is_instance(result))) {
      const Json& set = entry.at("set");
      (kind == "meta_call" ? result.view() : View(self)).set(set[0].get<std::string>(), set[1].get<long>()).value();
    }
    return result;
  }

  static bool is_instance(View value) { return value.type().is_run_time_class() && !ilk::as_class(value); }

  const Value& bind(const std::string& name, Value value) {
    if (is_instance(value)) variables_.emplace(value.address(), name);
    return names_.emplace(name, std::move(value)).first->second;
  }

  Class class_named(const Json& name) const { return ilk::as_class(names_.at(name.get<std::string>())).value(); }

  ilk::Bases bases_of(const Json& step) const {
    ilk::Bases bases;
    for (const Json& name : step.value("bases", Json::array())) bases.push_back(class_named(name));
    return bases;
  }

  void log(const std::string& label, std::span<const View> values) {
    events_.push_back(label + "(" + show_all(values) + ")");
  }

  void log(const std::string& label, View first, const Arguments& rest) {
    std::vector<View> values{first};
    values.insert(values.end(), rest.values.begin(), rest.values.end());
    log(label, values);
  }

  template <class Values>
  std::string show_all(const Values& values) const {
    std::string shown;
    for (const auto& value : values) shown += (shown.empty() ? "" : ",") + show(value);
    return shown;
  }

  std::string show_dict(const ilk::Namespace& dict) const {
    std::map<std::string, std::string> sorted;
    for (const auto& [name, value] : dict) sorted[name] = show(value);
    std::string shown;
    for (const auto& [name, value] : sorted) shown += (shown.empty() ? "" : ",") + name + "=" + value;
    return "{" + shown + "}";
  }

  std::string show(const ilk::Handle& value) const {
    static const std::map<ilk::Role, std::string> roles{{ilk::Role::method, "<function>"},
                                                        {ilk::Role::class_method, "<classmethod>"},
                                                        {ilk::Role::static_method, "<staticmethod>"},
                                                        {ilk::Role::property, "<property>"},
                                                        {ilk::Role::slot, "<slot>"}};
    if (value.is_void()) return "None";
    if (ilk::is_integer(value.kind())) return std::to_string(value.as<long>().value());
    if (value.kind() == ilk::Kind::string) return value.as<std::string>().value();
    if (const Result<Class> type = ilk::as_class(value)) return std::string(type->name());
    if (ilk::role_of(value) == ilk::Role::bound_method) return "<method " + show(ilk::bound_self(value)) + ">";
    if (ilk::role_of(value) != ilk::Role::none) return roles.at(ilk::role_of(value));
    if (value.is_a(descriptor_base_)) return "<descriptor>";
    const auto variable = variables_.find(value.address());
    return (variable == variables_.end() ? "?" : variable->second) + ":" + std::string(ilk::class_of(value).name());
  }

  Class descriptor_base_ = ilk::make_class("Descriptor").value();
  std::map<std::string, Value> names_{{"object", ilk::object_class()}, {"type", ilk::type_class()}};
  std::map<const void*, std::string> variables_;
  std::vector<Class> classes_;
  std::vector<std::string> events_;
};

}  // namespace

Json run_classes(const Json& test_case) {
  Case running;
  Json answers = Json::array();
  for (const Json& step : test_case.at("steps")) answers.push_back(running.run(step));
  return answers;
}

}  // namespace conformance
