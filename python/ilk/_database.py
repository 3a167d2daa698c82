"""Objects as the rows of an SQLite database."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from . import _ilk


class Database(_ilk.Connection):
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
        super().__init__(path, self._turn, milliseconds, read_only, skip_unknown_columns, allow_unsigned_zero)

    def create_table(self, name: str, cls: type, *, key: str | Iterable[str] = ()) -> None:
        """Creates a table for a class, or adds and renames the columns of one. Nothing is dropped.

        `key` names the columns of the primary key, in place of the fields that are marked as such.
        """
        self._create_table(name, cls, (key,) if isinstance(key, str) else key)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits at the end of the block, or rolls back if that raises. It may be inside another."""
        with self._turn:
            transaction = self._begin()
            try:
                yield
                self._commit(transaction)
            finally:
                self._rollback(transaction)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
