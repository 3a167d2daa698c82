"""libilk as another language sees it: a list of symbols, called through ctypes alone."""

import os
import re
import subprocess
import unittest
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char_p,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
    create_string_buffer,
)
from pathlib import Path

HERE = Path(__file__).parent
BUILT = Path(os.environ["ILK_TEST_MODULES"])
PROMISED = set((HERE / "exported_symbols.txt").read_text().split())
HEADERS = "".join(header.read_text() for header in (HERE.parents[1] / "include/ilk/capi").glob("*.h"))
DECLARED = dict(re.findall(r"^ILK_(?:API|HOT_API|QUICK) [^(;]*?\b(ilk_\w+)\(([^;{]*)", HEADERS, re.MULTILINE))
ERROR_NULL_VALUE = 10


class Value(Structure):
    _fields_ = (("tag", c_uint64), ("payload", c_uint64))


class Text(Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t))


class Arguments(Structure):
    _fields_ = (("values", POINTER(Value)), ("count", c_size_t), ("names", POINTER(Text)), ("name_count", c_size_t))


class Handle(c_void_p):
    """ctypes leaves a subclass as it is, where it would turn a c_void_p into an int."""


ilk = CDLL(str(BUILT / "libilk.so"))
ilk.ilk_module_load.restype = ilk.ilk_module_get_type.restype = ilk.ilk_module_get_scope.restype = Handle
ilk.ilk_int64.restype = ilk.ilk_c_string.restype = Value
ilk.ilk_text.restype = Text
ilk.ilk_value_call.restype = c_bool


def arguments(*values):
    return byref(Arguments((Value * len(values))(*values), len(values)))


def number(value):
    found = c_int64(-1)
    ilk.ilk_value_to_int64(value, byref(found), None)
    return found.value


class Ctypes(unittest.TestCase):
    def setUp(self):
        self.game = ilk.ilk_module_load(bytes(BUILT / "capi_game.so"), None)
        self.player = Value()
        ilk.ilk_value_create(ilk.ilk_module_get_type(self.game, b"game::Player", None), None, byref(self.player), None)
        self.addCleanup(ilk.ilk_value_release, self.player)

    def test_sets_calls_and_gets(self):
        hp, five = Value(), ilk.ilk_int64(c_int64(5))
        ilk.ilk_value_set_attr(self.player, ilk.ilk_text(b"hp"), five, None)
        self.assertTrue(ilk.ilk_value_call(self.player, ilk.ilk_text(b"heal"), arguments(five, five), None, None))
        ilk.ilk_value_copy_attr(self.player, ilk.ilk_text(b"hp"), byref(hp), None)
        self.assertEqual(number(hp), 30)

    def test_reads_an_exception_as_an_error(self):
        error, message, depth = Handle(), create_string_buffer(200), ilk.ilk_int64(c_int64(9))
        self.assertFalse(ilk.ilk_value_call(self.player, ilk.ilk_text(b"fall"), arguments(depth), None, byref(error)))
        ilk.ilk_error_write_message(error, message, c_size_t(len(message)))
        ilk.ilk_error_release(error)
        self.assertIn(b"too deep", message.value)

    def test_passes_a_python_function_to_cpp(self):
        @CFUNCTYPE(c_bool, c_void_p, POINTER(Arguments), POINTER(Value), c_void_p)
        def square(_context, given, result, _error):
            result[0] = ilk.ilk_int64(c_int64(number(given[0].values[0]) ** 2))
            return True

        step, result, scope = Value(), Value(), ilk.ilk_module_get_scope(self.game)
        ilk.ilk_value_create_function(square, None, None, byref(step), None)
        passed = arguments(step, ilk.ilk_int64(c_int64(3)))
        ilk.ilk_type_call(scope, ilk.ilk_text(b"game::twice"), passed, byref(result), None)
        ilk.ilk_value_release(step)
        self.assertEqual(number(result), 81)

    def test_every_function_survives_null_handles_and_those_that_fail_say_why(self):
        self.assertGreater(len(DECLARED), 200)
        for name, parameters in DECLARED.items():
            with self.subTest(name):
                error = Handle()
                flat = re.sub(r"\(\*\w+\)\([^)]*\)", "*", parameters).split(",")
                zeros = [Value() if re.match(r"\s*Ilk(Value|Text) ", each) else None for each in flat]
                can_fail = "IlkError**" in flat[-1]
                getattr(ilk, name)(*zeros[:-1], byref(error) if can_fail else zeros[-1])
                takes_handle = re.match(r"(const )?Ilk(Value|(Type|Object|Member|Module)\*) \w+$", flat[0])
                if can_fail and takes_handle:
                    self.assertTrue(error)
                    self.assertEqual(ilk.ilk_error_get_kind(error), ERROR_NULL_VALUE)


class Exports(unittest.TestCase):
    def setUp(self):
        command = [os.environ["ILK_TEST_NM"], "--dynamic", "--defined-only", BUILT / "libilk.so"]
        self.exported = {line.split()[-1] for line in subprocess.check_output(command, text=True).splitlines()}

    def test_no_promised_symbol_has_gone(self):
        self.assertEqual(PROMISED - self.exported, set())

    def test_every_c_function_is_promised(self):
        in_c = {name for name in self.exported if name.startswith("ilk_")}
        self.assertEqual((in_c | DECLARED.keys()) - PROMISED, set(), "add them to exported_symbols.txt")

    def test_nothing_but_ilk_is_exported(self):
        ours = re.compile(r"ilk_|_Z(T[ISV])?NK?[RO]?3ilk")
        self.assertEqual([name for name in self.exported if not ours.match(name)], [])


if __name__ == "__main__":
    unittest.main()
