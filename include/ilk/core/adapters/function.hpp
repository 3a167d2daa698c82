// std::function and pointers to functions.
#pragma once

#include <ilk/core/thunk.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail {

template <class T>
concept Carried = std::is_void_v<T> || std::is_reference_v<T> || (Complete<T> && Passable<T> && Returnable<T>);

class BridgeRef {
 public:
  explicit BridgeRef(IlkBridge* bridge) noexcept : bridge_(bridge) { bridge_->retain(bridge_); }
  BridgeRef(const BridgeRef& other) noexcept : BridgeRef(other.bridge_) {}
  BridgeRef& operator=(const BridgeRef&) = delete;
  ~BridgeRef() { bridge_->release(bridge_); }

  [[nodiscard]] IlkBridge* get() const noexcept { return bridge_; }

 private:
  IlkBridge* bridge_;
};

template <class Function, std::uint32_t flags, class Result, class... Parameters>
struct FunctionAdapter {
  using Self = const IlkFunctionOperations*;
  using Stored = std::remove_cv_t<Result>;

  static IlkWord call(void* self, [[maybe_unused]] const IlkWord* words, std::size_t, [[maybe_unused]] void* result) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) -> IlkWord {
      ILK_DETAIL_RETURN(Result, result, (*static_cast<const Function*>(self))(take<Parameters>(words[index])...))
    }(std::index_sequence_for<Parameters...>());
  }

  static int is_null(Self, const void* function) { return !*static_cast<const Function*>(function); }

  template <class Parameter>
  static IlkWord give(std::remove_reference_t<Parameter>& argument) {
    if constexpr (Scalar<Parameter>) {
      return to_word<Parameter>(argument);
    } else {
      return address_word<std::remove_reference_t<Parameter>>(argument);
    }
  }

  /// Calls a bridge as an ordinary function.
  ILK_INLINE static Stored cross(IlkBridge* bridge, std::remove_reference_t<Parameters>&... arguments) {
    const IlkWord words[] = {give<Parameters>(arguments)..., 0};
    if constexpr (std::is_void_v<Stored>) {
      bridge->call(bridge, words, sizeof...(Parameters), nullptr);
    } else if constexpr (std::is_reference_v<Stored> || Scalar<Stored>) {
      return take<Stored>(bridge->call(bridge, words, sizeof...(Parameters), nullptr));
    } else {
      alignas(Stored) char storage[sizeof(Stored)];
      bridge->call(bridge, words, sizeof...(Parameters), storage);
      const struct Made {
        Stored* value;
        ~Made() { value->~Stored(); }
      } made{std::launder(reinterpret_cast<Stored*>(storage))};
      return take<Stored>(reinterpret_cast<IlkWord>(made.value));
    }
  }

  struct Caller {
    BridgeRef kept;

    Stored operator()(Parameters... arguments) const { return cross(kept.get(), arguments...); }
  };

  /// A function pointer has no room for a context, so all of one type share a bridge, which works out the rest.
  static inline constinit IlkBridge* shared_bridge = nullptr;
  static Result enter(Parameters... arguments) {
    return cross(__atomic_load_n(&shared_bridge, __ATOMIC_RELAXED), arguments...);
  }

  static constexpr IlkFunctionOperations make_operations() {
    IlkFunctionOperations made{sizeof made, &call, &is_null, nullptr, nullptr};
    if constexpr (std::is_class_v<Function>) {
      made.wrap = [](Self, void* storage, IlkBridge* bridge) { ::new (storage) Function(Caller{BridgeRef(bridge)}); };
      made.unwrap = [](Self, const void* function) {
        const Caller* caller = static_cast<const Function*>(function)->template target<Caller>();
        return caller ? caller->kept.get() : nullptr;
      };
    } else if constexpr (!(flags & ILK_SHAPE_NOEXCEPT)) {
      made.wrap = [](Self, void* storage, IlkBridge* bridge) {
        __atomic_store_n(&shared_bridge, bridge, __ATOMIC_RELAXED);
        ::new (storage) Function(&enter);
      };
    }
    return made;
  }

  static constexpr std::size_t results = std::is_void_v<Result> ? 0 : 1;
  static constexpr IlkFunctionOperations operations = make_operations();
  static constexpr IlkShape shape{ILK_KIND_FUNC,
                                  flags,
                                  standard_name<Function>.name,
                                  results,
                                  results + sizeof...(Parameters),
                                  type_uses<Result, Parameters...> + 1 - results,
                                  &operations};
};

template <class Result, class... Parameters>
concept CarriedSignature =
    sizeof...(Parameters) <= ILK_MAX_PARAMETERS && Carried<Result> && (Carried<Parameters> && ...);

template <template <class> class Template, class Result, class... Parameters>
  requires(standard_family<Template<Result(Parameters...)>> == Family::function &&
           CarriedSignature<Result, Parameters...> && Complete<Template<Result(Parameters...)>>)
struct Adapter<Template<Result(Parameters...)>>
    : FunctionAdapter<Template<Result(Parameters...)>, 0, Result, Parameters...> {};

template <class Result, class... Parameters>
  requires CarriedSignature<Result, Parameters...>
struct Adapter<Result (*)(Parameters...)>
    : FunctionAdapter<Result (*)(Parameters...), ILK_SHAPE_BORROWS, Result, Parameters...> {};

template <class Result, class... Parameters>
  requires CarriedSignature<Result, Parameters...>
struct Adapter<Result (*)(Parameters...) noexcept>
    : FunctionAdapter<Result (*)(Parameters...) noexcept, ILK_SHAPE_BORROWS | ILK_SHAPE_NOEXCEPT, Result,
                      Parameters...> {};

}  // namespace ilk::detail

ILK_DETAIL_END_DESCRIBING
