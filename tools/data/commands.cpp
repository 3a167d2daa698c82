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

  [[nodiscard]] bool is_standard_input() const { return input == "-"; }
  [[noreturn]] void fail(const Error& error) const {
    error.within((is_standard_input() ? "standard input" : input) + ": ").rethrow();
  }
};

/// An array holds a polymorphic class through pointers, so that its elements may be of subclasses.
ILK_NO_DANGLING const Type& type_named(const Module& module, std::string_view name) {
  if (!name.starts_with("[]")) return module.type(name).value();
  const Type& elem = type_named(module, name.substr(2));
  return slice_of(elem.is_polymorphic() ? pointer_to(elem).value() : elem).value();
}

ILK_NO_DANGLING const Type& storable_type(const DataRequest& request) {
  const Type& type = type_named(load(request.file).value(), request.type);
  json::check(type).value();
  return type;
}

/// As the type that it was read as, so that a subclass keeps its tag.
void print(const Value& value, const Type& type, unsigned indent) {
  std::cout << json::write(type.is_polymorphic() ? value.cast(type).value() : value, {.indent = indent}).value()
            << '\n';
}

void print_json_lines(const Type& type, const DataRequest& request) {
  std::ifstream file;
  if (!request.is_standard_input()) file.open(request.input);
  if (!file) throw std::system_error(errno, std::generic_category(), request.input + ": cannot open it");
  std::istream& input = request.is_standard_input() ? std::cin : file;
  input.tie(nullptr);
  for (json::LineReader lines(type, input, request.options); std::cout;) {
    if (input.rdbuf()->in_avail() <= 0) std::cout.flush();  // Before it waits for more.
    const Result<std::optional<Value>> value = lines.next();
    if (!value) request.fail(value.error());
    if (!*value) return;
    print(**value, type, 0);
  }
}

Value read_standard_input(const Type& type, const DataRequest& request) {
  std::string text;
  for (char block[1 << 16]; std::cin && text.size() <= json::max_size;)
    text.append(block, static_cast<std::size_t>(std::cin.read(block, sizeof block).gcount()));
  if (std::cin.bad()) request.fail(Error(ErrorKind::io, "cannot read it"));
  const Result<Value> value = json::read(type, text, request.options);
  if (!value) request.fail(value.error());
  return *value;
}

void print_json(const DataRequest& request) {
  std::ios::sync_with_stdio(false);  // Or standard input would come a byte at a time.
  const Type& type = storable_type(request);
  if (request.has_lines) return print_json_lines(type, request);
  print(request.is_standard_input() ? read_standard_input(type, request)
                                    : json::read_file(type, request.input, request.options).value(),
        type, request.is_compact ? 0 : 2);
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
