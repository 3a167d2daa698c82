"""JSON for any object that has a data form, and pickling by way of it."""

import pickle
import typing
from typing import Any, TypeVar

from . import _ilk
from ._containers import Mapping, Sequence, Set
from ._errors import ArgumentError, Error, FormatError, RangeError

T = TypeVar("T")


def to_json(value: object, /, *, indent: int = 0) -> str:
    """Writes an ilk object, or lists and dicts of such objects and of plain data."""
    return _ilk.write_json(_as_data(value), indent, False)


def _as_data(value: object) -> object:
    """The same value in just the types that the extension writes."""
    if isinstance(value, _ilk.Object):
        if object.__getstate__(value) is not None:
            raise ArgumentError(f"this {type(value).__name__} has Python attributes, which JSON would lose; pickle it")
        return _ilk.native_base(value)
    if isinstance(value, dict):
        for key in value:
            _as_data(key)  # Only to check it, since a tuple must stay one to be a key.
        return {key: _as_data(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(each) for each in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise RangeError("an integer of more than 64 bits has no data form")
    if value is None or isinstance(value, str | int | float):
        return value
    raise ArgumentError(f"a Python {type(value).__name__} has no data form")


def from_json(cls: type[T], text: str | bytes, /, *, skip_unknown: bool = False) -> T:
    """Reads a new instance of an ilk class, or a `list[cls]`. Text that does not fit raises FormatError."""
    is_list = typing.get_origin(cls) is list and len(typing.get_args(cls)) == 1
    named = typing.get_args(cls)[0] if is_list else cls
    if not isinstance(named, type):
        raise TypeError(f"expected a class from an ilk module, or a list of one, got {cls!r:.80}")
    try:
        made: Any = _ilk.read_json(named, text, is_list, skip_unknown)
    except Error as error:
        if error.kind in ("", "unsupported", "syntax"):
            raise
        refusal = FormatError(*error.args)
        refusal.kind, refusal.path = error.kind, error.path
        raise refusal from None
    return typing.cast(T, list(made) if is_list else made)


def reduce(value: object) -> tuple[object, ...]:
    """What pickle stores: the name of the class, and the JSON. A container becomes Python's own."""
    if isinstance(value, Sequence):
        return list, (list(value),)
    if isinstance(value, Mapping | Set):
        plain = dict(value.items()) if isinstance(value, Mapping) else set(value)
        if len(plain) != len(value):
            raise pickle.PicklingError(f"cannot pickle this {type(value).__name__}, as it repeats a key")
        return type(plain), (plain,)
    try:
        text = _ilk.write_json(_ilk.native_base(value), 0, True)
        cls = _ilk.stored_class_name(type(value)) or type(value)
    except Error as error:
        raise pickle.PicklingError(f"cannot pickle this {type(value).__name__}: {error}") from error
    # A subclass's own __getstate__ and __setstate__ speak for what it adds.
    return restore, (cls, text), value.__getstate__() if isinstance(value, _ilk.Object) else None


def restore(cls: str | type, text: str) -> object:
    return from_json(_ilk.find_stored_class(cls) if isinstance(cls, str) else cls, text)
