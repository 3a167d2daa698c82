// A cache of what is costly to make, such as compiled statements.
#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include <ilk/core/api.h>

namespace ilk::sql {

/// Keeps the things that were used last, each under its member `name`. One that is lent is out of the cache until it
/// comes back, so nothing else can reach it, and a use inside another gets a second one.
template <class T>
class Recent {
 public:
  struct GiveBack {
    Recent* lender;
    std::size_t hash;

    void operator()(T* thing) const noexcept { lender->keep({hash, std::unique_ptr<T>(thing)}); }
  };
  /// It must end before the cache does.
  using Loan = std::unique_ptr<T, GiveBack>;

  Recent() { idle_.reserve(capacity); }

  /// `make` gives a std::unique_ptr to a new one.
  template <class Make>
  ILK_INLINE Loan lend(std::string_view name, Make make) {
    if (!idle_.empty() && idle_.back().thing->name == name) {
      Loan loan(idle_.back().thing.release(), {this, idle_.back().hash});
      idle_.pop_back();
      return loan;
    }
    return search(name, make);
  }

  /// Destroys what it keeps, and from now on what comes back.
  void close() noexcept {
    idle_.clear();
    is_closed_ = true;
  }

 private:
  static constexpr std::size_t capacity = 128;

  struct Entry {
    std::size_t hash;
    std::unique_ptr<T> thing;
  };

  template <class Make>
  [[gnu::noinline]] Loan search(std::string_view name, Make make) {
    const std::size_t hash = std::hash<std::string_view>()(name);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                    [&](const Entry& each) { return each.hash == hash && each.thing->name == name; });
    if (found == idle_.rend()) return Loan(make().release(), {this, hash});
    Loan loan(found->thing.release(), {this, hash});
    idle_.erase(found.base() - 1);
    return loan;
  }

  void keep(Entry entry) noexcept {
    if (is_closed_) return;
    if (idle_.size() == capacity) idle_.erase(idle_.begin());
    idle_.push_back(std::move(entry));
  }

  std::vector<Entry> idle_;  // The one that was used last is last.
  bool is_closed_ = false;
};

}  // namespace ilk::sql
