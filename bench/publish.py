"""Writes a whole run into the manual, as its table and a chart of the rows that have targets."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from comparison import Comparison

DOCS = Path(__file__).resolve().parents[1] / "docs"
HEADING = "| Workload | ilk | Peer | Its figure | Ratio | Target |"

LEFT, DOUBLING, ROW_HEIGHT, TOP = 290, 80, 18, 52  # In pixels.
TICKS = [0.5, 1, 2, 4, 8, 16, 32]


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def table(comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield HEADING
    yield "|---|--:|---|--:|--:|--:|"
    for each in comparisons:
        ours, peer = each.ours, each.peer
        name = f"`{ours.workload}`" + ("" if ours.peer == "ilk" else f" (`{ours.peer}`)")
        cells = (
            name,
            figure(ours.value, ours.unit),
            peer.peer,
            figure(peer.value, peer.unit),
            each.outcome,
            each.verdict,
        )
        yield f"| {' | '.join(cells)} |"


def x_of(ratio: float) -> int:
    return round(LEFT + DOUBLING * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0]))


def chart(comparisons: Sequence[Comparison]) -> Iterator[str]:
    bars = [(each, each.wanted_ratio) for each in comparisons if each.wanted_ratio and each.ours.peer == "ilk"]
    width, height = x_of(TICKS[-1]) + 50, TOP + ROW_HEIGHT * len(bars) + 8
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" style="font: 12px sans-serif">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield '<text x="10" y="20">How many times better than its peer ilk is. A black mark is the target.</text>'
    for tick in TICKS:
        yield f'<path d="M{x_of(tick)} {TOP - 4}V{height}" stroke="{"#888" if tick == 1 else "#e4e4e4"}"/>'
        yield f'<text x="{x_of(tick)}" y="{TOP - 9}" text-anchor="middle" fill="#555">{tick:g}x</text>'
    for index, (each, wanted) in enumerate(bars):
        y = TOP + ROW_HEIGHT * index + ROW_HEIGHT // 2
        colour = "#3b78c3" if each.ratio >= wanted else "#e08a2e"
        yield f'<text x="10" y="{y + 4}">{each.ours.workload}</text>'
        yield f'<text x="165" y="{y + 4}" fill="#555">{each.peer.peer}</text>'
        yield f'<path d="M{x_of(1)} {y}H{x_of(each.ratio)}" stroke="{colour}" stroke-width="11"/>'
        yield f'<path d="M{x_of(wanted)} {y - 7}v14" stroke="black" stroke-width="2"/>'
        yield f'<text x="{x_of(max(each.ratio, wanted, 1)) + 6}" y="{y + 4}">{each.outcome}</text>'
    yield "</svg>"


def publish(comparisons: Sequence[Comparison]) -> None:
    page = DOCS / "performance.md"
    old_table = re.escape(HEADING) + r"(\n\|.*)*"
    page.write_text(re.sub(old_table, "\n".join(table(comparisons)), page.read_text()))
    (DOCS / "images" / "speed.svg").write_text("\n".join(chart(comparisons)) + "\n")
