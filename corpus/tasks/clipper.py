"""The manual's example: intersect one polygon with another."""

import sys
from typing import Any

import ilk

clipping: Any = ilk.load(sys.argv[1]).ClipperLib


def square(low: int, high: int) -> list[Any]:
    return [clipping.IntPoint(x, y) for x, y in [(low, low), (high, low), (high, high), (low, high)]]


clipper = clipping.Clipper()
clipper.AddPath(square(0, 100), clipping.ptSubject, True)
clipper.AddPath(square(60, 200), clipping.ptClip, True)
solution = clipping.Paths()
assert clipper.Execute(clipping.ctIntersection, solution, clipping.pftNonZero, clipping.pftNonZero)
assert [clipping.Area(path) for path in solution] == [1600]
