"""Modules that are imported under the name of a Python package."""

import os
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from . import _ilk
from ._classes import Namespace


class _NamespaceImporter(MetaPathFinder, Loader):
    """Imports a C++ namespace as a subpackage of the one around it."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        parent_name, _, name = fullname.rpartition(".")
        parent = sys.modules.get(parent_name)
        found = getattr(parent, name, None) if isinstance(parent, Namespace) else None
        return ModuleSpec(fullname, self, loader_state=found, is_package=True) if isinstance(found, Namespace) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        found: Namespace = spec.loader_state
        return found

    def exec_module(self, module: ModuleType) -> None:
        pass


_importer = _NamespaceImporter()


def load_as(package: str, path: str | os.PathLike[str], namespace: str = "") -> None:
    """Gives a package the names of an ilk module, or of one of its namespaces, such as "geo" or "geo::v2".

    Call it in the package's `__init__.py`, with `__name__`. A relative `path` starts from that file's folder.
    """
    holder = sys.modules[package]
    scope = _ilk.load(Path(holder.__file__ or ".").parent / path, package)
    for name in namespace.split("::") if namespace else ():
        inner = getattr(scope, name, None)
        if not isinstance(inner, Namespace):
            raise ImportError(f"{path} has no namespace {namespace!r}", name=package)
        scope = inner
        if scope.__name__.startswith(package + "."):  # So that the __module__ of its classes can be imported.
            vars(scope).setdefault("__path__", [])
            sys.modules.setdefault(scope.__name__, scope)

    holder.__class__ = type(scope)  # A namespace keeps its names in its class, where variables stay live.
    vars(holder).setdefault("__all__", list(scope.__all__))
    if _importer not in sys.meta_path:
        sys.meta_path.append(_importer)
