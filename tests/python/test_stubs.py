"""`ilk stubs` beside mypy, and beside what the extension makes of the same modules."""

import ast
import enum
import importlib
import inspect
import os
import subprocess
import sys
from pathlib import Path

import ilk
import pytest

FOLDER = Path(os.environ["ILK_TEST_MODULES"])
TOOL = FOLDER.parent / "bin/ilk"
MODULES = {file.stem: file for pattern in ("python_*.so", "pugi.so") for file in sorted(FOLDER.glob(pattern))}

# What every class has, and what the extension keeps for itself.
UNDECLARED = {"__doc__", "__module__", "__signature__", "__slots__", "__abstractmethods__", "_abc_impl"}

# mypy checks these lines against the stub, and they then run against the module.
USES = """
from typing import assert_type
import ilk
from python_stubs import town

def gives(value: object, expected: type) -> None:
    assert type(value) is expected

gives(assert_type(town.sort_of(True), bool), bool)
gives(assert_type(town.sort_of(1), int), int)
gives(assert_type(town.sort_of(1.5), str), str)
gives(assert_type(town.sort_of(town.Colour.red), town.Point), town.Point)
gives(assert_type(town.paint(from_=3), float), float)
gives(assert_type(2.0 * town.Place(x=1) + town.Point(), town.Point), town.Point)
gives(assert_type(town.Hider().town(1), town.Point), town.Point)
gives(assert_type(town.Avenue().visit(), str), str)
gives(assert_type(town.sums.total(range(3)), int), int)
assert assert_type(town.find_point(), town.Point | None) is None
town.double_it(ilk.ref(2))

street = town.Street.make()
street.corners = [town.Point(3, 4)]
street.houses["mill"] = 1
gives(assert_type(street.houses["mill"], int), int)
gives(assert_type(street.corners[0].x, float), float)
gives(assert_type(next(iter(street)), town.Point), town.Point)
gives(assert_type(street.code, tuple[int, str]), tuple)
gives(assert_type(street.visit(lambda corner: int(corner.x)), int), int)
assert assert_type(street.owner, int | str | None) is None
"""

MISUSES = [
    "town.Point().y = 2.0",
    "town.Point().z",
    "town.Street.lanes = 3",
    "town.Street().corners = [1]",
    "town.paint(label=1)",
    "town.double_it(2)",
    "town.sort_of([])",
]


def stub_of(name, *options):
    return subprocess.run(
        [TOOL, "stubs", MODULES[name], *options], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def declarations(body):
    """The statements that declare each name, each with the docstring that follows it."""
    found = {}
    for node, following in zip(body, [*body[1:], None], strict=True):
        match node:
            case ast.ClassDef(name) | ast.FunctionDef(name):
                found.setdefault(name, []).append((node, ast.get_docstring(node)))
            case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)], ast.Constant() | ast.UnaryOp()):
                has_doc = isinstance(following, ast.Expr)
                found[name] = [(node, inspect.cleandoc(following.value.value) if has_doc else None)]
    return found


def compare_function(node, function, where):
    parameters = list(inspect.signature(function).parameters.values())
    if any(each.kind == each.VAR_POSITIONAL for each in parameters):
        return  # Overloads that C++ tells apart and Python's types do not.
    positional = [each for each in parameters if each.kind == each.POSITIONAL_ONLY]
    names = [each.arg for each in node.args.posonlyargs + node.args.args]
    takes_object = bool(positional) and positional[0].name.startswith("self")
    assert max(len(node.args.posonlyargs), takes_object) == len(positional), where
    assert names == [each.name for each in parameters], where
    defaults = [each.default for each in parameters if each.default is not each.empty]
    for written, default in zip(node.args.defaults, defaults, strict=True):
        if isinstance(written, ast.Attribute):
            assert written.attr == default.name, where
        elif ast.literal_eval(written) is not ...:
            assert ast.literal_eval(written) == default, where


