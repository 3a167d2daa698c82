/* A C class goes to a database and back, through the C API alone. */
#include <stdio.h>
#include <stdlib.h>

#include <ilk/sql.h>

typedef struct Reading {
  int32_t id;
  double celsius;
  IlkValue place;
} Reading;

static const IlkFieldSpec fields[] = {{.name = "id", .type_name = "int32", .offset = offsetof(Reading, id)},
                                      {.name = "celsius", .type_name = "double", .offset = offsetof(Reading, celsius)},
                                      {.name = "place", .type_name = "any", .offset = offsetof(Reading, place)},
                                      {0}};
static const IlkClassSpec spec = {.size = sizeof spec,
                                  .name = "Reading",
                                  .instance_size = sizeof(Reading),
                                  .instance_align = _Alignof(Reading),
                                  .fields = fields};

static IlkError* error;

static void check(bool holds, int line) {
  if (holds) return;
  char message[300];
  ilk_error_write_message(error, message, sizeof message);
  fprintf(stderr, "line %d does not hold. %s\n", line, message);
  exit(1);
}
#define CHECK(condition) check((condition), __LINE__)

static bool failed_with(bool succeeded, IlkErrorKind kind) {
  if (succeeded || ilk_error_get_kind(error) != kind) return false;
  ilk_error_release(error);
  error = NULL;
  return true;
}

static int64_t count_rows(IlkDatabase* db) {
  IlkValue value;
  int64_t count = 0;
  CHECK(ilk_database_copy_one(db, ilk_builtin_types[ILK_BUILTIN_LONG], "SELECT count(*) FROM readings", NULL, &value,
                              &error));
  CHECK(ilk_value_to_int64(value, &count, &error));
  return count;
}

static void check_stream(IlkDatabase* db, const IlkType* type) {
  IlkRows* rows = ilk_rows_create(db, "SELECT * FROM readings WHERE place = ?", ILK_ARGS(ilk_c_string("Oslo")), &error);
  CHECK(ilk_rows_get_column_count(rows) == 3 && ilk_rows_get_column_name(rows, 1).size == strlen("celsius"));
  CHECK(ilk_rows_get_column_name(rows, 3).data == NULL);
  bool has_row = false;
  CHECK(ilk_rows_next(rows, &has_row, &error) && has_row);

  Reading mine = {0, 0, ilk_void()};
  IlkText place;
  CHECK(ilk_rows_scan(rows, ilk_value_at_address(type, &mine, false), &error));
  CHECK(mine.id == 1 && mine.celsius == -3.5);
  CHECK(ilk_value_get_text(mine.place, &place, &error) && place.size == 4 && memcmp(place.data, "Oslo", 4) == 0);
  ilk_value_release(mine.place);

  IlkValue copy;
  CHECK(ilk_rows_copy_value(rows, type, &copy, &error));
  CHECK(((const Reading*)ilk_value_get_const_instance(copy, type, &error))->id == 1);
  ilk_value_release(copy);
  CHECK(ilk_rows_next(rows, &has_row, &error) && !has_row);
  ilk_rows_release(rows);
}

int main(void) {
  const IlkType* type = ilk_class_register(&spec, &error);
  IlkDatabase* db = ilk_database_create(":memory:", 0, -1, &error);
  CHECK(type && db);
  CHECK(ilk_database_create_table(db, "readings", type, (const char*[]){"id", NULL}, &error));

  Reading readings[] = {{1, -3.5, ilk_void()}, {2, 21, ilk_int32(7)}, {3, 0, ilk_void()}};
  CHECK(ilk_value_create_text(ilk_text("Oslo"), &readings[0].place, &error));
  CHECK(ilk_database_insert_array(db, "readings", type, readings, 2, &error));
  CHECK(failed_with(ilk_database_insert_array(db, "readings", type, readings, 2, &error), ILK_ERROR_CONSTRAINT));
  ilk_value_release(readings[0].place);
  check_stream(db, type);

  for (int commits = 0; commits < 2; ++commits) {
    IlkTransaction* transaction = ilk_transaction_create(db, &error);
    int64_t rowid = 0;
    CHECK(ilk_database_insert(db, "readings", ilk_value_at_address(type, &readings[2], true), &rowid, &error) &&
          rowid == 3);
    if (commits) CHECK(ilk_transaction_commit(transaction, &error));
    ilk_transaction_release(transaction);
    CHECK(count_rows(db) == 2 + commits);
  }

  IlkValue all;
  int64_t changed = 0;
  CHECK(ilk_database_copy_all(db, type, "SELECT * FROM readings", NULL, &all, &error));
  CHECK(ilk_database_execute(db, "DELETE FROM readings WHERE id < ?", ILK_ARGS(ilk_int32(3)), &changed, &error) &&
        changed == 2);
  CHECK(ilk_database_execute_script(db, "DELETE FROM readings; VACUUM", &error));
  CHECK(ilk_database_insert_all(db, "readings", all, &error) && count_rows(db) == 3);
  ilk_value_release(all);

  CHECK(failed_with(ilk_database_execute(NULL, "SELECT 1", NULL, NULL, &error), ILK_ERROR_NULL_VALUE));
  CHECK(failed_with(ilk_database_execute(db, NULL, NULL, NULL, &error), ILK_ERROR_NULL_VALUE));
  CHECK(failed_with(ilk_database_insert_array(db, "readings", type, NULL, 1, &error), ILK_ERROR_NULL_VALUE));
  CHECK(failed_with(ilk_rows_next(NULL, NULL, &error), ILK_ERROR_NULL_VALUE));
  CHECK(failed_with(ilk_database_create(":memory:", 1 << 20, -1, &error), ILK_ERROR_UNSUPPORTED));
  ilk_database_release(db);
  ilk_database_release(NULL);
  return 0;
}
