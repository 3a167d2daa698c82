// Modules: descriptions that are loaded from a file or linked into the program.
#pragma once

#include <ilk/describe/records.h>
#include <ilk/core/access.hpp>

namespace ilk {
namespace detail {
struct ModuleState;
}

/// A declaration that a description left out.
struct Skipped {
  std::string_view name;
  std::string_view reason;
};

/// A name that a module gives to a type beside the type's own.
struct Alias {
  std::string_view name;
  const Type* type;
};

/// A handle on a loaded module. Modules are never unloaded, so it and all that it gives out stay valid.
class ILK_API Module {
 public:
  explicit Module(const detail::ModuleState& state) noexcept : state_(&state) {}

  [[nodiscard]] std::string_view name() const noexcept;
  /// The file that it came from; empty if it is linked into the program.
  [[nodiscard]] std::string_view path() const noexcept;

  /// Finds a type that this module describes, by its qualified name or an alias. Null if there is none.
  [[nodiscard]] const Type* find_type(std::string_view name) const noexcept;
  /// The same, with an error that suggests the nearest name.
  Result<const Type&> type(std::string_view name) const noexcept;
  /// The classes and enums that it describes, in the order of their description.
  [[nodiscard]] std::span<const Type* const> types() const noexcept;
  [[nodiscard]] std::vector<Alias> aliases() const;
  [[nodiscard]] std::vector<Skipped> skipped() const;

  /// A type whose static members are the module's free functions, variables and constants, by qualified name.
  [[nodiscard]] ILK_NO_DANGLING const Type& scope() const noexcept;

  ///     game.call("game::spawn", "goblin");
  Result<Value> get(std::string_view name) const noexcept { return scope().get(name); }
  template <class T>
  Result<void> set(std::string_view name, T&& value) const {
    return scope().set(name, std::forward<T>(value));
  }
  template <class... Args>
  Result<Value> call(std::string_view name, Args&&... arguments) const {
    return scope().call(name, std::forward<Args>(arguments)...);
  }

  /// Whether it was built to be given to `reload`.
  [[nodiscard]] bool is_reloadable() const noexcept;
  /// 1 for the first build that was loaded, and one more for each reload.
  [[nodiscard]] std::size_t generation() const noexcept;
  /// The generation that is in service. Any other keeps giving out its own types and functions.
  [[nodiscard]] Module newest() const noexcept;
  /// Whether `reload` is worth calling: the file has been touched since the last try, or this is not the newest
  /// generation. It costs one `stat`.
  [[nodiscard]] bool has_changed() const noexcept;

  bool operator==(const Module&) const = default;

 private:
  friend Result<Module> reload(Module module) noexcept;

  const detail::ModuleState* state_;
};

/// Loads the module at `path`, which runs its code. A file that is already loaded gives the same Module or, if it
/// has been reloaded, the newest generation.
ILK_API Result<Module> load(std::string_view path) noexcept;

/// Loads one block that is linked into the program, once. ILK_LOAD calls this.
ILK_API Result<Module> load(const IlkModulePart& part) noexcept;

/// Every module that has been loaded so far, oldest first.
[[nodiscard]] ILK_API std::vector<Module> modules();

}  // namespace ilk

// In an unnamed namespace, Clang takes the declaration in ILK_LOAD for that of a local variable that is never defined.
#ifdef __clang__
#define ILK_DETAIL_CLANG_PRAGMA(text) _Pragma(text)
#else
#define ILK_DETAIL_CLANG_PRAGMA(text)
#endif
// clang-format off
/// Loads the `ILK_MODULE(name, m)` block that is linked into this program, and gives a Result<Module>. Naming the block
/// is what makes the linker keep it, in a static library too.
#define ILK_LOAD(name)                                                            \
  ([] {                                                                           \
    ILK_DETAIL_CLANG_PRAGMA("clang diagnostic push")                              \
    ILK_DETAIL_CLANG_PRAGMA("clang diagnostic ignored \"-Wundefined-internal\"")  \
    extern const IlkModulePart* const ilk_linked_##name asm("ilk_module_" #name); \
    const IlkModulePart& part = *ilk_linked_##name;                               \
    ILK_DETAIL_CLANG_PRAGMA("clang diagnostic pop")                               \
    return ::ilk::load(part);                                                     \
  }())
// clang-format on
