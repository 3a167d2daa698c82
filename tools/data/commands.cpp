#include "commands.hpp"

#include <fstream>
#include <iostream>

#include <ilk/json.hpp>

namespace ilk::tool {
namespace {

constexpr const char* json_notes = R"(The input is checked against the type, and missing keys get their defaults.

Examples:
  ilk json shop.so shop::Order order.json
  ilk json shop.so '[]shop::Order' orders.json --compact
  cat orders.jsonl | ilk json shop.so shop::Order - --lines)";

struct DataRequest {
  std::string file;
  std::string type;
  std::string input;
  bool is_compact = false;
  bool has_lines = false;
  json::ReadOptions options;

  [[nodiscard]] std::string input_path() const { return input == "-" ? "/dev/stdin" : input; }
};

ILK_NO_DANGLING const Type& type_named(const Module& module, std::string_view name) {
  return name.starts_with("[]") ? slice_of(type_named(module, name.substr(2))).value() : module.type(name).value();
}

ILK_NO_DANGLING const Type& storable_type(const DataRequest& request) {
  const Type& type = type_named(load(request.file).value(), request.type);
  json::check(type).value();
  return type;
}

void print_json_lines(const Type& type, const DataRequest& request) {
  std::ifstream input(request.input_path());
  if (!input) throw std::system_error(errno, std::generic_category(), request.input + ": cannot open it");
  for (json::LineReader lines(type, input, request.options); std::cout;) {
    const Result<std::optional<Value>> value = lines.next();
    if (!value) value.error().within(request.input_path() + ": ").rethrow();
    if (!*value) return;
    std::cout << json::write(**value).value() << '\n';
  }
}

void print_json(const DataRequest& request) {
  const Type& type = storable_type(request);
  if (request.has_lines) return print_json_lines(type, request);
  const Value value = json::read_file(type, request.input_path(), request.options).value();
  std::cout << json::write(value, {.indent = request.is_compact ? 0U : 2U}).value() << '\n';
}

CLI::App* add_command_on_type(CLI::App& app, const char* name, const char* help, DataRequest& request) {
  CLI::App* command = app.add_subcommand(name, help);
  command->add_option("FILE", request.file, "A module; loading it runs its code")->required()->option_text(" ");
  command->add_option("TYPE", request.type, "A qualified name, or []NAME for an array of them")
      ->required()
      ->option_text(" ");
  return command;
}

}  // namespace

void add_data_commands(CLI::App& app) {
  const auto request = std::make_shared<DataRequest>();
  CLI::App* command = add_command_on_type(app, "json", "Read JSON into a type, and print it back", *request);
  command->add_option("INPUT", request->input, "A file, or - for standard input")->required()->option_text(" ");
  command->add_flag("--compact", request->is_compact, "Print one line with no spaces");
  command->add_flag("--lines", request->has_lines, "Read and print JSON Lines: one value on each line");
  command->add_flag("--skip-unknown", request->options.skips_unknown_keys,
                    "Pass over keys that the type does not have");
  command->footer(json_notes);
  command->callback([request] { print_json(*request); });

  add_command_on_type(app, "schema", "Print a type's JSON Schema", *request)->callback([request] {
    std::cout << json::schema(storable_type(*request)).value() << '\n';
  });
}

}  // namespace ilk::tool
