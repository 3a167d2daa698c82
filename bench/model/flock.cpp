// A reloadable module, whose classes the benchmark reaches only by name.
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <ilk/describe.hpp>

namespace aviary {

enum class Mood { calm, hungry, alarmed };

struct Bird {
  std::size_t id = 0;
  double x = 0;
  double y = 0;
  Mood mood = Mood::calm;
  std::string name;
};

struct Flock {
  std::vector<Bird> birds;
  std::vector<std::shared_ptr<Bird>> pairs;  // It has each of its birds twice.

  void add_birds(std::size_t count) {
    for (std::size_t id = 0; id < count; ++id) birds.push_back(hatch(id));
  }
  void add_pairs(std::size_t count) {
    for (std::size_t id = 0; id < count; ++id) pairs.insert(pairs.end(), 2, std::make_shared<Bird>(hatch(id)));
  }

  /// A deep copy with the same sharing, written by hand.
  [[nodiscard]] Flock copy() const {
    Flock made{birds, {}};
    std::unordered_map<const Bird*, std::shared_ptr<Bird>> copies;
    made.pairs.reserve(pairs.size());
    for (const std::shared_ptr<Bird>& bird : pairs) {
      std::shared_ptr<Bird>& known = copies[bird.get()];
      if (!known) known = std::make_shared<Bird>(*bird);
      made.pairs.push_back(known);
    }
    return made;
  }

  /// How many birds are as they were hatched, and shared as they were.
  [[nodiscard]] std::size_t count_intact() const {
    std::size_t count = 0;
    for (std::size_t id = 0; id < birds.size(); ++id) count += is_intact(birds[id], id);
    for (std::size_t id = 0; id < pairs.size() / 2; ++id)
      count += is_intact(*pairs[2 * id], id) && pairs[2 * id] == pairs[2 * id + 1];
    return count;
  }

 private:
  static Bird hatch(std::size_t id) { return {id, 0.5 * id, 2.0 * id, Mood(id % 3), "bird " + std::to_string(id)}; }
  static bool is_intact(const Bird& bird, std::size_t id) {
    const Bird model = hatch(id);
    return bird.id == id && bird.x == model.x && bird.y == model.y && bird.mood == model.mood &&
           bird.name == model.name;
  }
};

}  // namespace aviary

ILK_MODULE(flock, m) {
  using namespace aviary;
  m.enumeration<Mood>("aviary::Mood")
      .value("calm", Mood::calm)
      .value("hungry", Mood::hungry)
      .value("alarmed", Mood::alarmed);
  m.type<Bird>("aviary::Bird")
      .field<&Bird::id>("id")
      .field<&Bird::x>("x")
      .field<&Bird::y>("y")
      .field<&Bird::mood>("mood")
      .field<&Bird::name>("name");
  m.type<Flock>("aviary::Flock")
      .field<&Flock::birds>("birds")
      .field<&Flock::pairs>("pairs")
      .method<&Flock::add_birds>("add_birds")
      .method<&Flock::add_pairs>("add_pairs")
      .method<&Flock::copy>("copy")
      .method<&Flock::count_intact>("count_intact");
}
