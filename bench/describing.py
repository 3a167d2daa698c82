"""The cost of describing many classes: building a module, its size, and loading it.

The modules are targets in CMakeLists.txt, so each system is built the way its own CMake function builds it.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generate
from suite import BenchError, Row

UNITS = {"compile_cpu": "s", "compile_peak_rss": "MiB", "stripped_size": "KiB", "load_register": "ms"}
LOADS = 15

# Like ilk-bench-load, this starts its clock with the C++ library loaded, and prints the time and then the members.
IMPORT_SCRIPT = """
import ctypes, importlib, pathlib, sys, time
file, cls = pathlib.Path(sys.argv[1]), sys.argv[2]
sys.path.insert(0, str(file.parent))
ctypes.CDLL(sys.prefix + "/lib/libstdc++.so.6")
start = time.perf_counter()
module = importlib.import_module(file.stem)
print(time.perf_counter() - start, *vars(getattr(module, cls)))
"""


@dataclass(frozen=True)
class System:
    peer: str
    library: str  # The target of the system's own library, which is built before the clock starts.
    source: Callable[[str, int], Iterator[str]]
    loader: list[str]  # Takes a module's file and a class name.


@dataclass
class DescribingSuite:
    build_dir: Path
    classes: int

    def workloads(self) -> Sequence[str]:
        return list(UNITS)

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        ilk_loader = [str(self.build_dir / "bin" / "ilk-bench-load")]
        python_loader = [sys.executable, "-c", IMPORT_SCRIPT]
        systems = [
            System("ilk", "ilk", generate.reflected_module, ilk_loader),
            System("ilk_builder", "ilk", partial(generate.listed_module, generate.BUILDER), ilk_loader),
            System("nanobind", "nanobind-static", partial(generate.listed_module, generate.NANOBIND), python_loader),
        ]
        costs = {system.peer: self._measure(system) for system in systems}
        for workload in workloads:
            for peer, cost in costs.items():
                yield Row(workload, peer, cost[workload], UNITS[workload])

    def _measure(self, system: System) -> dict[str, float]:
        print(f"bench: building {self.classes} classes for {system.peer}", file=sys.stderr)
        target = f"many_{system.peer}"
        source = self.build_dir / "bench" / f"{target}.cpp"
        source.write_text("".join(f"{line}\n" for line in system.source(target, self.classes)))
        self._build(system.library)
        cpu_seconds, peak_kib = self._build(target)
        module = self.build_dir / "lib" / f"{target}.so"
        subprocess.check_call(["x86_64-conda-linux-gnu-strip", module])
        return {
            "compile_cpu": cpu_seconds,
            "compile_peak_rss": peak_kib / 1024,
            "stripped_size": module.stat().st_size / 1024,
            "load_register": 1000 * min(self._seconds_to_load(system, module) for _ in range(LOADS)),
        }

    def _build(self, target: str) -> tuple[float, int]:
        """Builds a target, and returns the CPU seconds of all the processes and the peak KiB of the largest."""
        build = subprocess.Popen(["ninja", "--quiet", "-C", self.build_dir, target], stdout=sys.stderr)
        _, build.returncode, usage = os.wait4(build.pid, 0)
        if build.returncode != 0:
            raise BenchError(f"{target} did not build")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss

    def _seconds_to_load(self, system: System, module: Path) -> float:
        """Loads the module in a new process, and checks that its last class has every member."""
        last_class = generate.class_name(self.classes - 1)
        seconds, *members = subprocess.check_output([*system.loader, module, last_class], text=True).split()
        if missing := {*generate.FIELDS, *generate.METHODS} - {*members}:
            raise BenchError(f"{system.peer}: {last_class} lacks {', '.join(sorted(missing))}")
        return float(seconds)
