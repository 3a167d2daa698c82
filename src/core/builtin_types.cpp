// The Types that exist before any code runs. Each one's id is its index.
#include <bit>

#include "core/function.hpp"

namespace ilk::detail {
namespace {

constexpr const Member* no_members[1] = {};
constexpr const Type* no_ancestors[1] = {};

constexpr Structure borrowing{.flags = ILK_SHAPE_BORROWS};

// Numbers go by their size, as in Go, except where two C++ types have the same one.
// clang-format off
constinit TypeState states[builtin_count] = {
    {""}, {"void"}, {"bool"}, {"char"}, {"int8"}, {"uint8"}, {"int16"}, {"uint16"}, {"int32"}, {"uint32"}, {"int64"},
    {"uint64"}, {"long long"}, {"unsigned long long"}, {"wchar_t"}, {"char8_t"}, {"char16_t"}, {"char32_t"},
    {"float32"}, {"float64"}, {"std::nullptr_t"}, {"const char*", borrowing}, {"std::string_view", borrowing},
    {"std::string", {.kind = Kind::string, .operations = &StringAdapter<std::string, AsString>::operations}},
    {"ilk::Type"}, {"ilk::Error"}, {"ilk::Function", {.flags = ILK_SHAPE_VARIADIC}, &closure_slots}};
// clang-format on

/// A closure is shared, never copied, and lies in its Object.
constexpr IlkLifecycle closure_lifecycle{sizeof(Closure),
                                         alignof(Closure),
                                         ILK_CAN_DESTROY | ILK_STAYS_INLINE,
                                         nullptr,
                                         [](const IlkLifecycle*, void* object) {
                                           if (const Closure& closure = *static_cast<Closure*>(object); closure.destroy)
                                             closure.destroy(closure.state);
                                         },
                                         nullptr};

template <class T>
constexpr Type builtin(Kind kind, const Type* elem = nullptr) {
  constexpr std::uint8_t id = builtin_of<T>;
  return TypeState::builtin(id, kind, Scalar<T> ? sizeof(T) : 0, lifecycle_of<T>(), elem, &states[id]);
}

template <class T>
constexpr Type integer() {
  const auto first = static_cast<int>(std::is_signed_v<T> ? Kind::int8 : Kind::uint8);
  return builtin<T>(static_cast<Kind>(first + std::countr_zero(sizeof(T))));
}

constexpr Type special(int id, Kind kind, const IlkLifecycle* lifecycle) {
  return TypeState::builtin(id, kind, 0, lifecycle, nullptr, &states[id]);
}

}  // namespace

constinit const MemberTable empty_table{0, no_members, 0, no_ancestors};
constinit const IlkLifecycle no_lifecycle{};

constinit const Type builtin_types[builtin_count] = {
    special(ILK_BUILTIN_NONE, Kind::none, &no_lifecycle),
    special(ILK_BUILTIN_VOID, Kind::none, &no_lifecycle),
    builtin<bool>(Kind::boolean),
    integer<char>(),
    integer<signed char>(),
    integer<unsigned char>(),
    integer<short>(),
    integer<unsigned short>(),
    integer<int>(),
    integer<unsigned>(),
    integer<long>(),
    integer<unsigned long>(),
    integer<long long>(),
    integer<unsigned long long>(),
    integer<wchar_t>(),
    integer<char8_t>(),
    integer<char16_t>(),
    integer<char32_t>(),
    builtin<float>(Kind::float32),
    builtin<double>(Kind::float64),
    builtin<std::nullptr_t>(Kind::pointer, &builtin_types[ILK_BUILTIN_VOID]),
    builtin<const char*>(Kind::string),
    builtin<std::string_view>(Kind::string),
    builtin<std::string>(Kind::string),
    special(builtin_metaclass, Kind::opaque, &no_lifecycle),
    special(builtin_error, Kind::opaque, lifecycle_of<ErrorState>()),
    special(builtin_function, Kind::func, &closure_lifecycle),
};

}  // namespace ilk::detail
