// The program that holds every row of workloads/. It takes Google Benchmark's options; run.py drives it.
#include <benchmark/benchmark.h>

#include <thread>

int main(int argc, char** argv) {
  // glibc and libstdc++ skip atomic instructions until a second thread has been started.
  std::thread([] {}).join();

  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
