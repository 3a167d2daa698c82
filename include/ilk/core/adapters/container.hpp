// Arrays, sequences, maps and sets. An operation that the elements cannot support is left null.
#pragma once

#include <ilk/core/adapt.hpp>
#include <ilk/core/thunk.hpp>

#pragma GCC visibility push(hidden)

namespace ilk::detail {

template <class T, class As>
concept AdaptedAs = std::is_base_of_v<As, Adapt<T>>;

/// A standard template's instance that can be instantiated: no argument of it that matters is incomplete.
template <class T>
inline constexpr bool has_complete_arguments = true;
template <template <class...> class Template, class First, class... Rest>
inline constexpr bool has_complete_arguments<Template<First, Rest...>> = Complete<First> && (Complete<Rest> && ...);
template <template <class, std::size_t> class Template, class Element, std::size_t size>
inline constexpr bool has_complete_arguments<Template<Element, size>> = Complete<Element>;

template <class T, Family family>
concept Standard = standard_family<T> == family && has_complete_arguments<T> && is_destructible<T>();

template <class T, std::uint32_t operation>
concept Can = std::is_scalar_v<T> || (!std::is_array_v<T> && (lifecycle_flags<T>() & operation) != 0);

template <class T>
void* writable(T& object) {
  return const_cast<std::remove_cv_t<T>*>(__builtin_addressof(object));
}

/// Moves the iterator that `cursor` keeps on by one, and gives it. Null at the end.
template <class Container>
auto* advance_cursor(Container& container, IlkCursor& cursor) {
  using Iterator = decltype(container.begin());
  static_assert(sizeof(Iterator) <= sizeof cursor.state && std::is_trivially_destructible_v<Iterator>,
                "ilk needs an iterator of at most 48 bytes that has no destructor");
  auto* iterator = cursor.visited == 0 ? ::new (static_cast<void*>(cursor.state)) Iterator(container.begin())
                                       : &++*std::launder(reinterpret_cast<Iterator*>(cursor.state));
  return *iterator == container.end() ? nullptr : iterator;
}

template <Complete T, std::size_t length>
struct Adapter<T[length]> {
  static constexpr std::uint32_t kind = std::is_same_v<T, char> ? ILK_KIND_STRING : ILK_KIND_ARRAY;
  static constexpr IlkShape shape{kind, 0, nullptr, length, 1, &type_use<T>, nullptr};
};

template <Standard<Family::array> T>
struct Adapter<T> {
  static constexpr IlkShape shape{
      ILK_KIND_ARRAY, 0, "std::array", std::tuple_size_v<T>, 1, &type_use<typename T::value_type>, nullptr};
};

template <class T, class Trait>
struct SequenceAdapter {
  using Self = const IlkSequenceOperations*;
  static constexpr bool has_data = requires(T& sequence) { *Trait::data(sequence); };
  static constexpr bool has_at = requires(T& sequence) { Trait::at(sequence, 0); };

  static T& of(const void* sequence) { return *static_cast<T*>(const_cast<void*>(sequence)); }
  static decltype(auto) first(T& sequence) {
    if constexpr (has_data) {
      return *Trait::data(sequence);
    } else if constexpr (has_at) {
      return Trait::at(sequence, 0);
    } else {
      return *sequence.begin();
    }
  }

  using Reference = decltype(first(std::declval<T&>()));
  static constexpr bool is_packed = !std::is_reference_v<Reference>;
  static auto element() {
    if constexpr (is_packed) {
      return std::type_identity<typename T::value_type>();
    } else {
      return std::type_identity<std::remove_reference_t<Reference>>();
    }
  }
  using Item = typename decltype(element())::type;

