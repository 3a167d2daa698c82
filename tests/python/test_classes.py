import copy
import enum
import inspect
import math
import pydoc
import weakref

import ilk
import pytest


@pytest.fixture(scope="module")
def h(load):
    return load("harbour").harbour


def test_a_file_loads_once_and_a_bad_one_is_an_import_error(load, tmp_path):
    assert load("harbour") is load("harbour")
    (tmp_path / "bad.so").write_text("not a module")
    with pytest.raises(ImportError, match=r"bad\.so"):
        ilk.load(tmp_path / "bad.so")


def test_namespaces_list_their_names_and_nest(h):
    assert {"Boat", "add", "depth", "inner"} <= set(dir(h))
    assert h.inner.berths == 40
    assert h.Boat.Flag().stripes == 3
    assert (h.Boat.Flag.__module__, h.Boat.Flag.__qualname__) == ("python_harbour.harbour", "Boat.Flag")
    with pytest.raises(AttributeError, match="Baot"):
        _ = h.Baot


def test_variables_are_live_and_constants_are_fixed(h):
    h.depth = 8
    assert h.depth == 8
    h.log.append(1)
    h.log += [2]
    assert h.log == [1, 2]
    with pytest.raises(ilk.ReadOnlyError):
        h.inner.berths = 1


def test_static_members_work_from_the_class_and_from_an_instance(h):
    h.Boat.launched = 4
    assert (h.Boat.launch(), h.Boat().launch(), h.Boat().launched, h.Boat.most) == (5, 6, 6, 12)
    with pytest.raises(ilk.ReadOnlyError):
        h.Boat.most = 1


def test_a_compiled_class_cannot_be_patched(h):
    for cls in (h.Vec, h.Boat):
        with pytest.raises(TypeError, match="immutable"):
            cls.extra = 1
    with pytest.raises(AttributeError, match="crwe"):
        h.Boat().crwe = 1


def test_every_name_is_an_identifier(h):
    assert h.Tide.None_ == 3
    assert h.Countdown(from_=2).from_ == 2
    assert h.Box_int(5).content == 5
    assert h.Vec(1, 0).operator_bool() is True
    assert h.operator_star(2, h.Vec(1, 2)) == h.Vec(2, 4)


def test_fields_keep_a_value_or_refuse_it(h):
    boat = h.Boat()
    boat.name, boat.crew, boat.deck, boat.draught, boat.is_moored, boat.knots = "Tern", -3, 255, 2, True, 8
    assert (boat.name, boat.crew, boat.deck, boat.draught, boat.is_moored, boat.knots) == ("Tern", -3, 255, 2, True, 8)
    for name, value in [("deck", 256), ("deck", -1), ("crew", 2**31), ("crew", 1.5), ("draught", 11.0)]:
        with pytest.raises(ilk.RangeError, match=name):
            setattr(boat, name, value)
    for name, value in [("crew", True), ("is_moored", 1), ("crew", "3"), ("name", None), ("crew", [])]:
        with pytest.raises(TypeError, match=name):
            setattr(boat, name, value)
    with pytest.raises(AttributeError):
        del boat.crew
    assert (boat.crew, boat.deck) == (-3, 255)


def test_a_field_of_a_class_writes_through(h):
    boat = h.Boat()
    boat.position.x = 2
    boat.position += h.Vec(1, 1)
    assert boat.position == h.Vec(3, 1)
    assert boat.position is boat.position
    boat.position = (5, 6)
    assert boat.position == h.Vec(5, 6)


def test_enums_are_int_enums_that_allow_unnamed_values(h):
    boat = h.Boat()
    assert issubclass(h.Tide, enum.IntEnum)
    assert boat.tide is h.Tide.low
    assert [h.turn(h.Tide.low), h.turn(h.Tide.low), h.turn(h.Tide.None_)] == [h.Tide.high, h.Tide.high, -3]
    boat.tide = "high"
    assert boat.tide is h.Tide.high
    with pytest.raises(ilk.RangeError):
        boat.tide = 100


