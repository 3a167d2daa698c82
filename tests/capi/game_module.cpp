#include <functional>
#include <map>
#include <stdexcept>
#include <vector>

#include <ilk/describe.hpp>

namespace {

enum class Team { red, blue = 5 };

struct Entity {
  int id = 7;
};

struct Player : Entity {
  int hp = 100;
  double speed = 1.5;
  std::uint8_t level = 1;
  std::string name = "Ann";
  std::vector<int> scores{3, 1, 2};
  std::map<std::string, int> bag{{"rope", 2}};

  int heal(int amount, int times) { return hp += amount * times; }
  int fall(int depth) const { return depth > 3 ? throw std::out_of_range("too deep") : hp; }
};

int twice(const std::function<int(int)>& step, int start) { return step(step(start)); }

Entity* swap_in(Entity* old, const char*, std::size_t) { return old; }

}  // namespace

ILK_MODULE(game, m) {
  m.enumeration<Team>("game::Team").value("red", Team::red).value("blue", Team::blue);
  m.type<Entity>("game::Entity", ilk::skip_hidden).field<&Entity::id>("id", ilk::required);
  m.type<Player>("game::Player")
      .base<Entity>()
      .field<&Player::hp>("hp")
      .field<&Player::speed>("speed", ilk::doc("Metres a second"), ilk::range(0.0, 9.0))
      .field<&Player::level>("level")
      .field<&Player::name>("name")
      .field<&Player::scores>("scores")
      .field<&Player::bag>("bag", ilk::omit_empty, ilk::borrowed)
      .method<&Player::heal>("heal", "amount", "times")
      .method<&Player::fall>("fall", "depth");
  m.function<&twice>("game::twice");
  m.function<&swap_in>("game::swap_in", ilk::owned, ilk::parameter("old", ilk::adopts), "text",
                       ilk::parameter("bytes", ilk::length_of("text")));
}
