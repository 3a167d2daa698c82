// The hit paths of get, set, call, as and is_a. Each tests for the common case and otherwise asks the library.
#pragma once

#include <ilk/core/containers.hpp>
#include <ilk/core/function.hpp>
#include <ilk/core/member.hpp>

namespace ilk {
namespace detail {

// The library's side. `name` may be a path.
ILK_API Raw get_attribute(Raw self, std::string_view name) noexcept;
ILK_API Raw set_attribute(Raw self, std::string_view name, Raw value) noexcept;
ILK_API Raw call_attribute(Raw self, std::string_view name, const Arguments& arguments) noexcept;
ILK_API Raw set_static(const Type& scope, std::string_view name, Raw value) noexcept;
ILK_API Raw create(const Type& type) noexcept;
ILK_API Raw create(const Type& type, const Arguments& arguments) noexcept;
ILK_API Raw assign(Raw target, Raw value) noexcept;
ILK_API bool derives(const Type& type, const Type& base) noexcept;
ILK_API bool is_instance(Raw value, const Type& type) noexcept;
/// A scalar by value comes back immediate. Anything else is a borrow or, unless `borrowed`, may be a temporary.
ILK_API Raw convert(Raw value, const Type& type, Passing passing, bool borrowed) noexcept;
/// Calls a member through the quickest way that is open.
ILK_API Raw call_member(const Member& member, Raw self, const Arguments& arguments) noexcept;
/// Converts `value` to a scalar, and releases it. Passes a failure on.
ILK_API Raw take_scalar(Raw value, const Type& type) noexcept;
/// Turns the exception being handled, which a member's function threw, into a failure.
ILK_API Raw fail_in_callee(const Member& member) noexcept;

ILK_INLINE Raw words_of(Raw raw) noexcept { return {raw.tag, raw.payload}; }

template <class... Args>
consteval std::uint64_t signature_of() {
  std::uint64_t signature = empty_signature;
  ((signature = add_to_signature(signature, builtin_of<Args>)), ...);
  return signature;
}

/// In each function, `exact` says that `self` has the type whose table `member` is in.
struct MemberAccess {
  ILK_INLINE static const Member* find(const MemberTable& table, std::string_view text) noexcept {
    const Name name(text);
    for (std::size_t slot = name.hash();; ++slot) {
      const Member* member = table.members[slot & table.member_mask];
      if (ILK_LIKELY(!member || member->name_ == name)) return member;
    }
  }

  ILK_INLINE static const Member* find(const MemberTable& table, Symbol symbol) noexcept {
    for (std::size_t slot = symbol.name().hash();; ++slot) {
      const Member* member = table.members[slot & table.member_mask];
      if (ILK_LIKELY(!member || member->symbol_ == &symbol.name())) return member;
    }
  }

  static const Shortcut& shortcut(const Member& member) noexcept { return member.shortcut_; }

  ILK_INLINE static bool holds(const Member& member, Raw self, std::uintptr_t refused = 0) noexcept {
    return (self.tag & (~Raw::flags | refused)) == member.shortcut_.holder;
  }

  ILK_INLINE static Raw get(const Member& member, Raw self, bool exact) noexcept {
    const Shortcut& shortcut = member.shortcut_;
    if (char* object; ILK_LIKELY(exact) && ILK_LIKELY(self.locate(object))) {
      const char* field = object + shortcut.offset;
      if (shortcut.load == 8) return uncounted(shortcut.tag, load<std::uint64_t>(field));
      if (shortcut.load == 4) return uncounted(shortcut.tag, load<std::uint32_t>(field));
      if (shortcut.load == Shortcut::borrow && !(self.tag & Raw::counted)) {
        return uncounted(shortcut.tag | (self.tag & Raw::read_only), reinterpret_cast<IlkWord>(field));
      }
      if (shortcut.load == 1) return uncounted(shortcut.tag, load<std::uint8_t>(field));
      if (shortcut.load == 2) return uncounted(shortcut.tag, load<std::uint16_t>(field));
    }
    return words_of(get_slot(member, self.tag, self.payload));
  }

  template <class T>
  ILK_INLINE static Result<T> get(const Member& member, Raw self, [[maybe_unused]] bool exact) {
    if constexpr (Plain<T>) {
      char* object = nullptr;
      if (ILK_LIKELY(exact) && ILK_LIKELY(member.shortcut_.readable == builtin_of<T>) &&
          ILK_LIKELY(self.locate(object))) {
        return load<T>(object + member.shortcut_.offset);
      }
    }
    return take<T>(get_slot(member, self.tag, self.payload));
  }

