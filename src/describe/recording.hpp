// The records that one module has emitted, kept until its types are first used.
#pragma once

#include <ilk/describe/records.h>

#include <functional>
#include <memory_resource>
#include <optional>

#include "core/registry.hpp"

namespace ilk::detail {

struct Record {
  std::uint64_t head;
  const char* name;
  const void* detail;
  IlkWord value;
  Record* next;

  [[nodiscard]] IlkRecordKind kind() const { return static_cast<IlkRecordKind>(head & 0xff); }
  [[nodiscard]] std::uint8_t a() const { return static_cast<std::uint8_t>(head >> 8); }
  [[nodiscard]] std::uint8_t b() const { return static_cast<std::uint8_t>(head >> 16); }
  [[nodiscard]] bool has(IlkRecordFlags flag) const { return (head >> 24) & flag; }
  [[nodiscard]] std::string_view text() const { return name ? name : ""; }
  [[nodiscard]] const IlkTypeUse& use(std::size_t position = 0) const {
    return static_cast<const IlkTypeUse*>(detail)[position];
  }
};

class Recording;

/// The records of one type, or those of the module's own scope.
class Scope final : public IlkScope, public Description {
 public:
  Scope(Recording& recording, const Record& opening);

  /// The TYPE record that opened it.
  const Record opening;
  /// Set when the module is registered.
  const Type* type = nullptr;

  /// Visits the records in order, having first run those that were deferred. Needs the lock once it is registered.
  template <class Visit>
  void for_each(Visit visit) const {
    expand();
    for (const Record* record = first_; record; record = record->next) visit(*record);
  }

  void declare(Contents& contents) const override;

 private:
  static IlkScope* record(IlkScope* self, std::uint64_t head, const char* name, const void* detail,
                          IlkWord value) noexcept;
  void expand() const;

  Recording& recording_;
  mutable Record* first_ = nullptr;
  mutable Record** end_ = &first_;  // Where the next record is linked in.
  mutable bool has_deferred_ = false;
};

class Recording {
 public:
  /// Runs the parts' code, and throws what it throws.
  explicit Recording(std::span<const IlkModulePart> parts);

  /// Resolves every type, merging it with an earlier description that agrees. From then on the recording must last for
  /// ever. `origin` is how messages name the module. Needs the lock. Fails, having registered nothing, if a class or a
  /// function that is written in C is inconsistent, or if the layout of a shared class has changed.
  ///
  /// A generation of a reloadable module gives its `binary`, and the `previous` one, if any, which it retires.
  Result<void> commit(const std::string& origin, Binary* binary = nullptr, const Recording* previous = nullptr);

  /// Visits each use of a type in its records. Needs the lock.
  void for_each_use(const std::function<void(const IlkTypeUse&)>& visit) const;

  std::pmr::monotonic_buffer_resource memory{4096, std::pmr::new_delete_resource()};
  Scope globals;
  std::pmr::vector<Scope*> types{&memory};
  std::pmr::vector<Scope*> shims{&memory};
  std::pmr::vector<Record> aliases{&memory};
  std::pmr::vector<std::string_view> inline_namespaces{&memory};
  std::pmr::vector<Record> natives{&memory};
  bool is_out_of_memory = false;

  /// The module's own names for its types, and the types themselves, each once.
  TypeNames names;
  std::vector<const Type*> described;
  std::vector<const Scope*> unscoped_enums;
  Binary* generation = nullptr;
  std::vector<const Scope*> inherited;  // Earlier generations' descriptions of shared classes that this one omits.
  mutable std::optional<std::vector<const Overload*>> free_operators;  // Found when the first type is used.
};

}  // namespace ilk::detail
