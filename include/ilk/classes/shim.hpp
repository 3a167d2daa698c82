// Shims, through which C++ callers reach a run-time class's overrides of virtual functions.
//
//     struct JobShim : ilk::Shim<Job> {
//       using Shim::Shim;
//       ILK_OVERRIDE_PURE(int, run, (), ());
//       ILK_OVERRIDE(int, cost, (int size, bool urgent) const, (size, urgent));
//     };
//     ilk::add_shim<JobShim>().value();
#pragma once

#include <ilk/classes/shim_record.h>

#include <new>
#include <typeinfo>

#include <ilk/classes/method.hpp>
#include <ilk/classes/stand_in.hpp>
#include <ilk/core/thunk.hpp>

/// Overrides one virtual function, given its result type, its name, its parameters with what follows them, and the
/// parameters' names. A failure in the override is thrown to the caller or, if the function is noexcept, reported on
/// standard error before the base's version runs.
#define ILK_OVERRIDE(Result, name, signature, arguments)            \
  Result name signature override {                                  \
    return ::ilk::detail::run_override<Result, void signature>(     \
        *this, #name, ILK_DETAIL_CALL_OVERRIDE(Result, arguments),  \
        [&]() -> Result { return this->Shimmed::name arguments; }); \
  }                                                                 \
  static_assert(true)

