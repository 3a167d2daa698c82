// What reading, writing and schemas work out once about each type.
#pragma once

#include <deque>
#include <unordered_map>

#include "failure.hpp"

namespace ilk::json::detail {

inline constexpr std::string_view tag_key = "$type";
inline constexpr std::string_view value_key = "$value";

/// Pointers, variants and own forms can lead to themselves with no nesting in the text, so they are counted too.
inline constexpr std::size_t max_indirections = 4 * max_depth;

enum class Form : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  std_string,
  text,  // Any other string.
  wide_text,
  unit,
  enumeration,
  time,
  complex,
  bytes,
  array,
  vector,    // A slice whose elements lie side by side, and can be made by resizing it.
  sequence,  // Any other slice.
  set,
  map,    // An object.
  pairs,  // A map that may repeat a key, or whose keys have no form as text.
  dict,   // A map whose keys are `any`. It is an object if all are text.
  tuple,
  record,
  optional,
  pointer,
  handle,  // A String, Data, Array or Dict, which refers to its object and is never null.
  variant,
  any,
  interface,
  own,
};

constexpr bool is_integer_form(Form form) noexcept { return form >= Form::int8 && form <= Form::uint64; }

/// The kinds of JSON value, as a set.
using Kinds = std::uint8_t;
namespace kinds {
inline constexpr Kinds null = 1, boolean = 2, number = 4, string = 8, array = 16, object = 32, all = 63;
}

/// Sixteen bytes, which the compiler handles in one register.
using Block = std::uint8_t __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

using ilk::detail::load;
using ilk::detail::load_scalar;
using ilk::detail::store;

ILK_INLINE bool has_any_bit(Block block) noexcept {
  const auto halves = reinterpret_cast<Halves>(block);
  return (halves[0] | halves[1]) != 0;
}

struct Plan;

struct Field {
  static constexpr std::size_t short_label = 2 * sizeof(Block);

  const Plan* plan;
  std::size_t offset;
  Form form;          // Its plan's.
  bool is_plain;      // It lies at its offset, and is always written.
  bool may_be_left;   // It is left out while it is empty.
  bool may_be_unset;  // An untyped slot.
  /// The start of the key as the parser stores it, after its length, and which of those bytes count.
  Block key[2];
  Block key_mask[2];
  std::size_t label_size;
  std::string label;  // `"key":`, padded to `short_label` bytes.
  StoredField stored;
};

struct Alternative {
  const Plan* plan;
  std::string tag;
  bool is_tagged = false;
};

struct Plan {
  Form form;
  Kinds kinds = 0;          // What it is written as.
  bool wraps_elem = false;  // Its content may be null too, and so is written in an array.
  bool has_tags = false;    // Some alternative is tagged.
  bool has_dict = false;
  bool skips_state = false;
  bool minds_absence = false;  // Some field is required, or may be left out.
  bool has_setters = false;    // Some field is a property.
  const Type* type;
  std::uint64_t version = 0;  // Of a run-time class.
  const IlkLifecycle* lifecycle;
  std::size_t size;
  std::size_t length = 0;  // Of an array.
  const void* operations = nullptr;
  const Plan* elem = nullptr;  // Also an enum's number, a complex number's part, and an own form's data.
  const Plan* key = nullptr;
  std::vector<Field> fields;
  std::unordered_map<std::string_view, std::size_t> field_by_name;  // Former names too.
  std::unordered_map<std::string_view, IlkWord> value_by_name;      // Of an enum.
  std::unordered_map<IlkWord, std::string> literal_by_value;
  std::vector<Alternative> alternatives;

  template <class Operations>
  [[nodiscard]] const Operations& table() const noexcept {
    return *static_cast<const Operations*>(operations);
  }
  [[nodiscard]] View view(const void* address) const noexcept { return {*type, address}; }
  /// Whether an object that is declared as this class may be of another.
  [[nodiscard]] bool may_be_subclass() const noexcept { return type->is_polymorphic() || type->is_run_time_class(); }
};

/// One thread's plans. They are dropped between calls, once a description has changed or too many are of run-time
/// classes, which can die.
class Plans {
 public:
  /// Begins a call.
  void refresh();
  [[nodiscard]] bool is_worth_keeping() const noexcept { return class_count_ <= 1024; }

  /// Throws an Error if some part of the type has no data form.
  ILK_NO_DANGLING const Plan& of(const Type& type) {
    if (type.id() != last_id_ || type.version() != last_->version) last_ = &find(type), last_id_ = type.id();
    return *last_;
  }

 private:
  const Plan& find(const Type& type);
  Plan& make(const Type& type);
  void add_parts(Plan& plan);
  void add_fields(Plan& plan);

  static constexpr std::uint32_t no_id = ~std::uint32_t{0};

  std::deque<Plan> all_;
  std::unordered_map<std::uint32_t, Plan*> by_id_;
  std::uint32_t last_id_ = no_id;
  const Plan* last_ = nullptr;
  std::uint32_t version_ = 0;
  std::size_t class_count_ = 0;
};

/// Counts one more level for as long as it lasts.
class Level {
 public:
  explicit Level(std::size_t& count) noexcept : count_(++count) {}
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --count_; }

 private:
  std::size_t& count_;
};

}  // namespace ilk::json::detail
