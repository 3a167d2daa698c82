"""Writes the source of a module that describes many classes of ten fields and five methods."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

FIELDS = [
    "index",
    "flags",
    "name",
    "created_at",
    "generation",
    "mass",
    "position_x",
    "velocity_y",
    "charge",
    "collision_mask",
]
METHODS = ["advance", "energy", "reset", "scale", "describe"]
SCALARS = ["int", "double", "float", "bool", "std::int64_t"]
MAX_PARAMETERS = 3


@dataclass(frozen=True)
class Listing:
    """How a system that lists members by hand spells a module, a class, a field and a method."""

    headers: list[str]
    macro: str
    module_type: str
    open_class: str
    field: str
    method: str


NANOBIND = Listing(
    headers=["nanobind/nanobind.h", "nanobind/stl/string.h"],
    macro="NB_MODULE",
    module_type="nanobind::module_",
    open_class='nanobind::class_<{cls}>(m, "{cls}").def(nanobind::init<>())',
    field='.def_rw("{name}", &{cls}::{name})',
    method='.def("{name}", &{cls}::{name})',
)

BUILDER = Listing(
    headers=["ilk/describe.hpp"],
    macro="ILK_MODULE",
    module_type="ilk::ModuleBuilder",
    open_class='m.type<{cls}>("generated::{cls}")',
    field='.field<&{cls}::{name}>("{name}")',
    method='.method<&{cls}::{name}>("{name}")',
)


def class_name(number: int) -> str:
    return f"Class{number:02}"


def classes(count: int) -> Iterator[str]:
    """Yields the classes, with types drawn from a fixed seed so that every system gets the same ones."""
    draw = random.Random(1)
    yield "#include <cstdint>"
    yield "#include <string>"
    yield "namespace generated {"
    for number in range(count):
        yield f"struct {class_name(number)} {{"
        for name in FIELDS:
            yield f"  {draw.choice([*SCALARS, 'std::string'])} {name}{{}};"
        for name in METHODS:
            result = draw.choice([*SCALARS, "std::string", "void"])
            parameters = draw.choices([*SCALARS, "const std::string&"], k=draw.randint(0, MAX_PARAMETERS))
            qualifier = draw.choice(["", " const"])
            body = "{}" if result == "void" else "{ return {}; }"
            yield f"  {result} {name}({', '.join(parameters)}){qualifier} {body}"
        yield "};"
    yield "}"


def listed_module(listing: Listing, module: str, count: int) -> Iterator[str]:
    """Yields a module that lists every member. Each class has its own function: one huge one optimises slowly."""
    yield from (f"#include <{header}>" for header in listing.headers)
    yield from classes(count)
    yield "using namespace generated;"
    names = [class_name(number) for number in range(count)]
    for cls in names:
        yield f"[[gnu::noinline]] static void list_{cls}({listing.module_type}& m) {{"
        yield "  " + listing.open_class.format(cls=cls)
        yield from ("    " + listing.field.format(cls=cls, name=name) for name in FIELDS)
        yield from ("    " + listing.method.format(cls=cls, name=name) for name in METHODS)
        yield "  ;\n}"
    yield f"{listing.macro}({module}, m) {{"
    yield from (f"  list_{cls}(m);" for cls in names)
    yield "}"


def reflected_module(module: str, count: int) -> Iterator[str]:
    """Yields a module that leaves the classes to the C++26 front end."""
    yield "#include <ilk/describe.hpp>"
    yield from classes(count)
    yield f"ILK_MODULE({module}, m) {{ m.reflect<^^generated>(); }}"
