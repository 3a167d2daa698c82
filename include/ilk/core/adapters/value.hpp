// Enums, and the standard library's small value types: tuples, optionals, variants, complex numbers, times and paths.
#pragma once

#include <ilk/core/adapters/container.hpp>

namespace ilk {
class Value;
}

#pragma GCC visibility push(hidden)

namespace ilk::detail {

template <Enum T>
struct Adapter<T> {
  static constexpr std::uint32_t flags = std::is_convertible_v<T, std::underlying_type_t<T>> ? 0 : ILK_SHAPE_SCOPED;
  static constexpr IlkShape shape{ILK_KIND_ENUM, flags, nullptr, 0, 1, &type_use<std::underlying_type_t<T>>, nullptr};
};

/// A Value that is itself a field, an element or a parameter holds anything, like Go's `any`.
template <std::same_as<Value> T>
struct Adapter<T> {
  static constexpr IlkShape shape{ILK_KIND_INTERFACE, 0, nullptr, 0, 0, nullptr, nullptr};
};

template <template <class...> class Template, class... Fields>
  requires(Standard<Template<Fields...>, Family::tuple> && sizeof...(Fields) > 0 &&
           (!std::is_reference_v<Fields> && ...))
struct Adapter<Template<Fields...>> {
  using Tuple = Template<Fields...>;

  static std::size_t offset(const IlkTupleOperations*, std::size_t field) {
    alignas(Tuple) static char storage[sizeof(Tuple)];  // Only addresses are taken.
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      const void* const addresses[] = {writable(get<index>(*reinterpret_cast<Tuple*>(+storage)))...};
      return static_cast<std::size_t>(static_cast<const char*>(addresses[field]) - storage);
    }(std::index_sequence_for<Fields...>());
  }

  static constexpr IlkTupleOperations operations{sizeof(IlkTupleOperations), &offset};
  static constexpr IlkShape shape{ILK_KIND_STRUCT,      0,          standard_name<Tuple>.name, 0, sizeof...(Fields),
                                  type_uses<Fields...>, &operations};
};

template <Standard<Family::optional> T>
struct Adapter<T> {
  using Content = typename T::value_type;

  static void* get(const IlkChoiceOperations*, void* choice, std::size_t* alternative) {
    T& optional = *static_cast<T*>(choice);
    *alternative = 0;
    return optional ? writable(*optional) : nullptr;
  }
  static int construct(const IlkChoiceOperations*, [[maybe_unused]] void* storage, std::size_t,
                       [[maybe_unused]] void* content) {
    if constexpr (Can<Content, ILK_CAN_MOVE>)
      ::new (storage) T(std::in_place, std::move(*static_cast<Content*>(content)));
    return Can<Content, ILK_CAN_MOVE>;
  }

  static constexpr IlkChoiceOperations operations{sizeof(IlkChoiceOperations), &get, &construct};
  static constexpr IlkShape shape{ILK_KIND_OPTIONAL, 0, "std::optional", 0, 1, &type_use<Content>, &operations};
};

template <template <class...> class Template, class... Alternatives>
  requires Standard<Template<Alternatives...>, Family::variant>
struct Adapter<Template<Alternatives...>> {
  using Variant = Template<Alternatives...>;

  static void* content(const IlkChoiceOperations*, void* choice, std::size_t* alternative) {
    Variant& variant = *static_cast<Variant*>(choice);
    *alternative = variant.index();
    return variant.valueless_by_exception() ? nullptr : visit([](auto& held) { return writable(held); }, variant);
  }

  template <std::size_t index, class Alternative>
  static bool construct_as([[maybe_unused]] void* storage, [[maybe_unused]] void* from) {
    if constexpr (Can<Alternative, ILK_CAN_MOVE>)
      ::new (storage) Variant(std::in_place_index<index>, std::move(*static_cast<Alternative*>(from)));
    return Can<Alternative, ILK_CAN_MOVE>;
  }
  static int construct(const IlkChoiceOperations*, void* storage, std::size_t alternative, void* from) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      return ((index == alternative && construct_as<index, Alternatives>(storage, from)) || ...);
    }(std::index_sequence_for<Alternatives...>());
  }

  static constexpr IlkChoiceOperations operations{sizeof(IlkChoiceOperations), &content, &construct};
  static constexpr IlkShape shape{ILK_KIND_VARIANT,           0,          "std::variant", 0, sizeof...(Alternatives),
                                  type_uses<Alternatives...>, &operations};
};

template <template <class> class Template, class Real>
  requires(standard_family<Template<Real>> == Family::complex && std::is_floating_point_v<Real> && Plain<Real> &&
           Complete<Template<Real>>)
struct Adapter<Template<Real>> {
  static constexpr bool is_narrow = std::is_same_v<Real, float>;
  static constexpr IlkShape shape{is_narrow ? ILK_KIND_COMPLEX64 : ILK_KIND_COMPLEX128,
                                  0,
                                  is_narrow ? "complex64" : "complex128",
                                  0,
                                  0,
                                  nullptr,
                                  nullptr};
};

template <class Number>
constexpr std::uint32_t kind_of_number() {
  if (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? ILK_KIND_FLOAT32 : ILK_KIND_FLOAT64;
  return (std::is_signed_v<Number> ? ILK_KIND_INT8 : ILK_KIND_UINT8) + __builtin_ctz(sizeof(Number));
}

/// A duration or a time point is a number of its own type, as Go's time.Duration is.
template <Ticks T>
struct Adapter<T> {
  static constexpr IlkTimeUnit make_unit() {
    IlkTimeUnit made{T::period::num, T::period::den, nullptr};
    if constexpr (standard_family<T> == Family::time_point) made.clock = &type_mention<typename T::clock>;
    return made;
  }

  static constexpr IlkTimeUnit unit = make_unit();
  static constexpr std::uint32_t flags =
      standard_family<T> == Family::time_point ? ILK_SHAPE_INSTANT : ILK_SHAPE_DURATION;
  static constexpr IlkShape shape{kind_of_number<typename T::rep>(), flags, nullptr, 0, 0, nullptr, &unit};
};

struct AsPath {
  static std::string_view text(const auto& path) { return path.native(); }
  template <class Path>
  static Path make(std::string_view text) {
    return Path(text);
  }
};

template <class T>
  requires(standard_family<T> == Family::path && Complete<T>)
struct Adapter<T> : StringAdapter<T, AsPath> {};

}  // namespace ilk::detail

#pragma GCC visibility pop
