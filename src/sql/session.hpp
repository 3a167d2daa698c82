// The state of one open Database: its connection, what it has compiled, and its transactions.
#pragma once

#include "driver.hpp"
#include "recent.hpp"

namespace ilk::sql {

class Reader;
class TableWriter;
struct ParameterSource;

/// A statement, with what has been worked out for the types that it was last used with.
struct Prepared {
  std::string name;  ///< Its SQL.
  std::unique_ptr<Statement> statement;
  std::vector<Cell> parameters = {};
  std::vector<Cell> row = {};
  int columns_version = -1;
  std::vector<std::string> columns = {};
  std::shared_ptr<const Reader> reader = {};
  std::shared_ptr<const ParameterSource> parameter_source = {};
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

  Session(std::unique_ptr<Connection> connection, Options options);
  ~Session();

  [[nodiscard]] const Options& options() const { return options_; }
  void close();

  // The rest need a Call.

  /// Fails if the database has ended a transaction that the user takes to be open, for then each later statement
  /// would be committed alone.
  void check_transaction() const {
    if (!transactions_.empty() && !connection_->is_in_transaction()) [[unlikely]]
      refuse_ended();
  }
  [[nodiscard]] Connection& connection() const { return check_transaction(), *connection_; }

  Recent<Prepared>::Loan prepare(std::string_view sql);
  Recent<TableWriter>::Loan writer(std::string_view table);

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
  [[noreturn]] static void refuse_ended();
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
