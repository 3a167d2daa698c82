"""Objects as the rows of an SQLite database."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Generic, Self, TypeVar

from . import _ilk

_Row = TypeVar("_Row")


class Rows(Generic[_Row]):
    """The rows of a query, one at a time. It holds a read lock until it is exhausted, closed or dropped."""

    def __init__(self, rows: object, turn: AbstractContextManager[object]) -> None:
        self._rows = rows
        self._turn = turn

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _Row:
        with self._turn:
            if self._rows is None:
                raise StopIteration
            row: _Row = _ilk.sql_next(self._rows)
            return row

    def close(self) -> None:
        with self._turn:
            self._rows = None

    __del__ = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Database:
    """A connection to an SQLite file, which is created if need be, or to ":memory:".

    A statement's parameters are either `?`, which take the arguments in order, or `:name`, which take the keyword
    arguments and then the fields of one object or the keys of one dict.

    A query's `cls` is a class of a module, `dict` or `tuple`. For one column it may also be `int`, `float`, `str`,
    `bytes`, `bool`, or `object` for whatever the column holds, None too.

    Outside `transaction()` each statement commits by itself. Threads take turns, and a transaction is one turn.
    """

    __module__ = "ilk"

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        timeout: float = 5.0,
        read_only: bool = False,
        skip_unknown_columns: bool = False,
        allow_unsigned_zero: bool = False,
    ) -> None:
        """`timeout` is how many seconds to wait for another connection's lock."""
        milliseconds = round(min(timeout * 1000, 2**62))
        self._turn = threading.RLock()
        self._connection = _ilk.sql_open(path, milliseconds, read_only, skip_unknown_columns, allow_unsigned_zero)

    def create_table(self, name: str, cls: type, *, key: str | Iterable[str] = ()) -> None:
        """Creates a table for a class, or adds and renames the columns of one. Nothing is dropped.

        `key` names the columns of the primary key, in place of the fields that are marked as such.
        """
        with self._turn:
            _ilk.sql_create_table(self._connection, name, cls, (key,) if isinstance(key, str) else key)

    def insert(self, name: str, obj: object) -> int:
        """Inserts an object or a dict, and gives the rowid."""
        with self._turn:
            return _ilk.sql_insert(self._connection, name, obj)

    def insert_all(self, name: str, objects: Iterable[object]) -> None:
        """Inserts them all or, after a failure, none."""
        with self._turn:
            _ilk.sql_insert_all(self._connection, name, objects)

    def execute(self, sql: str, /, *parameters: object, **named: object) -> int:
        """Runs one statement, and gives how many rows it inserted, changed or deleted."""
        with self._turn:
            return _ilk.sql_execute(self._connection, sql, parameters, named)

    def execute_script(self, sql: str, /) -> None:
        """Runs any number of statements that have no parameters, up to the first that fails."""
        with self._turn:
            _ilk.sql_execute_script(self._connection, sql)

    def query(self, cls: type[_Row], sql: str, /, *parameters: object, **named: object) -> list[_Row]:
        with self._turn:
            return _ilk.sql_query(self._connection, cls, sql, parameters, named)

    def query_one(self, cls: type[_Row], sql: str, /, *parameters: object, **named: object) -> _Row:
        """Gives the only row. None is a MissingError, and more than one is an AmbiguousError."""
        with self._turn:
            return _ilk.sql_query_one(self._connection, cls, sql, parameters, named)

    def stream(self, cls: type[_Row], sql: str, /, *parameters: object, **named: object) -> Rows[_Row]:
        with self._turn:
            return Rows(_ilk.sql_stream(self._connection, cls, sql, parameters, named), self._turn)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits at the end of the block, or rolls back if that raises. It may be inside another."""
        with self._turn:
            transaction = _ilk.sql_begin(self._connection)
            try:
                yield
                _ilk.sql_commit(transaction)
            finally:
                _ilk.sql_rollback(transaction)

    def close(self) -> None:
        """Rolls back what is not committed. Whatever uses the database afterwards raises."""
        with self._turn:
            _ilk.sql_close(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
