#include "parameters.hpp"
#include "query.hpp"

namespace ilk::sql {

Query::Query(std::shared_ptr<Session> session, std::string_view sql, const Arguments& arguments)
    : session_(std::move(session)) {
  const Session::Call call(*session_);
  Scratch scratch;
  prepared_ = session_->prepare(sql);
  const std::vector<Cell> parameters = parameter_cells(*prepared_, arguments, scratch);
  session_->check_transaction();
  Statement& statement = *prepared_->statement;
  has_first_ = statement.start(parameters);
  try {
    // Starting compiles it again if the schema has changed, and `SELECT *` may then have other columns.
    if (prepared_->columns_version != statement.columns_version()) {
      prepared_->columns = std::make_shared<std::vector<std::string>>(statement.columns());
      prepared_->reader.reset();
      prepared_->columns_version = statement.columns_version();
    }
    columns_ = prepared_->columns;
    reader_ = prepared_->reader;
    row_.resize(columns_->size());
  } catch (...) {
    statement.finish();
    throw;
  }
}

Query::~Query() {
  if (prepared_) prepared_->statement->finish();
}

void Query::expect(const Type& type) {
  if (reader_ && reader_->is_for(type)) [[likely]]
    return;
  if (is_reading_) refuse(ErrorKind::busy, "cannot use rows while one of them is being read");
  try {
    reader_ = std::make_shared<Reader>(type, *columns_, session_->options().skip_unknown_columns);
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("cannot read rows as {}: ", type.name()));
  }
  if (prepared_) prepared_->reader = reader_;
}

[[gnu::always_inline]] inline bool Query::next() {
  if (position_ == Position::at_end) return false;
  if (position_ == Position::failed) refuse(ErrorKind::null_value, "the query has failed");
  if (is_reading_) refuse(ErrorKind::busy, "cannot use rows while one of them is being read");
  const Session::Call call(*session_);
  const bool is_first = std::exchange(position_, Position::failed) == Position::before_first;
  Statement& statement = *prepared_->statement;
  if (is_first ? has_first_ : statement.next()) [[likely]] {
    statement.read(row_);
    ++row_number_;
    position_ = Position::on_row;
    return true;
  }
  statement.finish();
  prepared_.reset();
  position_ = Position::at_end;
  return false;
}

template <class Use>
[[gnu::always_inline]] inline auto Query::with_row(const Type& type, Use use) {
  // A constructor or a setter that moved on to the next row would free the cells that are being read.
  struct Reading {
    bool& flag;
    bool before = std::exchange(flag, true);
    ~Reading() { flag = before; }
  };
  const Session::Call call(*session_);
  if (position_ != Position::on_row) refuse(ErrorKind::null_value, "there is no row to read until `next` gives true");
  if (!reader_ || !reader_->is_for(type)) expect(type);
  const Reading reading{is_reading_};
  try {
    return use(*reader_);
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("cannot read row {} as {}: ", row_number_, type.name()));
  }
}

Value Query::read(const Type& type) {
  return with_row(type, [&](const Reader& reader) { return reader.make(row_); });
}

[[gnu::always_inline]] inline void Query::fill(View blank) {
  with_row(blank.type(), [&](const Reader& reader) { reader.fill(blank, row_); });
}

bool Query::fill_and_advance(View blank) { return fill(blank), next(); }

namespace {

Query& open_query(const std::unique_ptr<Query>& query) {
  if (!query) refuse(ErrorKind::null_value, "these rows have been moved from");
  return *query;
}

}  // namespace

Rows::Rows(std::unique_ptr<Query> query) noexcept : query_(std::move(query)) {}
Rows::Rows(Rows&&) noexcept = default;
Rows& Rows::operator=(Rows&&) noexcept = default;
Rows::~Rows() = default;

std::span<const std::string> Rows::columns() const noexcept {
  return query_ ? query_->columns() : std::span<const std::string>();
}

Result<void> Rows::expect(const Type& type) noexcept {
  return as_result([&] { open_query(query_).expect(type); });
}

Result<bool> Rows::next() noexcept {
  return as_result([&] { return open_query(query_).next(); });
}

Result<Value> Rows::read(const Type& type) noexcept {
  return as_result([&] { return open_query(query_).read(type); });
}

Result<void> Rows::fill(View blank) noexcept {
  return as_result([&] { open_query(query_).fill(blank); });
}

Result<bool> Rows::fill_and_advance(View blank) noexcept {
  return as_result([&] { return query_->fill_and_advance(blank); });
}

Result<void> Rows::scan(const Handle& target) noexcept {
  return as_result([&] { target.assign(open_query(query_).read(target.type())).value(); });
}

Result<Array> Rows::read_all(const Type& type) noexcept {
  return as_result([&] {
    Query& query = open_query(query_);
    query.expect(type);
    Array all;
    while (query.next()) all.append(query.read(type)).value();
    return all;
  });
}

Result<Value> Rows::read_one(const Type& type) noexcept {
  return as_result([&] {
    expect(type).value();
    demand(true).value();
    Value row = query_->read(type);
    demand(false).value();
    return row;
  });
}

Result<void> Rows::demand(bool row) noexcept {
  const Result<bool> has_row = next();
  if (!has_row) return has_row.error();
  if (*has_row == row) return {};
  return row ? Error(ErrorKind::no_such_key, "expected one row, got none")
             : Error(ErrorKind::ambiguous, "expected one row, got more");
}

}  // namespace ilk::sql
