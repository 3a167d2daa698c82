#include <ilk/ilk.hpp>

#include "run.hpp"

namespace tool_test {
namespace {

TEST(Box2D, ABodyFallsForOneSecond) {
  // The Python tests build the same file, so one of the two finds it up to date.
  const std::string file = ILK_TEST_MODULES "/box2d.so";
  ASSERT_THAT(run_ilk({"build", "box2d/box2d.h", "--from", "box2d", "-l", "box2d", "-o", file}), Succeeds());
  const ilk::Module box2d = ilk::load(file).value();
  const ilk::Value gravity = box2d.type("b2Vec2").value().create(0.0f, -10.0f).value();
  const ilk::Value world = box2d.type("b2World").value().create(gravity).value();
  const ilk::Value definition = box2d.type("b2BodyDef").value().create().value();
  definition.set("type", box2d.get("b2_dynamicBody").value()).value();
  definition.set("position.y", 10).value();
  const ilk::Value body = world.call("CreateBody", definition).value();
  const ilk::Value circle = box2d.type("b2CircleShape").value().create().value();
  circle.set("m_radius", 0.5).value();
  body.call("CreateFixture", circle, 1.0f).value();  // A body with no mass does not fall.

  for (int step = 0; step < 60; ++step) world.call("Step", 1.0f / 60, 8, 3).value();

  EXPECT_NEAR(body.call("GetPosition").value().get<float>("y").value(), 4.9167, 0.0001);
}

}  // namespace
}  // namespace tool_test
