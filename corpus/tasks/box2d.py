"""The manual's "Hello Box2D": a box falls onto the ground. A listener that is written in Python sees it land."""

import sys
from typing import Any

import ilk

b2: Any = ilk.load(sys.argv[1])


class Landings(b2.b2ContactListener):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.heights: list[float] = []

    def BeginContact(self, contact: Any) -> None:
        self.heights.append(contact.GetFixtureB().GetBody().GetPosition().y)


world = b2.b2World(b2.b2Vec2(0, -10))
landings = Landings()
world.SetContactListener(landings)

ground_definition = b2.b2BodyDef()
ground_definition.position.Set(0, -10)
slab = b2.b2PolygonShape()
slab.SetAsBox(50, 10)
world.CreateBody(ground_definition).CreateFixture(slab, 0)

definition = b2.b2BodyDef()
definition.type = b2.b2_dynamicBody
definition.position.Set(0, 4)
body = world.CreateBody(definition)
square = b2.b2PolygonShape()
square.Set([b2.b2Vec2(x, y) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]], 4)
fixture = b2.b2FixtureDef()
fixture.shape, fixture.density, fixture.friction = square, 1, 0.3
body.CreateFixture(fixture)

for _ in range(60):
    world.Step(1 / 60, 6, 2)

assert round(body.GetPosition().y, 2) == 1.01
assert len(landings.heights) == 1
assert landings.heights[0] < 1.1
