// The `types` suite: builds each case's types, and puts its queries to the library.
#include <algorithm>
#include <bit>
#include <complex>
#include <map>
#include <string>
#include <vector>

#include <ilk/reflect.hpp>

#include "suites.hpp"

namespace conformance {
namespace {

using ilk::Type;
using ilk::type_of;

const std::string& text(const Json& json) { return json.get_ref<const std::string&>(); }

const std::map<std::string, ilk::ChanDir> directions = {
    {"both", ilk::ChanDir::both}, {"send", ilk::ChanDir::send}, {"recv", ilk::ChanDir::receive}};

/// An integer is decimal, and a float is its bits in hexadecimal.
ilk::Value read_number(const Type& type, const std::string& digits) {
  ilk::Value number = ilk::zero(type).value();
  if (type.kind() == ilk::Kind::float32) {
    number.assign(std::bit_cast<float>(static_cast<std::uint32_t>(std::stoull(digits, nullptr, 16)))).value();
  } else if (type.kind() == ilk::Kind::float64) {
    number.assign(std::bit_cast<double>(std::stoull(digits, nullptr, 16))).value();
  } else if (digits.starts_with('-')) {
    number.assign(std::stoll(digits)).value();
  } else {
    number.assign(std::stoull(digits)).value();
  }
  return number;
}

std::string write_number(const ilk::Value& number) {
  if (ilk::is_signed_integer(number.kind())) return std::to_string(number.as<std::int64_t>().value());
  if (ilk::is_integer(number.kind())) return std::to_string(number.as<std::uint64_t>().value());
  const std::uint64_t bits = number.kind() == ilk::Kind::float32
                                 ? std::bit_cast<std::uint32_t>(number.as<float>().value())
                                 : std::bit_cast<std::uint64_t>(number.as<double>().value());
  std::string digits = "0x";
  for (std::size_t left = 2 * number.type().size(); left-- > 0;) digits += "0123456789abcdef"[bits >> 4 * left & 15];
  return digits;
}

class TypesCase {
 public:
  explicit TypesCase(const Json& test_case) {
    const Json declarations = test_case.value("decls", Json::array());
    for (const Json& each : declarations) names_[each["name"]] = &ilk::declare_type(text(each["name"])).value();
    for (const Json& each : declarations) define(each);
    for (const Json& expression : test_case["types"]) table_.push_back(&build(expression));
  }

  [[nodiscard]] Json answer(const Json& query) const {
    try {
      return ask(text(query[0]), *table_.at(query[1]), query);
    } catch (const ilk::Exception&) {
      return "error";
    }
  }

 private:
  void define(const Json& declaration) const {
    const ilk::Value never_called =
        ilk::make_function([](const ilk::Arguments&) { return ilk::Result<ilk::Value>(ilk::Value()); });
    const Json listed = declaration.value("methods", Json::array());
    std::vector<ilk::MethodDefinition> methods;
    for (const Json& method : listed) {
      const auto receiver = method.value("pointer", false) ? ilk::Receiver::pointer : ilk::Receiver::value;
      methods.push_back({text(method["name"]), build(method["type"]), never_called, receiver});
    }
    ilk::define_type(build(declaration["name"]), build(declaration["type"]), methods).value();
  }

  [[nodiscard]] std::vector<const Type*> build_all(const Json& expressions) const {
    std::vector<const Type*> types;
    for (const Json& each : expressions) types.push_back(&build(each));
    return types;
  }

  [[nodiscard]] ILK_NO_DANGLING const Type& build(const Json& expression) const {
    if (expression.is_string()) return *names_.at(text(expression));
    const std::string& kind = text(expression["kind"]);
    if (kind == "struct") {
      std::vector<ilk::FieldSpec> fields;
      for (const Json& field : expression["fields"]) {
        const std::string_view tag = field.contains("tag") ? text(field["tag"]) : std::string_view();
        fields.push_back({text(field["name"]), build(field["type"]), tag, field.value("embedded", false),
                          ilk::Exported::if_capitalized});
      }
      return ilk::struct_of(fields).value();
    }
    if (kind == "interface") {
      std::vector<ilk::MethodSpec> methods;
      for (const Json& method : expression["methods"]) methods.push_back({text(method["name"]), build(method["type"])});
      return ilk::interface_of(methods).value();
    }
    if (kind == "func") {
      return ilk::func_of(build_all(expression["in"]), build_all(expression["out"]),
                          expression.value("variadic", false))
          .value();
    }
    const Type& elem = build(expression.at("elem"));
    if (kind == "pointer") return ilk::pointer_to(elem).value();
    if (kind == "slice") return ilk::slice_of(elem).value();
    if (kind == "array") return ilk::array_of(expression["len"], elem).value();
    if (kind == "map") return ilk::map_of(build(expression["key"]), elem).value();
    return ilk::chan_of(directions.at(expression.at("dir")), elem).value();
  }

