#include "build.hpp"

#include <algorithm>
#include <iostream>
#include <set>

#include "../inspect/commands.hpp"
#include "installation.hpp"
#include "source.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

/// Real libraries declare a handful of functions that they never define. More than this suggests a forgotten library.
constexpr std::size_t plausibly_undefined = 10;

void check_files(const Request& request) {
  for (const std::string& source : request.sources) {
    if (!fs::is_regular_file(source)) throw std::runtime_error("--with " + source + ": there is no such file");
  }
  for (const Strings* inputs : {&request.headers, &request.sources}) {
    for (const std::string& input : *inputs) {
      std::error_code missing;
      if (fs::equivalent(input, request.output, missing)) throw std::runtime_error("-o would overwrite " + input);
    }
  }
}

void report_undefined(const std::vector<UndefinedSymbol>& symbols) {
  std::set<std::string> names;  // A constructor has several symbols.
  for (const UndefinedSymbol& symbol : symbols) names.insert(symbol.name);
  if (names.empty()) return;
  say("warning: no definition was found for " + counted(names.size(), "symbol") +
      (names.size() > plausibly_undefined ? "; a library is probably missing, so name it with -l:"
                                          : "; using one is an error at run time:"));
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown++ < plausibly_undefined) std::cerr << "  " << name << '\n';
  }
  if (shown > plausibly_undefined) std::cerr << "  and " << shown - plausibly_undefined << " more\n";
}

class Build {
 public:
  explicit Build(Request request) : request_(std::move(request)) {}

  void run() {
    const Paths sources = compile_sources();
    Paths objects;
    std::vector<UndefinedSymbol> undefined;
    do {
      objects = describe();
      objects.insert(objects.end(), sources.begin(), sources.end());
      undefined = linker_.link(objects, module_);
    } while (exclude_what_is_ruled_out(undefined));
    report_undefined(undefined);
    if (!undefined.empty()) link_with_stand_ins(objects, undefined);
    const std::string summary = check_module();
    workspace_.publish(module_);
    say("wrote " + request_.output + ": " + summary);
  }

 private:
  fs::path compile(const fs::path& source, const std::string& name, const std::string& activity) const {
    fs::path object = workspace_.folder() / (name + ".o");
    compiler_.compile(source, object, activity);
    return object;
  }

  Paths compile_sources() const {
    Paths objects;
    for (const std::string& source : request_.sources) {
      objects.push_back(compile(source, "with" + std::to_string(objects.size()), "compiling " + source));
    }
    return objects;
  }

  /// Compiles the description of the headers. Its objects are linked first, and so give the module its name.
  Paths describe() const {
    const std::string subject = join(request_.headers, ", ");
    try {
      const fs::path source = workspace_.write("module.cpp", module_source(request_, headers_));
      return {compile(source, "module", "describing " + subject)};
    } catch (const CompileError& error) {
      // If the headers are at fault, what they give alone is the clearer message.
      compiler_.check_syntax(workspace_.write("headers.cpp", headers_.includes));
      const std::string first = split(error.what(), '\n').at(0);
      if (first.starts_with("--type ")) throw std::runtime_error(first);
      throw std::runtime_error("cannot describe " + subject +
                               "; --exclude leaves a declaration out, and --verbose shows where this came from:\n" +
                               error.what());
    }
  }

  /// Gives whether it excluded anything new, which makes the description out of date.
  bool exclude_what_is_ruled_out(const std::vector<UndefinedSymbol>& symbols) {
    const std::size_t before = request_.excluded.size();
    for (const UndefinedSymbol& symbol : symbols) {
      if (symbol.rules_out.empty() || std::ranges::count(request_.excluded, symbol.rules_out)) continue;
      say("warning: leaving out " + symbol.rules_out + ": no definition was found for " +
          (symbol.name == symbol.rules_out ? "it" : symbol.name));
      request_.excluded.push_back(symbol.rules_out);
    }
    return request_.excluded.size() > before;
  }

  void link_with_stand_ins(Paths objects, const std::vector<UndefinedSymbol>& symbols) const {
    const fs::path source = workspace_.write("stand_ins.cpp", stand_in_source(symbols));
    objects.push_back(compile(source, "stand_ins", "standing in for undefined symbols"));
    const std::vector<UndefinedSymbol> remaining = linker_.link(objects, module_);
    if (!remaining.empty()) throw std::runtime_error("cannot link: nothing defines " + remaining[0].name);
  }

  /// Loads the module in another process, since its code may crash, and gives a count of what it describes.
  std::string check_module() const {
    const Finished checked = runner_.run({own_program(), "check", module_}, "loading the module");
    const Strings lines = split(checked.output, '\n');
    // The module's own code may print before and after the summary.
    const auto summary =
        std::ranges::find_if(lines, [&](const std::string& line) { return line.starts_with(summary_prefix()); });
    if (!checked.ok() || summary == lines.end()) {
      const std::string last = lines.empty() ? "it exits" : lines.back();
      const std::string cause(between(last, module_.string() + "\": ", "\n"));  // Without the temporary file's name.
      throw std::runtime_error("the new module does not load: " + (cause.empty() ? last : cause));
    }
    if (summary->ends_with(empty_summary)) throw std::runtime_error(why_empty());
    return summary->substr(summary_prefix().size());
  }

  std::string summary_prefix() const { return module_.string() + ": "; }

  std::string why_empty() const {
    const std::string cause = "found nothing to describe in " + join(request_.headers, ", ");
    if (!request_.namespaces.empty()) return cause + " within namespace " + join(request_.namespaces, ", ");
    const std::string folder = headers_.suggested_from.empty() ? "DIR" : headers_.suggested_from;
    return cause + "; add --from " + folder + " for the headers that it includes, or --type for a template instance";
  }

  Request request_;
  const Workspace workspace_{request_.output};
  const std::filesystem::path module_ = workspace_.folder() / "module.so";
  const Runner runner_{workspace_.folder(), request_.verbose};
  const Compiler compiler_{request_, runner_};
  const Headers headers_ = find_headers(request_, compiler_, workspace_);
  const Linker linker_{request_, compiler_, runner_, headers_.from_system};
};

}  // namespace

void build(const Request& request) {
  check_names(request);
  check_files(request);
  defer_interruptions();
  Build(request).run();
}

}  // namespace ilk::tool
