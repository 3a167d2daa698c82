"""Times Python statements on the model, through ilk's package and through nanobind."""

import importlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

from suite import BenchError, Row

COPIES = 10  # Of the statement in each turn of the loop, so that the loop's own cost is small.
TURNS = 4000

# For each workload: the statement, and what must hold once it has run.
WORKLOADS = {
    "py_function": ("add(3, 0.5)", "add(3, 0.5) == 3.5"),
    "py_method": ("particle.advance(3, 0.5)", "particle.advance(3, 0.5) == 12.5"),
    "py_get": ("particle.charge", "particle.charge == 11"),
    "py_set": ("particle.charge = 2.5", "particle.energy() == 15"),
    "py_construct": ("Particle()", "Particle().charge == 11"),
    "py_overload": ("radio.tune(0.5)", "(radio.tune(1), radio.tune(0.5)) == (23, 23.5)"),
    "py_keywords": ("add_by_name(a=3, b=0.5)", "add_by_name(b=0.5, a=3) == 3.5"),
    "py_string": ("radio.send('mayday')", "radio.send('mayday') == 138"),
    "py_long_string": ("radio.send(letter)", "radio.send(letter) == 23_000"),
    "py_string_get": ("particle.name", "particle.name == 'particle-one'"),
    "py_object": ("radio.weigh(sample)", "radio.weigh(sample) == 4"),
    "py_derived_object": ("radio.track(particle)", "radio.track(particle) == 7"),
}


def names_for(model: Any, add_by_name: object) -> dict[str, object]:
    return {
        "add": model.add,
        "add_by_name": add_by_name,
        "Particle": model.Particle,
        "particle": model.Particle(),
        "radio": model.Radio(),
        "sample": model.Sample(),
        "letter": "x" * 1000,
    }


def timer(statement: str, names: dict[str, object]) -> Callable[[], float]:
    """Gives a function that times the statement in nanoseconds, with its names as local variables."""
    source = f"def run({', '.join(names)}):\n start = clock()\n for _ in repeat(None, {TURNS}):\n"
    scope: dict[str, Any] = {"clock": time.perf_counter_ns, "repeat": repeat}
    exec(source + f"  {statement}\n" * COPIES + " return clock() - start", scope)
    return lambda: float(scope["run"](**names)) / (TURNS * COPIES)


@dataclass
class ScriptingSuite:
    build_dir: Path
    repetitions: int

    def workloads(self) -> Sequence[str]:
        return list(WORKLOADS)

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        sys.path[:0] = [str(self.build_dir / "python"), str(self.build_dir / "lib")]
        ours = importlib.import_module("ilk").load(self.build_dir / "lib" / "model.so")
        theirs = importlib.import_module("model_nanobind")
        for workload in workloads:
            statement, check = WORKLOADS[workload]
            peers = {"ilk": names_for(ours, ours.add), "nanobind": names_for(theirs, theirs.add_by_name)}
            timers = [timer("pass", {}), *(timer(statement, names) for names in peers.values())]
            # The peers take turns, so a busy moment falls on all of them.
            turns = [[each() for each in timers] for _ in range(self.repetitions)]
            empty, *best = map(min, zip(*turns, strict=True))
            for (peer, names), nanoseconds in zip(peers.items(), best, strict=True):
                if not eval(check, names):
                    raise BenchError(f"{workload}/{peer}: expected {check}")
                yield Row(workload, peer, nanoseconds - empty, "ns/op")
