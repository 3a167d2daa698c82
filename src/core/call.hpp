// Calls: choosing an overload, running it, and giving out its result.
#pragma once

#include "core/extent.hpp"

namespace ilk::detail {

/// How one argument becomes its word.
struct Binding {
  /// The first three need no conversion, and are done without following the route.
  enum class Mode : std::uint8_t { payload, load, address, follow, default_value };

  Mode mode;
  std::uint8_t source;  // Which of the caller's values it is.
  Route route;
  const Metadata* range;  // Null unless there is one to check.
};

/// A plan so simple that it is checked and run in one pass: positional arguments of immortal types that need
/// no temporary.
struct QuickCall {
  static constexpr std::size_t max_arguments = 8;
  static constexpr std::uintptr_t ignored = Raw::counted | Raw::indirect;

  struct Argument {
    std::uintptr_t tag;
    std::int32_t offset;     // Of the base that is passed.
    std::uint8_t load_size;  // Of a scalar that is passed by value; else 0.
  };

  const CallPlan* plan;
  const QuickCall* next;
  IlkThunk thunk;
  std::uintptr_t word_result;
  std::uint32_t version;
  std::uint8_t receiver_flags;
  std::uint8_t count;
  std::uint8_t converted;  // A bit for each argument that goes from one type of number to another.
  Argument arguments[max_arguments];
};

/// The overload that a call with arguments of certain types and names means, and how to pass each of them.
struct CallPlan {
  std::uint64_t key;
  std::uint32_t version;
  std::uintptr_t self;
  std::vector<std::uintptr_t> values;
  std::vector<std::string> names;

  const Overload* overload;
  Binding receiver;
  std::vector<Binding> bindings;  // One for each word that the thunk gets.
  std::vector<Extent> extents;    // Those that these arguments let it check.
  bool is_direct;                 // Nothing needs converting or checking.
  bool consumes;
  std::uintptr_t word_result;  // The tag of the result if that is just the thunk's word, else 0.

  QuickCall quick;  // Filled in if it is one of its function's quick calls.

  [[nodiscard]] std::uint64_t hash() const { return key; }
};

/// Fills in the overload and the bindings of `plan`. A void `self` means that there is no object.
Raw choose_overload(const Function& function, Raw self, const Arguments& arguments, bool allow_user, CallPlan& plan);

/// Calls the overload that fits best. `self` is void, or has the type that declares the function; `through` is the
/// value that it was reached from, which a borrowed result keeps alive.
Raw call(const Function& function, Raw self, Raw through, const Arguments& arguments) noexcept;

/// Runs a plan that was chosen for these arguments.
Raw run(const CallPlan& plan, Raw self, Raw through, std::span<const View> values);

/// Runs a constructor's plan on one value. What it converts stays in `temporaries`, as the object may refer to it.
Raw run_constructor(const CallPlan& plan, const View& value, Temporaries& temporaries);

/// Fails if the arguments, whose `words` are ready, would take the function past the end of a buffer.
Raw check_extents(const CallPlan& plan, std::span<const View> values, const IlkWord* words);

/// What a result that borrows may lie in.
struct CallSite {
  Raw through;
  std::span<const View> values;
  const Temporaries* temporaries;  // May be null.
};

/// Calls the thunk, and gives its result as `get` would.
Raw invoke(const Overload& overload, void* self, const IlkWord* words, std::size_t count, const CallSite& site);

/// Such as "game::Player::heal", or "game::Player" for a constructor.
std::string qualified_name(const Type& owner, std::string_view name);

/// The exception being handled, which `overload` threw, as a failure.
[[gnu::cold]] Raw fail_in(const Overload& overload) noexcept;

/// Puts "cannot call ..." before a failure.
[[gnu::cold]] Raw within_call(Raw failure, const Overload& overload);
[[gnu::cold]] Raw within_parameter(Raw failure, const Overload& overload, std::size_t position);

}  // namespace ilk::detail