  /// `exact` also says that `self` is writable.
  template <class T>
  ILK_INLINE static Result<void> set(const Member& member, Raw self, [[maybe_unused]] bool exact, T&& value) {
    using Bare = std::remove_cvref_t<T>;
    if constexpr (Plain<Bare>) {
      const Bare copy = value;
      char* object = nullptr;
      if (ILK_LIKELY(exact) && ILK_LIKELY(member.shortcut_.writable == builtin_of<Bare>) &&
          ILK_LIKELY(self.locate(object))) {
        store(object + member.shortcut_.offset, copy);
        return {};
      }
      return Result<void>::adopt(set_slot<Bare>(member, self.tag, self.payload, copy));
    } else {
      return Result<void>::adopt(member.slots_->set(member, words_of(self), argument(std::forward<T>(value)).raw()));
    }
  }

  template <class... Args>
  ILK_INLINE static Raw call(const Member& member, Raw self, [[maybe_unused]] bool exact, Args&&... arguments) {
#ifdef __cpp_exceptions  // Only the library can catch for code that is compiled without exceptions.
    if constexpr (sizeof...(Args) <= max_signature_length && (Plain<std::remove_cvref_t<Args>> && ...)) {
      const Shortcut& shortcut = member.shortcut_;
      char* object = nullptr;
      if (ILK_LIKELY(exact) && ILK_LIKELY(shortcut.signature == signature_of<std::remove_cvref_t<Args>...>()) &&
          ILK_LIKELY(!(self.tag & shortcut.refused)) && ILK_LIKELY(self.locate(object))) {
        const IlkWord words[sizeof...(Args) + (sizeof...(Args) == 0)] = {
            to_word<std::remove_cvref_t<Args>>(arguments)...};
        try {
          const IlkWord result = shortcut.thunk(object + shortcut.offset, words, sizeof...(Args), nullptr);
          return uncounted(shortcut.tag, result);
        } catch (...) {
          return words_of(fail_in_callee(member));
        }
      }
    }
#endif
    return words_of(call_slot<Args...>(member, self.tag, self.payload, std::forward<Args>(arguments)...));
  }

  /// Converts what `get` gave. A borrow of something that only that Value keeps alive would dangle.
  template <class T>
  ILK_INLINE static Result<T> take(Raw raw) {
    static_assert(!std::is_reference_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, std::string_view>,
                  "get<T> gives a copy; to borrow, keep the Value that get(name) gives and use as<T>()");
    if constexpr (Scalar<T>) {
      if (raw.tag != Raw::of(type_of<T>(), Raw::immediate, 0).tag) raw = take_scalar(raw, type_of<T>());
      if (raw.failed()) return Error::adopt(words_of(raw));
      return from_word<T>(raw.payload);
    } else {
      if (raw.failed()) return Error::adopt(raw);
      return Value::adopt(raw).as<T>();
    }
  }

 private:
  // These are out of line and take words, so that a hit path prepares nothing for its miss.
  [[gnu::noinline]] static Raw get_slot(const Member& member, std::uintptr_t tag, IlkWord payload) noexcept {
    return member.slots_->get(member, {tag, payload});
  }

  template <class T>
  [[gnu::noinline]] static Raw set_slot(const Member& member, std::uintptr_t tag, IlkWord payload, T value) noexcept {
    return member.slots_->set(member, {tag, payload}, argument(T(value)).raw());
  }

  template <class... Args>
  [[gnu::noinline]] static Raw call_slot(const Member& member, std::uintptr_t tag, IlkWord payload,
                                         Args&&... arguments) {
    return call_member(member, {tag, payload}, ArgumentPack<Args...>(std::forward<Args>(arguments)...));
  }