  static constexpr IlkSequenceOperations make_operations() {
    IlkSequenceOperations made{};
    made.size = sizeof made;
    made.length = [](Self, const void* sequence) -> std::size_t {
      if constexpr (requires { Trait::size(of(sequence)); }) {
        return static_cast<std::size_t>(Trait::size(of(sequence)));
      } else {
        std::size_t length = 0;
        for (auto at = of(sequence).begin(); at != of(sequence).end(); ++at) ++length;
        return length;
      }
    };
    if constexpr (has_data) {
      made.data = [](Self, void* sequence) -> void* {
        return const_cast<std::remove_cv_t<Item>*>(Trait::data(of(sequence)));
      };
    } else if constexpr (is_packed) {
      static_assert(Plain<Item>, "the elements of a sequence must have addresses, or be bools or numbers");
      made.at = [](Self, void* sequence, std::size_t index) {
        return reinterpret_cast<void*>(to_word<Item>(Trait::at(of(sequence), index)));
      };
      made.set_packed = [](Self, void* sequence, std::size_t index, IlkWord word) {
        Trait::at(of(sequence), index) = take<Item>(word);
      };
    } else if constexpr (has_at) {
      made.at = [](Self, void* sequence, std::size_t index) { return writable(Trait::at(of(sequence), index)); };
    } else {
      made.next = [](Self, void* sequence, IlkCursor* cursor) -> int {
        auto* iterator = advance_cursor(of(sequence), *cursor);
        return iterator && (cursor->value = writable(**iterator));
      };
    }
    add_growth(made);
    if constexpr (standard_family<T> == Family::span) {
      made.wrap = [](Self, void* storage, void* data, std::size_t length) {
        ::new (storage) T(static_cast<Item*>(data), length);
      };
    }
    return made;
  }

  static constexpr void add_growth(IlkSequenceOperations& made) {
    constexpr bool moves = Can<std::remove_cv_t<Item>, ILK_CAN_MOVE>;
    if constexpr (moves && requires(T& sequence, Item& item) { Trait::append(sequence, std::move(item)); }) {
      made.append = [](Self, void* sequence, void* item) {
        Trait::append(of(sequence), std::move(*static_cast<Item*>(item)));
      };
    }
    if constexpr (moves && Can<std::remove_cv_t<Item>, ILK_CAN_CONSTRUCT> &&
                  requires(T& sequence) { Trait::resize(sequence, 0); }) {
      made.resize = [](Self, void* sequence, std::size_t length) -> int {
        return Trait::resize(of(sequence), length), true;
      };
    } else if constexpr (requires(T& sequence) { Trait::pop(sequence); }) {
      made.resize = [](Self self, void* sequence, std::size_t length) -> int {
        const std::size_t before = self->length(self, sequence);
        for (std::size_t left = before; left > length; --left) Trait::pop(of(sequence));
        return length <= before;
      };
    }
    if constexpr (requires(T& sequence) { sequence.capacity(), sequence.reserve(0), sequence.shrink_to_fit(); }) {
      made.capacity = [](Self, const void* sequence) -> std::size_t { return of(sequence).capacity(); };
      if constexpr (moves) {
        made.set_capacity = [](Self, void* sequence, std::size_t capacity) -> int {
          if (capacity < of(sequence).capacity()) of(sequence).shrink_to_fit();
          return of(sequence).reserve(capacity), true;
        };
      }
    }
  }

  static constexpr std::size_t extent() {
    if constexpr (standard_family<T> == Family::span) return T::extent == std::size_t(-1) ? 0 : T::extent;
    return 0;
  }

  static constexpr std::uint32_t flags =
      (is_packed ? ILK_SHAPE_PACKED : 0) | (standard_family<T> == Family::span ? ILK_SHAPE_BORROWS : 0);
  static constexpr IlkSequenceOperations operations = make_operations();
  static constexpr IlkShape shape{ILK_KIND_SLICE,  flags,      standard_name<T>.name, extent(), 1,
                                  &type_use<Item>, &operations};
};

template <class T, class Trait>
struct StringAdapter {
  using Self = const IlkStringOperations*;

  static const char* text(Self, const void* string, std::size_t* length) {
    const std::string_view view = Trait::text(*static_cast<const T*>(string));
    *length = view.size();
    return view.data();
  }
  static void construct(Self, void* storage, const char* text, std::size_t length) {
    ::new (storage) T(Trait::template make<T>({text, length}));
  }

