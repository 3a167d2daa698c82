// What a file of workloads needs: BENCH to define one row, and measure to check and time its operation.
#pragma once

#include <benchmark/benchmark.h>

#include <concepts>
#include <cstddef>
#include <type_traits>

/// Defines the row for `peer` in `workload`. The body sets up an operation and passes it, with `state`, to measure.
#define BENCH(workload, peer)                              \
  static void workload##_##peer(benchmark::State& state);  \
  BENCHMARK(workload##_##peer)->Name(#workload "/" #peer); \
  static void workload##_##peer(benchmark::State& state)

namespace bench {

/// Makes the compiler produce `value`, and afterwards reload all that it knew about memory. Unlike DoNotOptimize it
/// leaves a scalar in its own kind of register, which matters to an operation of one or two instructions.
template <class T>
[[gnu::always_inline]] inline void consume(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    asm volatile("" : : "x"(value) : "memory");
  } else if constexpr (std::is_scalar_v<T>) {
    asm volatile("" : : "r"(value) : "memory");
  } else {
    asm volatile("" : : "r"(&value) : "memory");
  }
}

struct Shape {
  std::size_t inputs = 1;  ///< How many different inputs the operation rotates through. Each is checked.
  std::size_t items = 1;   ///< How many items one run of the operation handles. The row gives the time for one.
};

/// Times `operation(i)` for i = 0, 1, 2..., then fails the row unless `is_right(operation(i), i)` for every input.
/// All that the operation captures by reference is opaque to the optimiser. The operation is inlined in the loop, for
/// every peer alike, since a call around it would take longer than the quickest ones do.
template <class Operation, std::predicate<std::invoke_result_t<Operation, std::size_t>, std::size_t> Check>
[[gnu::noinline, gnu::flatten]] void measure(benchmark::State& state, const Operation& operation, Check is_right,
                                             Shape shape = {}) {
  consume(operation);
  std::size_t i = 0;
  for (auto _ : state) consume(operation(i++));

  state.counters["items"] = static_cast<double>(shape.items);
  for (i = 0; i < shape.inputs; ++i) {
    if (!is_right(operation(i), i)) return state.SkipWithError("wrong result");
  }
}

/// The check for an operation that always has the same result.
template <class T>
auto equals(T expected) {
  return [expected](const auto& result, std::size_t) { return result == expected; };
}

}  // namespace bench
