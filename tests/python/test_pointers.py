import array
import ctypes
import gc
import io
import weakref

import ilk
import numpy
import pytest


@pytest.fixture
def lib(load):
    return load("pointers")


class Token:
    pass


def test_a_ref_receives_a_result_through_a_pointer_or_a_reference(lib):
    quotient, remainder = ilk.ref(), ilk.ref()
    lib.divide(17, 5, quotient, remainder)
    assert (quotient.value, remainder.value) == (3, 2)


def test_a_ref_carries_a_value_both_ways(lib):
    number, text, data, name = ilk.ref(3), ilk.ref("hey"), ilk.ref(b"\xff"), ilk.ref("xname")
    lib.halve(number), lib.shout(text), lib.shout(data), lib.name_of(name)
    assert (number.value, text.value, data.value, name.value) == (1.5, "hey!", b"\xff!", "name")
    number.value = 8
    lib.halve(number)
    assert number.value == 4


def test_a_ref_receives_an_object(lib):
    point = ilk.ref()
    lib.origin(point)
    assert point.value.y == 4


def test_a_refs_value_chooses_among_overloads(lib):
    assert (lib.kind(ilk.ref(0)), lib.kind(ilk.ref(""))) == (1, 2)


def test_a_ref_keeps_its_type(lib):
    number = ilk.ref()
    lib.divide(1, 1, number, ilk.ref())
    with pytest.raises(TypeError):
        lib.halve(number)
    with pytest.raises(ilk.RangeError):
        number.value = 2**40


@pytest.mark.parametrize("lost", [0, [0], "", b"\0\0\0\0"])
def test_what_would_lose_the_result_is_refused(lib, lost):
    with pytest.raises((TypeError, ilk.ReadOnlyError)):
        lib.divide(1, 1, lost, ilk.ref())


def test_an_object_keeps_the_ref_that_it_points_to(lib):
    by_method, by_field, value = lib.Gauge(), lib.Gauge(), ilk.ref(1.5)
    by_method.watch(value)
    by_field.watched = ilk.ref(7)
    value.value = 2.5
    alive = weakref.ref(value)
    del value
    gc.collect()
    assert (by_method.read(), by_field.read()) == (2.5, 7)
    del by_method
    assert alive() is None


@pytest.mark.parametrize("values", [[1, 2, 3.5], (1, 2, 3.5), array.array("d", [1, 2, 3.5]), numpy.array([1, 2, 3.5])])
def test_a_buffer_or_a_sequence_is_read_up_to_its_end_and_no_further(lib, values):
    assert lib.sum(values, 3) == 6.5
    for count in (4, -1):
        with pytest.raises(ilk.RangeError, match='at most 3, the length of "values"'):
            lib.sum(values, count)


def test_a_buffer_of_another_type_or_with_gaps_is_converted(lib):
    assert lib.sum(array.array("i", [1, 2]), 2) == 3
    assert lib.sum(numpy.arange(6.0)[::2], 3) == 6


def test_a_buffer_is_written_in_place(lib):
    for values in (array.array("i", [0] * 3), numpy.zeros(3, numpy.int32), (ctypes.c_int * 3)()):
        lib.count_up(values, 3)
        assert list(values) == [1, 2, 3]
    data = bytearray(4)
    lib.fill(data, 3)
    data.append(0)
    assert data == b"xxx\0\0"


def test_a_buffer_that_cannot_be_written_is_refused(lib):
    with pytest.raises(ilk.ReadOnlyError):
        lib.fill(b"abc", 3)
    with pytest.raises(TypeError):
        lib.count_up(numpy.zeros(3), 3)


def test_no_kind_of_argument_escapes_the_check_of_its_length(lib):
    lib.copy("abc", 3), lib.sum(None, 0), lib.last_x(lib.Point(1, 2), 1)
    calls = [
        (lib.copy, "abc", 9),
        (lib.copy, b"abc", 9),
        (lib.sum, None, 1),
        (lib.sum, ilk.ref(1.0), 2),
        (lib.last_x, lib.Point(1, 2), 2),
        (lib.last, ["a"], 2),
        (lib.fill, bytearray(2), 3),
        (lib.fill, Token(), 1),
    ]
    for function, buffer, length in calls:
        with pytest.raises(ilk.RangeError):
            function(buffer, length)


def test_bytes_may_hold_nulls_only_beside_a_length(lib):
    assert lib.copy(b"a\0b", 3) == lib.copy("a\0b", 3) == lib.copy(memoryview(b"a\0b"), 3) == "a\0b"
    assert lib.measure(b"abc") == 3
    with pytest.raises(ilk.RangeError):
        lib.measure(b"a\0b")


def test_a_view_keeps_the_text_that_it_was_made_from(lib):
    words = [lib.first_word(f"{number:040} and more") for number in range(50)]
    assert [word.text() for word in words] == [f"{number:040}" for number in range(50)]


def test_a_list_of_texts_or_structs_is_an_array(lib):
    assert lib.last(["one", "two"], 2) == "two"
    assert lib.last_x([lib.Point(1, 2), (3, 4)], 2) == 3


@pytest.mark.parametrize("make", [Token, dict, lambda: "text", lambda: 7, bytearray])
def test_user_data_comes_back_as_itself(lib, make):
    by_method, by_field, data = lib.Gauge(), lib.Gauge(), make()
    by_method.set_user(data)
    by_field.user = data
    assert by_method.user is data
    assert by_field.user is data


def test_an_instance_as_user_data_comes_back_as_itself(lib):
    gauge, point = lib.Gauge(), lib.Point(1, 2)
    gauge.user = point
    assert gauge.user is point
    assert lib.each(lambda number, user: number * int(user.y), point) == 6


def test_user_data_lives_as_long_as_its_holder(lib):
    gauge = lib.Gauge()
    gauge.set_user(Token())
    alive = weakref.ref(gauge.user)
    gc.collect()
    assert alive() is not None
    alive().gauge = gauge
    del gauge
    gc.collect()
    assert alive() is None


def test_flags_combine(lib):
    assert lib.toggle(lib.readable | lib.writable) == 7
    with pytest.raises(ilk.RangeError):
        lib.toggle(8)


def test_a_callable_is_a_function_pointer(lib):
    seen = []
    assert lib.each(lambda number, user: user.append(number) or 10, seen) == 20
    assert seen == [1, 2]
    gauge = lib.Gauge()
    gauge.filter = lambda value: value + 1
    gc.collect()
    assert gauge.apply(1) == gauge.filter(1) == 2


def test_passing_a_method_again_makes_no_new_pointer(lib):
    items = [5]
    assert lib.address(items.count) == lib.address(items.count) != lib.address(items.index)


def test_an_exception_in_a_callback_comes_out_of_the_call(lib):
    with pytest.raises(ZeroDivisionError):
        lib.each(lambda number, user: number // 0, None)


def test_files_are_streams(lib):
    text, data = io.StringIO(), io.BytesIO()
    lib.echo(io.StringIO("é" * 5000), text)
    lib.echo(io.BytesIO(b"\xff\0"), data)
    assert (text.getvalue(), data.getvalue()) == ("é" * 5000 + "42", b"\xff\x0042")
    text.close()
    with pytest.raises(ValueError, match="closed file"):
        lib.echo(io.StringIO(), text)
