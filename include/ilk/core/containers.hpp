// The container operations of a handle that take C++ values.
#pragma once

#include <ilk/core/arguments.hpp>
#include <ilk/core/elements.hpp>

namespace ilk {
namespace detail {

ILK_API Raw append(Raw sequence, Raw value) noexcept;
ILK_API Raw set_index(Raw sequence, std::size_t position, Raw value) noexcept;
/// Gives void for a key that is absent, unless it is `required`.
ILK_API Raw find_key(Raw map, Raw key, bool required) noexcept;
/// `value` is void for a set.
ILK_API Raw put_key(Raw map, Raw key, Raw value) noexcept;
/// Its payload is the number of entries that were erased.
ILK_API Raw erase_key(Raw map, Raw key) noexcept;

}  // namespace detail

template <class T>
Result<void> Handle::append(T&& value) const {
  return Result<void>::adopt(detail::append(raw_, argument(std::forward<T>(value)).raw()));
}

template <class T>
Result<void> Handle::set_index(std::size_t position, T&& value) const {
  return Result<void>::adopt(detail::set_index(raw_, position, argument(std::forward<T>(value)).raw()));
}

template <class Key>
Result<bool> Handle::contains(Key&& key) const {
  const Raw found = detail::find_key(raw_, argument(key).raw(), false);
  if (found.failed()) return Error::adopt(found);
  return !View(found).is_void();
}

template <class Key, class T>
Result<void> Handle::put(Key&& key, T&& value) const {
  return Result<void>::adopt(
      detail::put_key(raw_, argument(std::forward<Key>(key)).raw(), argument(std::forward<T>(value)).raw()));
}

template <class Key>
Result<void> Handle::insert(Key&& key) const {
  return put(std::forward<Key>(key), View());
}

template <class Key>
Result<bool> Handle::erase(Key&& key) const {
  const Raw erased = detail::erase_key(raw_, argument(key).raw());
  if (erased.failed()) return Error::adopt(erased);
  return erased.payload != 0;
}

template <class Key>
Result<View> View::at(Key&& key) const {
  return Result<View>(detail::find_key(raw_, argument(key).raw(), true));
}

template <class Key>
Result<View> Value::at(Key&& key) const& {
  return view().at(key);
}

}  // namespace ilk
