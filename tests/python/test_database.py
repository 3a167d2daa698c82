"""ilk.Database, on files and in memory."""

import gc
import signal
import sqlite3
import threading
from contextlib import closing
from decimal import Decimal

import ilk
import pytest

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"


@pytest.fixture
def ledger(load):
    return load("ledger").ledger


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ledger.db"


@pytest.fixture
def db(path, ledger):
    with ilk.Database(path) as opened:
        opened.execute("PRAGMA synchronous = OFF")
        opened.create_table("sales", ledger.Sale)
        yield opened


def ids(db):
    return db.query(int, "SELECT id FROM sales ORDER BY id")


def test_an_object_comes_back_equal_and_other_programs_can_read_it(db, path, ledger):
    sale = ledger.Sale(7, "Zoë", 2.5, ledger.State.paid, 2**63 - 1, ledger.Place("Oslo", 3), ["a", "b"])
    assert db.insert("sales", sale) == 7

    [read] = db.query(ledger.Sale, "SELECT * FROM sales WHERE state = ? AND price > ?", ledger.State.paid, 1)
    assert type(read) is ledger.Sale
    assert (read.id, read.customer, read.price, read.state) == (7, "Zoë", 2.5, ledger.State.paid)
    assert (read.coupon, read.place.city, list(read.tags)) == (2**63 - 1, "Oslo", ["a", "b"])
    with closing(sqlite3.connect(path)) as other:
        stored = other.execute("SELECT * FROM sales").fetchall()
    assert stored == [(7, "Zoë", 2.5, "paid", 2**63 - 1, "Oslo", 3, '["a","b"]')]


def test_rows_may_be_pythons_own_types(db, ledger):
    values = (1, 0.5, "text", b"text", None)
    assert db.query_one(tuple, "SELECT ?, ?, ?, ?, ?", *values) == values
    assert db.query(dict, "SELECT 1 AS a, x'00' AS b") == [{"a": 1, "b": b"\0"}]
    assert db.query(object, "VALUES (1), (NULL), ('x')") == [1, None, "x"]
    assert list(db.stream(object, "VALUES (NULL), (2)")) == [None, 2]
    assert db.query_one(bool, "SELECT ?", True) is True
    assert db.query_one(bytes, "SELECT ?", bytearray(b"ab")) == b"ab"
    assert db.query_one(str, "SELECT ?", [1, {"a": None}]) == '[1,{"a":null}]'
    assert db.query_one(ledger.State, "SELECT 'paid'") is ledger.State.paid
    with pytest.raises(ilk.NullError):
        db.query_one(int, "SELECT NULL")
    with pytest.raises(TypeError):
        db.query(Decimal, "SELECT 1")


def test_a_dict_is_a_row(db):
    db.execute("CREATE TABLE notes (body)")
    bodies = [b"bytes", "text", True, {"a": [1, None]}, None]
    db.insert_all("notes", ({"body": body} for body in bodies))
    read = db.query(object, "SELECT body FROM notes")
    assert read == bodies
    assert list(map(type, read)) == list(map(type, bodies))


def test_named_parameters_come_from_keywords_objects_and_dicts(db, ledger):
    sale = ledger.Sale(id=1, customer="Ann", place=ledger.Place("Oslo"))
    assert db.query_one(tuple, "SELECT :customer, :place::city, :id", sale, id=2) == ("Ann", "Oslo", 2)
    assert db.query_one(tuple, "SELECT :sql, :cls", {"sql": b"x"}, cls=1) == (b"x", 1)
    with pytest.raises(TypeError, match="takes 1 parameter, and got 0"):
        db.execute("SELECT ?")


def test_parameters_in_a_tuple_are_not_taken_for_json(db):
    with pytest.raises(TypeError, match="not in a tuple"):
        db.execute("DELETE FROM sales WHERE id = ?", (1,))


def test_misuse_raises(db):
    unopened = ilk.Database.__new__(ilk.Database)
    with pytest.raises(ValueError, match="not been opened"):
        unopened.execute("SELECT 1")
    for misuse in (
        lambda: db.__init__(":memory:"),
        lambda: db.query(int),
        lambda: db.insert("sales", {}, {}),
        lambda: db.execute(b"SELECT 1"),
        lambda: db.insert("sales", {1: 2}),
        ilk.Rows[int],
    ):
        with pytest.raises(TypeError):
            misuse()


def test_what_would_change_is_refused(db, ledger):
    with pytest.raises(ilk.RangeError, match="NaN") as refusal:
        db.insert("sales", ledger.Sale(price=float("nan")))
    assert refusal.value.path == "price"
    for number in (2**63, 2**64, -(2**63) - 1):
        with pytest.raises(OverflowError):
            db.execute("SELECT ?", number)
    with pytest.raises(TypeError, match="Decimal"):
        db.execute("SELECT ?", Decimal(1))
    with pytest.raises(ilk.Error, match='did you mean "customer"'):
        db.query(ledger.Sale, "SELECT 1 AS custmer")


def test_what_a_python_subclass_adds_is_never_dropped(db, ledger):
    class Special(ledger.Sale):
        pass

    special = Special(id=1)
    db.insert("sales", special)
    special.id, special.reason = 2, "birthday"
    with pytest.raises(ilk.Error, match="reason"):
        db.insert("sales", special)
    slotted = type("Heir", (type("Slotted", (ledger.Sale,), {"__slots__": ("note",)}),), {"__slots__": ()})(id=3)
    slotted.note = "in an inherited slot"
    with pytest.raises(ilk.Error, match="note"):
        db.insert("sales", slotted)
    with pytest.raises(TypeError, match="written in Python"):
        db.query(Special, "SELECT * FROM sales")
    assert ids(db) == [1]


