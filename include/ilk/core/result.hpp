// A value, or the reason that there is none.
#pragma once

#include <new>
#include <type_traits>

#include <ilk/core/error.hpp>

/// Defaults the special members, and inlines them. One that is called instead, even while an exception unwinds, makes
/// the hit path keep the object in memory.
#define ILK_DETAIL_INLINE_MEMBERS(Class)    \
  ILK_INLINE Class(const Class&) = default; \
  ILK_INLINE Class(Class&&) = default;      \
  Class& operator=(const Class&) = default; \
  Class& operator=(Class&&) = default;      \
  ILK_INLINE ~Class() = default

namespace ilk {
namespace detail {

/// Where a Result keeps its value or its error. View and Value have their own, which need no extra word.
template <class T>
class Outcome {
 public:
  ILK_INLINE explicit Outcome(T&& value) : value_(std::move(value)) {}
  ILK_INLINE explicit Outcome(Error error) noexcept
      : error_(Ref<const Object>::adopt(std::move(error).detach().object())) {}
  Outcome(const Outcome& other)
    requires std::is_copy_constructible_v<T>
      : error_(other.error_) {
    if (!error_) ::new (static_cast<void*>(&value_)) T(other.value_);
  }
  Outcome(Outcome&& other) noexcept : error_(other.error_) {
    if (!error_) ::new (static_cast<void*>(&value_)) T(std::move(other.value_));
  }
  Outcome& operator=(Outcome other) noexcept {
    this->~Outcome();
    return *::new (this) Outcome(std::move(other));
  }
  ILK_INLINE ~Outcome() {
    if (!error_) value_.~T();
  }

  [[nodiscard]] ILK_INLINE bool failed() const noexcept { return static_cast<bool>(error_); }
  [[nodiscard]] const Object* error() const noexcept { return error_.get(); }
  ILK_INLINE T& get() noexcept { return value_; }
  ILK_INLINE const T& get() const noexcept { return value_; }

 private:
  union {
    T value_;
  };
  Ref<const Object> error_;
};

struct Nothing {};

/// What all Results have in common.
template <class Stored>
class ResultBase {
 public:
  [[nodiscard]] ILK_INLINE bool ok() const noexcept { return !outcome_.failed(); }
  ILK_INLINE explicit operator bool() const noexcept { return ok(); }

  /// Requires `!ok()`.
  [[nodiscard]] Error error() const noexcept {
    const Object* error = outcome_.error();
    error->retain();
    return Error::adopt({Raw::counted, reinterpret_cast<IlkWord>(error) + sizeof(Object)});
  }

 protected:
  template <class From>
  ILK_INLINE ResultBase(std::in_place_t, From&& from) : outcome_(std::forward<From>(from)) {}
  ILK_DETAIL_INLINE_MEMBERS(ResultBase);

  ILK_INLINE void check() const {
    if (!ILK_LIKELY(ok())) throw_error(outcome_.error());
  }

  Outcome<Stored> outcome_;
};

}  // namespace detail

/// What every operation that can fail on data returns. `value()` throws `Exception` on failure; `*` and `->` require
/// success.
///
///     if (ilk::Result<int> hp = player.get<int>("hp")) draw(*hp);
///     else log(hp.error().message());
template <class T>
class [[nodiscard]] Result : public detail::ResultBase<T> {
 public:
  ILK_INLINE Result(T value) : detail::ResultBase<T>(std::in_place, std::move(value)) {}
  ILK_INLINE Result(Error error) noexcept : detail::ResultBase<T>(std::in_place, std::move(error)) {}
  ILK_DETAIL_INLINE_MEMBERS(Result);
  /// Adopts what libilk returned, for a View or a Value.
  ILK_INLINE explicit Result(detail::Raw raw) noexcept : detail::ResultBase<T>(std::in_place, raw) {}

  ILK_INLINE T& value() & { return this->check(), **this; }
  ILK_INLINE const T& value() const& { return this->check(), **this; }
  ILK_INLINE T value() && { return this->check(), T(std::move(**this)); }
  ILK_INLINE T value_or(T fallback) const& { return this->ok() ? **this : std::move(fallback); }

  ILK_INLINE T& operator*() & noexcept { return this->outcome_.get(); }
  ILK_INLINE const T& operator*() const& noexcept { return this->outcome_.get(); }
  ILK_INLINE T operator*() && { return std::move(this->outcome_.get()); }
  ILK_INLINE T* operator->() noexcept { return __builtin_addressof(**this); }
  ILK_INLINE const T* operator->() const noexcept { return __builtin_addressof(**this); }
};

template <class T>
class [[nodiscard]] Result<T&> : public detail::ResultBase<T*> {
 public:
  ILK_INLINE Result(T& value) noexcept : detail::ResultBase<T*>(std::in_place, __builtin_addressof(value)) {}
  ILK_INLINE Result(Error error) noexcept : detail::ResultBase<T*>(std::in_place, std::move(error)) {}

  ILK_DETAIL_INLINE_MEMBERS(Result);

  ILK_NO_DANGLING ILK_INLINE T& value() const { return this->check(), **this; }
  ILK_NO_DANGLING ILK_INLINE T& operator*() const noexcept { return *this->outcome_.get(); }
  ILK_INLINE T* operator->() const noexcept { return this->outcome_.get(); }
};

template <>
class [[nodiscard]] Result<void> : public detail::ResultBase<detail::Nothing> {
 public:
  ILK_INLINE Result() noexcept : ResultBase(std::in_place, detail::Nothing{}) {}
  ILK_INLINE Result(Error error) noexcept : ResultBase(std::in_place, std::move(error)) {}

  ILK_DETAIL_INLINE_MEMBERS(Result);

  /// Adopts what libilk returned, which is a failure or holds no reference.
  ILK_INLINE static Result adopt(detail::Raw raw) noexcept { return raw.failed() ? Error::adopt(raw) : Result(); }

  ILK_INLINE void value() const { check(); }
};

#ifdef __cpp_exceptions

namespace detail {
template <class T>
struct ResultOf {
  using Type = Result<T>;
};
template <class T>
struct ResultOf<Result<T>> : ResultOf<T> {};
}  // namespace detail

/// Runs `body` and gives its value, or its Result, as a Result. It undoes `value()`: an `Exception`, or an Error that
/// is thrown as it is, becomes that error. Any other exception is wrapped, as a callee's is.
///
///     ilk::Result<int> total = ilk::as_result([&] { return a.get<int>("hp").value() + b.get<int>("hp").value(); });
template <class Body>
ILK_INLINE auto as_result(Body body) noexcept -> typename detail::ResultOf<decltype(body())>::Type {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      return body(), Result<void>();
    } else {
      return body();
    }
  } catch (const Error& error) {
    return error;
  } catch (const Exception& exception) {
    return exception.error();
  } catch (...) {
    return Error::from_current_exception();
  }
}

#endif

}  // namespace ilk
