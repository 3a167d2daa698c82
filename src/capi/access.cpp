// Get, set and call, for C. Each has the hit path that C++ has, and leaves every check to its general form.
#include <bit>
#include <cstring>

#include <ilk/capi/boundary.hpp>

using namespace ilk;
using namespace ilk::capi;
using detail::MemberAccess;
using detail::Raw;

namespace {

[[gnu::noinline]] bool copy_by_slot(const IlkMember* member, IlkValue self, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(member, "the member").get(need(self, "the object")); });
}

[[gnu::noinline]] bool set_by_slot(const IlkMember* member, IlkValue self, IlkValue value, IlkError** error) {
  return succeed(error,
                 [&] { return need(member, "the member").set(need(self, "the object"), need(value, "the value")); });
}

[[gnu::noinline]] bool call_by_slot(const IlkMember* member, IlkValue self, const IlkArguments* arguments,
                                    IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const Member& called = need(member, "the member");
    return Result<Value>(detail::call_member(called, need(self, "the object").raw(), CheckedArguments(arguments)));
  });
}

[[gnu::noinline]] bool copy_by_path(IlkValue self, IlkText name, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(self, "the object").get(need(name, "the name")); });
}

[[gnu::noinline]] bool set_by_path(IlkValue self, IlkText name, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need(self, "the object").set(need(name, "the name"), need(value, "the value")); });
}

[[gnu::noinline]] bool call_by_path(IlkValue self, IlkText name, const IlkArguments* arguments, IlkValue* out,
                                    IlkError** error) {
  return give(out, error,
              [&] { return need(self, "the object").call_with(need(name, "the name"), CheckedArguments(arguments)); });
}

/// Null if the general form must look.
ILK_INLINE const Member* member_in_table(IlkValue self, IlkText name) {
  if (is_null_handle(self) || !name.data) [[unlikely]]
    return nullptr;
  return MemberAccess::find(from_c(self).type().table(), {name.data, name.size});
}

/// In one wide store. A caller often copies the value with one wide load, which would stall on two narrow stores.
ILK_INLINE bool store_whole(IlkValue* out, Raw value) {
  using Pair [[gnu::vector_size(16)]] = std::uint64_t;
  Pair pair{value.tag, value.payload};
#ifdef __x86_64__
  asm("" : "+x"(pair));
#endif
  std::memcpy(out, &pair, sizeof pair);
  return true;
}

[[gnu::noinline, gnu::cold]] bool report_failure(Raw failure, IlkValue* out, IlkError** error) {
  return deliver(Result<Value>(failure), out, error);
}

// A null handle matches no shortcut, so these need not test for one.

ILK_INLINE bool copy_quickly(const Member& member, IlkValue self, IlkValue* out, IlkError** error) {
  const Raw object = from_c(self).raw();
  if (!ILK_LIKELY(out) || !ILK_LIKELY(MemberAccess::holds(member, object)))
    return copy_by_slot(to_c(&member), self, out, error);
  const Raw got = MemberAccess::get(member, object, true);
  return got.failed() ? report_failure(got, out, error) : store_whole(out, got);
}

ILK_INLINE bool set_quickly(const Member& member, IlkValue self, IlkValue value, IlkError** error) {
  const detail::Shortcut& shortcut = MemberAccess::shortcut(member);
  const Raw object = from_c(self).raw();
  char* address = nullptr;
  if (ILK_LIKELY(MemberAccess::holds(member, object, Raw::read_only)) && ILK_LIKELY(shortcut.writable) &&
      ILK_LIKELY(value.tag == shortcut.tag) && ILK_LIKELY(object.locate(address))) {
    const auto store = [&]<class Unsigned>(Unsigned bits) {
      std::memcpy(address + shortcut.offset, &bits, sizeof bits);
      return true;
    };
    if (ILK_LIKELY(shortcut.load == 8)) return store(value.payload);
    if (shortcut.load == 4) return store(static_cast<std::uint32_t>(value.payload));
    if (shortcut.load == 1) return store(static_cast<std::uint8_t>(value.payload));
    return store(static_cast<std::uint16_t>(value.payload));
  }
  return set_by_slot(to_c(&member), self, value, error);
}

