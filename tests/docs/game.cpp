// The manual's game.so. No test names these classes in C++, so that a reload can replace them.

#include <string>

#include <ilk/describe.hpp>

namespace game {

struct Player {
  std::string name;
  int hp = 100;
  double position = 0;

  void heal(int amount) { hp += amount; }
  void move(double distance, bool run) { position += run ? 2 * distance : distance; }
};

struct World {
  int steps = 0;

  void step() { ++steps; }
};

struct Angle {
  float radians = 0;
};

struct Turret {
  Angle heading;
};

}  // namespace game

ILK_MODULE(game, m) {
  using namespace game;
  m.type<Player>("game::Player")
      .field<&Player::name>("name")
      .field<&Player::hp>("hp")
      .field<&Player::position>("position")
      .method<&Player::heal>("heal", "amount")
      .method<&Player::move>("move", "distance", ilk::parameter("run", ilk::default_value(false)));
  m.type<World>("game::World").field<&World::steps>("steps").method<&World::step>("step");
  m.type<Angle>("game::Angle").field<&Angle::radians>("radians");
  m.type<Turret>("game::Turret").field<&Turret::heading>("heading");
}