def compare(body, actual, root, where):
    """Checks a scope of a stub against the object for it, and gives the names that it declares."""
    declared = declarations(body)
    for name, ((node, doc), *others) in declared.items():
        place = f"{where}.{name}"
        if name == "__init__":
            continue
        value = getattr(actual, name)
        if isinstance(node, ast.ClassDef):
            compare_class(node, value, root, place)
        elif isinstance(node, ast.FunctionDef):
            decorators = "".join(map(ast.unparse, node.decorator_list))
            assert callable(value) == ("property" not in decorators), place
            if callable(value) and not others and not name.startswith("__"):
                compare_function(node, value, place)
        elif isinstance(node.value, ast.Constant | ast.UnaryOp) and "TypeAlias" not in ast.unparse(node):
            assert value == pytest.approx(ast.literal_eval(node.value), rel=0, abs=0), place
        if (
            doc
            and not name.startswith("__")
            and not isinstance(actual, enum.EnumType)
            and not isinstance(value, int | float | str)
        ):
            assert doc in value.__doc__, place
    return set(declared)


def compare_class(node, actual, root, where):
    names = compare(node.body, actual, root, where)
    if isinstance(actual, ilk.Namespace):
        assert names == set(actual.__all__), where
    elif issubclass(actual, enum.IntEnum):
        assert names == set(actual.__members__), where
    else:
        for base in node.bases:
            names |= inherited_names(ast.unparse(base), actual, root)
        assert set(vars(actual)) - UNDECLARED <= names | set(vars(ilk.Object)), where


def inherited_names(path, actual, root):
    if path.endswith("ilk.Object"):
        return set()
    base = root
    for part in path.split("."):
        base = getattr(base, part if hasattr(base, part) else part.removeprefix("_"))
    assert issubclass(actual, base)
    return set(dir(base))


@pytest.mark.parametrize("name", MODULES)
def test_a_stub_declares_just_what_the_module_has(name):
    module = ilk.load(MODULES[name])
    assert compare(ast.parse(stub_of(name)).body, module, module, name) == set(module.__all__)


def test_mypy_accepts_the_stubs_and_right_uses_and_refuses_wrong_ones(tmp_path):
    pytest.importorskip("mypy")
    for name in MODULES:
        (tmp_path / f"{name}.pyi").write_text(stub_of(name))
    (tmp_path / "rooted.pyi").write_text(stub_of("python_stubs", "--namespace", "town"))
    (tmp_path / "uses.py").write_text(USES)
    (tmp_path / "misuses.py").write_text("\n".join(["from python_stubs import town", *MISUSES]))
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "."]
    report = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    places = {line.partition(": error")[0] for line in report.splitlines() if ": error" in line}
    assert places == {f"misuses.py:{line}" for line in range(2, len(MISUSES) + 2)}, report


def test_right_uses_run_and_wrong_ones_raise(monkeypatch):
    module = ilk.load(MODULES["python_stubs"])
    monkeypatch.setitem(sys.modules, "python_stubs", module)
    exec(USES, {})
    for line in MISUSES:
        with pytest.raises((TypeError, AttributeError)):
            exec(line, {"town": module.town})


def test_an_unknown_namespace_is_named():
    failed = subprocess.run(
        [TOOL, "stubs", MODULES["python_stubs"], "--namespace", "twon"], capture_output=True, text=True
    )
    assert (failed.returncode, failed.stdout) == (1, "")
    assert 'no namespace "twon"; did you mean "town"?' in failed.stderr


def make_package(folder, monkeypatch, name, namespace):
    (folder / name).mkdir()
    (folder / name / "model.so").symlink_to(MODULES["python_stubs"])
    (folder / name / "__init__.py").write_text(
        f"import ilk\nilk.load_as(__name__, 'model.so', {namespace!r})\nextra = 1"
    )
    (folder / name / "helpers.py").write_text("from . import Point")
    monkeypatch.syspath_prepend(folder)


def test_a_package_takes_the_names_of_a_namespace_and_matches_its_stub(tmp_path, monkeypatch):
    make_package(tmp_path, monkeypatch, "village", "town")
    village = importlib.import_module("village")
    town = ilk.load(MODULES["python_stubs"]).town
    stub = ast.parse(stub_of("python_stubs", "--namespace", "town"))
    assert compare(stub.body, village, village, "village") == set(village.__all__)
    assert village.extra == 1
    assert importlib.import_module("village.helpers").Point is town.Point
    assert importlib.import_module("village.sums").total([1, 2]) == 2
    village.population = 8
    assert town.population == 8
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("village.Point")


def test_a_package_cannot_take_the_names_of_a_class(tmp_path, monkeypatch):
    make_package(tmp_path, monkeypatch, "hamlet", "town::Point")
    with pytest.raises(ImportError, match="no namespace 'town::Point'"):
        importlib.import_module("hamlet")
