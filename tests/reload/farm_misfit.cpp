// A build of the farm in which a class that the host uses has another layout.
#include <ilk/describe.hpp>

namespace farm {
struct Weather {
  float rain = 0;
};
}  // namespace farm

ILK_MODULE(farm, m) { m.type<farm::Weather>("farm::Weather").field<&farm::Weather::rain>("rain"); }
