"""What run.py asks of each suite of workloads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol


class Row(NamedTuple):
    """One measurement. A smaller value is better."""

    workload: str
    peer: str
    value: float
    unit: str


class BenchError(Exception):
    """A workload could not run, or gave a wrong result."""


class Suite(Protocol):
    def workloads(self) -> Sequence[str]:
        """Names the workloads that this suite can run."""

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        """Measures ilk and its peers on some of this suite's workloads."""
