#include <map>
#include <stdexcept>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace farm {

enum class Breed { leghorn, silkie };

struct Hen {
  std::string name;
  Breed breed = Breed::leghorn;
};

struct Barn {
  std::string name;
  std::vector<Hen> hens;
  std::map<std::string, double> feed;
};

struct Lead {
  Hen* hen = nullptr;
};

struct Crate {
  ilk::Value content;
};

struct Label {
  ilk::String title;
  ilk::Data stamp;
  ilk::Array items;
  ilk::Dict notes;
};

struct Dozen {
  int eggs = 0;

  [[nodiscard]] int to_data() const { return eggs; }
  static Dozen from_data(int eggs) { return eggs <= 12 ? Dozen{eggs} : throw std::invalid_argument("too many"); }
};

static ilk::Value goblin_class() {
  static const ilk::Class goblin =
      ilk::make_class("JsonGoblin", {}, {ilk::slots({{"hp", ilk::type_of<int>()}, "__dict__"})}).value();
  return goblin;
}

}  // namespace farm

ILK_MODULE(json, m) {
  using namespace farm;
  m.enumeration<Breed>("farm::Breed").value("leghorn", Breed::leghorn).value("silkie", Breed::silkie);
  m.type<Hen>("farm::Hen").field<&Hen::name>("name").field<&Hen::breed>("breed");
  m.type<Barn>("farm::Barn").field<&Barn::name>("name").field<&Barn::hens>("hens").field<&Barn::feed>("feed");
  m.type<Lead>("farm::Lead").field<&Lead::hen>("hen");
  m.type<Crate>("farm::Crate").field<&Crate::content>("content");
  m.type<Label>("farm::Label")
      .field<&Label::title>("title")
      .field<&Label::stamp>("stamp")
      .field<&Label::items>("items")
      .field<&Label::notes>("notes");
  m.type<Dozen>("farm::Dozen").method<&Dozen::to_data>("to_data").method<&Dozen::from_data>("from_data");
  m.function<&goblin_class>("farm::goblin_class");
}
