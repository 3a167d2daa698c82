// The generic algorithms beside what the compiler writes, and paths. The first give the time for one element.
#include <cstddef>
#include <string>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

#include "harness.hpp"

namespace bench {
namespace {

struct Parcel {
  int number;
  double weight;
  std::string street;
  std::vector<int> stops;

  bool operator==(const Parcel&) const = default;
};

struct Depot {
  std::vector<Parcel> parcels;

  bool operator==(const Depot&) const = default;
};

}  // namespace
}  // namespace bench

ILK_MODULE(parcels, m) {
  using bench::Depot, bench::Parcel;
  m.type<Parcel>("Parcel")
      .field<&Parcel::number>("number")
      .field<&Parcel::weight>("weight")
      .field<&Parcel::street>("street")
      .field<&Parcel::stops>("stops");
  m.type<Depot>("Depot").field<&Depot::parcels>("parcels");
}

static void load_parcels() { ILK_LOAD(parcels).value(); }

namespace bench {
namespace {

constexpr Shape every_parcel{.items = 1000};

Depot full_depot() {
  load_parcels();
  Depot depot;
  for (int number = 0; depot.parcels.size() < every_parcel.items; ++number)
    depot.parcels.push_back({number, number * 0.5, "street " + std::to_string(number), {1, number, 3}});
  return depot;
}

BENCH(generic_equal, operator) {
  const Depot a = full_depot(), b = a;
  measure(state, [&](std::size_t) { return a == b; }, equals(true), every_parcel);
}

BENCH(generic_equal, ilk) {
  const Depot a = full_depot(), b = a;
  auto compare = [&](std::size_t) { return ilk::deep_equal(ilk::View(a), ilk::View(b)).value(); };
  measure(state, compare, equals(true), every_parcel);
}

BENCH(generic_copy, constructor) {
  const Depot depot = full_depot();
  measure(state, [&](std::size_t) { return depot; }, equals(depot), every_parcel);
}

BENCH(generic_copy, ilk) {
  const Depot depot = full_depot();
  auto is_equal = [&](const ilk::Value& copy, std::size_t) { return copy.as<const Depot&>().value() == depot; };
  measure(state, [&](std::size_t) { return ilk::deep_copy(ilk::View(depot)).value(); }, is_equal, every_parcel);
}

BENCH(get_by_path, by_steps) {
  const Depot depot = full_depot();
  const ilk::View view(depot);
  const std::string list = "parcels", field = "weight";
  auto get = [&](std::size_t) { return view.field(list).value().index(7).value().get<double>(field).value(); };
  measure(state, get, equals(depot.parcels[7].weight));
}

BENCH(get_by_path, ilk) {
  const Depot depot = full_depot();
  const ilk::View view(depot);
  const std::string path = "parcels[7].weight";
  measure(state, [&](std::size_t) { return view.get<double>(path).value(); }, equals(depot.parcels[7].weight));
}

}  // namespace
}  // namespace bench
