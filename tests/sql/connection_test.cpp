// Files, transactions and locks.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "model.hpp"

namespace storing {
namespace {

class OnDisk : public Sql {
 protected:
  void SetUp() override {
    db = Database::open(file()).value();
    run("PRAGMA synchronous = OFF; CREATE TABLE t (x INTEGER UNIQUE); INSERT INTO t VALUES (1)");
  }

  void add(int number) const { db.execute("INSERT INTO t VALUES (?)", number).value(); }
  Database impatient() { return Database::open(file(), {.busy_timeout = std::chrono::milliseconds(0)}).value(); }
};

TEST_F(OnDisk, ATransactionRollsBackUnlessItIsCommitted) {
  {
    const sql::Transaction forgotten = db.begin().value();
    add(2);
  }
  sql::Transaction kept = db.begin().value();
  add(3);
  kept.commit().value();
  EXPECT_TRUE(fails(kept.commit(), ErrorKind::null_value, {"has ended"}));
  kept.rollback().value();
  EXPECT_THAT(impatient().query<int>("SELECT x FROM t").value(), ElementsAre(1, 3));
}

TEST_F(OnDisk, TransactionsNest) {
  sql::Transaction outer = db.begin().value();
  add(2);
  sql::Transaction undone = db.begin().value();
  add(3);
  sql::Transaction innermost = db.begin().value();
  add(4);
  EXPECT_TRUE(fails(outer.commit(), ErrorKind::busy, {"inside"}));
  undone.rollback().value();
  EXPECT_FALSE(innermost.commit().ok());
  sql::Transaction done = db.begin().value();
  add(5);
  done.commit().value();
  outer.commit().value();
  EXPECT_THAT(dump("t"), ElementsAre("1", "2", "5"));
}

TEST_F(OnDisk, NothingIsCommittedAloneAfterSqliteHasRolledBack) {
  sql::Transaction transaction = db.begin().value();
  add(2);
  EXPECT_TRUE(fails(db.execute("INSERT OR ROLLBACK INTO t VALUES (1)"), ErrorKind::constraint));
  EXPECT_TRUE(fails(db.execute("INSERT INTO t VALUES (3)"), ErrorKind::io, {"ended the transaction"}));
  EXPECT_FALSE(db.insert("t", held(4)).ok());
  EXPECT_FALSE(transaction.commit().ok());
  transaction.rollback().value();
  EXPECT_THAT(dump("t"), ElementsAre("1"));
}

TEST_F(OnDisk, AKilledProcessLeavesTheOldDataWhole) {
  db.create_table<Author>("authors").value();
  std::vector<Author> old;
  for (int id = 0; id < 500; ++id) old.push_back({id, std::string(200, static_cast<char>('a' + id % 26))});
  db.insert_all("authors", old).value();
  db.close().value();
  const std::uintmax_t old_size = std::filesystem::file_size(file());

  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) {
    // With so small a cache, the changes reach the file before any commit.
    const Database doomed = Database::open(file()).value();
    const Result<sql::Transaction> transaction = doomed.begin();
    if (doomed.execute_script("PRAGMA cache_size = 2; UPDATE authors SET name = 'lost'")) {
      for (int id = 500; id < 2000 && doomed.insert("authors", Author{id, std::string(200, 'z')});) ++id;
      raise(SIGKILL);
    }
    _exit(1);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  ASSERT_GT(std::filesystem::file_size(file()), old_size);

  db = Database::open(file()).value();
  EXPECT_EQ(text("PRAGMA integrity_check"), "ok");
  EXPECT_TRUE(db.query<Author>("SELECT * FROM authors").value() == old);
}

TEST_F(OnDisk, ATransactionTakesTheWriteLockAtOnce) {
  const sql::Transaction idle = db.begin().value();
  EXPECT_TRUE(fails(impatient().begin(), ErrorKind::busy));
  const Database brief = Database::open(file(), {.busy_timeout = std::chrono::milliseconds(5)}).value();
  EXPECT_TRUE(fails(brief.insert("t", held(2)), ErrorKind::busy, {"locked"}));
}

TEST_F(OnDisk, AWriterWaitsForTheLock) {
  sql::Transaction first = db.begin().value();
  add(2);
  int pauses = 0;
  const auto pause = [&](std::chrono::milliseconds) { return ++pauses != 3 || first.commit().ok(); };
  Database::open(file(), {.busy_timeout = std::chrono::hours(1), .pause = pause}).value().insert("t", held(3)).value();
  EXPECT_EQ(pauses, 3);
  EXPECT_THAT(dump("t"), ElementsAre("1", "2", "3"));
}

TEST_F(OnDisk, ABusyCommitCanBeTriedAgain) {
  const Database writer = impatient();
  sql::Transaction transaction = writer.begin().value();
  writer.insert("t", held(2)).value();
  {
    const sql::Rows reading = db.stream("SELECT x FROM t").value();
    EXPECT_TRUE(fails(transaction.commit(), ErrorKind::busy));
  }
  transaction.commit().value();
  EXPECT_EQ(count("t"), 2);
}

TEST_F(OnDisk, AFailedScriptLeavesNoTransactionToSwallowLaterChanges) {
  EXPECT_TRUE(fails(db.execute_script("BEGIN; INSERT INTO t VALUES (2); INSERT INTO t VALUES (1); COMMIT"),
                    ErrorKind::constraint));
  add(3);
  EXPECT_THAT(impatient().query<int>("SELECT x FROM t").value(), ElementsAre(1, 3));

  sql::Transaction own = db.begin().value();
  add(4);
  EXPECT_FALSE(db.execute_script("INSERT INTO t VALUES (1)").ok());
  own.commit().value();
  EXPECT_EQ(count("t"), 3);
}

TEST_F(OnDisk, AWriteThatGivesRowsHasCommittedOrFailedBeforeTheyAreRead) {
  const Database writer = impatient();
  const char* const insert = "INSERT INTO t VALUES (2), (3) RETURNING 'no. ' || x";
  {
    const sql::Rows reading = db.stream("SELECT x FROM t").value();
    EXPECT_TRUE(fails(writer.stream(insert), ErrorKind::busy));
  }
  sql::Rows unread = writer.stream(insert).value();
  EXPECT_THAT(dump("t"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(unread.read_all<std::string>().value(), ::testing::UnorderedElementsAre("no. 2", "no. 3"));
  for (const std::size_t left : {3, 0}) EXPECT_EQ(writer.query<int>("DELETE FROM t RETURNING x").value().size(), left);
}

TEST_F(OnDisk, ABulkInsertThatFillsTheDiskLeavesNothing) {
  db.create_table<Book>("books").value();
  run("PRAGMA max_page_count = 8");
  EXPECT_TRUE(
      fails(db.insert_all("books", std::vector(1000, Book{1, std::string(100, 'x'), 2})), ErrorKind::io, {"full"}));
  db.insert("books", Book()).value();
  EXPECT_EQ(impatient().query_one<int>("SELECT count(*) FROM books").value(), 1);
}

TEST_F(Sql, APauseCanEndALongStatement) {
  db = Database::open(":memory:", {.pause = [](std::chrono::milliseconds) { return false; }}).value();
  EXPECT_TRUE(fails(db.execute("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"),
                    ErrorKind::io, {"interrupted"}));
}

TEST_F(OnDisk, ClosingRollsBackAndUnlocksWhateverIsLeft) {
  sql::Transaction transaction = db.begin().value();
  add(2);
  sql::Rows rows = db.stream("SELECT x FROM t").value();
  ASSERT_TRUE(rows.next().value());
  db.close().value();
  db.close().value();
  EXPECT_TRUE(fails(rows.read<int>(), ErrorKind::null_value, {"closed"}));
  EXPECT_TRUE(fails(rows.next(), ErrorKind::null_value, {"closed"}));
  EXPECT_TRUE(fails(transaction.commit(), ErrorKind::null_value, {"closed"}));
  EXPECT_TRUE(fails(db.execute("SELECT 1"), ErrorKind::null_value, {"closed"}));
  db = impatient();
  add(3);
  EXPECT_THAT(dump("t"), ElementsAre("1", "3"));
}

TEST_F(OnDisk, AReadOnlyDatabaseIsNeitherMadeNorChanged) {
  db = Database::open(file(), {.read_only = true}).value();
  const sql::Transaction snapshot = db.begin().value();
  EXPECT_TRUE(fails(db.insert("t", held(2)), ErrorKind::read_only));
  EXPECT_EQ(count("t"), 1);
  EXPECT_TRUE(fails(Database::open(file("absent.db"), {.read_only = true}), ErrorKind::io));
  EXPECT_FALSE(std::filesystem::exists(file("absent.db")));
}

TEST_F(Sql, WhatIsNoDatabaseFailsToOpen) {
  std::ofstream(file("notes.txt")) << std::string(500, 'x');
  EXPECT_TRUE(fails(Database::open(file("notes.txt")), ErrorKind::io, {"notes.txt", "not a database"}));
  EXPECT_TRUE(fails(Database::open(file("no/folder.db")), ErrorKind::io));
  EXPECT_TRUE(fails(Database::open(""), ErrorKind::io, {":memory:"}));
  EXPECT_TRUE(fails(Database::open(file() + '\0'), ErrorKind::syntax));
  EXPECT_TRUE(fails(Database::open("file:" + file()), ErrorKind::io));  // A path, in a folder called "file:".
}

TEST_F(Sql, ForeignKeysAreEnforced) {
  run("CREATE TABLE parent (id INTEGER PRIMARY KEY); CREATE TABLE child (x INTEGER REFERENCES parent)");
  EXPECT_TRUE(fails(db.insert("child", held(1)), ErrorKind::constraint, {"FOREIGN KEY"}));
}

}  // namespace
}  // namespace storing
