"""The README's example of the object-oriented API: go through the vertices of each face."""

import sys
from typing import Any

import ilk

tinyobj: Any = ilk.load(sys.argv[1]).tinyobj

reader = tinyobj.ObjReader()
assert reader.ParseFromString("v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n", "", tinyobj.ObjReaderConfig())

vertices = reader.GetAttrib().vertices
(shape,) = reader.GetShapes()
assert list(shape.mesh.num_face_vertices) == [3]
corners = [tuple(vertices[3 * index.vertex_index + axis] for axis in range(3)) for index in shape.mesh.indices]
assert corners == [(0, 0, 0), (2, 0, 0), (0, 3, 0)]
