// Prints a line for each of many random types: its schema, and then some of its values.
#include <iostream>

#include <ilk/json.hpp>

#include "support/random_values.hpp"

int main() {
  for (unsigned seed = 0; seed < 60; ++seed) {
    ilk::testing::RandomValues random(seed);
    const ilk::Type& type = random.record(3);
    const ilk::Value schema = ilk::json::read<ilk::Value>(ilk::json::schema(type).value()).value();
    std::cout << ilk::json::write(ilk::Array::of(schema, random.value(type), random.value(type))).value() << '\n';
  }
}
