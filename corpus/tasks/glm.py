"""The manual's code samples "Compute a triangle normal" and "Matrix transform"."""

import sys
from typing import Any

import ilk

glm: Any = ilk.load(sys.argv[1]).glm

a, b, c = glm.vec3(0, 0, 0), glm.vec3(2, 0, 0), glm.vec3(0, 2, 0)
assert glm.normalize(glm.cross(c - a, b - a)) == glm.vec3(0, 0, -1)

view = glm.translate(glm.mat4(1.0), 2.0 * glm.vec3(1, 2, 3))
moved = view * glm.mat4(1.0) * glm.vec4(1, 1, 1, 1)
assert (moved.x, moved.y, moved.z, moved.w) == (3, 5, 7, 1)
