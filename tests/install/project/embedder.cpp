// Runs the Python code argv[1], which loads a module through the wheel, and then finds its type from C++.
#include <Python.h>

#include <ilk/ilk.hpp>

int main(int, char** argv) {
  Py_Initialize();
  if (ilk::find_type("shop::Order") || PyRun_SimpleString(argv[1]) != 0) return 1;
  const ilk::Value order = ilk::type("shop::Order").value().create("tea", 2).value();
  std::printf("%d\n", order.call("add", 3).value().as<int>().value());
  return Py_FinalizeEx();
}
