"""ilk from Python: the wheel, pip from a git URL, and a module in a wheel of its own."""

import os
import re
import shutil

import pytest
from conftest import CHECKOUT, build, run

MAIN_JOB = """
import sys, ilk
Order = ilk.load(sys.argv[1]).shop.Order
order = ilk.from_json(Order, '{"item": "tea", "count": 2}')
order.add(3)
database = ilk.Database(":memory:")
database.create_table("orders", Order)
database.insert("orders", order)
print(ilk.to_json(database.query(Order, "SELECT * FROM orders")[0]))
"""

GEOMETRY_JOB = """
import geometry
from geometry import Path, Point

path = Path([Point(0, 0), Point(x=3, y=4)])
print(path.length(), round(geometry.units.to_feet(path.points[1].x), 2))
"""


@pytest.fixture(params=["from_wheel", "from_git"])
def venv(request):
    return request.getfixturevalue(request.param)


def test_a_header_becomes_a_module_that_python_and_a_cmake_host_use(venv, project, programs, tmp_path):
    run(venv.ilk, "build", project / "shop.hpp", "-o", tmp_path / "shop.so")
    assert venv.execute(MAIN_JOB, tmp_path / "shop.so") == '{"item":"tea","count":5}\n'
    assert run(programs / "host", tmp_path / "shop.so") == "5 tea\n"


def test_the_wheel_carries_every_library_but_the_run_time(from_wheel):
    package = from_wheel.packages / "ilk"
    binaries = [*package.glob("_ilk*.so"), package / "bin/ilk", *package.glob("lib/libilk*")]
    found = re.findall(r"(\S+) => (.*)", run("ldd", *binaries))
    assert any(name.startswith("libsqlite3") for name, _ in found)
    outside = {name.partition(".")[0] for name, path in found if not path.startswith(str(package))}
    assert outside <= {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++"}


def test_a_host_can_be_built_against_the_wheel(from_wheel, project, tmp_path):
    build(project, tmp_path, f"-DCMAKE_PREFIX_PATH={from_wheel.packages / 'ilk'}", "-DCOMPONENTS=json;sql")
    assert run(tmp_path / "store", tmp_path / "shop.so") == '{"item":"tea","count":5}\n'


def test_a_host_that_embeds_python_shares_one_registry_with_the_wheel(from_wheel, programs):
    code = f"import ilk; ilk.load({str(programs / 'shop.so')!r})"
    assert run(programs / "embedder", code, env=os.environ | {"PYTHONPATH": str(from_wheel.packages)}) == "5\n"


def test_a_module_ships_in_its_own_wheel_with_a_stub(from_wheel, work, tmp_path):
    source = shutil.copytree(CHECKOUT / "examples/wheel", work / "geometry-source")
    from_wheel.pip("wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    shutil.rmtree(source)
    from_wheel.pip("install", *tmp_path.glob("geometry-1.0-py3-none-*.whl"))
    assert from_wheel.execute(GEOMETRY_JOB) == "5.0 9.84\n"
    run(from_wheel.python, "-m", "mypy", "--strict", "-c", GEOMETRY_JOB, cwd=tmp_path)
