#include "commands.hpp"

#include <iostream>

#include "../text.hpp"
#include "report.hpp"

namespace ilk::tool {
namespace {

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : dump(json); }

/// Adds an item's metadata to `notes`, as in `minimum 0`, `skip` or `rename "hit_points"`.
void add_notes(Strings& notes, const Json& item, const std::string& prefix = "") {
  for (const auto& [key, value] : item.at("metadata").items()) {
    if (key == "custom") {
      for (const Json& note : value) notes.push_back(prefix + text_of(note["type"]) + " " + dump(note["value"]));
    } else if (key == "doc") {
      notes.push_back(prefix + text_of(value));
    } else {
      notes.push_back(prefix + key + (value.is_boolean() ? "" : " " + dump(value)));
    }
  }
}

/// The metadata of an item and of its parameters, as a comment to follow it.
std::string comment(const Json& item) {
  Strings notes;
  add_notes(notes, item);
  for (const Json& parameter : item.value("parameters", Json::array())) {
    add_notes(notes, parameter, text_of(parameter["name"]) + ": ");
  }
  return notes.empty() ? "" : "  // " + join(split(join(notes, "; "), '\n'), " ");
}

/// `name` as it is written inside `scope`.
std::string within(const std::string& scope, const std::string& name) {
  return name.starts_with(scope + "::") ? name.substr(scope.size() + 2) : name;
}

void add_member_lines(Strings& lines, const Json& member, const std::string& scope) {
  const bool in_class = member.contains("owner");
  if (member["kind"] == "function") {
    for (const Json& overload : member["overloads"]) {
      const std::string specifier = overload["virtual"] ? "virtual " : in_class && overload["static"] ? "static " : "";
      lines.push_back(specifier + within(scope, overload["signature"]) + " -> " + text_of(overload["result"]) +
                      (overload["pure"] ? " = 0" : "") + comment(overload));
    }
    return;
  }
  std::string line = member["read_only"] && !member.contains("value") ? "read-only " : "";
  line += text_of(member["type"]) + " ";
  line += within(scope, (in_class ? text_of(member["owner"]) + "::" : "") + text_of(member["name"]));
  if (member.contains("bit_width")) line += " : " + dump(member["bit_width"]);
  if (!member.value("value", Json()).is_null()) line += " = " + text_of(member["value"]);
  lines.push_back(line + comment(member));
}

void print_section(std::string_view title, const Strings& lines) {
  if (!lines.empty()) std::cout << '\n' << title << ":\n  " << join(lines, "\n  ") << '\n';
}

/// Prints a line for each item of the list called `key`, if the report has one.
void print_list(const Json& report, const char* key, const auto& line_of) {
  Strings lines;
  for (const Json& item : report.value(key, Json::array())) lines.push_back(line_of(item));
  print_section(key, lines);
}

void print_heading(const Json& report) {
  const std::string name = report["name"];
  std::cout << text_of(report["kind"]) << ' ' << (name.empty() ? "::" : name);
  if (report.contains("underlying")) std::cout << " : " << text_of(report["underlying"]);
  std::cout << (report.contains("metadata") ? comment(report) : "") << '\n';
  if (!report.contains("traits")) return;
  Strings facts = {counted(report["size"], "byte"), "aligned to " + dump(report["align"])};
  for (const auto& [trait, holds] : report["traits"].items()) {
    if (holds) facts.push_back(join(split(trait, '_'), " "));
  }
  std::cout << "  " << join(facts, ", ") << '\n';
}

/// Prints a class, an enum or a namespace.
void print_scope(const Json& report) {
  const std::string scope = report["name"];
  print_heading(report);
  print_list(report, "namespaces", text_of);
  print_list(report, "types", text_of);
  print_list(report, "aliases",
             [](const Json& alias) { return text_of(alias["name"]) + " = " + text_of(alias["type"]); });
  print_list(report, "bases",
             [](const Json& base) { return (base["virtual"] ? "virtual " : "") + text_of(base["name"]); });
  print_list(report, "enumerators", [](const Json& enumerator) {
    return text_of(enumerator["name"]) + " = " + dump(enumerator["value"]) + comment(enumerator);
  });
  print_list(report, "constructors", [](const Json& overload) {
    return (overload["explicit"] ? "explicit " : "") + text_of(overload["signature"]) + comment(overload);
  });
  for (const auto& [kind, title] : {std::pair{"field", "fields"},
                                    {"property", "properties"},
                                    {"constant", "constants"},
                                    {"variable", "variables"},
                                    {"function", "functions"}}) {
    Strings lines;
    for (const Json& member : report.value("members", Json::array())) {
      if (member["kind"] == kind) add_member_lines(lines, member, scope);
    }
    print_section(title, lines);
  }
}

/// Prints the report if the user wants JSON, and otherwise gives it to `print_text`.
void print(const Query& query, const Json& report, const auto& print_text) {
  if (query.json) {
    std::cout << dump(report, 2) << '\n';
  } else {
    print_text(report);
  }
}

}  // namespace

void print_types(const Query& query) {
  print(query, report_types(load(query.file).value()), [](const Json& types) {
    for (const Json& type : types) std::cout << text_of(type["name"]) << '\n';
  });
}

void print_entity(const Query& query) {
  print(query, report_entity(load(query.file).value(), query.name), [](const Json& entity) {
    if (entity.contains("members") || entity.contains("enumerators")) return print_scope(entity);
    Strings lines;
    add_member_lines(lines, entity, "");
    std::cout << join(lines, "\n") << '\n';
  });
}

void print_skipped(const Query& query) {
  print(query, report_skipped(load(query.file).value()), [](const Json& skipped) {
    for (const Json& one : skipped) std::cout << text_of(one["name"]) << ": " << text_of(one["reason"]) << '\n';
  });
}

void print_summary(const Query& query) {
  print(query, report_summary(load(query.file).value()), [&](const Json& counts) {
    std::cout << query.file << ": ";
    if (counts["types"] == 0 && counts["globals"] == 0) {
      std::cout << empty_summary << '\n';
    } else {
      std::cout << counted(counts["types"], "type") << ", " << counted(counts["globals"], "global") << ", "
                << counted(counts["skipped"], "declaration") << " skipped\n";
    }
  });
}

}  // namespace ilk::tool
