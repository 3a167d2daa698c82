// Iteration over any container.
#pragma once

#include <ilk/core/value.hpp>

namespace ilk {
namespace detail {

/// A pass over a container. One whose elements lie side by side needs only `first`, `stride` and `length`.
struct Pass {
  Raw container;
  Raw first;
  std::size_t stride;  // 0 unless they lie side by side.
  std::size_t length;
  IlkCursor cursor;
  Raw key;  // Of the element that `next_element` last gave, in a map.
};

ILK_API Raw start_pass(Raw container, Pass& pass) noexcept;
/// Void at the end.
ILK_API Raw next_element(Pass& pass) noexcept;
ILK_API void skip_elements(Pass& pass, std::size_t count) noexcept;

}  // namespace detail

/// The elements of an array, a slice or a set, or the values of a map, each where it lies. It can be gone through once,
/// and the container must not grow or shrink meanwhile.
///
///     for (ilk::View line : order.field("lines")->elements().value()) total += line.get<int>("qty").value();
class Elements {
 public:
  class Iterator {
   public:
    using value_type = View;
    using difference_type = std::ptrdiff_t;

    ILK_INLINE View operator*() const noexcept { return View(current_); }
    ILK_INLINE Iterator& operator++() noexcept {
      current_.payload += stride_;
      if (--left_ != 0 && stride_ == 0) [[unlikely]]
        fetch();
      return *this;
    }
    void operator++(int) noexcept { ++*this; }
    ILK_INLINE bool operator==(End) const noexcept { return left_ == 0; }

   private:
    friend Elements;

    ILK_INLINE explicit Iterator(detail::Pass& pass) noexcept
        : pass_(&pass), current_(pass.first), stride_(pass.stride), left_(pass.length) {
      if (left_ != 0 && stride_ == 0) fetch();
    }

    ILK_INLINE void fetch() noexcept {
      current_ = detail::next_element(*pass_);
      if (View(current_).is_void()) left_ = 0;
    }

    detail::Pass* pass_;
    detail::Raw current_;
    std::size_t stride_;
    std::size_t left_;
  };

  [[nodiscard]] ILK_INLINE Iterator begin() noexcept { return Iterator(pass_); }
  [[nodiscard]] End end() const noexcept { return {}; }
  [[nodiscard]] std::size_t size() const noexcept { return pass_.length; }
  /// Before `begin`: leaves out the first `count` elements, or all. It takes constant time where indexing does.
  void skip(std::size_t count) noexcept { detail::skip_elements(pass_, count); }

 private:
  friend View;
  friend class Entries;

  detail::Pass pass_;
};

struct Entry {
  View key;  ///< Read-only.
  View value;
};

/// The keys and values of a map, under the same rules.
///
///     for (auto [name, count] : stock.entries().value()) ...
class Entries {
 public:
  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Entry operator*() const noexcept { return {View(pass_->key), *values_}; }
    Iterator& operator++() noexcept { return ++values_, *this; }
    void operator++(int) noexcept { ++values_; }
    bool operator==(End end) const noexcept { return values_ == end; }

   private:
    friend Entries;

    explicit Iterator(Elements& elements) noexcept : pass_(&elements.pass_), values_(elements.begin()) {}

    const detail::Pass* pass_;
    Elements::Iterator values_;
  };

  [[nodiscard]] Iterator begin() noexcept { return Iterator(elements_); }
  [[nodiscard]] End end() const noexcept { return {}; }
  [[nodiscard]] std::size_t size() const noexcept { return elements_.size(); }
  void skip(std::size_t count) noexcept { elements_.skip(count); }

 private:
  friend View;

  explicit Entries(Elements elements) noexcept : elements_(elements) {}

  Elements elements_;
};

inline Result<Elements> View::elements() const noexcept {
  Elements elements;
  const Raw started = detail::start_pass(raw_, elements.pass_);
  if (started.failed()) return Error::adopt(started);
  return elements;
}

inline Result<Elements> Value::elements() const& noexcept { return view().elements(); }
inline Result<Entries> Value::entries() const& noexcept { return view().entries(); }

}  // namespace ilk
