// What the generic algorithms work out once about each type.
#pragma once

#include <optional>

#include <ilk/reflect/algorithms.hpp>

#include "core/bits.hpp"
#include "core/container.hpp"
#include "core/ownership.hpp"

namespace ilk::detail {

/// What a value is to the algorithms.
enum class Form : std::uint8_t {
  // These lead to no other value.
  bytes,  // An integer, a bool, an enum, a raw pointer, a channel, or several of them side by side.
  bits,   // A bit-field.
  float32,
  float64,
  text,
  view,      // A string_view or a span.
  function,  // One that is no plain pointer.
  weak,      // A weak pointer.
  identity,  // An object that stands only for itself, such as a Type.
  sealed,    // A class whose fields do not tell its whole state.
  // These may.
  pointer,
  sequence,
  keyed,
  choice,  // An optional or a variant.
  interface,
  record,  // A class whose fields tell its whole state.
  custom,  // Only in a Step: a value whose type has an `equal` slot.
};

inline bool is_leaf(Form form) noexcept { return form <= Form::sealed; }

/// Where something lies in an object.
struct Location {
  std::size_t offset = 0;
  const Upcast* virtual_base = nullptr;  // If there is one, the offset is from it.

  [[nodiscard]] char* in(const void* object) const {
    char* start = static_cast<char*>(const_cast<void*>(object));
    return (virtual_base ? (*virtual_base)(start) : start) + offset;
  }
};

/// A piece of a class's state: a field, own or inherited and hidden or not, or a sealed base as a whole.
struct StateField {
  const Type* type;
  const Declaration* declaration;  // Null for a base.
  Location location;

  [[nodiscard]] bool is_bit_field() const noexcept { return declaration && declaration->bit_width != 0; }
  [[nodiscard]] bool is_overlapping() const noexcept { return declaration && declaration->is_overlapping; }
};

struct PlanStep {
  Form form;
  const Type* type;
  Location location = {};
  std::size_t size = 0;                // Of bytes.
  const Declaration* field = nullptr;  // The innermost one that it is part of.

  [[nodiscard]] Raw place_in(const void* object) const { return Raw::of(*type, 0, word(location.in(object))); }
};

struct TypePlan {
  Form form;
  std::vector<StateField> fields = {};
  /// For comparing and hashing. Small nested structs are spliced in, neighbouring bytes joined, and padding left out.
  std::vector<PlanStep> steps = {};
  bool has_only_leaves = false;
  bool is_all_bytes = false;         // Its one step is every byte of it.
  const Member* equality = nullptr;  // A sealed class's own operator==.
  /// Whether the type's own copy is a deep one. The first deep copy works it out.
  mutable std::optional<bool> copies_itself = {};
};

struct PlanCache;

/// The calling thread's plans, for the length of one run of an algorithm. They are dropped between runs, once a
/// description has changed or too many are of types that can die.
class Plans {
 public:
  /// How many runs may be under way within one another, as when a slot compares its object's parts.
  static constexpr std::size_t max_nesting = 100;

  /// Throws an `Exception` past that limit.
  Plans();
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;
  ~Plans();

  ILK_NO_DANGLING const TypePlan& of(const Type& type) {
    if (&type != last_type_) last_ = &find(type), last_type_ = &type;
    return *last_;
  }

 private:
  const TypePlan& find(const Type& type);

  PlanCache* cache_;
  const Type* last_type_ = nullptr;
  const TypePlan* last_ = nullptr;
};

/// A value that several ways may lead to.
struct Referent {
  const Type* type;
  IlkWord address;
  std::size_t length = 0;  // Of a slice.

  bool operator==(const Referent&) const = default;
};

inline std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t more) noexcept {
  // Each step is a bijection, so no value of one argument wipes out the other.
  hash = (hash * 0xd6e8feb86659fd93 + more + 1) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

struct HashReferent {
  std::size_t operator()(const Referent& referent) const noexcept { return referent.address / 8 + referent.length; }
};

/// Whether it is a slice or a map whose copies share their elements, as in Go.
inline bool shares_elements(const Type& type) noexcept {
  return (type.kind() == Kind::slice || is_keyed(type)) && has_shape(type, ILK_SHAPE_COUNTED);
}

/// The value at `place` or, if it shares its elements, those.
Referent referent_of(Raw place);

/// The place of what the algorithms take `value` for: an interface's content, or an object as its real class.
Raw subject_of(Raw value);

/// The place of what the owning pointer at `place` points to, as its real class. Void if it is null.
Raw owned_by(Raw place);

/// Fails if the object at `place` is only part of one whose class is not described.
Raw check_whole(Raw place);

/// Which alternative the optional or variant at `place` holds, counting from 1. 0 if it holds none.
std::size_t alternative_of(Raw place);

/// Where the string_view or span at `place` begins, and its length.
Referent viewed_by(Raw place);

/// What a function is known by. 0 for a null one.
IlkWord function_identity(Raw place);

/// Whether it is a std::string, a string_view, a C string or a char array.
inline bool is_native_text(const Type& type) noexcept {
  return type.kind() == Kind::string && (type.id() <= ILK_BUILTIN_STRING || type.len() != 0);
}

/// Calls a type's slot as one more level of nesting, so that slots that call one another cannot overflow the stack.
template <class... Args>
Raw call_slot(Raw (*slot)(Args...), std::type_identity_t<Args>... arguments) {
  const Plans nesting;
  return slot(arguments...);
}

inline const TypeSlots& slots_of(const Type& type) noexcept { return *TypeState::of(type).slots; }

/// Whether the deep algorithms go through the type's elements rather than its slots, which know nothing of cycles.
inline bool has_elements(const Type& type) noexcept { return is_sequence(type) || is_keyed(type); }

/// Puts "cannot `verb` Class::field: " before a failure. `field` may be null.
[[gnu::cold]] Raw within_field(Raw failure, std::string_view verb, const Declaration* field);

/// Why values of a sealed class, or of a container that shares its elements, cannot be compared.
[[gnu::cold]] Raw fail_incomparable(const Type& type);

inline Raw truth(bool value) noexcept { return Raw::of(type_of<bool>(), Raw::immediate, value); }

/// Throws a failure, for `guarded_walk` to take back, and passes anything else on.
inline Raw checked(Raw result) {
  if (result.failed()) [[unlikely]]
    throw Error::adopt(result);
  return result;
}

/// `as_result` for a `body` that gives a Raw.
template <class Body>
Raw guarded_walk(Body body) noexcept {
  return detach(as_result([&] { return Result<Value>(body()); }));
}

/// The elements of the container at `place`.
inline Elements elements_of(Raw place) { return View(place).elements().value(); }

/// The elements of a sequence that lie side by side and lead to no other value.
struct LeafRun {
  const TypePlan* plan;
  const char* first;
  std::size_t stride;
};

/// Whether a container has one depends only on its type.
inline std::optional<LeafRun> leaf_run_of(Raw place, Plans& plans) {
  void* data = nullptr;
  if (!find_data(place, data)) return std::nullopt;
  const Type& element = *place.type().elem();
  const TypePlan& plan = plans.of(element);
  if (!plan.has_only_leaves) return std::nullopt;
  return LeafRun{&plan, static_cast<const char*>(data), element.size()};
}

/// An entry of a map, or a set's key with a void value.
struct KeyedEntry {
  Raw key;
  Raw value;
};

std::vector<KeyedEntry> entries_of(Raw place);

}  // namespace ilk::detail
