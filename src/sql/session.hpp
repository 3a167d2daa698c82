// The state of one open Database: its connection, what it has compiled, and its transactions.
#pragma once

#include <algorithm>
#include <map>

#include "driver.hpp"

namespace ilk::sql {

class Reader;
class TableWriter;
struct ParameterSource;

/// A statement, with what has been worked out for the types that it was last used with.
struct Prepared {
  std::unique_ptr<Statement> statement;
  int columns_version = -1;
  std::shared_ptr<const std::vector<std::string>> columns;
  std::shared_ptr<const Reader> reader;
  std::shared_ptr<const ParameterSource> parameter_source;
};

/// Keeps the things that were used last. One that is in use is not given out again.
template <class T>
class Recent {
 public:
  template <class Make>
  std::shared_ptr<T> get(std::string_view name, Make make) {
    auto found = entries_.find(name);
    if (found == entries_.end()) {
      std::shared_ptr<T> made = make();
      if (entries_.size() == capacity)
        entries_.erase(std::ranges::min_element(entries_, {}, [](const auto& each) { return each.second.last_use; }));
      found = entries_.emplace(name, Entry{std::move(made), 0}).first;
    }
    found->second.last_use = ++clock_;
    return found->second.kept.use_count() == 1 ? found->second.kept : make();
  }

  void clear() { entries_.clear(); }

 private:
  static constexpr std::size_t capacity = 128;

  struct Entry {
    std::shared_ptr<T> kept;
    std::uint64_t last_use;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  std::uint64_t clock_ = 0;
};

class Session {
 public:
  /// Stands for one call into the library. Mapping a row can run a user's code, which must not close the connection.
  class Call {
   public:
    explicit Call(Session& session) : session_(session) {
      if (!session.connection_) [[unlikely]]
        refuse_closed();
      ++session.calls_;
    }
    Call(const Call&) = delete;
    ~Call() { --session_.calls_; }

   private:
    Session& session_;
  };

  Session(std::unique_ptr<Connection> connection, Options options)
      : connection_(std::move(connection)), options_(std::move(options)) {}

  [[nodiscard]] const Options& options() const { return options_; }
  void close();

  // The rest need a Call.

  /// Fails if the database has ended a transaction that the user takes to be open, for then each later statement
  /// would be committed alone.
  void check_transaction() const;
  [[nodiscard]] Connection& connection() const { return check_transaction(), *connection_; }

  std::shared_ptr<Prepared> prepare(std::string_view sql);
  std::shared_ptr<TableWriter> writer(std::string_view table);

  /// Gives the transaction's id.
  std::uint64_t begin();
  void commit(std::uint64_t id);
  /// Needs no Call.
  void rollback(std::uint64_t id);

 private:
  struct Level {
    std::uint64_t id;
    bool is_outermost;
  };

  [[noreturn]] static void refuse_closed();
  void run(std::string_view sql);

  std::unique_ptr<Connection> connection_;
  Options options_;
  Recent<Prepared> statements_;
  Recent<TableWriter> writers_;
  std::vector<Level> transactions_;
  std::uint64_t last_transaction_ = 0;
  int calls_ = 0;
};

}  // namespace ilk::sql
