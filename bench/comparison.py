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
    wanted_ratio: float | None = None
    allowed_extra: float | None = None  # In place of a ratio: how much more than the peer it may cost.

    @property
    def ratio(self) -> float:
        """How many times better ilk is."""
        return self.peer.cost / self.ours.cost

    @property
    def extra(self) -> float:
        return self.ours.value - self.peer.value

    @property
    def unit(self) -> str:
        return self.ours.unit.removesuffix("/op")

    @property
    def outcome(self) -> str:
        return f"{self.ratio:.2f}x" if self.allowed_extra is None else f"{self.extra:+.2f} {self.unit}"

    @property
    def verdict(self) -> str:
        """The target, if there is one, and whether it is missed."""
        if self.allowed_extra is not None:
            return f"+{self.allowed_extra:g} {self.unit}" + ("" if self.extra <= self.allowed_extra else " SHORT")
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
            yield Comparison(ours, same_work["ilk"], allowed_extra=C_EXTRA_NS)
        elif target := targets.get(ours.workload):
            yield Comparison(ours, same_work[target["peer"]], target.get("ratio"), target.get("extra"))
        elif peers:
            yield Comparison(ours, min(peers, key=lambda row: (row.peer == "floor", row.cost)))
