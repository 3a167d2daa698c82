"""What Python passes where C++ takes a pointer: a place for a result, a buffer, user data or a stream."""

import codecs
import io
import weakref
from collections.abc import Callable
from typing import Any, final

from . import _ilk


@final
class ref:
    """A value that C++ can change through a pointer or a reference.

    It takes the type of the first parameter that it is passed to, and from then on stays at one address. Text is read
    back as bytes if it was given as bytes.
    """

    __slots__ = ("__weakref__", "_kept", "_storage", "_value")
    __module__ = "ilk"

    def __init__(self, value: Any = None) -> None:
        self._value = value
        self._storage: object = None

    @property
    def value(self) -> Any:
        if self._storage is None:
            return self._value
        value = _ilk.read_ref(self)
        is_bytes = isinstance(self._value, bytes) and isinstance(value, str)
        return value.encode("utf-8", "surrogateescape") if is_bytes else value

    @value.setter
    def value(self, value: Any) -> None:
        if self._storage is not None:
            _ilk.write_ref(self, value)
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return ref, (self.value,)

    def __repr__(self) -> str:
        return f"ilk.ref({self.value!r})"


class Anchor:
    """Holds an object's memory still while C++ may point to it. An object has at most one of each sort."""

    __slots__ = ("__weakref__", "source", "view")

    def __init__(self, source: object, view: memoryview) -> None:
        self.source, self.view = source, view


_buffers: weakref.WeakValueDictionary[int, Anchor] = weakref.WeakValueDictionary()
_tokens: weakref.WeakValueDictionary[int, Anchor] = weakref.WeakValueDictionary()
_by_address: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()


def buffer_anchor(source: Any) -> Anchor:
    return _buffers.get(id(source)) or _buffers.setdefault(id(source), Anchor(source, memoryview(source)))


def token_anchor(source: object) -> Anchor:
    """Memory that stands for any object. C++ is given this and not the object, which it then cannot harm."""
    return _tokens.get(id(source)) or _tokens.setdefault(id(source), Anchor(source, memoryview(bytearray(64))))


def remember(address: int, holder: object) -> None:
    _by_address[address] = holder


def recall(address: int) -> object:
    holder = _by_address.get(address)
    return holder.source if isinstance(holder, Anchor) else holder


def writer(file: Any) -> Callable[[str], None]:
    """C++ may split a character between two writes."""
    decode = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode
    is_binary = isinstance(file, io.RawIOBase | io.BufferedIOBase) or "b" in str(getattr(file, "mode", ""))

    def write(text: str) -> None:
        data = text.encode("utf-8", "surrogateescape")
        file.write(data if is_binary else decode(data))

    return write


def reader(file: Any) -> Callable[[], Any]:
    return lambda: file.read(4096)
