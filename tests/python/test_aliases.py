"""Buffers, spans and pointers that have only an address, while Python frees or moves what lies there."""

import gc
import weakref

import ilk
import numpy as np
import pytest

NAME = "a name that is too long to lie in the string"


@pytest.fixture(scope="module")
def r(load):
    return load("reef")


@pytest.fixture
def reef(r):
    reef = r.Reef()
    reef.main.rings = [1, 2, 3]
    reef.main.branches = [r.Coral(branches=[r.Coral(name=NAME)])]
    reef.owned = [r.Coral(name="first"), r.Coral(name=NAME)]
    reef.by_depth = {1: r.Coral(name=NAME), 2: r.Coral()}
    return reef


@pytest.mark.parametrize("alias", [lambda reef: reef.viewed().rings, lambda reef: reef.rings()])
def test_a_buffer_holds_its_vector_however_it_was_reached(r, reef, alias):
    exported = np.asarray(alias(reef))
    for change in (
        lambda: reef.main.rings.append(4),
        reef.main.rings.clear,
        lambda: setattr(reef.main, "rings", [4]),
        lambda: setattr(reef, "main", r.Coral()),
    ):
        with pytest.raises(BufferError, match="exported"):
            change()
    reef.main.rings[0] = 5
    assert list(exported) == [5, 2, 3]
    del exported
    reef.main.rings.append(4)


def test_an_exported_element_is_assigned_in_place(r):
    reef = r.Reef()
    reef.points.append([1, 2, 3])
    exported, owner = np.asarray(reef.points[0]), weakref.ref(reef)
    reef.points[0] = [4, 5, 6]
    del reef
    assert owner() is not None
    assert list(exported) == [4, 5, 6]


@pytest.mark.parametrize(
    ("find", "change"),
    [
        (lambda f: f.last_owned(), lambda f, new: f.owned.clear()),
        (lambda f: f.last_owned(), lambda f, new: f.owned.__setitem__(1, new)),
        (lambda f: f.last_owned(), lambda f, new: setattr(f, "owned", [new])),
        (lambda f: f.at_depth(1), lambda f, new: f.by_depth.__delitem__(1)),
        (lambda f: f.at_depth(1), lambda f, new: f.by_depth.clear()),
        (lambda f: f.twig(), lambda f, new: f.main.branches[0].branches.extend([new] * 9)),
        (lambda f: f.twig(), lambda f, new: f.main.branches.__setitem__(0, new)),
        (lambda f: f.twig(), lambda f, new: setattr(f, "main", new)),
    ],
)
def test_a_pointer_from_cxx_raises_once_python_frees_its_target(r, reef, find, change):
    coral = find(reef)
    rings = coral.rings
    assert coral.name == NAME
    change(reef, r.Coral())
    for use in (lambda: coral.name, lambda: rings.append(1)):
        with pytest.raises(ilk.LifetimeError, match="gone"):
            use()


def test_a_pointer_from_cxx_outlasts_changes_that_spare_its_target(r, reef):
    corals = [reef.last_owned(), reef.at_depth(1), reef.twig()]
    reef.owned.extend(r.Coral() for _ in range(9))
    reef.owned.reverse()
    del reef.owned[0], reef.by_depth[2]
    reef.main.branches.extend([r.Coral()] * 9)
    assert [coral.name for coral in corals] == [NAME] * 3


def test_a_pointer_follows_the_element_that_it_turns_out_to_be(r, reef):
    coral = reef.last_owned()
    r.grow(reef.owned[1], lambda: None)
    assert coral.rings == [1]
    reef.owned.clear()
    with pytest.raises(ilk.LifetimeError, match="gone"):
        coral.rings.append(2)


def test_python_cannot_free_the_target_of_a_pointer_that_is_in_a_call(r, reef):
    with pytest.raises(BufferError, match="a call is using it"):
        r.grow(reef.last_owned(), reef.owned.clear)


@pytest.mark.parametrize("change", [lambda rings: rings.extend(range(99)), lambda rings: rings.pop()])
def test_a_span_raises_once_python_takes_its_elements_away(reef, change):
    span = reef.rings()
    reef.main.rings.reverse()
    assert span == [3, 2, 1]
    change(reef.main.rings)
    with pytest.raises(ilk.LifetimeError, match="gone"):
        list(span)


def test_a_span_that_a_callback_holds_on_to_is_gone(r):
    held = []
    r.sample(lambda samples: held.extend([list(samples), samples]))
    assert held[0] == [1, 2, 3]
    with pytest.raises(ilk.LifetimeError, match="lent for a callback"):
        list(held[1])


def test_a_span_result_keeps_the_argument_that_it_shows(r):
    array = np.arange(4.0)
    source, spans = weakref.ref(array), [r.tail(array), r.tail([0, 1, 2, 3]), r.tail([9] * 4)]
    del array
    assert source() is not None
    assert spans[:2] == [[1, 2, 3]] * 2


@pytest.mark.parametrize("function", ["scan", "scan_string"])
def test_a_handle_keeps_the_text_that_it_points_into_on_every_call(r, function):
    scanners = [getattr(r, function)(f"-{number}{NAME}").advanced() for number in range(5)]
    assert [scanner.rest() for scanner in scanners] == [f"{number}{NAME}" for number in range(5)]


def test_what_a_converted_argument_points_to_lasts_for_the_call(r):
    corals = [r.Coral(name=NAME)]
    first, seen = weakref.ref(corals[0]), []
    assert r.names_of(corals, lambda: corals.clear() or seen.append(first() is not None)) == NAME
    assert (seen, first()) == ([True], None)
    assert r.names_of((r.Coral(name=NAME) for _ in range(2)), lambda: None) == NAME * 2


def test_the_target_of_a_pointer_field_cannot_be_moved_away(r, reef):
    coral = reef.owned.pop()
    reef.main.neighbour = coral
    with pytest.raises(ilk.LifetimeError, match="a pointer field points to it"):
        reef.owned.append(coral)
    reef.main.neighbour = None
    reef.owned.append(coral)
    assert reef.owned[1].name == NAME


def test_a_callback_may_remove_itself(reef):
    reef.on_wave = lambda height: setattr(reef, "on_wave", None) or height + 1
    assert (reef.wave(), reef.on_wave) == (2, None)


@pytest.mark.parametrize("is_ring", [False, True])
def test_the_collector_ends_a_long_list(r, is_ring):
    corals = [r.Coral() for _ in range(30_000)]
    for position in range(not is_ring, len(corals)):
        corals[position].neighbour = corals[position - 1]
    first, cycle = weakref.ref(corals[0]), [corals[-1]]
    cycle.append(cycle)
    del corals, cycle
    gc.collect()
    assert first() is None


def test_exit_is_clean_while_a_thread_wants_results_from_a_callback(run_python):
    run_python("""
        import atexit, threading, time
        tide, was_called = load("reef").Tide(), threading.Event()
        tide.start(lambda: was_called.set() or 1)
        was_called.wait()
        atexit._run_exitfuncs()
        time.sleep(0.1)
    """)
