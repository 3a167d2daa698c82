#include "build.hpp"

#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <utility>

#include "../inspect/commands.hpp"
#include "inputs.hpp"
#include "installation.hpp"
#include "packages.hpp"
#include "shims.hpp"
#include "source.hpp"
#include "stand_ins.hpp"

namespace ilk::tool {
namespace fs = std::filesystem;

namespace {

/// Real libraries declare a handful of functions that they never define. More than this suggests a forgotten library.
constexpr std::size_t plausibly_undefined = 10;

/// Each source parses the headers again, so a split pays only if it leaves each about this much to describe.
constexpr std::size_t bytes_in_a_share = 24'000;
constexpr std::size_t shims_in_a_share = 6;
constexpr std::size_t most_shares = 8;

void refuse_to_overwrite(const Paths& inputs, const Request& request) {
  for (const fs::path& input : inputs) {
    for (const auto& [option, file] : {std::pair("-o", &request.output), {"--depfile", &request.depfile}}) {
      if (std::error_code missing; fs::equivalent(input, *file, missing)) {
        throw std::runtime_error(option + (" would overwrite " + input.string()));
      }
    }
  }
}

void check_files(const Request& request) {
  for (const std::string& source : request.sources) {
    if (!fs::is_regular_file(source)) throw std::runtime_error("--with " + source + ": there is no such file");
  }
  refuse_to_overwrite({request.headers.begin(), request.headers.end()}, request);
  if (!request.depfile.empty() &&
      fs::weakly_canonical(fs::absolute(request.depfile)) == fs::weakly_canonical(fs::absolute(request.output))) {
    throw std::runtime_error("--depfile would overwrite " + request.output);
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
  explicit Build(const Request& request) : typed_(request) {}

  void run() {
    Paths inputs = headers_.included;
    for (const std::string& source : request_.sources) {
      inputs.push_back(source);
      std::ranges::copy(compiler_.included_by(fs::absolute(source), workspace_), std::back_inserter(inputs));
    }
    const Paths libraries = linker_.inputs(workspace_);
    Paths all = inputs;
    all.insert(all.end(), libraries.begin(), libraries.end());
    refuse_to_overwrite(all, request_);
    if (!request_.depfile.empty()) write_file(request_.depfile, make_rule(request_.output, all));
    const std::string settings =
        compiler_.settings() + module_source(request_, headers_, {}, {}) + join(linker_.arguments(), "\n");
    stamp_ = stamp(inputs, libraries, settings);
    if (contains(read_file(request_.output), stamp_)) return say(request_.output + " is up to date");
    if (request_.dry_run) return;

    while (!attempt()) {
    }
    const std::string summary = check_module();
    // The module might mix two versions of a header, and would pass for a build of the first.
    if (stamp(inputs, libraries, settings) != stamp_) {
      throw std::runtime_error("a header or a library changed during the build; build again");
    }
    workspace_.publish(module_);
    say("wrote " + request_.output + ": " + summary);
  }

 private:
  /// Gives false if it has learnt something that changes the sources, and so must be repeated.
  bool attempt() {
    Paths objects;
    if (!compile(sources(), objects)) return false;
    const std::vector<Shim> shims = read_shims(objects);
    const bool has_new_shims = std::exchange(shims_, shims) != shims;
    if (linker_.repeat_a_definition(objects)) is_split_ = false;
    if (has_new_shims || (!is_split_ && objects.size() > 1)) return false;

    objects.insert(objects.end(), added_objects_.begin(), added_objects_.end());
    const std::vector<UndefinedSymbol> undefined = linker_.link(objects, module_);
    const bool loses_shims = rule_out_shims(shims_, undefined, omissions_);
    if (omissions_.rule_out(undefined) || loses_shims) return false;
    report_undefined(undefined);
    if (!undefined.empty()) link_with_stand_ins(objects, undefined);
    return true;
  }

  std::size_t shares_for(std::size_t wanted) const {
    return std::clamp<std::size_t>(wanted, 1, std::min(runner_.jobs(), most_shares));
  }

  /// The first is linked first, and so gives the module its name.
  Strings sources() const {
    Strings sources;
    if (is_split_) {
      const std::size_t shares = shares_for(headers_.size / bytes_in_a_share + request_.types.size() / 2);
      for (std::size_t number = 0; number < shares; ++number) {
        sources.push_back(module_source(request_, headers_, omissions_.apart_from_shims(), {number, shares}));
      }
      const std::size_t shim_shares = shims_.empty() ? 0 : shares_for(shims_.size() / shims_in_a_share);
      for (std::size_t number = 0; number < shim_shares; ++number) {
        sources.push_back(preamble_source(request_, headers_, omissions_, {}) +
                          shim_source(shims_, omissions_, {number, shim_shares}));
      }
    } else {
      sources = {module_source(request_, headers_, omissions_, {}) + shim_source(shims_, omissions_, {})};
    }
    sources[0] += stamp_source(stamp_);
    return sources;
  }

  /// Compiles side by side the generated sources that are new, and at first the --with files too. Gives false if there
  /// were errors, having left out what caused them.
  bool compile(const Strings& sources, Paths& objects) {
    std::vector<Strings> commands;
    Strings started;
    for (const std::string& source : sources) {
      const auto [known, is_new] = objects_.try_emplace(source);
      if (is_new) {
        const fs::path file = workspace_.write("source" + std::to_string(++files_written_) + ".cpp", source);
        known->second = fs::path(file).replace_extension(".o");
        commands.push_back(compiler_.command(file, known->second));
        started.push_back(source);
      }
      objects.push_back(known->second);
    }
    while (added_objects_.size() < request_.sources.size()) {
      const std::string& source = request_.sources[added_objects_.size()];
      added_objects_.push_back(workspace_.folder() / ("with" + std::to_string(added_objects_.size()) + ".o"));
      commands.push_back(compiler_.command(source, added_objects_.back()));
    }

    const std::vector<Finished> results = runner_.run_all(commands, "describing " + subject());
    Strings failures;
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (results[index].ok()) continue;
      if (index >= started.size()) throw std::runtime_error(first_errors(results[index].output));
      objects_.erase(started[index]);
      failures.push_back(results[index].output);
    }
    if (!failures.empty()) leave_out_causes(failures);
    return failures.empty();
  }

  void leave_out_causes(const Strings& failures) {
    std::vector<std::vector<Diagnostic>> reports;
    bool suspects_headers = false;
    for (const std::string& output : failures) {
      const std::vector<Diagnostic>& errors = reports.emplace_back(parse_diagnostics(output));
      suspects_headers |= errors.empty() || !std::ranges::all_of(errors, comes_from_describing);
    }
    // If the headers are at fault, what they give alone is the clearer message.
    if (suspects_headers && !std::exchange(has_checked_headers_, true)) {
      compiler_.check_syntax(workspace_.write("headers.cpp", headers_source(headers_)));
    }
    if (omissions_.blame(reports)) return;
    throw std::runtime_error("cannot describe " + subject() +
                             "; --exclude leaves a declaration out, and --verbose shows where this came from:\n" +
                             first_errors(failures[0]));
  }

  void link_with_stand_ins(Paths objects, const std::vector<UndefinedSymbol>& symbols) const {
    const fs::path source = workspace_.write("stand_ins.cpp", stand_in_source(symbols));
    objects.push_back(workspace_.folder() / "stand_ins.o");
    const Finished compiled = runner_.run(compiler_.command(source, objects.back()));
    if (!compiled.ok()) throw std::runtime_error(first_errors(compiled.output));
    const std::vector<UndefinedSymbol> remaining = linker_.link(objects, module_, {stand_in_link_flag});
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

  std::string subject() const { return join(request_.headers, ", "); }
  std::string summary_prefix() const { return module_.string() + ": "; }

  std::string why_empty() const {
    const std::string cause = "found nothing to describe in " + subject();
    if (!request_.namespaces.empty()) return cause + " within namespace " + join(request_.namespaces, ", ");
    const std::string folder = headers_.suggested_from.empty() ? "DIR" : headers_.suggested_from;
    return cause + "; add --from " + folder + " for the headers that it includes, or --type for a template instance";
  }

  const Request& typed_;
  const Workspace workspace_{typed_.output};
  const std::filesystem::path module_ = workspace_.folder() / "module.so";
  const Runner runner_{workspace_.folder(), typed_.jobs, typed_.verbose};
  const std::string gcc_ = find_gcc(runner_);
  const Request request_ = with_packages(typed_, gcc_, runner_);
  const Compiler compiler_{gcc_, request_, runner_};
  const Headers headers_ = find_headers(request_, compiler_, workspace_);
  const Linker linker_{request_, compiler_, runner_, headers_.from_system};

  std::string stamp_;
  bool is_split_ = true;
  bool has_checked_headers_ = false;
  std::vector<Shim> shims_;
  Omissions omissions_;
  std::map<std::string, fs::path> objects_;  // Of the generated sources, by their text.
  Paths added_objects_;                      // Of the --with files.
  std::size_t files_written_ = 0;
};

}  // namespace

void build(const Request& request) {
  check_names(request);
  check_files(request);
  defer_interruptions();
  Build(request).run();
}

}  // namespace ilk::tool
