// Rows to and from SQLite in memory, beside calls to sqlite3 that are written by hand for the one struct and check no
// types. Both connections are opened with no mutex. The rows give the time for one row.
#include <sqlite3.h>

#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <ilk/sql.hpp>

#include "harness.hpp"
#include "model/sale.hpp"

namespace bench {
namespace {

using Sales = std::vector<Sale>;

constexpr std::size_t million = 1'000'000, few = 1'000;
constexpr const char* select_all = "SELECT * FROM sales";
constexpr const char* select_by_id = "SELECT * FROM sales WHERE id = ?";

Sales random_sales(std::size_t count) {
  std::mt19937 random(1);
  Sales sales;
  for (std::int64_t id = 0; sales.size() < count; ++id) {
    sales.push_back({id, "customer " + std::to_string(random() % 100'000'000),
                     static_cast<double>(random() % 1'000'000) / 100, static_cast<int>(random() % 500),
                     random() % 2 == 0, std::nullopt});
    if (random() % 2 == 0) sales.back().coupon = random();
  }
  return sales;
}

class WithIlk {
 public:
  WithIlk() {
    ilk::load(ILK_BENCH_SALES).value();
    db_.create_table<Sale>("sales").value();
  }

  void insert_all(const Sales& sales) { db_.insert_all("sales", sales).value(); }
  void insert_each(const Sales& sales) {
    ilk::sql::Transaction transaction = db_.begin().value();
    for (const Sale& sale : sales) db_.insert("sales", sale).value();
    transaction.commit().value();
  }
  Sales all() { return db_.query<Sale>(select_all).value(); }
  Sale by_id(std::int64_t id) { return db_.query_one<Sale>(select_by_id, id).value(); }

 private:
  ilk::sql::Database db_ = ilk::sql::Database::open(":memory:").value();
};

class ByHand {
 public:
  ByHand() {
    sqlite3_open_v2(":memory:", &db_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    run("CREATE TABLE sales (id INTEGER NOT NULL PRIMARY KEY, customer TEXT NOT NULL, price REAL NOT NULL, "
        "quantity INTEGER NOT NULL, is_paid INTEGER NOT NULL, coupon INTEGER)");
    sqlite3_prepare_v2(db_, "INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?)", -1, &insert_, nullptr);
    sqlite3_prepare_v2(db_, select_all, -1, &all_, nullptr);
    sqlite3_prepare_v2(db_, select_by_id, -1, &by_id_, nullptr);
  }
  ByHand(const ByHand&) = delete;
  ~ByHand() {
    for (sqlite3_stmt* statement : {insert_, all_, by_id_}) sqlite3_finalize(statement);
    sqlite3_close(db_);
  }

  void insert_all(const Sales& sales) {
    run("BEGIN");
    for (const Sale& sale : sales) {
      sqlite3_bind_int64(insert_, 1, sale.id);
      sqlite3_bind_text(insert_, 2, sale.customer.data(), static_cast<int>(sale.customer.size()), SQLITE_STATIC);
      sqlite3_bind_double(insert_, 3, sale.price);
      sqlite3_bind_int(insert_, 4, sale.quantity);
      sqlite3_bind_int(insert_, 5, sale.is_paid);
      sale.coupon ? sqlite3_bind_int64(insert_, 6, *sale.coupon) : sqlite3_bind_null(insert_, 6);
      sqlite3_step(insert_);
      sqlite3_reset(insert_);
    }
    run("COMMIT");
  }
  void insert_each(const Sales& sales) { insert_all(sales); }

  Sales all() {
    Sales sales;
    while (sqlite3_step(all_) == SQLITE_ROW) sales.push_back(read(all_));
    sqlite3_reset(all_);
    return sales;
  }

  Sale by_id(std::int64_t id) {
    sqlite3_bind_int64(by_id_, 1, id);
    Sale sale = sqlite3_step(by_id_) == SQLITE_ROW ? read(by_id_) : Sale();
    sqlite3_reset(by_id_);
    return sale;
  }

 private:
  void run(const char* sql) { sqlite3_exec(db_, sql, nullptr, nullptr, nullptr); }

  static Sale read(sqlite3_stmt* row) {
    const auto* customer = reinterpret_cast<const char*>(sqlite3_column_text(row, 1));
    return {sqlite3_column_int64(row, 0),
            std::string(customer, static_cast<std::size_t>(sqlite3_column_bytes(row, 1))),
            sqlite3_column_double(row, 2),
            sqlite3_column_int(row, 3),
            sqlite3_column_int(row, 4) != 0,
            sqlite3_column_type(row, 5) == SQLITE_NULL ? std::nullopt
                                                       : std::optional<std::int64_t>(sqlite3_column_int64(row, 5))};
  }

  sqlite3* db_ = nullptr;
  sqlite3_stmt* insert_ = nullptr;
  sqlite3_stmt* all_ = nullptr;
  sqlite3_stmt* by_id_ = nullptr;
};

template <class Store>
void measure_insert(benchmark::State& state, std::size_t count, void (Store::*insert)(const Sales&)) {
  const Sales sales = random_sales(count);
  std::optional<Store> store;
  for (auto _ : state) {
    state.PauseTiming();
    store.emplace();
    state.ResumeTiming();
    ((*store).*insert)(sales);
  }
  state.counters["items"] = static_cast<double>(count);
  if (store->all() != sales) state.SkipWithError("wrong result");
}

/// The table is filled and checked once for all repetitions, so that many of them fit in the workload's time.
template <class Store, std::size_t count>
void measure_scan(benchmark::State& state) {
  static Store store;
  static const bool is_right = [] {
    const Sales sales = random_sales(count);
    store.insert_all(sales);
    return store.all() == sales;
  }();
  for (auto _ : state) consume(store.all());
  state.counters["items"] = static_cast<double>(count);
  if (!is_right) state.SkipWithError("wrong result");
}

template <class Store>
void measure_lookup(benchmark::State& state) {
  const Sales sales = random_sales(few);
  Store store;
  store.insert_all(sales);
  measure(
      state, [&](std::size_t i) { return store.by_id(static_cast<std::int64_t>(i % few)); },
      [&](const Sale& sale, std::size_t i) { return sale == sales[i]; }, {.inputs = few});
}

BENCH(sql_insert, sqlite3) { measure_insert(state, million, &ByHand::insert_all); }
BENCH(sql_insert, ilk) { measure_insert(state, million, &WithIlk::insert_all); }

BENCH(sql_scan, sqlite3) { measure_scan<ByHand, million>(state); }
BENCH(sql_scan, ilk) { measure_scan<WithIlk, million>(state); }

BENCH(sql_insert_one, sqlite3) { measure_insert(state, 10 * few, &ByHand::insert_each); }
BENCH(sql_insert_one, ilk) { measure_insert(state, 10 * few, &WithIlk::insert_each); }

BENCH(sql_scan_small, sqlite3) { measure_scan<ByHand, 20>(state); }
BENCH(sql_scan_small, ilk) { measure_scan<WithIlk, 20>(state); }

BENCH(sql_lookup, sqlite3) { measure_lookup<ByHand>(state); }
BENCH(sql_lookup, ilk) { measure_lookup<WithIlk>(state); }

}  // namespace
}  // namespace bench
