"""Points and paths, from the C++ namespace geo."""

import ilk

ilk.load_as(__name__, "geometry.so", namespace="geo")
