// The command line of the ilk tool. Whatever fails throws, and its message becomes the one line that the user sees.
#include <iostream>

#include <CLI/CLI.hpp>

#include "build/build.hpp"
#include "build/process.hpp"
#include "data/commands.hpp"
#include "inspect/commands.hpp"
#include "stubs/stubs.hpp"

namespace ilk::tool {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

constexpr const char* overview = R"(Examples:
  ilk build pugixml.hpp -l pugixml -o pugi.so
  ilk types pugi.so
  ilk show pugi.so pugi::xml_node

`ilk COMMAND --help` says more about a command.)";

constexpr const char* build_notes = R"(Each option that adds something may be repeated.
This needs GCC 16. Set ILK_CXX to its g++ if it is neither the compiler that built ilk nor on PATH.

Examples:
  ilk build pugixml.hpp -l pugixml -o pugi.so
  ilk build box2d/box2d.h --from box2d -l box2d -o box2d.so
  ilk build src/game.hpp --namespace game --with notes.cpp -L build -l game -o game.so)";

constexpr const char* show_notes = R"(Examples:
  ilk show pugi.so pugi::xml_node
  ilk show pugi.so pugi::xml_node::child
  ilk show pugi.so pugi --json)";

/// Prints a footer as it is written. Newer versions of CLI11 would wrap its examples like prose.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App*) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    std::string help = Formatter::make_help(app, name, mode);
    help.erase(help.find_last_not_of('\n') + 1);
    return help + (app->get_footer().empty() ? "" : "\n\n" + app->get_footer()) + "\n";
  }
};

void add_build(CLI::App& app, Request& request) {
  CLI::App* command = app.add_subcommand("build", "Turn C++ headers into a module");
  const auto add_list = [&](const char* name, auto& list, const char* value, const char* help) {
    command->add_option(name, list, help)->allow_extra_args(false)->option_text(value);
  };
  const auto add_link_option = [&](const char* name, LinkOption::Kind kind, const char* value, const char* help) {
    const auto add = [&request, kind](const std::string& text) { request.link_options.push_back({kind, text}); };
    command->add_option_function<std::string>(name, add, help)->trigger_on_parse()->option_text(value);
  };
  command->add_option("HEADER", request.headers, "A path, or a name that the compiler finds")
      ->required()
      ->option_text("...");
  command->add_option("-o,--output", request.output, "The module to write")->required()->option_text("FILE");
  add_list("--from", request.from, "DIR", "Also describe the headers under DIR that they include");
  add_list("--namespace", request.namespaces, "NS", "Describe only what is in this namespace");
  add_list("--type", request.types, "T", "Also describe this type, or this instance of a function template");
  add_list("--exclude", request.excluded, "NAME", "Leave out what has this qualified name");
  add_list("--with", request.sources, "FILE.cpp", "Add a source file, such as one with builder code");
  add_list("-I", request.include_folders, "DIR", "Look for headers here");
  add_list("-L", request.library_folders, "DIR", "Look for libraries here, now and when the module loads");
  add_link_option("-l", LinkOption::library, "LIB", "Link this library");
  add_list("-D", request.definitions, "NAME[=VALUE]", "Define a macro");
  add_link_option("--pkg", LinkOption::package, "NAME", "Take a library's flags from pkg-config");
  add_list("--cxxflag", request.compiler_flags, "FLAG", "Pass any other flag to the compiler");
  add_link_option("--ldflag", LinkOption::flag, "FLAG", "Pass any other flag or file to the link");
  command->add_flag("--reloadable", request.reloadable, "Let a running program reload the module");
  command->add_option("-j,--jobs", request.jobs, "Run at most N compilers at once")->option_text("N");
  command->add_option("--depfile", request.depfile, "List the files that are read, for make")->option_text("FILE");
  command->add_flag("-n,--dry-run", request.dry_run, "Find the inputs, but build nothing");
  command->add_flag("-v,--verbose", request.verbose, "Show each command and all that it prints");
  command->footer(build_notes);
  command->callback([&] { build(request); });
}

CLI::App* add_inspection(CLI::App& app, const char* name, const char* help, Query& query, void (*run)(const Query&)) {
  CLI::App* command = app.add_subcommand(name, help);
  command->add_option("FILE", query.file, "A module; loading it runs its code")->required()->option_text(" ");
  command->add_flag("--json", query.json, "Print JSON");
  return command->callback([&query, run] { run(query); });
}

void add_stubs(CLI::App& app, Query& query) {
  CLI::App* command = app.add_subcommand("stubs", "Print a module's Python type stub, a .pyi file");
  command->add_option("FILE", query.file, "A module; loading it runs its code")->required()->option_text(" ");
  command->add_option("--namespace", query.name, "Make this namespace the stub's top level")->option_text("NS");
  command->callback([&query] { print_stubs(query.file, query.name); });
}

/// CLI11 would only say that a subcommand is required.
void reject_unknown_command(CLI::App& app, const std::string& word) {
  Strings commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (word.starts_with('-') || std::ranges::count(commands, word)) return;
  const std::string suggestion = did_you_mean(word, commands);
  throw CLI::ValidationError("there is no command \"" + word + "\"" +
                             (suggestion.empty() ? "; there are " + join(commands, ", ") : suggestion));
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Builds and inspects modules of ilk, a run-time type system for C++.", "ilk");
  app.formatter(std::make_shared<HelpFormatter>());
  Request request;
  Query query;
  add_build(app, request);
  add_inspection(app, "types", "List a module's types", query, print_types);
  add_inspection(app, "show", "Show a type, a member, a function or a namespace", query, print_entity)
      ->footer(show_notes)
      ->add_option("NAME", query.name, "A qualified name; the global namespace if left out")
      ->option_text(" ");
  add_inspection(app, "skipped", "List what a module left out, and why", query, print_skipped);
  add_inspection(app, "check", "Load a module and count what it describes", query, print_summary);
  add_stubs(app, query);
  add_data_commands(app);
  app.set_version_flag("--version", "ilk " ILK_TOOL_VERSION);
  app.footer(overview);
  app.require_subcommand(1);

  if (argc < 2) {
    std::cerr << app.help();
    return usage_status;
  }
  try {
    reject_unknown_command(app, argv[1]);
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    say(error.what());
    return usage_status;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace ilk::tool

int main(int argc, char** argv) {
  try {
    return ilk::tool::run_command_line(argc, argv);
  } catch (const ilk::tool::Interrupted& interrupted) {
    interrupted.end_process();
  } catch (const std::exception& error) {
    ilk::tool::say(error.what());
    return ilk::tool::failure_status;
  }
}
