"""The README's usage: compress some bytes, and get them back."""

import sys
from typing import Any

import ilk

snappy: Any = ilk.load(sys.argv[1]).snappy

original = bytes(range(256)) * 40
compressed = ilk.ref(b"")
snappy.Compress(original, len(original), compressed)
assert len(compressed.value) < len(original) / 10

restored = bytearray(len(original))
assert snappy.RawUncompress(compressed.value, len(compressed.value), restored)
assert restored == original
