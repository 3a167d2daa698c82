"""Python contact listeners that Box2D calls, with no C++ written."""

import os
import subprocess
from pathlib import Path

import ilk
import pytest

pytestmark = pytest.mark.skipif("ILK_TEST_TOOL" not in os.environ, reason="ilk build needs GCC 16")


@pytest.fixture(scope="module")
def box2d():
    """The tool's own tests build the same file, so one of the two finds it up to date."""
    if not Path("/usr/include/box2d/box2d.h").exists():
        pytest.skip("Box2D is not installed")
    module = Path(os.environ["ILK_TEST_MODULES"]) / "box2d.so"
    arguments = ["box2d/box2d.h", "--from", "box2d", "-l", "box2d", "-o", module]
    environment = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
    subprocess.run([os.environ["ILK_TEST_TOOL"], "build", *arguments], check=True, env=environment)
    return ilk.load(module)


def drop_a_ball(box2d, listener):
    """Gives the height of a ball two seconds after it was let go above the ground."""
    world = box2d.b2World(box2d.b2Vec2(0, -10))
    world.SetContactListener(listener)
    ground = box2d.b2PolygonShape()
    ground.SetAsBox(5, 0.5)
    world.CreateBody(box2d.b2BodyDef()).CreateFixture(ground, 0)
    definition = box2d.b2BodyDef()
    definition.type = box2d.b2_dynamicBody
    definition.position.y = 3
    ball = world.CreateBody(definition)
    circle = box2d.b2CircleShape()
    circle.m_radius = 0.5
    ball.CreateFixture(circle, 1)
    for _ in range(120):
        world.Step(1 / 60, 8, 3)
    return ball.GetPosition().y


def test_box2d_calls_a_python_contact_listener(box2d):
    class Listener(box2d.b2ContactListener):
        def __init__(self):
            super().__init__()
            self.heights = []

        def BeginContact(self, contact):
            self.heights.append(contact.GetFixtureB().GetBody().GetPosition().y)

    listener = Listener()
    assert drop_a_ball(box2d, listener) == pytest.approx(1, abs=0.03)
    assert listener.heights == [pytest.approx(1, abs=0.15)]


def test_a_listener_can_change_the_contact(box2d):
    class Ghost(box2d.b2ContactListener):
        def PreSolve(self, contact, old_manifold):
            contact.SetEnabled(False)

    assert drop_a_ball(box2d, Ghost()) < -10
