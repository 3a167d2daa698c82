// Times the loading of a module into a new process. Prints the seconds, and then the members of one of its classes.
#include <chrono>
#include <ilk/ilk.hpp>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: ilk-bench-load MODULE CLASS\n";
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const ilk::Module module = ilk::load(argv[1]).value();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  const ilk::Result<const ilk::Type&> type = module.type(std::string("generated::") + argv[2]);
  std::cout << elapsed.count();
  for (const ilk::Member* member : type.value().members()) std::cout << ' ' << member->name();
  std::cout << '\n';
}
