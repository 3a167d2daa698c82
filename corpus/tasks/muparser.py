"""The manual's example: an expression with a variable, and with a function of the user's."""

import math
import sys
from typing import Any

import ilk

mu: Any = ilk.load(sys.argv[1]).mu

a = ilk.ref(0.0)
parser = mu.Parser()
parser.DefineVar("a", a)
parser.DefineFun("MySqr", lambda value: value * value)
parser.SetExpr("MySqr(a)*_pi+min(10,a)")

for value in range(100):
    a.value = value
    assert math.isclose(parser.Eval(), value * value * math.pi + min(10, value))
