// A declarative model layer, as an ORM has: descriptors check the columns, and a metaclass lists them.
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <ilk/classes.hpp>
#include <ilk/reflect/algorithms.hpp>

namespace {

using ilk::Class;
using ilk::Result;
using ilk::Self;
using ilk::Value;
using Names = std::vector<std::string>;

/// A descriptor that keeps a value of one type in its object's dict, under the name that it was declared with.
Class make_column_class() {
  const auto init = [](Self self, const Class& type) { return self.set("type", type); };
  const auto set_name = [](Self self, const Class& model, const std::string& name) {
    self.set("name", name).value();
    self.set("title", std::string(model.name()) + "." + name).value();
  };
  const auto set = [](Self self, ilk::View object, ilk::View value) -> Result<void> {
    const Result<Value> checked = ilk::as_class(self.get("type").value()).value().create(value);
    if (checked) return ilk::dict_set(object, self.get<std::string>("name").value(), *checked);
    return ilk::Error(checked.error().kind(),
                      self.get<std::string>("title").value() + ": " + checked.error().message());
  };
  return ilk::make_class("Column", {}, {{"__init__", init}, {"__set_name__", set_name}, {"__set__", set}}).value();
}

/// A metaclass that gives each model the names of its columns, inherited ones first.
Class make_metaclass(const Class& column) {
  const auto make = [column](Self meta, const std::string& name, const ilk::Bases& bases, ilk::Namespace& body) {
    Names columns = bases.empty() ? Names() : bases[0].get<Names>("columns").value();
    for (const auto& [attribute, value] : body) {
      if (value.is_a(column)) columns.push_back(attribute);
    }
    body.set("columns", columns);
    return meta.super().call("__new__", meta, name, bases, body);
  };
  return ilk::make_class("ModelType", {ilk::type_class()}, {{"__new__", make}}).value();
}

Class make_model_class(const Class& metaclass) {
  const auto init = [](Self self, const ilk::Arguments& given) -> Result<void> {
    if (given.names.size() != given.values.size())
      return ilk::Error(ilk::ErrorKind::wrong_arguments, "a model takes its columns by name");
    for (std::size_t at = 0; at < given.names.size(); ++at) self.set(given.names[at], given.values[at]).value();
    return {};
  };
  const auto repr = [](Self self) {
    std::string text;
    for (const std::string& name : self.get<Names>("columns").value())
      text += (text.empty() ? "" : ", ") + name + "=" + ilk::describe(self.get(name).value()).value();
    return std::string(ilk::class_of(self).name()) + "(" + text + ")";
  };
  return ilk::make_class("Model", {}, {{"__init__", init}, {"__repr__", repr}}, metaclass).value();
}

void list_columns(std::string_view label, const Class& model) {
  std::string text;
  for (const std::string& name : model.get<Names>("columns").value()) text += (text.empty() ? "" : ", ") + name;
  std::cout << label << ": " << text << '\n';
}

}  // namespace

int main() try {
  const Class column = make_column_class();
  const Class model = make_model_class(make_metaclass(column));
  const auto text = [&] { return column.create(Class(ilk::type_of<std::string>())).value(); };
  const auto count = [&] { return column.create(Class(ilk::type_of<std::uint16_t>())).value(); };

  const Class book = ilk::make_class("Book", {model}, {{"title", text()}, {"pages", count()}}).value();
  const Class novel = ilk::make_class("Novel", {book}, {{"hero", text()}}).value();
  list_columns("book", book);
  list_columns("novel", novel);

  using ilk::named;
  const Value emma = novel.create(named("title", "Emma"), named("pages", 474), named("hero", "Emma")).value();
  std::cout << ilk::describe(emma).value() << '\n';
  if (const Result<void> set = emma.set("pages", 70000); !set)
    std::cout << "refused: " << set.error().message() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