def test_a_key_may_be_named(db, ledger):
    db.create_table("places", ledger.Place, key="city")
    db.insert("places", ledger.Place("Oslo", 1))
    with pytest.raises(ilk.Error) as refusal:
        db.insert("places", ledger.Place("Oslo", 2))
    assert refusal.value.kind == "constraint"


def test_a_bulk_insert_is_all_or_nothing(db, ledger):
    def failing():
        yield ledger.Sale(id=1)
        raise KeyError

    with pytest.raises(KeyError):
        db.insert_all("sales", failing())
    with pytest.raises(ilk.RangeError) as refusal:
        db.insert_all("sales", [ledger.Sale(id=1), ledger.Sale(id=2, coupon=2**63)])
    assert refusal.value.path == "[1].coupon"
    db.insert_all("sales", ledger.Day([ledger.Sale(id=3), ledger.Sale(id=4)]).sales)
    assert ids(db) == [3, 4]


def test_a_long_list_keeps_every_row_or_names_the_one_at_fault(db, ledger):
    rows = [{"id": n, "customer": f"Zoë {n}" if n % 2 else str(n)} for n in range(130)]
    rows += [ledger.Sale(id=n, customer=str(n)) for n in range(130, 260)]
    for faulty in ({"id": 5, "customer": ""}, {"id": 300, "customer": Decimal(1)}):
        with pytest.raises(ilk.Error, match="element 70"):
            db.insert_all("sales", [*rows[:70], faulty, *rows[70:]])
    db.insert_all("sales", rows)
    expected = [(n, f"Zoë {n}" if n % 2 and n < 130 else str(n)) for n in range(260)]
    assert db.query(tuple, "SELECT id, customer FROM sales") == expected


def test_an_iterator_sees_the_rows_that_it_has_given(db):
    db.insert_all("sales", ({"id": len(ids(db))} for _ in range(5)))
    assert ids(db) == [0, 1, 2, 3, 4]


def test_a_vector_cannot_be_resized_while_it_is_inserted(db, path, ledger):
    day = ledger.Day([ledger.Sale(id=1), ledger.Sale(id=2)])
    sales = day.sales
    other = sqlite3.connect(path)
    other.execute("BEGIN IMMEDIATE")

    def meddle(*_):
        try:
            sales.append(ledger.Sale())
            sales.pop()  # The insert has not begun yet.
        except BufferError:
            other.close()  # Only this lets the insert have its lock.

    former = signal.signal(signal.SIGALRM, meddle)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        db.insert_all("sales", sales)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, former)
    assert ids(db) == [1, 2]


def test_a_transaction_rolls_back_on_an_exception_and_nests(db, ledger):
    with db.transaction():
        db.insert("sales", ledger.Sale(id=1))
        with pytest.raises(KeyError), db.transaction():
            db.insert("sales", ledger.Sale(id=2))
            raise KeyError
    assert ids(db) == [1]
    assert db.execute("DELETE FROM sales") == 1


def test_a_stream_is_lazy_and_lets_go_of_its_lock(db, path, ledger):
    db.insert_all("sales", (ledger.Sale(id=n) for n in range(3)))
    other = ilk.Database(path, timeout=0)
    with db.stream(ledger.Sale, "SELECT * FROM sales") as rows:
        assert next(rows).id == 0
        with pytest.raises(ilk.FileError, match="locked"):
            other.execute("DELETE FROM sales")
    assert list(rows) == []
    assert other.execute("DELETE FROM sales") == 3


def test_rows_outlive_their_database_but_not_its_closing():
    rows = ilk.Database(":memory:").stream(int, "VALUES (1), (2)")
    gc.collect()
    assert list(rows) == [1, 2]
    with ilk.Database(":memory:") as db:
        rows = db.stream(int, "VALUES (1), (2)")
    with pytest.raises(ValueError, match="closed"):
        next(rows)


def test_options_and_bad_paths(db, path, ledger):
    lenient = ilk.Database(path, read_only=True, skip_unknown_columns=True)
    assert lenient.query_one(ledger.Sale, "SELECT 1 AS id, 2 AS other").id == 1
    with pytest.raises(ilk.ReadOnlyError):
        lenient.insert("sales", ledger.Sale())
    with pytest.raises(OSError, match="cannot open"):
        ilk.Database(path / "inside")


def test_threads_with_their_own_connections_wait_for_each_other_or_share_one(db, path, ledger):
    def count_up(connection):
        for _ in range(20):
            with connection.transaction():
                connection.insert("sales", ledger.Sale(id=len(ids(connection))))

    own = ilk.Database(path, timeout=float("inf"))
    own.execute("PRAGMA synchronous = OFF")
    threads = [threading.Thread(target=count_up, args=(each,)) for each in (db, db, own)]
    with db.transaction():
        for thread in threads:
            thread.start()
    for thread in threads:
        thread.join()
    assert ids(db) == list(range(60))


def test_a_signal_ends_a_long_statement(db):
    def interrupt(*_):
        with pytest.raises(ilk.Error, match="handler"):
            db.execute("SELECT 1")
        raise KeyboardInterrupt

    former = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            db.query(int, ENDLESS)
    finally:
        signal.signal(signal.SIGVTALRM, former)
    assert ids(db) == []
