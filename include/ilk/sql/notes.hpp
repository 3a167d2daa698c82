// What a description can say about a field for SQL alone. It needs nothing else of ilk, or of SQLite.
//
//     .field<&Book::id>("id", ilk::sql::key)
//     [[=ilk::sql::key]] int id;
#pragma once

namespace ilk::sql {

struct Key {};

/// On a field: it is the table's primary key, or a part of it.
constexpr Key key;

}  // namespace ilk::sql
