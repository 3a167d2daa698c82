"""The examples at the top of re2.h: extracting submatches, and replacing text."""

import sys
from typing import Any

import ilk

RE2: Any = ilk.load(sys.argv[1]).re2.RE2

word, number = ilk.ref(), ilk.ref()
assert RE2.FullMatch("ruby:1234", RE2(r"(\w+):(\d+)"), word, number)
assert (word.value, number.value) == ("ruby", 1234)
assert not RE2.FullMatch("ruby", RE2(r"(\w+):(\d+)"), word, number)

text = ilk.ref("yabba dabba doo")
assert RE2.GlobalReplace(text, RE2("b+"), "d") == 2
assert text.value == "yada dada doo"
