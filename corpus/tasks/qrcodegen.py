"""The README's two examples: a simple QR code, and one from segments."""

import sys
from typing import Any

import ilk

qrcodegen: Any = ilk.load(sys.argv[1]).qrcodegen
QrCode = qrcodegen.QrCode

hello = QrCode.encodeText("Hello, world!", QrCode.Ecc.MEDIUM)
assert hello.getSize() == 21
assert [hello.getModule(x, 0) for x in range(8)] == [True] * 7 + [False]

segments = qrcodegen.QrSegment.makeSegments("3141592653589793238462643383")
digits = QrCode.encodeSegments(segments, QrCode.Ecc.HIGH, 5, 5, 2, False)
assert (digits.getVersion(), digits.getMask(), digits.getSize()) == (5, 2, 37)
