#include "session.hpp"

#include "failure.hpp"
#include "table_writer.hpp"

namespace ilk::sql {
namespace {

/// Savepoints are named by their depth, so that few statements serve for all.
std::string savepoint(std::string_view verb, std::size_t depth) { return fmt::format("{} ilk_{}", verb, depth); }

}  // namespace

Session::Session(std::unique_ptr<Connection> connection, Options options)
    : connection_(std::move(connection)), options_(std::move(options)) {}

Session::~Session() = default;

void Session::refuse_closed() { refuse(ErrorKind::null_value, "the database is closed"); }

void Session::close() {
  if (calls_ != 0) refuse(ErrorKind::busy, "cannot close a database from inside one of its own calls");
  statements_.close();
  writers_.close();
  transactions_.clear();
  connection_.reset();
}

void Session::refuse_ended() {
  refuse(ErrorKind::io, "an earlier failure or statement ended the transaction; roll it back before going on");
}

Recent<Prepared>::Loan Session::prepare(std::string_view sql) {
  return statements_.lend(
      sql, [&] { return std::make_unique<Prepared>(Prepared{std::string(sql), connection_->prepare(sql)}); });
}

Recent<TableWriter>::Loan Session::writer(std::string_view table) {
  return writers_.lend(table, [&] { return std::make_unique<TableWriter>(table); });
}

void Session::run(std::string_view sql) { connection_->execute(*prepare(sql)->statement, {}); }

std::uint64_t Session::begin() {
  const bool is_outermost = !connection().is_in_transaction();
  transactions_.reserve(transactions_.size() + 1);
  run(is_outermost ? std::string(connection_->begin_statement()) : savepoint("SAVEPOINT", transactions_.size()));
  return transactions_.emplace_back(Level{++last_transaction_, is_outermost}).id;
}

void Session::commit(std::uint64_t id) {
  const auto level = std::ranges::find(transactions_, id, &Level::id);
  if (level == transactions_.end()) refuse(ErrorKind::null_value, "cannot commit a transaction that has ended");
  if (level + 1 != transactions_.end())
    refuse(ErrorKind::busy, "cannot commit a transaction while another is open inside it");
  connection().execute(
      *prepare(level->is_outermost ? "COMMIT" : savepoint("RELEASE", transactions_.size() - 1))->statement, {});
  transactions_.pop_back();
}

void Session::rollback(std::uint64_t id) {
  const auto level = std::ranges::find(transactions_, id, &Level::id);
  if (level == transactions_.end()) return;
  const auto depth = static_cast<std::size_t>(level - transactions_.begin());
  if (!connection_->is_in_transaction()) {
    // The database has done it already.
  } else if (level->is_outermost) {
    run("ROLLBACK");
  } else {
    run(savepoint("ROLLBACK TO", depth));
    run(savepoint("RELEASE", depth));
  }
  transactions_.resize(depth);
}

}  // namespace ilk::sql
