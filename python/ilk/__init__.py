"""Use any ilk module from Python, with no binding code.

>>> pugi = ilk.load("pugi.so").pugi
>>> document = pugi.xml_document()
"""

import atexit
import gc
import os

from . import _ilk
from ._classes import Namespace
from ._containers import Mapping, Sequence, Set
from ._database import Database
from ._errors import (
    AmbiguousError,
    ArgumentError,
    Error,
    FileError,
    FormatError,
    LifetimeError,
    LoadError,
    MemberError,
    MissingError,
    NullError,
    RangeError,
    ReadOnlyError,
)
from ._ilk import Object, Rows, linked, without_gil
from ._json import from_json, to_json
from ._packages import load_as
from ._pointers import ref
from ._reload import has_changed, migrate, reload

__all__ = [
    "AmbiguousError",
    "ArgumentError",
    "Database",
    "Error",
    "FileError",
    "FormatError",
    "LifetimeError",
    "LoadError",
    "Mapping",
    "MemberError",
    "MissingError",
    "Namespace",
    "NullError",
    "Object",
    "RangeError",
    "ReadOnlyError",
    "Rows",
    "Sequence",
    "Set",
    "from_json",
    "has_changed",
    "linked",
    "load",
    "load_as",
    "migrate",
    "ref",
    "reload",
    "to_json",
    "without_gil",
]


def load(path: str | os.PathLike[str], name: str | None = None) -> Namespace:
    """Loads a module, which runs its code, and gives its global namespace.

    A file that is loaded already gives the same object. `name` replaces the module's own in `__name__` and in the
    `__module__` of its classes.
    """
    return _ilk.load(path, name)


atexit.register(_ilk.shut_down)
gc.callbacks.append(_ilk.on_collection)
