"""What including <ilk/ilk.hpp> adds to a compile, with the newest compiler and with the system's."""

import os
import resource
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from suite import Row

INCLUDE = Path(__file__).resolve().parents[1] / "include"
COMPILERS = {"include_cpu": "x86_64-conda-linux-gnu-g++", "include_cpu_system": "/usr/bin/g++"}
SOURCES = {"empty_file": "", "ilk": "#include <ilk/ilk.hpp>\n"}
COMPILES = 5


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_to_compile(compiler: str, source: str) -> float:
    before = cpu_seconds_of_children()
    command = [compiler, "-std=c++20", "-O2", f"-I{INCLUDE}", "-xc++", "-c", "-", "-o", os.devnull]
    subprocess.run(command, input=source, text=True, check=True)
    return cpu_seconds_of_children() - before


class IncludingSuite:
    def workloads(self) -> Sequence[str]:
        return [workload for workload, compiler in COMPILERS.items() if shutil.which(compiler)]

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        for workload in workloads:
            for peer, source in SOURCES.items():
                best = min(seconds_to_compile(COMPILERS[workload], source) for _ in range(COMPILES))
                yield Row(workload, peer, best, "s")
