// The library's side of classes and functions that are written in C. All of it needs the lock.
#pragma once

#include <ilk/describe/native_class.hpp>

#include "core/contents.hpp"

namespace ilk::detail {

/// Makes classes that may mention one another. Nothing else can reach them until the caller gives them names.
Result<std::vector<const Type*>> make_native_classes(std::span<const IlkClassSpec* const> specs);

/// Gives a module's scope its functions, which may mention `siblings`.
Result<void> describe_native_functions(const Type& scope, std::span<const IlkFunctionSpec* const> specs,
                                       std::span<const Type* const> siblings);

/// The entries of a list that ends with a null name, or is null itself.
template <class Spec>
std::span<const Spec> listed(const Spec* first) {
  std::size_t count = 0;
  while (first && first[count].name) ++count;
  return {first, count};
}

/// The type that a spec means: `handle`, or else the one called `name`, among `siblings` first.
Result<const Type&> find_mentioned(const IlkType* handle, const char* name, std::span<const Type* const> siblings);

/// Fails unless `name` is a C identifier, or several that are joined by "::" if it `may_be_qualified`.
Raw check_identifier(const char* name, bool may_be_qualified);

/// Lasts for ever.
const Metadata& metadata_with(const char* doc);

/// Takes over the error, which may be null, of a C function that gave false.
Raw failure_from_c(IlkError* error);

/// One function, which the core's calls bind arguments for.
class NativeFunction {
 public:
  /// Fails if `spec` is inconsistent.
  Raw define(const IlkFunctionSpec& spec, const Type& owner, bool is_static, std::span<const Type* const> siblings);

  void declare(Contents& contents) const;
  [[nodiscard]] std::string_view name() const { return listed_.name; }

 private:
  struct Frame;

  static Raw call(const Member& member, Raw self, const Arguments& arguments) noexcept;
  static IlkWord enter(void* frame, const IlkWord* words, std::size_t count, void*);
  Raw find_receiver(Raw self) const;
  Raw keep_result(Raw result) const;

  IlkCallback callback_ = nullptr;
  Overload listed_{};  // As users see it. It has no thunk.
  Overload bound_{};   // As calls bind to it: a thunk has no context, so its object is a Frame.
  Function function_;
};

}  // namespace ilk::detail
