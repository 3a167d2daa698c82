"""Runs the Python blocks of the manual's reference pages, which tests/docs extracts."""

import ctypes
import importlib
import json
import os
import shutil
from pathlib import Path

import ilk
import numpy
import pytest
from test_contact_listener import box2d  # noqa: F401

MODULES = Path(os.environ["ILK_TEST_MODULES"])
BLOCKS = MODULES / "docs"
FEED = Path(__file__).resolve().parents[2] / "examples/feed/feed.xml"

needs_tool = pytest.mark.skipif("ILK_TEST_TOOL" not in os.environ, reason="ilk build needs GCC 16")


def run(block, **context):
    """Gives the names that the block leaves behind."""
    names = {"ilk": ilk, "__name__": "manual", **context}
    exec(compile((BLOCKS / block).read_text(), BLOCKS / block, "exec"), names)
    return names


@pytest.fixture(autouse=True)
def in_a_folder_of_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pugi.so").symlink_to(MODULES / "pugi.so")
    Path("feed.xml").symlink_to(FEED)


@pytest.fixture
def shop():
    return ilk.load(BLOCKS / "shop.so").shop


@needs_tool
def test_a_feed_is_read(capsys):
    run("python/intro.python")
    assert capsys.readouterr().out.splitlines()[1] == "North Pier waiting room & café reopen"


def test_containers_write_through(shop):
    bag, fleet = shop.Bag(), shop.Fleet(boats=[shop.Boat()])
    run("python/containers.python", bag=bag, fleet=fleet, numpy=numpy)
    assert (list(bag.items), fleet.boats[0].name) == ([0, 0], "Tern")


@needs_tool
def test_a_listener_that_only_the_world_holds_is_called(box2d, capsys):  # noqa: F811
    world = box2d.b2World(box2d.b2Vec2(0, 0))
    run("python/subclasses.python", box2d=box2d, world=world)
    definition, circle = box2d.b2BodyDef(), box2d.b2CircleShape()
    definition.type, circle.m_radius = box2d.b2_dynamicBody, 1
    for _ in range(2):
        world.CreateBody(definition).CreateFixture(circle, 1)
    world.Step(1 / 60, 8, 3)
    assert "b2Vec2" in capsys.readouterr().out


def test_a_result_comes_through_a_ref(shop, capsys):
    run("pointers/from-python.python", crate=shop.Crate(weight=12))
    assert capsys.readouterr().out == "12\n"


def test_orders_go_through_json(shop):
    Path("orders.json").write_text('[{"lines": [{"item": "nut", "colour": "brown"}]}]')
    names = run("json/from-python.python", shop=shop, Path=Path, order=shop.Order(lines=[("fig", 2)]))
    assert json.loads(names["text"]) == {"lines": [{"item": "fig", "qty": 2}]}
    assert names["order"].lines[0].qty == 2
    assert names["orders"][0].lines[0].item == "nut"


def test_ctypes_reaches_the_c_api():
    assert run("c-api/from-other-languages.python", ctypes=ctypes)["ilk"].ilk_int32(5).payload == 5


def test_the_import_for_a_type_checker_still_loads_the_module():
    assert run("stubs/intro.python")["pugi"].xml_document().child("feed").empty()


def test_a_package_takes_the_names_of_a_module(tmp_path, monkeypatch):
    Path("geometry").mkdir()
    shutil.copy(BLOCKS / "installing/a-module-in-its-own-wheel.python", "geometry/__init__.py")
    shutil.copy(BLOCKS / "shop.so", "geometry/geometry.so")
    monkeypatch.syspath_prepend(tmp_path)
    assert importlib.import_module("geometry").Point(x=2).x == 2
    assert importlib.import_module("geometry.units").foot == 0.3048
