#include "stand_ins.hpp"

#include "source.hpp"

namespace ilk::tool {
namespace {

// The undefined function, or an inline one that calls it, may be noexcept, and nothing in a symbol says so. GCC
// enforces noexcept in two ways, and the module wraps both, for this one exception only: the unwinder's personality
// routine ends the search at a call that was not expected to throw, and a frame with destructors runs them and then
// terminates. The numbers are the Itanium ABI's. <unwind.h> is avoided, since libunwind installs one that lacks them.
constexpr const char* failing_source = R"(#include <stdexcept>

namespace {
struct Undefined;
thread_local const Undefined* in_flight = nullptr;

struct Undefined : std::runtime_error {
  explicit Undefined(const char* function)
      : runtime_error(function + std::string(" is declared, but no library of its module defines it")) {
    in_flight = this;
  }
  ~Undefined() override { if (in_flight == this) in_flight = nullptr; }
};

constexpr int header_size = 32, search_phase = 1, handler_frame = 4, handler_found = 6, continue_unwinding = 8;

bool is_undefined(const char* header) { return header && static_cast<const void*>(header + header_size) == in_flight; }
}

extern "C" {
int __real___gxx_personality_v0(int version, int actions, unsigned long language, char* header, void* frame);
void __real___cxa_call_terminate(char* header);
void resume_unwinding(char* header) asm("_Unwind_Resume");

[[gnu::visibility("hidden")]] int __wrap___gxx_personality_v0(int version, int actions, unsigned long language,
                                                              char* header, void* frame) {
  // Only noexcept and catch (...) stop an exception from another language.
  const bool passes = is_undefined(header) && !(actions & handler_frame) &&
                      __real___gxx_personality_v0(version, search_phase, 0, header, frame) == handler_found;
  return passes ? continue_unwinding : __real___gxx_personality_v0(version, actions, language, header, frame);
}

[[gnu::visibility("hidden")]] void __wrap___cxa_call_terminate(char* header) {
  if (is_undefined(header)) resume_unwinding(header);
  __real___cxa_call_terminate(header);
}
}
)";

std::string stand_in(const UndefinedSymbol& symbol, const std::string& identifier) {
  if (!symbol.is_function) {
    const std::string name = string_literal(symbol.mangled);
    return "asm(" + string_literal(".globl " + name + "\n.hidden " + name + "\n.set " + name + ", 0") + ");\n";
  }
  // Nobody could be told that a destructor failed.
  const std::string body = contains(symbol.name, "::~") ? "" : "throw Undefined(" + string_literal(symbol.name) + ");";
  // Thunks know a stand-in by its section.
  return R"([[gnu::visibility("hidden"), gnu::section("ilk_stand_ins")]] void )" + identifier + "() asm(" +
         string_literal(symbol.mangled) + ");\n" + "void " + identifier + "() { " + body + " }\n";
}

}  // namespace

std::string stand_in_source(const std::vector<UndefinedSymbol>& symbols) {
  std::string source = failing_source;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    source += stand_in(symbols[index], "ilk_stand_in_" + std::to_string(index));
  }
  return source;
}

}  // namespace ilk::tool
