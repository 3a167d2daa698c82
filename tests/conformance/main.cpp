// ilk-conformance SUITE CASES: reads one case a line, and prints one array of answers a line.
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

#include "suites.hpp"

namespace {

struct Suite {
  std::string_view name;
  conformance::Json (*run)(const conformance::Json& test_case);
};

const Suite suites[] = {{"classes", conformance::run_classes}, {"types", conformance::run_types}};

int run_file(const Suite& suite, const char* path) {
  std::ifstream cases(path);
  std::size_t number = 0;
  try {
    for (std::string line; std::getline(cases, line);) {
      ++number;
      if (!line.empty()) std::cout << suite.run(conformance::Json::parse(line)).dump() << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << path << ':' << number << ": " << error.what() << '\n';
    return 1;
  }
  if (cases.eof()) return 0;
  std::cerr << "cannot read " << path << '\n';
  return 1;
}

}  // namespace

int main(int count, char** arguments) {
  for (const Suite& suite : suites) {
    if (count == 3 && suite.name == arguments[1] && suite.run) return run_file(suite, arguments[2]);
  }
  std::cerr << "usage: ilk-conformance classes|types CASES\n";
  return 2;
}
