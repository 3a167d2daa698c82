"""Makes the classes, enums and namespaces that the extension fills in."""

import copy
import enum
import types
from typing import TYPE_CHECKING, Any, Protocol, Self

from . import _ilk
from ._json import reduce

if TYPE_CHECKING:
    from abc import ABCMeta as _ProtocolMeta
else:
    _ProtocolMeta = type(Protocol)


class Class(_ProtocolMeta):
    """The metaclass of a class that has variables to assign, or bases that Python cannot put in order.

    It derives from those of `abc.ABC` and `typing.Protocol`, so that it mixes with them. Other classes have `type`,
    which mixes with any metaclass.
    """

    _is_protocol = False  # Python 3.11 asks this in `isinstance`.

    def mro(cls) -> list[type]:
        try:
            return super().mro()
        except TypeError:
            # Each class has its inherited members itself, so any order that puts a class before its bases will do.
            ancestors = [ancestor for base in cls.__bases__ for ancestor in base.__mro__]
            return [cls, *reversed(dict.fromkeys(reversed(ancestors)))]

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        return _ilk.get_attribute(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        if isinstance(found, _ilk.Field) and found.is_static:
            found.__set__(cls, value)
        elif not _ilk.set_class_attribute(cls, name, value):
            super().__setattr__(name, value)


def make_class(module: str, qualified_name: str, doc: str, bases: list[type], has_variables: bool) -> type:
    name = qualified_name.rpartition(".")[2]
    body = {"__module__": module, "__qualname__": qualified_name, "__doc__": doc, "__slots__": ()}
    needed = [base for base in bases if not any(base in other.__mro__[1:] for other in bases)]
    if not has_variables:
        try:
            return type(name, tuple(needed), body)
        except TypeError:
            pass  # Its bases have no consistent order.
    return Class(name, tuple(needed), body)


class RunTimeAttribute:
    """An attribute of a run-time class, which ilk looks up on each use."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return _ilk.get_attribute(owner if instance is None else instance, self.name)


def copy_attributes(source: object, target: object, memo: dict[int, Any] | None) -> None:
    """Copies what a Python subclass adds to an instance: its dict and its slots. With a memo, the copy is deep."""
    state = object.__getstate__(source)
    if memo is not None:
        memo[id(source)] = target
        state = copy.deepcopy(state, memo)
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        vars(target).update(attributes)
    for name, value in slots.items():
        setattr(target, name, value)


class Enum(enum.IntEnum):
    """A C++ enum, which may hold a value that has no name."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        unnamed = int.__new__(cls, value)
        unnamed._name_ = str(value)
        unnamed._value_ = value
        return unnamed

    def __reduce_ex__(self, protocol: object) -> Any:
        return reduce(self)


def make_enum(module: str, qualified_name: str, doc: str, values: dict[str, int]) -> type:
    base: Any = Enum
    made: type = base(qualified_name.rpartition(".")[2], values, module=module, qualname=qualified_name)
    made.__doc__ = doc
    return made


class Namespace(types.ModuleType):
    """A C++ namespace. Its variables are live, and its classes and functions are made on first use."""

    __all__: list[str]

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *self.__all__})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


def make_namespace(name: str, path: str, attributes: dict[str, object]) -> Namespace:
    made: Namespace = type("Namespace", (Namespace,), {**attributes, "__module__": "ilk"})(name)
    made.__all__ = list(attributes)
    if path:
        made.__file__ = path
    return made
