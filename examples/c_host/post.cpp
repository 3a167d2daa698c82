// A module in C++. It has never heard of the C module, and takes any parcel that has a weight and a `paid` method.
#include <stdexcept>
#include <string>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace post {

struct Stamp {
  std::string picture;
  int cents = 0;
};

struct Van {
  std::vector<ilk::Value> parcels;

  void load(const ilk::Value& parcel) {
    const int paid = parcel.call("paid").value().as<int>().value();
    if (paid < parcel.get<double>("weight").value() * 100) throw std::runtime_error("postage is due");
    parcels.push_back(parcel);
  }
};

}  // namespace post

ILK_MODULE(post, m) {
  m.type<post::Stamp>("post::Stamp").field<&post::Stamp::picture>("picture").field<&post::Stamp::cents>("cents");
  m.type<post::Van>("post::Van").field<&post::Van::parcels>("parcels").method<&post::Van::load>("load", "parcel");
}