  [[nodiscard]] Json index_of(const Type& type) const {
    return std::ranges::find_if(table_, [&](const Type* each) { return ilk::identical(*each, type); }) - table_.begin();
  }

  [[nodiscard]] Json ask(const std::string& op, const Type& type, const Json& query) const {
    const auto other = [&]() -> const Type& { return *table_.at(query[2]); };
    if (op == "kind") return to_string(type.kind());
    if (op == "name") return ilk::short_name(type);
    if (op == "comparable") return ilk::comparable(type);
    if (op == "identical") return ilk::identical(type, other());
    if (op == "assignable_to") return ilk::assignable_to(type, other());
    if (op == "convertible_to") return ilk::convertible_to(type, other());
    if (op == "implements") return ilk::implements(type, other()).value();
    if (op == "elem") return index_of(ilk::elem_type(type).value());
    if (op == "key") return index_of(ilk::key_type(type).value());
    if (op == "in") return index_of(ilk::parameter_type(type, query[2]).value());
    if (op == "out") return index_of(ilk::result_type(type, query[2]).value());
    if (op == "len") return ilk::array_len(type).value();
    if (op == "num_in") return ilk::parameter_count(type).value();
    if (op == "num_out") return ilk::result_count(type).value();
    if (op == "bits") return ilk::bit_size(type).value();
    if (op == "is_variadic") return ilk::is_variadic(type).value();
    if (op == "size") return type.size();
    if (op == "align") return type.align();
    if (op == "convert") return write_number(ilk::convert(read_number(type, text(query[3])), other()).value());
    if (op == "chan_dir") {
      const ilk::ChanDir direction = ilk::chan_dir(type).value();
      return std::ranges::find_if(directions, [&](const auto& each) { return each.second == direction; })->first;
    }
    return ask_of_members(op, type, query);
  }

  [[nodiscard]] Json ask_of_members(const std::string& op, const Type& type, const Json& query) const {
    const auto field = [&] { return ilk::field_at(type, query[2].get<std::size_t>()).value(); };
    if (op == "num_field") return ilk::field_count(type).value();
    if (op == "field") {
      const ilk::StructField found = field();
      return Json::array({found.name, index_of(*found.type), found.is_embedded, found.is_exported});
    }
    if (op == "tag") {
      const std::optional<std::string> value = ilk::tag_value(field().tag, text(query[3]));
      return value ? Json(*value) : Json();
    }
    if (op == "field_by_name") {
      const ilk::Result<ilk::StructField> found = ilk::field_by_name(type, text(query[2]));
      return found || found.error().kind() == ilk::ErrorKind::wrong_type ? Json(found.value().index) : Json();
    }
    Json list = Json::array();
    if (op == "methods") {
      for (const ilk::MethodInfo& method : ilk::method_set(type).value()) list.push_back(method.name);
    } else if (op == "visible_fields") {
      for (const ilk::StructField& each : ilk::visible_fields(type).value()) list.push_back(each.index);
    } else if (op == "offsets") {
      for (std::size_t position = 0; position < ilk::field_count(type).value(); ++position)
        list.push_back(ilk::field_at(type, position).value().offset);
    } else {
      throw std::invalid_argument("unknown query " + op);
    }
    return list;
  }

  std::map<std::string, const Type*> names_ = {{"bool", &type_of<bool>()},
                                               {"int8", &type_of<std::int8_t>()},
                                               {"int16", &type_of<std::int16_t>()},
                                               {"int32", &type_of<std::int32_t>()},
                                               {"int64", &type_of<std::int64_t>()},
                                               {"uint8", &type_of<std::uint8_t>()},
                                               {"uint16", &type_of<std::uint16_t>()},
                                               {"uint32", &type_of<std::uint32_t>()},
                                               {"uint64", &type_of<std::uint64_t>()},
                                               {"float32", &type_of<float>()},
                                               {"float64", &type_of<double>()},
                                               {"complex64", &type_of<std::complex<float>>()},
                                               {"complex128", &type_of<std::complex<double>>()},
                                               {"string", &type_of<std::string>()}};
  std::vector<const Type*> table_;
};

}  // namespace

Json run_types(const Json& test_case) {
  const TypesCase types(test_case);
  Json answers = Json::array();
  for (const Json& query : test_case["queries"]) answers.push_back(types.answer(query));
  return answers;
}

}  // namespace conformance
