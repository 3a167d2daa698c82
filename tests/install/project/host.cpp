// Uses the module argv[1] with the core alone.
#include <cstdio>

#include <ilk/ilk.hpp>

int main(int, char** argv) {
  const ilk::Value order = ilk::load(argv[1]).value().type("shop::Order").value().create("tea", 2).value();
  order.call("add", 3).value();
  const bool refuses = order.call("add", -1).error().message().find("cannot take away") != std::string::npos;
  std::printf("%d %s\n", order.get<int>("count").value(), order.get<std::string>("item").value().c_str());
  return refuses ? 0 : 1;
}
