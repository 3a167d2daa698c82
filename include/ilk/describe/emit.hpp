// The records that both front ends make from C++ types alone.
#pragma once

#include <ilk/core/type_use.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail {

/// Moves `value` to where it lasts for ever. The list keeps it reachable, so that no leak checker reports it.
template <class T>
const T* keep(T value) {
  struct Node {
    T value;
    Node* previous;
  };
  static constinit Node* latest = nullptr;
  Node* node = new Node{std::move(value), nullptr};
  node->previous = __atomic_exchange_n(&latest, node, __ATOMIC_RELAXED);
  return __builtin_addressof(node->value);
}

/// Adds a record whose `detail` and `value` are a typed value.
template <class T>
void add_value(IlkScope* scope, std::uint64_t head, const char* name, T value) {
  if constexpr (Scalar<T>) {
    scope->add(scope, head, name, &type_use<T>, to_word(value));
  } else {
    scope->add(scope, head, name, &type_use<const T>, reinterpret_cast<IlkWord>(keep(std::move(value))));
  }
}

/// A constant that is no scalar becomes a read-only variable.
template <class T>
void add_constant(IlkScope* scope, const char* name, T value) {
  add_value(scope, Scalar<T> ? ILK_RECORD_CONSTANT : ILK_RECORD_VARIABLE, name, std::move(value));
}

/// Returns the type's scope.
template <class T>
ILK_INLINE IlkScope* add_type(IlkScope* module, const char* name, unsigned flags, unsigned initialisers = 0) {
  IlkWord identity = 0;
  if constexpr (std::is_polymorphic_v<T>) identity = address_word(typeid(T));
  if (std::is_abstract_v<T>) flags |= ILK_FLAG_ABSTRACT;
  if (std::is_aggregate_v<T>) flags |= ILK_FLAG_AGGREGATE;
  if (std::is_empty_v<T>) flags |= ILK_FLAG_EMPTY;
  return module->add(module, ILK_HEAD(ILK_RECORD_TYPE, initialisers, 0, flags), name, &type_use<T>, identity);
}

template <class Derived, class Base>
void add_base(IlkScope* scope) {
  if constexpr (requires(Base* base) { static_cast<Derived*>(base); }) {
    // Converting to a base that is not virtual only adds its offset, so any aligned address serves.
    constexpr IlkWord origin = alignof(Derived) << 12;
    const auto base = reinterpret_cast<IlkWord>(static_cast<Base*>(reinterpret_cast<Derived*>(origin)));
    scope->add(scope, ILK_RECORD_BASE, nullptr, &type_mention<Base>, base - origin);
  } else {
    scope->add(scope, ILK_HEAD(ILK_RECORD_BASE, 0, 0, ILK_FLAG_VIRTUAL), nullptr, &type_mention<Base>,
               reinterpret_cast<IlkWord>(&upcast<Derived, Base>));
  }
}

/// Whether a constructor is one of those that a lifecycle stands for, and so needs no record.
template <class T, class... Parameters>
concept LifecycleConstructor =
    sizeof...(Parameters) <= 1 && ((std::is_same_v<Parameters, const T&> || std::is_same_v<Parameters, T&&>) && ...);

}  // namespace ilk::detail

ILK_DETAIL_END_DESCRIBING
