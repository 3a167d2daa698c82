// The one conversion routine. Types alone choose a Route and give it a rank; following it then checks the value.
#pragma once

#include <memory>

#include "core/failure.hpp"
#include "core/lifetime.hpp"
#include "core/table.hpp"

namespace ilk::detail {

/// What conversions have made, kept until the call or the assignment is over.
class Temporaries {
 public:
  Temporaries() {}  // NOLINT(modernize-use-equals-default): value-initialisation would zero the arrays.
  Temporaries(const Temporaries&) = delete;
  Temporaries& operator=(const Temporaries&) = delete;
  ~Temporaries() {
    while (count_ > 0) values_[--count_].object()->release();
  }

  /// Takes over a counted value and gives its place, as movable. Passes a failure on.
  Raw keep(Raw value) noexcept {
    if (value.failed()) return value;
    if (count_ == capacity)
      return value.object()->release(), fail(ErrorKind::unsupported, {"the conversion is nested too deeply"});
    values_[count_++] = value;
    return Raw::of(value.type(), Raw::movable, word(Heap::address(*value.object())));
  }

  /// Gives a scalar an address.
  Raw keep(const Type& type, IlkWord scalar) {
    if (scalar_count_ == capacity) return keep(make_copy(Raw::of(type, Raw::immediate, scalar)));
    return Raw::of(type, Raw::movable, word(&(scalars_[scalar_count_++] = scalar)));
  }

  [[nodiscard]] std::span<const Raw> values() const noexcept { return {values_, count_}; }
  [[nodiscard]] bool holds_scalar(const void* address) const noexcept {
    return word(address) - word(scalars_) < sizeof scalars_;
  }

 private:
  // Enough for each parameter to need three: a constructor's argument, its result, and a copy of that.
  static constexpr std::size_t capacity = 3 * (std::size_t{ILK_MAX_PARAMETERS} + 1);

  std::size_t count_ = 0;
  std::size_t scalar_count_ = 0;
  Raw values_[capacity];
  IlkWord scalars_[capacity];
};

/// How good a route is. The first three tiers and the last are C++'s own; `extension` is what only ilk converts.
struct Rank {
  enum Tier : std::uint8_t { exact, promotion, conversion, extension, user };

  Tier tier = exact;
  std::uint8_t order = 0;      // Within a tier, lower is better.
  const Type* base = nullptr;  // The class that an object is taken as. A more derived one is better.
  std::uint8_t binding = 0;    // Last of all, lower is better: const is added reluctantly, and an rvalue prefers &&.
};

/// Negative if `a` is better, positive if `b` is, and 0 if neither is.
int compare(const Rank& a, const Rank& b) noexcept;

struct Route {
  /// Gives a value of the target type: immediate, or its place. Never counted.
  using Step = Raw (*)(const Route& route, Raw from, Temporaries& temporaries);
  enum class Refusal : std::uint8_t { wrong_type, read_only, temporary, not_movable, ambiguous };

  Step step = nullptr;  // Null if there is no route.
  Rank rank = {};
  const Upcast* upcast = nullptr;
  const Member* via = nullptr;                       // The conversion operator, if one converts.
  std::shared_ptr<const CallPlan> constructor = {};  // The constructor, if one does.
  std::size_t alternative = 0;                       // Of a variant.
  PassedType target = {};
  Refusal refusal = Refusal::wrong_type;
  bool in_place = false;  // The result is the source's own object, or the one it points to, and not a temporary.
  bool consumes = false;  // The source is given away, so this must wait until nothing else can fail.

  explicit operator bool() const noexcept { return step != nullptr; }
  static Route refused(Refusal why) noexcept { return {.refusal = why}; }
};

/// Reads only the type of `from` and the flags that `route_key` keeps.
Route find_route(Raw from, PassedType to, bool allow_user = true);

/// It has the type's id, which unlike its address is never used again.
inline std::uintptr_t route_key(Raw from) noexcept {
  return from.type().id() * (Raw::flags + 1) + (from.tag & Raw::flags & ~(Raw::counted | Raw::indirect));
}

/// Converts as `route` says. The payload of the result is the word that a thunk takes for the target.
Raw follow(const Route& route, Raw from, Temporaries& temporaries);

/// Why there is no route, in the form "expected int32, got std::string".
[[gnu::cold]] Raw explain(const Route& route, Raw from);

/// Converts `from` for storing in a value of type `to`, and refuses what would leave that value dangling.
/// The result is immediate for a scalar, and otherwise a place that may be movable.
Raw convert_to_store(Raw from, const Type& to, Temporaries& temporaries);

// The families of routes, which find_route chooses among by the target's kind.
Route route_to_number(Raw from, const Type& to);
/// Takes the step of that route from one built-in number to another, with no need to rank it.
Raw to_builtin_number(Raw from, const Type& to, Temporaries& temporaries);
Route route_to_enum(Raw from, const Type& to);
Route route_to_text(Raw from, const Type& to);
Route route_to_pointer(Raw from, const Type& to);
/// To a raw pointer to the first of a string's or a sequence's own elements.
Route route_to_elements(Raw from, const Type& to);
Route route_to_container(Raw from, const Type& to);
/// From another tuple, a struct whose fields are numbered, or a sequence.
Route route_to_tuple(Raw from);
Route route_to_function(Raw from, const Type& to);
Route route_to_wrapper(Raw from, const Type& to, bool allow_user);
Route route_from_wrapper(Raw from, PassedType to);
/// To a type whose storage is a Value, from anything.
Route route_to_held_value();
Route route_by_user(Raw from, PassedType to);
/// To a raw pointer or a C string that is a parameter, for which a sequence may be converted and bytes may be text.
Route route_to_buffer(Raw from, PassedType to, bool has_length, bool allow_user);
/// To a raw pointer whose callee will delete the object.
Route route_to_adopted(Raw from, PassedType to);

/// Fails if the number at `place` lies outside the range that `metadata` gives.
Raw check_range(Raw place, const Metadata& metadata);
/// Fails if the integer or enum does not fit in `width` bits.
Raw check_width(Raw scalar, unsigned width);
bool is_signed(const Type& scalar) noexcept;
std::string text_of_number(Raw place);

/// Whether a value of this type is text: a string of any sort, a char pointer or a char array.
bool is_text(const Type& type) noexcept;
/// The characters of the text at `place`. Their address is null for a null pointer.
std::string_view text_at(Raw place) noexcept;
/// A new counted std::string.
Raw make_string(std::string_view text);

inline Raw null() noexcept { return Raw::of(type_of<std::nullptr_t>(), Raw::immediate, 0); }

/// Where the pointer at `place`, which may be immediate, points.
void* target_of(Raw place) noexcept;

}  // namespace ilk::detail
