"""Times ilk.Database beside Python's sqlite3 module, in memory. Both store and give the same objects."""

import importlib
import random
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from suite import BenchError, Row

COUNT = 5000
FIELDS = ("id", "customer", "price", "quantity", "is_paid", "coupon")
SELECT_ALL = "SELECT * FROM sales"
SELECT_BY_ID = "SELECT * FROM sales WHERE id = ?"
INSERT = "INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?)"

Fields = tuple[int, str, float, int, bool, int | None]
fields_of = attrgetter(*FIELDS)


def random_rows() -> list[Fields]:
    below = random.Random(1).randrange
    return [
        (n, f"customer {below(10**8)}", below(10**6) / 100, below(500), below(2) == 0, below(2) * below(2**32) or None)
        for n in range(COUNT)
    ]


class WithIlk:
    def __init__(self, sale: Any) -> None:
        self.sale = sale
        self.db = importlib.import_module("ilk").Database(":memory:")
        self.db.create_table("sales", sale)

    def insert(self, sales: list[Any]) -> None:
        self.db.insert_all("sales", sales)

    def execute(self, rows: list[Fields]) -> None:
        db = self.db
        with db.transaction():
            for number, customer, price, quantity, is_paid, coupon in rows:
                db.execute(INSERT, number, customer, price, quantity, is_paid, coupon)

    def scan(self) -> Any:
        return self.db.query(self.sale, SELECT_ALL)

    def scan_tuples(self) -> Any:
        return self.db.query(tuple, SELECT_ALL)

    def lookup(self) -> Any:
        db, sale = self.db, self.sale
        return [db.query_one(sale, SELECT_BY_ID, n) for n in range(COUNT)]

    def lookup_tuple(self) -> Any:
        db = self.db
        return [db.query_one(tuple, SELECT_BY_ID, n) for n in range(COUNT)]


class WithSqlite3:
    def __init__(self, sale: Any) -> None:
        self.sale = sale
        self.db = sqlite3.connect(":memory:")
        self.db.execute(
            "CREATE TABLE sales (id INTEGER NOT NULL PRIMARY KEY, customer TEXT NOT NULL, price REAL NOT NULL, "
            "quantity INTEGER NOT NULL, is_paid INTEGER NOT NULL, coupon INTEGER)"
        )

    def insert(self, sales: list[Any]) -> None:
        with self.db:
            self.db.executemany(INSERT, map(fields_of, sales))

    def execute(self, rows: list[Fields]) -> None:
        cursor = self.db.cursor()
        with self.db:
            for number, customer, price, quantity, is_paid, coupon in rows:
                cursor.execute(INSERT, (number, customer, price, quantity, is_paid, coupon))

    def scan(self) -> Any:
        sale = self.sale
        return [sale(a, b, c, d, e == 1, f) for a, b, c, d, e, f in self.db.execute(SELECT_ALL)]

    def scan_tuples(self) -> Any:
        return self.db.execute(SELECT_ALL).fetchall()

    def lookup(self) -> Any:
        cursor, sale, found = self.db.cursor(), self.sale, []
        for n in range(COUNT):
            a, b, c, d, e, f = cursor.execute(SELECT_BY_ID, (n,)).fetchone()
            found.append(sale(a, b, c, d, e == 1, f))
        return found

    def lookup_tuple(self) -> Any:
        cursor = self.db.cursor()
        return [cursor.execute(SELECT_BY_ID, (n,)).fetchone() for n in range(COUNT)]


def nanoseconds_for_a_row(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter_ns()
    action(*arguments)
    return (time.perf_counter_ns() - start) / COUNT


def time_once(action: str, store: WithIlk | WithSqlite3, rows: list[Fields]) -> float:
    """Fills an empty store, times the action, and checks the rows that it stored or gave."""
    try:
        if action == "execute":
            nanoseconds = nanoseconds_for_a_row(store.execute, rows)
        else:
            nanoseconds = nanoseconds_for_a_row(store.insert, [store.sale(*row) for row in rows])
        read = store.scan_tuples
        if action not in ("insert", "execute"):
            read = getattr(store, action)
            nanoseconds = nanoseconds_for_a_row(read)
        if [each if isinstance(each, tuple) else fields_of(each) for each in read()] != rows:
            raise BenchError(f"py_sql_{action}: wrong result")
        return nanoseconds
    finally:
        store.db.close()


@dataclass
class DatabaseSuite:
    build_dir: Path
    repetitions: int

    def workloads(self) -> Sequence[str]:
        return [f"py_sql_{action}" for action in ("insert", "execute", "scan", "scan_tuples", "lookup", "lookup_tuple")]

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        sys.path.insert(0, str(self.build_dir / "python"))
        sale = importlib.import_module("ilk").load(self.build_dir / "lib" / "sales.so").Sale
        rows = random_rows()
        peers: dict[str, Callable[[Any], WithIlk | WithSqlite3]] = {"ilk": WithIlk, "sqlite3": WithSqlite3}
        for workload in workloads:
            action = workload.removeprefix("py_sql_")
            # The peers take turns, so a busy moment falls on both.
            turns = [
                [time_once(action, store(sale), rows) for store in peers.values()]
                for _ in range(min(self.repetitions, 30))
            ]
            for peer, times in zip(peers, zip(*turns, strict=True), strict=True):
                yield Row(workload, peer, min(times), "ns/op")
