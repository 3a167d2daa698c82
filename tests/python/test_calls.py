import datetime
import fractions
import pathlib

import ilk
import numpy as np
import pytest


@pytest.fixture(scope="module")
def h(load):
    return load("harbour").harbour


def twice(call):
    """The first call makes a plan, and the second takes the direct way."""
    first = call()
    assert call() == first
    return first


def test_keywords_and_defaults(h):
    boat = h.Boat("!")
    assert twice(lambda: h.add(1, b=0.5)) == twice(lambda: h.add(b=0.5, a=1)) == 1.5
    assert twice(lambda: boat.hail("a")) == "a2!"
    assert (
        twice(lambda: boat.hail(times=3, from_="a")) == twice(lambda: boat.hail(**{"from": "a", "times": 3})) == "a3!"
    )
    assert twice(lambda: h.Boat.hail(boat, "b", 1)) == "b1!"


def test_bad_calls_say_what_is_wrong(h):
    h.add(1, 2.0)
    for call, message in [
        (lambda: h.add("1", 2.0), r"parameter 1 \(a\): expected int32, got text"),
        (lambda: h.add(1), r"parameter 2 \(b\)"),
        (lambda: h.add(1, c=2), 'no parameter "c"'),
        (lambda: h.add([], 2.0), "argument 1 is a list"),
        (lambda: h.add(*range(100)), "so many"),
        (lambda: h.Boat.board(h.Vec(), 1), "harbour::Boat"),
        (lambda: h.Boat.board(None, 1), "board"),
        (lambda: h.length_of(None), "got null"),
        (lambda: h.pick(object()), "fits none of"),
        (lambda: h.fill([1]), "needs an existing"),
    ]:
        with pytest.raises(TypeError, match=message):
            call()


def test_numbers_keep_their_value_or_fail(h):
    for number in (0, 1, 2**30, 2**31, 2**63, 2**64 - 1):
        assert twice(lambda number=number: h.widest(number)) == number
    for number in (-1, 2**64, 0.5, -(2**63) - 1):
        with pytest.raises(ilk.RangeError):
            h.widest(number)
    with pytest.raises(OverflowError):
        h.add(1, 10**400)
    assert h.add(np.int16(1), np.float32(0.5)) == h.add(1, fractions.Fraction(1, 2)) == 1.5
    assert h.twice(1 + 2j) == 2 + 4j
    assert h.milliseconds(datetime.timedelta(seconds=2)) == h.milliseconds(2000) == 2000


def test_text(h):
    for text in ("", "plain", "café", "a\0b", "\udcff", "long" * 100):
        assert twice(lambda text=text: h.echo(text)) == text
    assert (h.echo(b"\xff"), h.echo(pathlib.Path("a/b"))) == ("\udcff", "a/b")
    assert (twice(lambda: h.length("café")), h.length(b"abc"), twice(lambda: h.length(None))) == (5, 3, 99)
    with pytest.raises(ValueError, match="null byte"):
        h.length("a\0b")
    assert h.next("a") == h.next(97) == 98
    with pytest.raises(TypeError):
        h.next("ab")


def test_the_best_overload_wins_whatever_was_called_before(h):
    cases = [True, 1, 2**40, 1.0, "a", [1.5, 2], [1, 2], ["a"], h.Vec(), h.Tide.low]
    for _ in range(3):
        assert [h.pick(case) for case in cases] == list(range(1, 11))
    assert (h.pick(np.arange(2.0)), h.pick(np.arange(2, dtype=np.int32)), h.pick(np.bool_(True))) == (6, 7, 1)


def test_a_reference_parameter_changes_the_object(h):
    boat, numbers = h.Boat(), h.IntList()
    h.refill(boat)
    h.fill(numbers)
    assert (boat.crew, numbers) == (9, [1, 1, 1])


def test_collections_convert_on_the_way_in(h):
    assert h.length_of((1, 2)) == h.length_of({"y": 3}) == 3
    assert h.sum([1, 2.5]) == h.sum(np.array([1, 2.5])) == h.sum(x for x in (1, 2.5)) == 3.5
    assert (h.maybe(None), h.maybe(h.Vec(1, 2)), h.maybe((1, 2))) == (None, h.Vec(1, 2), h.Vec(1, 2))
    assert h.nest({1: [(1, 2), h.Vec(3, 4)]}) == {1: [h.Vec(1, 2), h.Vec(3, 4)]}
    assert h.triple() == (1, "two", h.Vec(3, 0))
    with pytest.raises(TypeError, match=r"\(nested\): element 0: element 1: .*expected harbour::Vec, got text"):
        h.nest({1: [(1, 2), "three"]})


def test_a_span_writes_into_a_buffer(h):
    numbers = np.array([1.0, 2.0])
    h.negate(numbers)
    assert list(numbers) == [-1, -2]
    numbers.flags.writeable = False
    with pytest.raises(ilk.ReadOnlyError):
        h.negate(numbers)
    with pytest.raises(TypeError):
        h.negate([1.0])


@pytest.mark.parametrize(
    ("how", "expected", "message"),
    [
        (0, IndexError, "^past the quay$"),
        (1, ValueError, "^no such berth$"),
        (2, FileNotFoundError, "chart"),
        (3, RuntimeError, "^aground$"),
        (4, RuntimeError, "int was thrown"),
    ],
)
def test_cxx_exceptions_become_the_fitting_ones(h, how, expected, message):
    for function in (h.raise_, h.raise_, ilk.without_gil(h.raise_)):
        with pytest.raises(expected, match=message):
            function(how)
