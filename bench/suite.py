"""What run.py asks of each suite of workloads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol


class Row(NamedTuple):
    """One measurement. A smaller value is better, unless it is a rate."""

    workload: str
    peer: str
    value: float
    unit: str

    @property
    def cost(self) -> float:
        return 1 / self.value if self.unit.endswith("/s") else self.value


class BenchError(Exception):
    """A workload could not run, or gave a wrong result."""


class Suite(Protocol):
    def workloads(self) -> Sequence[str]:
        """Names the workloads that this suite can run."""

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        """Measures ilk and its peers on some of this suite's workloads."""
