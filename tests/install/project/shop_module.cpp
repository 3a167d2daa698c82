#include <ilk/describe.hpp>

#include "shop.hpp"

ILK_MODULE(shop, m) {
  using shop::Order;
  m.type<Order>("shop::Order")
      .field<&Order::item>("item")
      .field<&Order::count>("count")
      .method<&Order::add>("add", "more");
}
