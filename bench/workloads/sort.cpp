// Sorting structs by one field. The rows give the time for one element.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>
#include <ilk/reflect/algorithms.hpp>

#include "harness.hpp"

namespace bench {
namespace {

struct Order {
  int id;
  double price;
  std::string customer;

  bool operator==(const Order&) const = default;
};

using Orders = std::vector<Order>;

}  // namespace
}  // namespace bench

ILK_MODULE(orders, m) {
  using bench::Order;
  m.type<Order>("Order").field<&Order::id>("id").field<&Order::price>("price").field<&Order::customer>("customer");
}

static void load_orders() { ILK_LOAD(orders).value(); }

namespace bench {
namespace {

constexpr std::size_t large = 1'000'000, small = 20;

/// Small inputs come many at a time, so that the clock costs little and the branch predictor cannot learn them.
std::vector<Orders> random_inputs(std::size_t length) {
  std::mt19937 random(1);
  std::vector<Orders> inputs(length == large ? 1 : 500);
  for (Orders& orders : inputs) {
    for (int id = 0; orders.size() < length; ++id) {
      const double price = static_cast<double>(random() % 10'000'000) / 100;
      orders.push_back({id, price, "customer " + std::to_string(random() % 10'000'000)});
    }
  }
  return inputs;
}

template <auto field>
void sort_by_hand(Orders& orders) {
  std::stable_sort(orders.begin(), orders.end(), [](const Order& a, const Order& b) { return a.*field < b.*field; });
}

/// Times only the sorting of fresh copies, and fails the row unless it agrees with `reference`.
template <class Sort>
void measure_sort(benchmark::State& state, std::size_t length, Sort sort, void (*reference)(Orders&)) {
  std::vector<Orders> inputs = random_inputs(length), sorted;
  for (auto _ : state) {
    state.PauseTiming();
    sorted.clear();
    sorted = inputs;
    state.ResumeTiming();
    for (Orders& orders : sorted) sort(orders);
  }
  state.counters["items"] = static_cast<double>(length * inputs.size());
  std::ranges::for_each(inputs, reference);
  if (sorted != inputs) state.SkipWithError("wrong result");
}

auto sort_with_ilk(std::string_view path) {
  load_orders();
  return [path](Orders& orders) { ilk::sort(ilk::View(orders), {{path}}).value(); };
}

constexpr auto by_price = sort_by_hand<&Order::price>;
constexpr auto by_customer = sort_by_hand<&Order::customer>;

BENCH(sort, stable_sort) { measure_sort(state, large, by_price, by_price); }
BENCH(sort, ilk) { measure_sort(state, large, sort_with_ilk("price"), by_price); }

BENCH(sort_text, stable_sort) { measure_sort(state, large, by_customer, by_customer); }
BENCH(sort_text, ilk) { measure_sort(state, large, sort_with_ilk("customer"), by_customer); }

BENCH(sort_small, stable_sort) { measure_sort(state, small, by_price, by_price); }
BENCH(sort_small, ilk) { measure_sort(state, small, sort_with_ilk("price"), by_price); }

BENCH(sort_small_text, stable_sort) { measure_sort(state, small, by_customer, by_customer); }
BENCH(sort_small_text, ilk) { measure_sort(state, small, sort_with_ilk("customer"), by_customer); }

}  // namespace
}  // namespace bench
