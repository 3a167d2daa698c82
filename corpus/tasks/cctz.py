"""The README's examples: count through the days of a month, and say when the moon walk was in another time zone."""

import sys
from datetime import timedelta
from typing import Any

import ilk

cctz: Any = ilk.load(sys.argv[1]).cctz

assert str(cctz.civil_day(2016, 2, 28) + 1) == "2016-02-29"

new_york, sydney = cctz.fixed_time_zone(timedelta(hours=-4)), cctz.fixed_time_zone(timedelta(hours=10))
moon_walk = cctz.convert(cctz.civil_second(1969, 7, 20, 22, 56, 0), new_york)
assert cctz.format("%Y-%m-%d %H:%M:%S %Ez", moon_walk, sydney) == "1969-07-21 12:56:00 +10:00"
