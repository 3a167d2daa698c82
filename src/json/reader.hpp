// Runs plans to read values. A function that reads into a live value gives the token after what it has read.
#pragma once

#include "document.hpp"

namespace ilk::json::detail {

class Temporary;

class Reader {
 public:
  Reader(Plans& plans, Text text, const ReadOptions& options, std::size_t first_line)
      : plans_(plans), document_(text, first_line), options_(options) {}

  /// Throws an Error that has the path, the line and the column.
  Value read_document(const Type& type) { return create_object(plans_.of(type), document_.root()); }

 private:
  friend Temporary;

  // In reader.cpp: the forms that are laid out by their type alone.
  const Token* read(const Plan& plan, const Token* at, char* target);
  const Token* read_inline(Form form, const Plan& plan, const Token* at, char* target);
  template <class Integer>
  const Token* read_integer(const Plan& plan, const Token* at, char* target);
  const Token* read_run(const Plan& elem, const Token* at, char* first, std::size_t count);
  const Token* read_fixed(const Plan& plan, const Token* at, char* first, std::size_t count);
  const Token* read_vector(const Plan& plan, const Token* at, char* target);
  const Token* read_record(const Plan& plan, const Token* at, char* target);
  /// Goes on from `key`, in any order, once the first `done` fields are read. It passes over `tag`, which may be null.
  const Token* read_keys(const Plan& plan, const Token* object, const Token* key, char* target, std::size_t done,
                         const Token* tag);
  const Token* read_field(const Plan& plan, const Field& field, const Token* at, char* target);
  const Token* read_optional(const Plan& plan, const Token* at, char* target);
  const Token* read_map(const Plan& plan, const Token* at, char* target);
  [[nodiscard]] bool is_key_of(const Field& field, const Token* key) const noexcept;

  // In reader_scalars.cpp: numbers that need their spelling or a check, and what is written as text.
  const Token* read_number(const Plan& plan, const Token* at, char* target);
  void read_text(const Plan& plan, const Token* at, char* target);
  void read_key(const Plan& plan, const Token* key, char* target);
  [[nodiscard]] Value whole_number(const Plan& plan, const Token* at, std::string_view spelling) const;
  [[nodiscard]] Value untyped_number(const Token* at);

  // In reader_dynamic.cpp: the forms that the text chooses, and the rarer ones.
  const Token* read_rare(const Plan& plan, const Token* at, char* target);
  const Token* read_special_field(const Field& field, const Token* at, View object);
  void read_unknown_key(const Plan& plan, const Token* key, View object);
  void mind_absence(const Field& field, const Token* object, View target);
  void read_sequence(const Plan& plan, const Token* at, char* target);
  void read_tuple(const Plan& plan, const Token* at, char* target);
  void read_entries(const Plan& plan, const Token* at, char* target);
  void insert(const Plan& plan, const Token* key_at, char* map, void* key, void* value);
  void read_pointer(const Plan& plan, const Token* at, View target);
  void read_interface(const Plan& plan, const Token* at, View target);
  void read_variant(const Plan& plan, const Token* at, char* target);
  void emplace(const Plan& plan, const Token* at, char* choice, std::size_t alternative, void* content);
  /// A new value. `tag` is the key of the type tag that chose it, or null.
  Value create(const Plan& plan, const Token* at, const Token* tag = nullptr);
  /// The same, of the subclass that its tag names.
  Value create_object(const Plan& declared, const Token* at);
  Value create_any(const Token* at);
  [[nodiscard]] const Token* find_tag(const Token* at) const;
  const Type& tagged_type(const Type& declared, const Token* name);
  /// The content of an optional or a pointer that is not null.
  [[nodiscard]] const Token* content_of(const Plan& plan, const Token* at) const;

  [[noreturn]] void fail(const Token* at, ErrorKind kind, std::string message) const {
    document_.fail(at, Error(kind, std::move(message)));
  }
  [[noreturn]] void fail_kind(const Plan& expected, const Token* at) const;
  [[noreturn]] void fail_repeated(const Token* key) const;
  void expect_array(const Plan& plan, const Token* at, std::size_t count) const;

  /// Throws a failure as one at that token.
  template <class T>
  T checked_at(const Token* at, Result<T> result) const {
    if (!result) document_.fail(at, result.error());
    if constexpr (!std::is_void_v<T>) return *std::move(result);
  }

  Plans& plans_;
  Document document_;
  const ReadOptions& options_;
  std::size_t indirections_ = 0;
  std::vector<const Token*> keys_;  // Null until found, for each field of the records that `read_keys` is within.
  struct KnownTag {
    const Type* declared;
    std::string_view name;
    Ref<const Type> type;
  };
  std::vector<KnownTag> known_tags_;
};

/// A new value that is read only to be moved into its container. A small one needs no memory of its own.
class Temporary {
 public:
  /// A default value.
  explicit Temporary(const Plan& plan) : lifecycle_(*plan.lifecycle) { make_default(plan); }

  /// The value at `at`, which is moved on past it.
  ILK_INLINE Temporary(Reader& reader, const Plan& plan, const Token*& at) : Temporary(*plan.lifecycle) {
    if (plan.form == Form::own || !(lifecycle_.flags & ILK_CAN_CONSTRUCT)) [[unlikely]] {
      keep(reader.create(plan, at));
      at = reader.document_.after(at);
    } else {
      make_default(plan);
      at = reader.read(plan, at, address_);
    }
  }

  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (address_ == storage_ && lifecycle_.destroy) lifecycle_.destroy(&lifecycle_, storage_);
  }

  [[nodiscard]] char* address() const noexcept { return address_; }

 private:
  explicit Temporary(const IlkLifecycle& lifecycle) : lifecycle_(lifecycle) {}

  void make_default(const Plan& plan) {
    if (plan.size > sizeof storage_ || lifecycle_.align > 16) return keep(checked(plan.type->create()));
    if (!lifecycle_.construct || (lifecycle_.flags & ILK_ZERO_FIRST)) std::memset(storage_, 0, plan.size);
    if (lifecycle_.construct) lifecycle_.construct(&lifecycle_, storage_);
    address_ = storage_;
  }

  void keep(Value value) {
    large_ = std::move(value);
    address_ = static_cast<char*>(large_.address());
  }

  const IlkLifecycle& lifecycle_;
  char* address_ = nullptr;
  Value large_;
  alignas(16) mutable char storage_[64];
};

/// As `json::read`, for text that begins on that line of a longer one.
Value read_from_line(const Type& type, Text text, const ReadOptions& options, std::size_t first_line);

}  // namespace ilk::json::detail
