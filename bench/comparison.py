"""Sets each of ilk's rows against its peer and its target."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from suite import Row

TARGETS = Path(__file__).with_name("targets.toml")
C_API = "ilk_c"
C_EXTRA_NS = 2  # How much longer than from C++ an operation may take through the C API.


class Comparison(NamedTuple):
    ours: Row
    peer: Row
    wanted_ratio: float | None

    @property
    def ratio(self) -> float:
        """How many times better ilk is."""
        return self.peer.cost / self.ours.cost

    @property
    def outcome(self) -> str:
        return f"{self.ours.value - self.peer.value:+.1f} ns" if self.ours.peer == C_API else f"{self.ratio:.2f}x"

    @property
    def verdict(self) -> str:
        """The target, if there is one, and whether it is missed."""
        if self.ours.peer == C_API:
            return f"+{C_EXTRA_NS} ns" + ("" if self.ours.value - self.peer.value <= C_EXTRA_NS else " SHORT")
        if self.wanted_ratio is None:
            return ""
        return f"{self.wanted_ratio:g}x" + ("" if self.ratio >= self.wanted_ratio else " SHORT")


def is_ours(row: Row) -> bool:
    return row.peer == "ilk" or row.peer.startswith("ilk_")


def compare(rows: Sequence[Row]) -> Iterator[Comparison]:
    """The peer is C++ for the C API. Otherwise it is the target's, or else the best; the floor comes last."""
    targets = tomllib.loads(TARGETS.read_text())
    for ours in filter(is_ours, rows):
        same_work = {row.peer: row for row in rows if row.workload == ours.workload}
        peers = [row for row in same_work.values() if not is_ours(row)]
        if ours.peer == C_API:
            yield Comparison(ours, same_work["ilk"], None)
        elif target := targets.get(ours.workload):
            yield Comparison(ours, same_work[target["peer"]], target["ratio"])
        elif peers:
            yield Comparison(ours, min(peers, key=lambda row: (row.peer == "floor", row.cost)), None)
