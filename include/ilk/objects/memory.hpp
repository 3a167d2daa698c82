// Where the memory of objects comes from, and which objects are alive.
#pragma once

#include <vector>

#include <ilk/core/access.hpp>

namespace ilk {

/// While it lasts, the objects of `type` that this thread makes come from `allocator`, and each goes back to it when it
/// ends. Memory that a value gets for itself, such as a vector's, is not affected. Only the innermost scope counts.
///
///     ilk::AllocatorScope scope(arena, ilk::String::class_type());
///     ilk::String name = ilk::String::make(text).value();
class AllocatorScope {
 public:
  ILK_API AllocatorScope(const Allocator& allocator, const Type& type) noexcept;
  ILK_API ~AllocatorScope();
  AllocatorScope(const AllocatorScope&) = delete;
  AllocatorScope& operator=(const AllocatorScope&) = delete;

 private:
  Allocator allocator_;
  const Type* outer_type_;
  const Allocator* outer_allocator_;
  void* outer_lists_;
};

/// `type.create(arguments...)`, in memory from `allocator`. If that gives none, the error is `out_of_memory`.
template <class... Args>
Result<Value> create_in(const Allocator& allocator, const Type& type, Args&&... arguments) {
  const AllocatorScope scope(allocator, type);
  return type.create(std::forward<Args>(arguments)...);
}

/// Starts or stops noting the objects that any thread makes. It is off at first, and slows allocation only while on.
ILK_API void track_objects(bool on) noexcept;

struct LiveObjects {
  Ref<const Type> type;
  std::vector<const Object*> objects;  ///< Not retained.
};

/// The objects that were made while tracking was on and have not ended, by type, with the most numerous first.
[[nodiscard]] ILK_API std::vector<LiveObjects> live_objects();

}  // namespace ilk