  static constexpr IlkStringOperations operations{sizeof(IlkStringOperations), &text, &construct};
  static constexpr IlkShape shape{ILK_KIND_STRING, 0, nullptr, 0, 0, nullptr, &operations};
};

/// A std::basic_string of char with an allocator of its own is a string, and any other is a sequence of characters.
template <class T>
concept CharString = std::is_same_v<typename T::traits_type::char_type, char>;

template <class T>
  requires(Standard<T, Family::sequence> || Standard<T, Family::span>)
struct Adapter<T> : std::conditional_t<CharString<T>, StringAdapter<T, AsString>, SequenceAdapter<T, AsSequence>> {};

template <AdaptedAs<AsSequence> T>
struct Adapter<T> : SequenceAdapter<T, Adapt<T>> {};

template <AdaptedAs<AsString> T>
struct Adapter<T> : StringAdapter<T, Adapt<T>> {};

template <class T>
struct MapAdapter {
  using Self = const IlkMapOperations*;
  using Key = typename T::key_type;
  static constexpr bool is_set = !requires { typename T::mapped_type; };

  static T& of(const void* map) { return *static_cast<T*>(const_cast<void*>(map)); }
  static const Key& key(const void* address) { return *static_cast<const Key*>(address); }
  static void* value(auto&& entry) {
    if constexpr (is_set) {
      return writable(entry);
    } else {
      return writable(entry.second);
    }
  }

  /// std::less claims to compare anything, and a container whose keys cannot be compared may still be declared.
  static constexpr bool can_search() {
    if constexpr (requires { requires std::is_same_v<typename T::key_compare, std::less<Key>>; }) {
      return requires(const Key& a) { a < a; };
    } else if constexpr (requires { requires std::is_same_v<typename T::key_equal, std::equal_to<Key>>; }) {
      return requires(const Key& a, const typename T::hasher& hash) { a == a, hash(a); };
    }
    return true;
  }

  static constexpr IlkMapOperations make_operations() {
    IlkMapOperations made{};
    made.size = sizeof made;
    made.length = [](Self, const void* map) -> std::size_t { return of(map).size(); };
    made.clear = [](Self, void* map) { of(map).clear(); };
    made.next = [](Self, void* map, IlkCursor* cursor) -> int {
      auto* iterator = advance_cursor(of(map), *cursor);
      if constexpr (!is_set) cursor->key = iterator ? writable((*iterator)->first) : nullptr;
      return iterator && (cursor->value = value(**iterator));
    };
    if constexpr (can_search()) {
      made.find = [](Self, void* map, const void* wanted) -> void* {
        const auto found = of(map).find(key(wanted));
        return found == of(map).end() ? nullptr : value(*found);
      };
      made.erase = [](Self, void* map, const void* wanted) -> std::size_t { return of(map).erase(key(wanted)); };
      if constexpr (is_set && Can<Key, ILK_CAN_MOVE>) {
        made.insert = [](Self, void* set, void* added, void*) {
          of(set).emplace(std::move(*static_cast<Key*>(added)));
        };
      } else if constexpr (Can<Key, ILK_CAN_MOVE> &&
                           requires { requires Can<typename T::mapped_type, ILK_CAN_MOVE>; }) {
        made.insert = [](Self, void* map, void* added, void* mapped) {
          of(map).emplace(std::move(*static_cast<Key*>(added)),
                          std::move(*static_cast<typename T::mapped_type*>(mapped)));
        };
      }
    }
    return made;
  }

  static constexpr IlkShape make_shape() {
    constexpr bool is_multi = requires(T& map, typename T::value_type entry) { *map.emplace(std::move(entry)); };
    IlkShape made{ILK_KIND_SET, is_multi ? ILK_SHAPE_MULTI : 0, standard_name<T>.name, 0, 1, type_uses<Key>,
                  &operations};
    if constexpr (!is_set)
      made.kind = ILK_KIND_MAP, made.part_count = 2, made.parts = type_uses<typename T::mapped_type, Key>;
    return made;
  }

  static constexpr IlkMapOperations operations = make_operations();
  static constexpr IlkShape shape = make_shape();
};

template <class T>
  requires(Standard<T, Family::map> || Standard<T, Family::set> || AdaptedAs<T, AsMap> || AdaptedAs<T, AsSet>)
struct Adapter<T> : MapAdapter<T> {};

}  // namespace ilk::detail

#pragma GCC visibility pop
