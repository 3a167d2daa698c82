// Which of Python's special methods a class has. The extension and `ilk stubs` both follow these rules.
#pragma once

#include <ilk/python/names.hpp>

namespace ilk::python {

/// A special method, and the C++ functions behind it.
struct Protocol {
  enum class Form : std::uint8_t {
    call,       ///< Calls them with its own arguments.
    binary,     ///< The same, but gives NotImplemented for an operand that none of them takes.
    in_place,   ///< As `binary`, and gives the object itself.
    reflected,  ///< As `binary`, with free functions whose second parameter takes the object.
    three_way,  ///< A comparison, from the result of `operator<=>`.
    length,     ///< `size()` or `length()`.
    get_item,   ///< `operator[]`.
    set_item,   ///< Assigns to what `operator[]` refers to.
    iterate,    ///< `begin()`, which has an `end()` beside it.
    hash,       ///< A hash function of the class's own; with none, the hash of its fields.
    stream,     ///< A free `operator<<` that writes the object to a std::ostream.
  };

  std::string name;
  Form form;
  std::vector<const Overload*> overloads;
};

/// The overloads of a method that can be called with an object and `count` arguments.
inline std::vector<const Overload*> methods_of(const Type& type, std::string_view name, std::size_t count) {
  std::vector<const Overload*> found;
  const Member* member = type.find_member(name);
  for (const Overload* overload : member ? member->overloads() : std::span<const Overload* const>()) {
    const auto& parameters = overload->parameters;
    if (parameters.size() == count || (parameters.size() > count && parameters[count].has_default))
      found.push_back(overload);
  }
  return found;
}

/// The free operators of a module that take two operands. `protocols` looks among them for reflected ones.
inline std::vector<const Overload*> free_operators(const Module& module) {
  std::vector<const Overload*> found;
  for (const Member* member : module.scope().members()) {
    if (operator_symbol(split_scopes(member->name()).back()).empty()) continue;
    for (const Overload* overload : member->overloads()) {
      if (overload->parameters.size() == 2) found.push_back(overload);
    }
  }
  return found;
}

inline std::vector<Protocol> protocols(const Type& type, std::span<const Overload* const> free_operators) {
  using Form = Protocol::Form;
  using Pair = std::pair<std::string, std::string>;
  std::vector<Protocol> found;
  const auto has = [&](const std::string& name) { return std::ranges::count(found, name, &Protocol::name) != 0; };
  const auto add = [&](const std::string& word, Form form, std::vector<const Overload*> overloads) {
    if (const std::string name = "__" + word + "__"; !overloads.empty() && !has(name))
      found.push_back({name, form, std::move(overloads)});
  };
  const auto giving_integer = [&](std::string_view name) {
    std::vector<const Overload*> overloads = methods_of(type, name, 0);
    std::erase_if(overloads, [](const Overload* each) { return !is_integer(each->result.type->kind()); });
    return overloads;
  };
  const auto reflected = [&](const std::string& symbol, bool for_stream) {
    std::vector<const Overload*> overloads;
    for (const Overload* each : free_operators) {
      const Type& first = *each->parameters[0].type;
      const bool is_stream = first.name() == "std::ostream" || first.name().starts_with("std::basic_ostream<char,");
      if (type.is_a(*each->parameters[1].type) && !type.is_a(first) && is_stream == for_stream &&
          operator_symbol(split_scopes(each->name).back()) == symbol)
        overloads.push_back(each);
    }
    return overloads;
  };

  for (const auto& [symbol, word] : {Pair{"+", "add"},
                                     {"-", "sub"},
                                     {"*", "mul"},
                                     {"/", "truediv"},
                                     {"%", "mod"},
                                     {"&", "and"},
                                     {"|", "or"},
                                     {"^", "xor"},
                                     {"<<", "lshift"},
                                     {">>", "rshift"}}) {
    add(word, Form::binary, methods_of(type, "operator" + symbol, 1));
    add("i" + word, Form::in_place, methods_of(type, "operator" + symbol + "=", 1));
    add("r" + word, Form::reflected, reflected(symbol, false));
  }
  for (const auto& [symbol, word] :
       {Pair{"==", "eq"}, {"!=", "ne"}, {"<", "lt"}, {"<=", "le"}, {">", "gt"}, {">=", "ge"}}) {
    add(word, Form::binary, methods_of(type, "operator" + symbol, 1));
    if (word != "ne") add(word, Form::three_way, methods_of(type, "operator<=>", 1));
  }
  for (const auto& [symbol, word] : {Pair{"-", "neg"}, {"+", "pos"}, {"~", "invert"}})
    add(word, Form::call, methods_of(type, "operator" + symbol, 0));

  for (const Member* member : type.members()) {
    if (member->name() == "operator()")
      add("call", Form::call, {member->overloads().begin(), member->overloads().end()});
    if (member->overloads().empty() || !member->overloads()[0]->is_conversion) continue;
    const Kind kind = member->overloads()[0]->result.type->kind();
    const char* word = kind == Kind::boolean ? "bool"
                       : is_integer(kind)    ? "int"
                       : is_floating(kind)   ? "float"
                                             : nullptr;
    if (word || kind == Kind::string) add(word ? word : "str", Form::call, methods_of(type, member->name(), 0));
  }
  add("str", Form::stream, reflected("<<", true));

  add("len", Form::length, giving_integer("size"));
  if (type.find_member("operator[]") || type.find_member("begin")) add("len", Form::length, giving_integer("length"));
  if (!methods_of(type, "end", 0).empty()) {
    std::vector<const Overload*> begins = methods_of(type, "begin", 0);
    std::erase_if(begins, [](const Overload* each) { return each->result.type->kind() <= Kind::enumeration; });
    add("iter", Form::iterate, std::move(begins));
  }
  std::vector<const Overload*> tests = methods_of(type, "contains", 1);
  std::erase_if(tests, [](const Overload* each) { return each->result.type->kind() != Kind::boolean; });
  add("contains", Form::call, std::move(tests));
  std::vector<const Overload*> subscripts = methods_of(type, "operator[]", 1);
  add("getitem", Form::get_item, subscripts);
  std::erase_if(subscripts, [](const Overload* each) {
    return each->result.passing != Passing::reference && each->result.type->kind() != Kind::structure;
  });
  add("setitem", Form::set_item, std::move(subscripts));

  for (const char* name : {"hash", "hash_value", "hash_code"}) add("hash", Form::hash, giving_integer(name));
  if (has("__eq__") && !has("__hash__")) found.push_back({"__hash__", Form::hash, {}});
  return found;
}

}  // namespace ilk::python
