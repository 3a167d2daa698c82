"""Libraries that nobody here wrote, and shims that nobody wrote, through modules that `ilk build` makes."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import ilk
import pytest

MODULES = Path(os.environ["ILK_TEST_MODULES"])
FEED = Path(__file__).parents[2] / "examples" / "feed"
needs_tool = pytest.mark.skipif("ILK_TEST_TOOL" not in os.environ, reason="`ilk build` needs GCC 16")


def build(module, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    command = [os.environ["ILK_TEST_TOOL"], "build", *arguments, "-o", MODULES / module]
    subprocess.run(command, env=environment, check=True)
    return ilk.load(MODULES / module)


def test_the_demo_prints_the_feed():
    command = [sys.executable, FEED / "read_feed.py", MODULES / "pugi.so", FEED / "feed.xml"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert (len(lines), lines[1]) == (4, "  2026-11-16  North Pier waiting room & café reopen")


@needs_tool
def test_pugixml_walks_and_edits_a_document_that_only_its_nodes_keep():
    pugi = ilk.load(MODULES / "pugi.so").pugi
    document = pugi.xml_document()
    assert document.load_string("<fleet><boat crew='2'>Tern</boat><boat crew='5'>Skua</boat><raft/></fleet>")
    fleet, found = document.child("fleet"), document.select_nodes("//boat[@crew > 3]")
    del document
    gc.collect()

    assert [node.name() for node in fleet] == ["boat", "boat", "raft"]
    assert [boat.attribute("crew").as_int() for boat in fleet.children("boat")] == [2, 5]
    assert [each.node().text().get() for each in found] == ["Skua"]
    for node in fleet:
        if node.name() == "boat":
            fleet.remove_child(node)
    fleet.child("raft").append_attribute("crew").set_value(1)
    fleet.append_child("buoy").text().set("red")

    class Writer(pugi.xml_writer):
        written = 0

        def write(self, _data, size):
            self.written += size

    class Walker(pugi.xml_tree_walker):
        def for_each(self, node):
            seen.append((self.depth(), node))
            return True

    seen, writer = [], Writer()
    fleet.traverse(Walker())
    fleet.print(writer, "", pugi.format_raw)
    del fleet, found, node
    assert [(depth, node.name() or node.value()) for depth, node in seen] == [(0, "raft"), (0, "buoy"), (1, "red")]
    assert writer.written == len('<fleet><raft crew="1"/><buoy>red</buoy></fleet>')


@needs_tool
def test_tinyxml2_walks_and_edits_a_document_that_only_its_nodes_keep():
    xml = build("tinyxml2.so", "tinyxml2.h", "-l", "tinyxml2").tinyxml2
    document = xml.XMLDocument()
    assert document.Parse("<fleet><boat crew='2'/><boat crew='5'/></fleet>") is xml.XML_SUCCESS
    fleet = document.RootElement()
    assert fleet.GetDocument() is document
    fleet.InsertEndChild(document.NewElement("raft")).SetAttribute("crew", 1)
    del document
    gc.collect()

    crews, boat = [], fleet.FirstChildElement()
    while boat is not None:
        crews.append(boat.IntAttribute("crew"))
        boat = boat.NextSiblingElement()
    fleet.DeleteChild(fleet.FirstChild())
    printer = xml.XMLPrinter(None, True)
    fleet.Accept(printer)
    assert (crews, printer.CStr()) == ([2, 5, 1], '<fleet><boat crew="5"/><raft crew="1"/></fleet>')


@needs_tool
@pytest.mark.skipif(not Path("/usr/include/box2d/box2d.h").exists(), reason="Box2D is not installed")
def test_a_box2d_body_falls_and_a_listener_hears_it_land():
    b2 = build("box2d.so", "box2d/box2d.h", "--from", "box2d", "-l", "box2d")
    landings = []

    class Listener(b2.b2ContactListener):
        def BeginContact(self, contact):
            landings.append({contact.GetFixtureA().GetBody(), contact.GetFixtureB().GetBody()})

    world = b2.b2World((0, -10))
    world.SetContactListener(Listener())
    definition, circle = b2.b2BodyDef(), b2.b2CircleShape()
    circle.m_radius = 0.5
    ground = world.CreateBody(definition)
    definition.type, definition.position.y = b2.b2_dynamicBody, 10
    body = world.CreateBody(definition)
    for each in (ground, body):
        each.CreateFixture(circle, 1.0)
    del world
    gc.collect()

    for _ in range(60):
        body.GetWorld().Step(1 / 60, 8, 3)
    assert (body.GetPosition().y, landings) == (pytest.approx(4.9167, abs=1e-4), [])
    for _ in range(60):
        body.GetWorld().Step(1 / 60, 8, 3)
    assert landings[0] == {ground, body}


@needs_tool
def test_a_subclass_overrides_every_sort_of_virtual_function():
    jobs = ilk.load(MODULES / "tool_jobs.so").jobs

    class Chore(jobs.Job):
        def run(self, size):
            size.width = 4
            return self.spare()

        def cost(self, what):
            return super().cost(what) + 1

        def title(self):
            return "".join(["chore"] * 9)

        def limit(self):
            return jobs.Size(3)

        def next(self):
            return None

        def grow(self, size):
            size.width += 5
            return size

        def __call__(self, number):
            return -number

        def __bool__(self):
            return False

        def prepare(self):
            return super().prepare() + 1

        def finish(self):
            return 7

    caller = jobs.Caller(Chore(21))
    assert (caller.run(), caller.costs(), caller.title(), caller.limit()) == (24, 405, "chore" * 9, 3)
    assert (caller.is_last(), caller.grown(), caller.applied(), caller.truth()) == (True, 6, -4, False)
    assert (caller.perform(), jobs.name_and_delete(Chore())) == (207, "nameless")