/// The same for a pure virtual function. A class that does not override it cannot be instantiated. If it is noexcept, a
/// default value stands in for the result of an override that fails.
#define ILK_OVERRIDE_PURE(Result, name, signature, arguments)                                                         \
  Result name signature override {                                                                                    \
    return ::ilk::detail::run_override<Result, void signature>(*this, #name,                                          \
                                                               ILK_DETAIL_CALL_OVERRIDE(Result, arguments), nullptr); \
  }                                                                                                                   \
  ::ilk::detail::PureVirtual ILK_DETAIL_PURE_NAME(__LINE__) { *this, #name }

#define ILK_DETAIL_CALL_OVERRIDE(Result, arguments) \
  [&](const ::ilk::detail::Override& ilk_override) -> Result { return ilk_override.template call<Result> arguments; }
#define ILK_DETAIL_PURE_NAME(line) ILK_DETAIL_JOIN_NAME(ilk_pure_, line)
#define ILK_DETAIL_JOIN_NAME(first, second) first##second

namespace ilk {
namespace detail {

/// A member of a shim, which lists one function that must be overridden.
struct PureVirtual {
  PureVirtual(ShimLink& link, const char* its_name) noexcept
      : name(its_name), previous(static_cast<const PureVirtual*>(std::exchange(link.ilk_last_pure, this))) {}

  const char* name;
  const PureVirtual* previous;
};

struct ShimRecord {
  const Type* base;
  const Type* shim;
  const std::type_info* rtti;
  std::size_t base_offset;
  std::size_t link_offset;
  std::span<const IlkVirtual* const> virtuals = {};  // Of a shim that `ilk build` wrote.
};

ILK_API Raw add_shim(const ShimRecord& record) noexcept;

/// One call of a virtual function from C++.
class Override {
 public:
  ILK_API Override(const IlkShimLink& link, std::string_view name);

  /// False if the class leaves the function alone, or if this is an override's own call to the base.
  explicit operator bool() const noexcept { return is_overridden_; }

  template <class R, class... Args>
  R call(Args&&... arguments) const {
    using Bare = std::remove_cvref_t<R>;
    const ArgumentPack<Args...> pack(std::forward<Args>(arguments)...);
    if constexpr (std::is_void_v<R>) {
      run(pack);
    } else if constexpr (std::is_reference_v<R> || std::is_pointer_v<R> || std::is_same_v<Bare, std::string_view>) {
      const Type& type = resolve(type_use<R>);
      const bool is_const = std::is_reference_v<R> && std::is_const_v<std::remove_reference_t<R>>;
      return checked(lend(run(pack), is_const ? &type : nullptr).template as<R>());
    } else {
      return checked(run(pack).template as<Bare>());
    }
  }

  /// The same with words, as a thunk takes and gives them.
  IlkWord call(const IlkVirtual& function, const IlkWord* words, void* storage) const;

 private:
  template <class T>
  T checked(Result<T> result) const {
    if (!result) refuse(result.error());
    return *std::move(result);
  }

  ILK_API Value run(const Arguments& arguments) const;
  /// Has the instance keep a result that nothing else does, after converting it to `referred` if that is given.
  ILK_API View lend(Value result, const Type* referred) const;
  [[noreturn]] ILK_API void refuse(Error error) const;

  const Object* instance_;
  Name name_;
  bool is_overridden_ = false;
};

/// Tells the user of the exception that is being handled, which the noexcept function `name` cannot pass on.
ILK_API void report_failed_override(const char* name) noexcept;

template <class Signature>
inline constexpr bool is_noexcept_signature = false;
template <class... Parameters>
inline constexpr bool is_noexcept_signature<void(Parameters...) noexcept> = true;
template <class... Parameters>
inline constexpr bool is_noexcept_signature<void(Parameters...) const noexcept> = true;
template <class... Parameters>
inline constexpr bool is_noexcept_signature<void(Parameters...) & noexcept> = true;
template <class... Parameters>
inline constexpr bool is_noexcept_signature<void(Parameters...) const & noexcept> = true;
template <class... Parameters>
inline constexpr bool is_noexcept_signature<void(Parameters...) && noexcept> = true;

/// The body of a function in a shim that is written by hand. `call_base` is nullptr for a pure one.
template <class R, class Signature, class CallOverride, class CallBase>
R run_override(const IlkShimLink& link, const char* name, CallOverride call_override,
               [[maybe_unused]] CallBase call_base) {
  constexpr bool is_pure = std::is_null_pointer_v<CallBase>;
  if constexpr (is_noexcept_signature<Signature>) {
#ifdef __cpp_exceptions
    try {
      if (const Override found(link, name); found || is_pure) return call_override(found);
    } catch (...) {
      report_failed_override(name);
    }
#else
    if (const Override found(link, name); found || is_pure) return call_override(found);
#endif
    if constexpr (is_pure) {
      static_assert(HasStandIn<R>, "a pure noexcept function has nothing to return if its override fails");
      return stand_in<R>();
    } else {
      return call_base();
    }
  } else if constexpr (is_pure) {
    return call_override(Override(link, name));
  } else {
    const Override found(link, name);
    return found ? call_override(found) : call_base();
  }
}

}  // namespace detail

/// The base of a shim for the polymorphic class `Base`. An instance of a run-time subclass holds the shim in place of a
/// `Base`. Its constructors are those that a description of the shim lists, and the default one.
template <class Base>
class Shim : public Base, public detail::ShimLink {
 public:
  using Base::Base;
  using Shimmed = Base;

  /// C++ may own an instance through a unique_ptr. Deleting it then drops that reference.
  static void operator delete(Shim* shim, std::destroying_delete_t) noexcept {
    if (shim->ilk_instance) return shim->ilk_host->release(shim);
    void* whole = dynamic_cast<void*>(shim);
    shim->~Shim();
    ::operator delete(whole);
  }

  virtual ~Shim() = default;  // NOLINT(modernize-use-override): that of Base may not be virtual.
};

#ifdef __cpp_rtti
/// Makes the run-time classes that derive from `S::Shimmed` from now on use the shim S. The base must be described. If
/// it has a shim already, that one stays.
template <class S>
Result<void> add_shim() {
  using Base = typename S::Shimmed;
  static_assert(std::is_polymorphic_v<Base>, "only a class with virtual functions needs a shim");
  static_assert(!std::is_abstract_v<S>, "the shim needs an ILK_OVERRIDE_PURE for each pure virtual function");
  alignas(S) char room[sizeof(S)];
  const auto offset = [&](void* (*upcast)(void*)) {
    return static_cast<std::size_t>(static_cast<char*>(upcast(room)) - room);
  };
  return Result<void>::adopt(
      detail::add_shim({&type_of<Base>(), &detail::resolve(detail::type_use<S>), &typeid(S),
                        offset(detail::upcast<S, Base>), offset(detail::upcast<S, IlkShimLink>)}));
}
#endif

}  // namespace ilk