/// The call of plain, unnamed arguments. It is compiled for each `count`, so that it has no loop.
template <std::size_t count>
ILK_INLINE bool call_with_count(const IlkMember* handle, IlkValue self, const IlkArguments* arguments, IlkValue* out,
                                IlkError** error) {
  const Member& member = *from_c(handle);
  const detail::Shortcut& shortcut = MemberAccess::shortcut(member);
  const Raw object = from_c(self).raw();
  if (!ILK_LIKELY(count == 0 || arguments->values)) return call_by_slot(handle, self, arguments, out, error);

  static_assert(std::has_single_bit(sizeof(Type)));
  const std::uintptr_t first_tag = Raw::of(detail::builtin_types[0], Raw::immediate, 0).tag;
  std::uint64_t signature = detail::empty_signature;
  std::uintptr_t distances = 0;
  IlkWord words[count + (count == 0)];
  if constexpr (count == 0) words[0] = 0;
#pragma GCC unroll 4
  for (std::size_t position = 0; position != count; ++position) {
    const std::uintptr_t distance = arguments->values[position].tag - first_tag;
    distances |= distance;
    signature = detail::add_to_signature(signature, static_cast<unsigned>(distance / sizeof(Type)));
    IlkWord word = arguments->values[position].payload;
    asm("" : "+r"(word));  // Or the loads become one wide load, which stalls on the caller's narrow stores.
    words[position] = word;
  }
  // Any other bit is a flag, or belongs to a type that is too far away for its five bits of the signature.
  constexpr std::uintptr_t builtin_bits = 31 * sizeof(Type);
  char* address = nullptr;
  if (!ILK_LIKELY((distances & ~builtin_bits) == 0) || !ILK_LIKELY(signature == shortcut.signature) ||
      !ILK_LIKELY(MemberAccess::holds(member, object, shortcut.refused)) || !ILK_LIKELY(object.locate(address))) {
    return call_by_slot(handle, self, arguments, out, error);
  }
  try {
    const IlkWord result = shortcut.thunk(address + shortcut.offset, words, count, nullptr);
    return !ILK_LIKELY(out) || store_whole(out, {shortcut.tag, result});
  } catch (...) {
    return report_failure(detail::fail_in_callee(member), out, error);
  }
}

/// Calls with more arguments than these take the library's own quick way.
ILK_INLINE bool call_quickly(const Member& member, IlkValue self, const IlkArguments* arguments, IlkValue* out,
                             IlkError** error) {
  const IlkMember* handle = to_c(&member);
  if (!arguments) return call_with_count<0>(handle, self, arguments, out, error);
  if (ILK_LIKELY(arguments->name_count == 0)) {
    if (arguments->count == 1) return call_with_count<1>(handle, self, arguments, out, error);
    if (arguments->count == 2) return call_with_count<2>(handle, self, arguments, out, error);
    if (arguments->count == 3) return call_with_count<3>(handle, self, arguments, out, error);
    if (arguments->count == 4) return call_with_count<4>(handle, self, arguments, out, error);
    if (arguments->count == 0) return call_with_count<0>(handle, self, arguments, out, error);
  }
  return call_by_slot(handle, self, arguments, out, error);
}

}  // namespace

bool ilk_member_copy_value(const IlkMember* member, IlkValue self, IlkValue* out, IlkError** error) {
  return member ? copy_quickly(*from_c(member), self, out, error) : copy_by_slot(member, self, out, error);
}

bool ilk_member_set_value(const IlkMember* member, IlkValue self, IlkValue value, IlkError** error) {
  return member ? set_quickly(*from_c(member), self, value, error) : set_by_slot(member, self, value, error);
}

bool ilk_member_call(const IlkMember* member, IlkValue self, const IlkArguments* arguments, IlkValue* out,
                     IlkError** error) {
  if (!member) [[unlikely]]
    return call_by_slot(member, self, arguments, out, error);
  return call_quickly(*from_c(member), self, arguments, out, error);
}

bool ilk_value_copy_attr(IlkValue self, IlkText name, IlkValue* out, IlkError** error) {
  const Member* member = member_in_table(self, name);
  return member ? copy_quickly(*member, self, out, error) : copy_by_path(self, name, out, error);
}

bool ilk_value_set_attr(IlkValue self, IlkText name, IlkValue value, IlkError** error) {
  const Member* member = member_in_table(self, name);
  return member ? set_quickly(*member, self, value, error) : set_by_path(self, name, value, error);
}

bool ilk_value_call(IlkValue self, IlkText name, const IlkArguments* arguments, IlkValue* out, IlkError** error) {
  const Member* member = member_in_table(self, name);
  return member ? call_quickly(*member, self, arguments, out, error) : call_by_path(self, name, arguments, out, error);
}

bool ilk_value_invoke(IlkValue callable, const IlkArguments* arguments, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(callable, "the function").invoke_with(CheckedArguments(arguments)); });
}

bool ilk_type_copy_attr(const IlkType* type, IlkText name, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(type, "the type").get(need(name, "the name")); });
}

bool ilk_type_set_attr(const IlkType* type, IlkText name, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need(type, "the type").set(need(name, "the name"), need(value, "the value")); });
}

bool ilk_type_call(const IlkType* type, IlkText name, const IlkArguments* arguments, IlkValue* out, IlkError** error) {
  return give(out, error,
              [&] { return need(type, "the type").call_with(need(name, "the name"), CheckedArguments(arguments)); });
}