  /// Tells the optimiser what a shortcut's tag is like, so that the caller's own tests of it fold away.
  ILK_INLINE static Raw uncounted(std::uintptr_t tag, IlkWord payload) noexcept {
    if (tag <= Raw::flags || (tag & Raw::counted)) __builtin_unreachable();
    return {tag, payload};
  }
};

ILK_INLINE std::string_view text_of(std::string_view name) noexcept { return name; }
ILK_INLINE std::string_view text_of(Symbol name) noexcept { return name.text(); }

[[gnu::noinline]] inline Raw get_missing(std::uintptr_t tag, IlkWord payload, std::string_view name) noexcept {
  return get_attribute({tag, payload}, name);
}

template <class Key>
ILK_INLINE Raw get_by(Raw self, Key name) noexcept {
  const Member* member = MemberAccess::find(self.type().table(), name);
  if (ILK_LIKELY(member)) return MemberAccess::get(*member, self, true);
  return words_of(get_missing(self.tag, self.payload, text_of(name)));
}

template <class T, class Key>
ILK_INLINE Result<T> get_by(Raw self, Key name) {
  const Member* member = MemberAccess::find(self.type().table(), name);
  if (ILK_LIKELY(member)) return MemberAccess::get<T>(*member, self, true);
  return MemberAccess::take<T>(get_missing(self.tag, self.payload, text_of(name)));
}

template <class Key, class T>
ILK_INLINE Result<void> set_by(Raw self, Key name, T&& value) {
  const Member* member = MemberAccess::find(self.type().table(), name);
  if (ILK_LIKELY(member)) return MemberAccess::set(*member, self, !(self.tag & Raw::read_only), std::forward<T>(value));
  return Result<void>::adopt(set_attribute(words_of(self), text_of(name), argument(std::forward<T>(value)).raw()));
}

template <class... Args>
[[gnu::noinline]] Raw call_missing(std::uintptr_t tag, IlkWord payload, std::string_view name, Args&&... arguments) {
  return call_attribute({tag, payload}, name, ArgumentPack<Args...>(std::forward<Args>(arguments)...));
}

template <class Key, class... Args>
ILK_INLINE Raw call_by(Raw self, Key name, Args&&... arguments) {
  const Member* member = MemberAccess::find(self.type().table(), name);
  if (ILK_LIKELY(member)) return MemberAccess::call(*member, self, true, std::forward<Args>(arguments)...);
  return words_of(call_missing<Args...>(self.tag, self.payload, text_of(name), std::forward<Args>(arguments)...));
}

/// Whether a first probe finds `base` among the ancestors.
ILK_INLINE bool surely_derives(const Type& type, const Type& base) noexcept {
  const MemberTable& table = type.table();
  return table.ancestors[base.id() & table.ancestor_mask] == &base;
}

}  // namespace detail

ILK_INLINE Result<Value> Member::get(View object) const noexcept {
  return Result<Value>(
      detail::MemberAccess::get(*this, object.raw(), detail::MemberAccess::holds(*this, object.raw())));
}

template <class T>
ILK_INLINE Result<T> Member::get(View object) const {
  using detail::Raw;
  if constexpr (detail::Plain<T>) {
    const Raw self = object.raw();
    if (ILK_LIKELY(detail::key_of(self.tag & (~Raw::flags | Raw::indirect), detail::builtin_of<T>) ==
                   shortcut_.read_key)) {
      return detail::load<T>(reinterpret_cast<const char*>(self.payload) + shortcut_.offset);
    }
  }
  return detail::MemberAccess::get<T>(*this, object.raw(), detail::MemberAccess::holds(*this, object.raw()));
}

template <class T>
ILK_INLINE Result<void> Member::set(View object, T&& value) const {
  const bool exact = detail::MemberAccess::holds(*this, object.raw(), detail::Raw::read_only);
  return detail::MemberAccess::set(*this, object.raw(), exact, std::forward<T>(value));
}

template <class... Args>
ILK_INLINE Result<Value> Member::call(View object, Args&&... arguments) const {
  const bool exact = detail::MemberAccess::holds(*this, object.raw());
  return Result<Value>(detail::MemberAccess::call(*this, object.raw(), exact, std::forward<Args>(arguments)...));
}

ILK_INLINE Result<Value> Handle::get(std::string_view name) const noexcept {
  return Result<Value>(detail::get_by(raw(), name));
}
ILK_INLINE Result<Value> Handle::get(Symbol name) const noexcept { return Result<Value>(detail::get_by(raw(), name)); }

template <class T>
ILK_INLINE Result<T> Handle::get(std::string_view name) const {
  return detail::get_by<T>(raw(), name);
}
template <class T>
ILK_INLINE Result<T> Handle::get(Symbol name) const {
  return detail::get_by<T>(raw(), name);
}

template <class T>
ILK_INLINE Result<void> Handle::set(std::string_view name, T&& value) const {
  return detail::set_by(raw(), name, std::forward<T>(value));
}
template <class T>
ILK_INLINE Result<void> Handle::set(Symbol name, T&& value) const {
  return detail::set_by(raw(), name, std::forward<T>(value));
}

template <class... Args>
ILK_INLINE Result<Value> Handle::call(std::string_view name, Args&&... arguments) const {
  return Result<Value>(detail::call_by(raw(), name, std::forward<Args>(arguments)...));
}
template <class... Args>
ILK_INLINE Result<Value> Handle::call(Symbol name, Args&&... arguments) const {
  return Result<Value>(detail::call_by(raw(), name, std::forward<Args>(arguments)...));
}

template <class T>
Result<void> Handle::assign(T&& value) const {
  return Result<void>::adopt(detail::assign(raw_, argument(std::forward<T>(value)).raw()));
}

template <class... Args>
Result<Value> Handle::invoke(Args&&... arguments) const {
  return invoke_with(detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
}

ILK_INLINE bool Handle::is_a(const Type& other) const noexcept {
  if (ILK_LIKELY(detail::surely_derives(type(), other))) return true;
  return detail::is_instance(raw(), other);
}

template <class T>
ILK_INLINE Result<T> Handle::as() const {
  static_assert(!std::is_rvalue_reference_v<T>, "ask for a value or an lvalue reference");
  using Bare = std::remove_cvref_t<T>;
  const Type& wanted = type_of<Bare>();
  const auto tag = reinterpret_cast<std::uintptr_t>(&wanted);
  if constexpr (std::is_reference_v<T>) {
    constexpr bool is_const = std::is_const_v<std::remove_reference_t<T>>;
    constexpr std::uintptr_t ignored = Raw::counted | (is_const ? Raw::read_only : 0);
    if (ILK_LIKELY((raw_.tag & ~ignored) == tag)) return *reinterpret_cast<Bare*>(raw_.payload);
    const Raw found = detail::convert(raw(), wanted, is_const ? Passing::const_reference : Passing::reference, true);
    if (found.failed()) return Error::adopt(found);
    return *reinterpret_cast<Bare*>(found.payload);
  } else if constexpr (detail::Scalar<Bare>) {
    if (ILK_LIKELY(raw_.tag == (tag | Raw::immediate))) return detail::from_word<Bare>(raw_.payload);
    const Raw converted = detail::convert(raw(), wanted, Passing::value, true);
    if (converted.failed()) return Error::adopt(converted);
    return detail::from_word<Bare>(converted.payload);
  } else if constexpr (std::is_same_v<Bare, std::string_view>) {
    if (type() == type_of<std::string>() && address()) return Bare(*static_cast<const std::string*>(address()));
    const Raw text = detail::convert(raw(), wanted, Passing::value, true);
    if (text.failed()) return Error::adopt(text);
    return *static_cast<const std::string_view*>(Value::adopt(text).address());
  } else {
    constexpr bool copies = detail::is_copyable<Bare>();
    const Raw found =
        detail::convert(raw(), wanted, copies ? Passing::const_reference : Passing::rvalue_reference, false);
    if (found.failed()) return Error::adopt(found);
    const Value kept = Value::adopt(found);
    Bare& object = *static_cast<Bare*>(kept.address());
    if constexpr (copies) {
      if (!(found.tag & Raw::movable)) return Bare(object);
    }
    return Bare(std::move(object));
  }
}

template <class T>
ILK_INLINE Result<T> Value::as() && {
  if constexpr (std::is_class_v<T> && !std::is_same_v<T, std::string_view>) {
    return argument(std::move(*this)).template as<T>();
  } else {
    return Handle::as<T>();
  }
}

template <class T>
Value Value::of(T&& value) {
  using Bare = std::decay_t<T>;
  if constexpr (std::is_base_of_v<Handle, Bare>) {
    return argument(std::forward<T>(value)).copy().value();
  } else if constexpr (std::is_same_v<Bare, const char*> || std::is_same_v<Bare, std::string_view>) {
    return of(argument(value).template as<std::string>().value());
  } else if constexpr (detail::Scalar<Bare>) {
    return Value(argument(Bare(value)));
  } else {
    if (type_of<Bare>().size() == 0) detail::resolve(detail::type_use<Bare>);  // Offers the lifecycle.
    return argument(std::forward<T>(value)).copy().value();
  }
}

ILK_INLINE bool Type::is_a(const Type& other) const noexcept {
  return detail::surely_derives(*this, other) || detail::derives(*this, other);
}

template <class... Args>
ILK_INLINE Result<Value> Type::create(Args&&... arguments) const {
  if constexpr (sizeof...(Args) == 0) {
    return Result<Value>(detail::create(*this));
  } else {
    return Result<Value>(detail::create(*this, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...)));
  }
}

template <class T>
Result<void> Type::set(std::string_view name, T&& value) const {
  return Result<void>::adopt(detail::set_static(*this, name, argument(std::forward<T>(value)).raw()));
}

template <class... Args>
Result<Value> Type::call(std::string_view name, Args&&... arguments) const {
  return call_with(name, detail::ArgumentPack<Args...>(std::forward<Args>(arguments)...));
}

}  // namespace ilk
