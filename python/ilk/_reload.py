"""Reloading a module, and carrying objects over into its new classes."""

import types
from collections.abc import Iterable
from typing import Any

from . import _ilk
from ._classes import Enum, Namespace

_SUCCESSOR = "__ilk_successor__"
# What Python or the extension gives each class of its own.
_GENERATED = {"__dict__", "__weakref__", "__abstractmethods__", "_abc_impl", "__ilk_class__", _SUCCESSOR}


def has_changed(module: Namespace) -> bool:
    """Whether `reload` is worth calling. It costs one `stat`."""
    return _ilk.has_changed(module)


def reload(module: Namespace) -> Namespace:
    """Loads the present build of a reloadable module, and gives its global namespace.

    Old objects, and `module` itself, keep working on the old code. An unchanged file gives the namespace that it gave
    before. A broken one raises `LoadError`, and leaves the old version in service.
    """
    return _ilk.reload(module, module.__name__.partition(".")[0])


def migrate(obj: Any, *, allow_loss: bool = False) -> Any:
    """A copy of `obj` and of all that it owns, in the newest classes. `obj` itself is not changed.

    Lists, tuples, sets and dicts of objects are migrated as one graph, so what the objects share stays shared. Whatever
    would be lost raises an error that names it, unless `allow_loss` is set.
    """
    objects = _objects_in(obj)
    subclasses = tuple(_newest_class(type(each)) if _is_of_subclass(each) else None for each in objects)
    migrated = _ilk.migrate(objects, subclasses, allow_loss)
    made = {id(old): new for old, new in zip(objects, migrated, strict=True)}
    for old, new in zip(objects, migrated, strict=True):
        if _is_of_subclass(old) and new is not None:
            for name, value in _attributes_of(old).items():
                setattr(new, name, _rebuilt(value, made))
    return _rebuilt(obj, made)


def _is_of_subclass(obj: object) -> bool:
    return isinstance(obj, _ilk.Object) and not _ilk.is_native_class(type(obj))


def _attributes_of(obj: object) -> dict[str, Any]:
    """What a Python subclass adds to an instance: its dict and its slots."""
    slots = (each for base in type(obj).__mro__ if not _ilk.is_native_class(base) for each in vars(base).values())
    names = [each.__name__ for each in slots if isinstance(each, types.MemberDescriptorType)]
    return {**getattr(obj, "__dict__", {}), **{name: getattr(obj, name) for name in names if hasattr(obj, name)}}


def _parts_of(obj: Any) -> Iterable[object]:
    if type(obj) is dict:
        return [*obj, *obj.values()]
    if type(obj) in (list, tuple, set, frozenset):
        return list(obj)
    return _attributes_of(obj).values() if _is_of_subclass(obj) else ()


def _objects_in(root: object) -> tuple[object, ...]:
    seen: dict[int, object] = {}
    pending = [root]
    while pending:
        obj = pending.pop()
        if id(obj) not in seen:
            seen[id(obj)] = obj
            pending.extend(_parts_of(obj))
    return tuple(obj for obj in seen.values() if isinstance(obj, _ilk.Object | Enum))


def _rebuilt(obj: Any, made: dict[int, Any]) -> Any:
    """`obj` with each object replaced by the one in `made`, which is keyed by id."""
    if id(obj) in made:
        return made[id(obj)]
    if type(obj) is list:
        made[id(obj)] = []
        made[id(obj)].extend(_rebuilt(each, made) for each in obj)
    elif type(obj) is dict:
        made[id(obj)] = {}
        made[id(obj)].update((_rebuilt(key, made), _rebuilt(value, made)) for key, value in obj.items())
    elif type(obj) in (tuple, set, frozenset):
        made[id(obj)] = type(obj)(_rebuilt(each, made) for each in obj)
    return made.get(id(obj), obj)


def _newest_class(cls: type) -> type:
    """A class that was written in Python is made again, once, on the newest bases."""
    if _ilk.is_native_class(cls):
        return _ilk.newest_class(cls)
    if _SUCCESSOR in vars(cls):
        return _newest_class(vars(cls)[_SUCCESSOR])
    bases = tuple(_newest_class(base) for base in cls.__bases__)
    if bases == cls.__bases__:
        return cls
    cell = types.CellType()
    body = {
        name: _rebound(value, cell)
        for name, value in vars(cls).items()
        if name not in _GENERATED and not isinstance(value, types.MemberDescriptorType)
    }
    body.update(__qualname__=cls.__qualname__, __classcell__=cell)
    made = types.new_class(cls.__name__, bases, {"metaclass": type(cls)}, lambda namespace: namespace.update(body))
    type.__setattr__(cls, _SUCCESSOR, made)
    return made


def _rebound(value: Any, cell: types.CellType) -> Any:
    """A method whose `super()` means the class in `cell`."""
    if isinstance(value, classmethod | staticmethod):
        return type(value)(_rebound(value.__func__, cell))
    if type(value) is property:
        getter, setter, deleter = (_rebound(each, cell) for each in (value.fget, value.fset, value.fdel))
        return property(getter, setter, deleter, value.__doc__)
    if not isinstance(value, types.FunctionType) or "__class__" not in value.__code__.co_freevars:
        return value
    cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
    closure = tuple(cell if name == "__class__" else old for name, old in cells)
    made = types.FunctionType(value.__code__, value.__globals__, value.__name__, value.__defaults__, closure)
    made.__kwdefaults__ = value.__kwdefaults__
    vars(made).update(vars(value))
    return made
