// A reloadable module. Its second build renames one field and adds another.
#include <memory>
#include <vector>

#include <ilk/describe.hpp>

namespace garden {

struct Plant {
#if BUILD == 1
  int height = 1;
#else
  int leaves = 2;
  int size = 1;
#endif
};

struct Bed {
  std::shared_ptr<Plant> favourite = std::make_shared<Plant>();
  std::vector<std::shared_ptr<Plant>> plants{favourite};
};

}  // namespace garden

ILK_MODULE(garden, m) {
  using namespace garden;
#if BUILD == 1
  m.type<Plant>("garden::Plant").field<&Plant::height>("height");
#else
  m.type<Plant>("garden::Plant")
      .field<&Plant::leaves>("leaves")
      .field<&Plant::size>("size", ilk::former_name("height"));
#endif
  m.type<Bed>("garden::Bed").field<&Bed::favourite>("favourite").field<&Bed::plants>("plants");
}
