#include "parameters.hpp"
#include "query.hpp"

namespace ilk::sql {

Query::Query(std::shared_ptr<Session> session, std::string_view sql, const Arguments& arguments)
    : session_(std::move(session)) {
  const Session::Call call(*session_);
  Scratch scratch;
  prepared_ = session_->prepare(sql);
  Statement& statement = *prepared_->statement;
  if (!statement.gives_rows()) refuse(ErrorKind::wrong_type, "the statement gives no rows; use execute");
  const std::span<const Cell> parameters = parameter_cells(*prepared_, arguments, scratch);
  session_->check_transaction();
  has_first_ = statement.start(parameters);
  // Starting compiles it again if the schema has changed, and `SELECT *` may then have other columns.
  const int version = statement.columns_version();
  if (prepared_->columns_version == version) return;
  try {
    prepared_->reader.reset();
    prepared_->columns = statement.columns();
    prepared_->row.resize(prepared_->columns.size());
    prepared_->columns_version = version;
  } catch (...) {
    statement.finish();
    throw;
  }
}

Query::~Query() {
  if (position_ != Position::at_end) prepared_->statement->finish();
}

void Query::expect(const Type& type) {
  if (prepared_->reader && prepared_->reader->is_for(type)) [[likely]]
    return;
  if (is_reading_) refuse(ErrorKind::busy, "cannot use rows while one of them is being read");
  try {
    prepared_->reader = std::make_shared<Reader>(type, columns(), session_->options().skip_unknown_columns);
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("cannot read rows as {}: ", type.name()));
  }
}

[[gnu::always_inline]] inline bool Query::next() {
  if (position_ == Position::at_end) return false;
  if (position_ == Position::failed) refuse(ErrorKind::null_value, "the query has failed");
  if (is_reading_) refuse(ErrorKind::busy, "cannot use rows while one of them is being read");
  const Session::Call call(*session_);
  const bool is_first = std::exchange(position_, Position::failed) == Position::before_first;
  Statement& statement = *prepared_->statement;
  if (is_first ? has_first_ : statement.next()) [[likely]] {
    statement.read(prepared_->row);
    ++row_number_;
    position_ = Position::on_row;
    return true;
  }
  statement.finish();
  position_ = Position::at_end;
  return false;
}

void Query::check_on_row() const {
  if (position_ != Position::on_row) refuse(ErrorKind::null_value, "there is no row to read until `next` gives true");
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
  check_on_row();
  if (!prepared_->reader || !prepared_->reader->is_for(type)) expect(type);
  const Reading reading{is_reading_};
  try {
    return use(*prepared_->reader);
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("cannot read row {} as {}: ", row_number_, type.name()));
  }
}

Value Query::read(const Type& type) {
  return with_row(type, [&](const Reader& reader) { return reader.make(prepared_->row); });
}

Value Query::cell(std::size_t position) const {
  const Session::Call call(*session_);
  check_on_row();
  if (position >= prepared_->row.size())
    refuse(ErrorKind::out_of_range, "there is no column {}, as the result has {}", position, prepared_->row.size());
  try {
    return in_column(columns()[position], [&] { return borrow_any(prepared_->row[position]); });
  } catch (const Exception& failure) {
    refuse_within(failure, fmt::format("cannot read row {}: ", row_number_));
  }
}

[[gnu::always_inline]] inline void Query::fill(View blank) {
  with_row(blank.type(), [&](const Reader& reader) { reader.fill(blank, prepared_->row); });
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

Result<Value> Rows::cell(std::size_t position) noexcept {
  return as_result([&] { return open_query(query_).cell(position); });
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
