// The simulation. Change it while the host runs, and rebuild: `./dev build orbits_plugin`. A new field appears in the
// panel with its initial value, and all else goes on from where it was.
#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <ilk/describe.hpp>

#include "canvas.hpp"

namespace orbits {

struct Vec2 {
  float x = 0, y = 0;

  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
};

struct Colour {
  float red = 1, green = 1, blue = 1;
};

struct Motion {
  Vec2 position;
  Vec2 velocity;
};

struct Body {
  std::string name = "Comet";
  Colour colour;
  [[= ilk::range(0, 20)]] float mass = 0.01F;
  [[= ilk::range(0.05, 1)]] float radius = 0.1F;
  [[= ilk::doc("Its radius, as a multiple of the body's.")]] std::optional<float> ring;
  Motion motion{{-9, 0}, {0, 0.7F}};
};

struct Force {
  virtual ~Force() = default;
  virtual Vec2 operator()(const Motion& motion) const = 0;
};

struct[[= ilk::doc("Slows everything down, so that it spirals in.")]] Drag : Force {
  [[= ilk::range(0, 0.2)]] float strength = 0.02F;

  Vec2 operator()(const Motion& motion) const override { return motion.velocity * -strength; }
};

struct[[= ilk::doc("Pushes everything one way.")]] Wind : Force {
  Vec2 push{0.01F, 0};

  Vec2 operator()(const Motion&) const override { return push; }
};

enum Layers : unsigned { trails = 1, glow = 2, names = 4, dust = 8 };

struct World {
  bool paused = false;
  [[ = ilk::range(0, 4), = ilk::doc("Seconds of the world for each real one.") ]] float speed = 1;
  [[= ilk::range(0, 3)]] float gravity = 1;
  [[= ilk::read_only]] float age = 0;
  Layers show = Layers(trails | glow | names | dust);
  std::vector<Body> bodies;
  std::vector<std::shared_ptr<Force>> forces;
  std::vector<Motion> grains;

  [[= ilk::doc("Adds a body on a circular orbit.")]] void add_planet(const std::string& name,
                                                                     [[= ilk::range(1, 10)]] float distance);
  [[= ilk::doc("Adds a ring of dust.")]] void add_belt([[= ilk::range(1, 10)]] float distance,
                                                       [[= ilk::range(100, 20'000)]] int count);
};

namespace detail {

Motion circling(const World& world, float distance, float angle) {
  const Body centre = world.bodies.empty() ? Body() : world.bodies.front();
  const Vec2 outward{std::cos(angle), std::sin(angle)};
  const float speed = std::sqrt(world.gravity * centre.mass / distance);
  return {centre.motion.position + outward * distance, Vec2{-outward.y, outward.x} * speed};
}

/// The first body holds still, and the others pull on it no more than dust does.
void advance(const World& world, Motion& motion, float seconds, const Body* self = nullptr) {
  if (self == world.bodies.data() && self) return;
  motion.position = motion.position + motion.velocity * (seconds / 2);
  for (const Body& body : world.bodies) {
    const Vec2 towards = body.motion.position - motion.position;
    const float squared = towards.x * towards.x + towards.y * towards.y + 0.02F;
    if (&body != self)
      motion.velocity =
          motion.velocity + towards * (seconds * world.gravity * body.mass / (squared * std::sqrt(squared)));
  }
  for (const std::shared_ptr<Force>& force : world.forces) {
    if (force) motion.velocity = motion.velocity + (*force)(motion)*seconds;
  }
  motion.position = motion.position + motion.velocity * (seconds / 2);
}

Canvas::Ink ink(Colour colour, float opacity) { return {colour.red, colour.green, colour.blue, opacity}; }

/// Runs time backwards, so that the trail answers to an edit at once.
void draw_trail(const World& world, const Body& body, Canvas& canvas) {
  constexpr int length = 160;
  Motion past = body.motion;
  for (int left = length; left > 0; --left) {
    const Vec2 from = past.position;
    const float distance = std::hypot(from.x, from.y);
    advance(world, past, -0.01F * (0.5F + distance), &body);
    canvas.line(from.x, from.y, past.position.x, past.position.y, ink(body.colour, 0.8F * left / length));
  }
}

void draw_body(const World& world, const Body& body, Canvas& canvas) {
  const auto [x, y] = body.motion.position;
  for (int halo = 1; halo <= 24 && (world.show & glow); ++halo)
    canvas.disc(x, y, body.radius * (1 + 0.0045F * halo * halo), ink(body.colour, 0.022F));
  canvas.disc(x, y, body.radius, ink(body.colour, 1));
  for (int part = 0; part < 32 && body.ring; ++part) {
    const float reach = body.radius * *body.ring, from = part * std::numbers::pi_v<float> / 16, to = from + 0.2F;
    canvas.line(x + reach * std::cos(from), y + reach * 0.4F * std::sin(from + 0.6F), x + reach * std::cos(to),
                y + reach * 0.4F * std::sin(to + 0.6F), ink({}, 0.7F));
  }
  if (world.show & names) canvas.label(x + body.radius + 0.15F, y - body.radius, body.name, ink(body.colour, 0.9F));
}

}  // namespace detail

void World::add_planet(const std::string& name, float distance) {
  Body planet;
  planet.name = name;
  planet.motion = detail::circling(*this, distance, 2.4F * bodies.size());
  bodies.push_back(planet);
}

void World::add_belt(float distance, int count) {
  std::mt19937 random(grains.size());
  std::normal_distribution<float> spread(distance, 0.04F * distance);
  std::uniform_real_distribution<float> angle(0, 2 * std::numbers::pi_v<float>);
  for (; count > 0; --count) grains.push_back(detail::circling(*this, spread(random), angle(random)));
}

World make_world() {
  World world;
  world.bodies.push_back({"Sun", {1, 0.8F, 0.4F}, 10, 0.6F, {}, {}});
  const auto add = [&](const char* name, Colour colour, float distance, float radius) {
    world.add_planet(name, distance);
    world.bodies.back().colour = colour;
    world.bodies.back().radius = radius;
  };
  add("Ember", {1, 0.45F, 0.35F}, 2.2F, 0.12F);
  add("Tide", {0.35F, 0.7F, 1}, 3.6F, 0.2F);
  add("Opal", {0.8F, 0.6F, 1}, 8.2F, 0.28F);
  world.bodies.back().ring = 2.0F;
  world.add_belt(5.8F, 4000);
  return world;
}

void step(World& world, float seconds) {
  if (world.paused) return;
  seconds *= world.speed;
  world.age += seconds;
  for (Body& body : world.bodies) detail::advance(world, body.motion, seconds, &body);
  for (Motion& grain : world.grains) detail::advance(world, grain, seconds);
}

void draw(const World& world, Canvas& canvas) {
  for (const Motion& grain : world.grains) {
    if (world.show & dust) canvas.speck(grain.position.x, grain.position.y, {0.75F, 0.8F, 0.9F, 0.4F});
  }
  for (const Body& body : world.bodies) {
    if (world.show & trails) detail::draw_trail(world, body, canvas);
  }
  for (const Body& body : world.bodies) detail::draw_body(world, body, canvas);
}

}  // namespace orbits

ILK_MODULE(orbits_plugin, m) { m.reflect<^^orbits>(); }
