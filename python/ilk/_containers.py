"""Live views of C++ containers. The extension gives the primitives, and these give the rest of `collections.abc`."""

import itertools
import operator
from collections import abc
from typing import Any, Self, SupportsIndex, TypeVar

from . import _ilk

T = TypeVar("T")
K = TypeVar("K")

_ABSENT: Any = object()


class Sequence(_ilk.SequenceBase, abc.MutableSequence[T]):
    """An array, a vector or the like. A slice of one is a list of its elements."""

    __slots__ = ()

    def __repr__(self) -> str:
        return _repr(self, list)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence | list | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __contains__(self, value: object) -> bool:
        elements: Any = iter(self)
        return value in elements

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        first, last, _ = slice(start, stop).indices(len(self))
        return first + operator.indexOf(itertools.islice(self, first, last), value)

    def __add__(self, other: abc.Iterable[T]) -> list[T]:
        return [*self, *other] if isinstance(other, Sequence | list) else NotImplemented

    def __radd__(self, other: abc.Iterable[T]) -> list[T]:
        return [*other, *self] if isinstance(other, list) else NotImplemented

    def copy(self) -> Self:
        return self.__copy__()

    def insert(self, index: SupportsIndex, value: T) -> None:
        position = slice(index, None).indices(len(self))[0]
        self._check_movable(position)
        self.append(value)
        self._rotate(position, len(self) - 1)

    def extend(self, values: abc.Iterable[T]) -> None:
        """Adds all the values or, if one does not convert, none."""
        items = list(values)
        length = len(self)
        try:
            self._extend(items)
        except BaseException:
            if len(self) > length:
                self._remove(length, len(self), False)
            raise

    def pop(self, index: SupportsIndex = -1) -> T:
        item: T = self[operator.index(index)]
        position = range(len(self))[index]
        self._remove(position, position + 1, True)
        return item

    def remove(self, value: T) -> None:
        position = self.index(value)
        self._remove(position, position + 1, True)

    def clear(self) -> None:
        self._remove(0, len(self), False)

    def reverse(self) -> None:
        self._permute(reversed(range(len(self))))

    def sort(self, *, key: abc.Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        keys: list[Any] = list(self) if key is None else [key(item) for item in self]
        self._permute(sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse))

    def _get_slice(self, part: slice) -> list[T]:
        return [self[position] for position in range(len(self))[part]]

    def _set_slice(self, part: slice, values: abc.Iterable[T]) -> None:
        positions = range(len(self))[part]
        items = list(values)
        if len(items) == len(positions):
            self._assign(positions, items)
        elif positions.step == 1:
            length = len(self)
            self._check_movable(positions.start)
            self.extend(items)
            self._rotate(positions.start, length)
            self._remove(positions.start + len(items), positions.start + len(items) + len(positions), True)
        else:
            raise ValueError(f"cannot assign {len(items)} values to an extended slice of {len(positions)}")

    def _delete(self, part: SupportsIndex | slice) -> None:
        length = len(self)
        chosen = range(length)[part]
        positions = chosen if isinstance(chosen, range) else range(chosen, chosen + 1)
        if positions.step == 1:
            self._remove(positions.start, positions.start + len(positions), False)
        else:
            self._remove(length, length, False)  # Raises if the length is fixed, before anything has moved.
            self._permute([*(position for position in range(length) if position not in positions), *positions])
            self._remove(length - len(positions), length, False)


class Mapping(_ilk.MapBase, abc.MutableMapping[K, T]):
    """A map. Its keys are copies."""

    __slots__ = ()

    def __iter__(self) -> abc.Iterator[K]:
        return _keys(self)

    def __repr__(self) -> str:
        return _repr(self, _Entries)

    def copy(self) -> Self:
        return self.__copy__()

    def items(self) -> abc.ItemsView[K, T]:
        return _Items(self)

    def values(self) -> abc.ValuesView[T]:
        return _Values(self)

    def pop(self, key: K, default: Any = _ABSENT) -> Any:
        if default is not _ABSENT and key not in self:
            return default
        value = self[key]
        self._discard(key)
        return value

    def popitem(self) -> tuple[K, T]:
        for key in self._keys(1):
            return key, self.pop(key)
        raise KeyError("the map is empty")

    def setdefault(self, key: K, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]


class _Items(abc.ItemsView[K, T]):
    _mapping: Mapping[K, T]

    def __iter__(self) -> abc.Iterator[tuple[K, T]]:
        repeated = self._mapping._repeated_values()
        return super().__iter__() if repeated is None else zip(self._mapping, repeated, strict=True)


class _Values(abc.ValuesView[T]):
    _mapping: Mapping[Any, T]

    def __iter__(self) -> abc.Iterator[T]:
        return (value for _, value in self._mapping.items())


class _Entries:
    """Shows a map as a dict, even if its keys repeat or cannot be hashed."""

    def __init__(self, mapping: Mapping[Any, Any]) -> None:
        self.items = list(mapping.items())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items) + "}"


class Set(_ilk.KeyedBase, abc.MutableSet[T]):
    """A set. Its elements are copies, and its operators give Python sets."""

    __slots__ = ()

    def __iter__(self) -> abc.Iterator[T]:
        return _keys(self)

    def __repr__(self) -> str:
        return _repr(self, list).replace("[", "{", 1).removesuffix("]") + "}" if self else "set()"

    def copy(self) -> Self:
        return self.__copy__()

    def add(self, value: T) -> None:
        self._add(value)

    def discard(self, value: T) -> None:
        self._discard(value)

    def update(self, values: abc.Iterable[T]) -> None:
        for value in list(values):
            self._add(value)

    def pop(self) -> T:
        keys: list[T] = self._keys(1)
        if not keys:
            raise KeyError("the set is empty")
        self._discard(keys[0])
        return keys[0]

    @classmethod
    def _from_iterable(cls, values: abc.Iterable[Any]) -> set[Any]:
        return set(values)


def _keys(container: _ilk.KeyedBase) -> abc.Iterator[Any]:
    keys = container._keys(None)
    for key in keys:
        yield key
        if len(container) != len(keys):
            raise RuntimeError("the container changed size during iteration")


def _repr(container: _ilk.Object, contents: abc.Callable[[Any], object]) -> str:
    try:
        return repr(contents(container))
    except ReferenceError:
        return _ilk.Object.__repr__(container)


for _class in (Sequence, Mapping, Set):
    _class.__module__ = "ilk"
