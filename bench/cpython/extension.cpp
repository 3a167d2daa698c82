// The rows of this folder, as an extension of the python executable. That is CPython's profile-optimised static build,
// and is quicker than its shared library. ilk's own rows are here too, so that the peers take turns in one process.
#include "cpython/python.hpp"

#include <thread>
#include <vector>

namespace {

/// Takes a list of Google Benchmark's options, after the program's name.
PyObject* run(PyObject*, PyObject* list) {
  std::vector<char*> arguments;
  for (Py_ssize_t i = 0; i < PyList_Size(list); ++i)
    arguments.push_back(const_cast<char*>(bench::checked(PyUnicode_AsUTF8(PyList_GetItem(list, i)))));
  int count = static_cast<int>(arguments.size());

  // glibc and libstdc++ skip atomic instructions until a second thread has been started.
  std::thread([] {}).join();

  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return PyLong_FromLong(2);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return PyLong_FromLong(0);
}

PyMethodDef functions[] = {{"run", run, METH_O, nullptr}, {}};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "ilk_bench", nullptr, -1, functions, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit_ilk_bench() { return PyModule_Create(&definition); }