def test_construction(h):
    assert (h.Boat("Tern").crew, h.Boat("Tern", 4).crew, h.Boat(crew=5, name="Tern").crew) == (1, 4, 5)
    assert h.Vec(1, y=2) == h.Vec(y=2, x=1)
    assert h.Boat(h.Boat("Tern")).name == "Tern"
    assert h.Bag(items=[1, 2], counts={"a": 3}).total() == 6
    with pytest.raises(ilk.Error, match='"z"'):
        h.Vec(z=1)
    with pytest.raises(TypeError, match="2 fields"):
        h.Vec(1, 2, 3)


def test_a_hierarchy_that_python_cannot_order_follows_cxx(h):
    both = h.Both()
    assert all(isinstance(both, base) for base in (h.Port, h.Starboard, h.Fore, h.Aft, ilk.Object))
    both.aft = 5
    assert (both.fore, h.aft_of(both), h.Aft.aft.__get__(both)) == (1, 5, 5)
    with pytest.raises(ilk.AmbiguousError, match=r"Fore::shared.*Aft::shared"):
        _ = both.shared
    assert type("Mine", (h.Both,), {})().aft == 2


def test_const_is_enforced_at_any_depth(h):
    theme = h.Theme()
    writable = theme.own
    palette = theme.palette()
    for change in (
        lambda: setattr(palette.accent, "x", 1.0),
        lambda: setattr(palette, "shades", []),
        palette.darken,
        lambda: palette.shades.append(3),
        lambda: palette.shades.__setitem__(0, 3),
        palette.shades.pop,
        palette.shades.reverse,
        lambda: h.fill(palette.shades),
    ):
        with pytest.raises(ilk.ReadOnlyError, match="read-only"):
            change()
    assert memoryview(palette.shades).readonly
    writable.shades.append(3)
    assert (palette.count(), palette.shades) == (3, [1, 2, 3])
    mine = copy.copy(palette)
    mine.darken()
    assert (mine.count(), palette.count()) == (0, 3)


def test_operators(h):
    a, b = h.Vec(1, 2), h.Vec(3, 4)
    assert (a + b, -a, a * 2, 2 * a, a + (1, 1)) == (h.Vec(4, 6), h.Vec(-1, -2), h.Vec(2, 4), h.Vec(2, 4), h.Vec(2, 3))  # noqa: RUF005
    assert (a < b, a <= b, a > b, a >= a, a != b, a == "a", a == [1]) == (True, True, False, True, True, False, False)
    assert not (a <= h.Vec(math.nan, 0) or a >= h.Vec(math.nan, 0))
    assert (bool(a), bool(h.Vec()), str(a)) == (True, False, "1;2")
    alias = a
    a += b
    assert a is alias
    assert a == h.Vec(4, 6)
    with pytest.raises(TypeError, match="unsupported operand"):
        _ = a + 1


def test_objects_hash_by_value_only_if_they_compare_so(h):
    assert len({h.Vec(1, 2), h.Vec(1, 2), h.Vec(2, 1)}) == 2
    assert len({h.Boat(), h.Boat()}) == 2


def test_size_and_subscripts_make_a_checked_sequence(h):
    row = h.Row()
    row[0].y = 5
    row[-1] = (9, 9)
    assert (len(row), row[0], row.cells[2]) == (3, h.Vec(1, 5), h.Vec(9, 9))
    for position in (3, -4):
        with pytest.raises(IndexError):
            row[position]


def test_begin_and_end_iterate(h):
    assert list(h.Countdown(3)) == [3, 2, 1]
    row = h.Row()
    for cell in row:
        cell.y = cell.x
    assert [cell.y for cell in row.cells] == [1, 2, 3]
    cells = iter(row)
    next(cells)
    row.cells.clear()
    assert list(cells) == []


def test_copies_are_independent(h):
    bag = h.Bag(items=[1])
    for other in (copy.copy(bag), copy.deepcopy(bag)):
        other.items.append(2)
    assert bag.items == [1]
    assert weakref.ref(bag)() is bag


def test_help_shows_docs_and_signatures(h):
    assert str(inspect.signature(h.Boat().hail)) == "(from_: 'const std::string&', times: 'int32' = 2) -> 'std::string'"
    assert list(inspect.signature(h.Vec).parameters) == ["x", "y"]
    assert repr(h.Vec(1, 2)) == "harbour::Vec{x: 1, y: 2}"
    assert h.Vec.__doc__ == "A place on the chart."
    text = pydoc.render_doc(h.Boat)
    assert "Calls out." in text
    assert "Hands on board." in text
