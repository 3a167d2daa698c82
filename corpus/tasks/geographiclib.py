"""The examples for Geodesic and UTMUPS: the distance from JFK to Heathrow, and a position in Baghdad."""

import sys
from typing import Any

import ilk

geo: Any = ilk.load(sys.argv[1]).GeographicLib

metres = ilk.ref()
geo.Geodesic.WGS84().Inverse(40.6, -73.8, 51.6, -0.5, metres)
assert round(metres.value) == 5551759

zone, is_north, x, y = ilk.ref(), ilk.ref(), ilk.ref(), ilk.ref()
geo.UTMUPS.Forward(33.3, 44.4, zone, is_north, x, y)
assert geo.UTMUPS.EncodeZone(zone.value, is_north.value) == "38n"
assert (round(x.value, 2), round(y.value, 2)) == (444140.54, 3684706.36)
