"""Runs the rows of workloads/ and of cpython/. Each folder is compiled into one Google Benchmark program."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suite import BenchError, Row

SECONDS_PER_REPETITION = 0.002
SECONDS_PER_WORKLOAD = 8
FIRST_REPETITIONS = 3


@dataclass
class NativeSuite:
    build_dir: Path
    repetitions: int

    def workloads(self) -> Sequence[str]:
        names = self._output("--benchmark_list_tests").split()
        return list(dict.fromkeys(name.partition("/")[0] for name in names))

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        for workload in workloads:
            yield from self._run_one(workload)

    def _run_one(self, workload: str) -> Iterator[Row]:
        """Gives each peer's best repetition. A workload that is slow to repeat gets as many as fit its time."""
        times: dict[str, list[float]] = {}
        start = time.monotonic()
        self._repeat(workload, FIRST_REPETITIONS, times)
        affordable = int(FIRST_REPETITIONS * SECONDS_PER_WORKLOAD / (time.monotonic() - start))
        if (more := min(self.repetitions, affordable) - FIRST_REPETITIONS) > 0:
            self._repeat(workload, more, times)
        for peer in sorted(times):
            yield Row(workload, peer, min(times[peer]), "ns/op")

    def _repeat(self, workload: str, repetitions: int, times: dict[str, list[float]]) -> None:
        """Adds to each peer's times. The peers take turns, so a busy moment falls on all of them."""
        report = self._output(
            f"--benchmark_filter=^{workload}/",
            f"--benchmark_repetitions={repetitions}",
            f"--benchmark_min_time={SECONDS_PER_REPETITION}s",
            "--benchmark_enable_random_interleaving",
            "--benchmark_format=json",
        )
        for repetition in json.loads(report)["benchmarks"]:
            if repetition.get("error_occurred"):
                raise BenchError(f"{repetition['run_name']}: {repetition['error_message']}")
            if repetition["run_type"] == "iteration":
                peer = repetition["run_name"].partition("/")[2]
                times.setdefault(peer, []).append(repetition["real_time"] / repetition["items"])

    def _output(self, *options: str) -> str:
        return subprocess.check_output([self.build_dir / "bin" / "ilk-bench", *options], text=True)


class CPythonSuite(NativeSuite):
    """Its program is an extension module, which runs in this Python's own executable."""

    def _output(self, *options: str) -> str:
        script = "import sys, ilk_bench; sys.exit(ilk_bench.run(sys.argv))"
        return subprocess.check_output([sys.executable, "-c", script, *options], cwd=self.build_dir / "bin", text=True)
