// Get, set and call, for C. Each has the hit path that C++ has, and leaves every check to its general form.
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

[[gnu::noinline]] IlkValue call_by_slot(const IlkMember* member, IlkValue self, const IlkValue* values, size_t count,
                                        IlkError** error) {
  const IlkArguments arguments{values, count, nullptr, 0};
  return ilk_member_call_named(member, self, &arguments, error);
}

[[gnu::noinline]] bool copy_by_path(IlkValue self, IlkText name, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(self, "the object").get(need(name, "the name")); });
}

[[gnu::noinline]] bool set_by_path(IlkValue self, IlkText name, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need(self, "the object").set(need(name, "the name"), need(value, "the value")); });
}

/// Null if the general form must look.
ILK_INLINE const Member* member_in_table(IlkValue self, IlkText name) {
  if (is_null_handle(self) || !name.data) [[unlikely]]
    return nullptr;
  return MemberAccess::find(from_c(self).type().table(), {name.data, name.size});
}

[[gnu::noinline]] IlkValue call_by_any_name(IlkValue self, IlkText name, const IlkValue* values, size_t count,
                                            IlkError** error) {
  if (const Member* member = member_in_table(self, name))
    return ilk_member_call_positional(to_c(member), self, values, count, error);
  const IlkArguments arguments{values, count, nullptr, 0};
  return ilk_value_call_named(self, name, &arguments, error);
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

/// Calls with more arguments than these take the library's own quick way.
constexpr std::size_t max_plain_arguments = 4;

/// Fills in `words` if the arguments are just the scalars that the shortcut takes.
ILK_INLINE bool pass_plainly(const detail::Shortcut& shortcut, const IlkValue* values, size_t count, IlkWord* words) {
  if (!ILK_LIKELY(count == shortcut.parameter_count) || !ILK_LIKELY(count <= max_plain_arguments)) return false;
#pragma GCC unroll 4
  for (std::size_t position = 0; position != max_plain_arguments; ++position) {
    if (position == count) break;
    if (!ILK_LIKELY(values) ||
        !ILK_LIKELY(values[position].tag == Raw::of(*shortcut.parameters[position].type, Raw::immediate, 0).tag))
      return false;
    words[position] = values[position].payload;
  }
  return true;
}

ILK_INLINE IlkValue call_quickly(const Member& member, IlkValue self, const IlkValue* values, size_t count,
                                 IlkError** error) {
  const detail::Shortcut& shortcut = MemberAccess::shortcut(member);
  const Raw object = from_c(self).raw();
  IlkWord words[max_plain_arguments];
  char* address = nullptr;
  if (!ILK_LIKELY(MemberAccess::holds(member, object, shortcut.refused)) ||
      !ILK_LIKELY(pass_plainly(shortcut, values, count, words)) || !ILK_LIKELY(object.locate(address))) {
    return call_by_slot(to_c(&member), self, values, count, error);
  }
  try {
    const IlkWord result = shortcut.thunk(address + shortcut.offset, words, count, nullptr);
    return {shortcut.tag, result};
  } catch (...) {
    report_failure(detail::fail_in_callee(member), nullptr, error);
    return {};
  }
}

}  // namespace

bool ilk_member_copy_value(const IlkMember* member, IlkValue self, IlkValue* out, IlkError** error) {
  return member ? copy_quickly(*from_c(member), self, out, error) : copy_by_slot(member, self, out, error);
}

bool ilk_member_set_value(const IlkMember* member, IlkValue self, IlkValue value, IlkError** error) {
  return member ? set_quickly(*from_c(member), self, value, error) : set_by_slot(member, self, value, error);
}

IlkValue ilk_member_call_positional(const IlkMember* member, IlkValue self, const IlkValue* values, size_t count,
                                    IlkError** error) {
  if (!member) [[unlikely]]
    return call_by_slot(member, self, values, count, error);
  return call_quickly(*from_c(member), self, values, count, error);
}

IlkValue ilk_member_call_named(const IlkMember* member, IlkValue self, const IlkArguments* arguments,
                               IlkError** error) {
  IlkValue result;
  give(&result, error, [&] {
    const Member& called = need(member, "the member");
    return called.call_with(need(self, "the object"), CheckedArguments(arguments));
  });
  return result;
}

bool ilk_value_copy_attr(IlkValue self, IlkText name, IlkValue* out, IlkError** error) {
  const Member* member = member_in_table(self, name);
  return member ? copy_quickly(*member, self, out, error) : copy_by_path(self, name, out, error);
}

bool ilk_value_set_attr(IlkValue self, IlkText name, IlkValue value, IlkError** error) {
  const Member* member = member_in_table(self, name);
  return member ? set_quickly(*member, self, value, error) : set_by_path(self, name, value, error);
}

IlkValue ilk_value_call_positional(IlkValue self, IlkText name, const IlkValue* values, size_t count,
                                   IlkError** error) {
  // A longer name is hashed and compared in loops, whose registers every call would have to save.
  const Member* member = name.size <= 16 ? member_in_table(self, name) : nullptr;
  if (!member) [[unlikely]]
    return call_by_any_name(self, name, values, count, error);
  return call_quickly(*member, self, values, count, error);
}

IlkValue ilk_value_call_named(IlkValue self, IlkText name, const IlkArguments* arguments, IlkError** error) {
  IlkValue result;
  give(&result, error,
       [&] { return need(self, "the object").call_with(need(name, "the name"), CheckedArguments(arguments)); });
  return result;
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
