import copy
import gc
import os
import sys
import weakref

import ilk
import numpy as np
import pytest


@pytest.fixture
def y(load):
    """Each test must leave no counted C++ object alive."""
    yard = load("yard")
    gc.collect()
    before = yard.alive
    yield yard
    gc.collect()
    assert yard.alive == before


def named(y, name):
    boat = y.Boat()
    boat.name = name
    return boat


def test_an_element_is_found_again_after_its_vector_grows(y):
    fleet = y.Fleet()
    fleet.boats.append(named(y, "first"))
    handles = [fleet.boats[0], fleet.first()]
    cargo = fleet.boats[0].cargo
    for _ in range(1000):
        fleet.boats.append(fleet.boats[0])
    fleet.boats[0].name = "a"
    cargo.append(1)
    del fleet
    assert handles[0] is handles[1]
    assert (handles[0].name, handles[0].cargo) == ("a", [1])


@pytest.mark.parametrize(
    ("fill", "read", "empty"),
    [
        (lambda f, b: f.boats.append(b), lambda f: f.boats[0], lambda f: f.boats.clear()),
        (lambda f, b: f.boats.append(b), lambda f: f.first(), lambda f: setattr(f, "boats", [])),
        (lambda f, b: f.by_name.update(a=b), lambda f: f.by_name["a"], lambda f: f.by_name.clear()),
        (lambda f, b: f.by_name.update(a=b), lambda f: f.by_name["a"], lambda f: f.by_name.__delitem__("a")),
        (lambda f, b: setattr(f, "sole", b), lambda f: f.sole, lambda f: setattr(f, "sole", None)),
        (lambda f, b: f.owned.append(b), lambda f: f.owned[0], lambda f: setattr(f, "owned", [])),
        (lambda f, b: setattr(f, "spare", b), lambda f: f.spare, lambda f: setattr(f, "spare", None)),
        (lambda f, b: setattr(f, "either", b), lambda f: f.either, lambda f: setattr(f, "either", 1)),
    ],
)
def test_a_handle_raises_once_its_target_is_gone(y, fill, read, empty):
    fleet = y.Fleet()
    fill(fleet, named(y, "here"))
    boat = read(fleet)
    cargo = boat.cargo
    assert (boat.name, boat) == ("here", read(fleet))
    empty(fleet)
    for use in (lambda: boat.name, lambda: cargo.append(1), lambda: y.same(boat), lambda: copy.copy(boat)):
        with pytest.raises(ReferenceError, match="gone"):
            use()
    assert "gone" in repr(boat) + repr(cargo)


def test_a_handle_follows_its_element_and_outlives_a_pop(y):
    fleet = y.Fleet()
    fleet.boats = [named(y, name) for name in "abc"]
    fleet.owned = [named(y, name) for name in "xy"]
    fleet.by_name["k"] = named(y, "v")
    last, owned = fleet.boats[2], fleet.owned[1]
    del fleet.boats[0], fleet.owned[0]
    fleet.boats[0], fleet.boats[1] = fleet.boats[1], fleet.boats[0]
    assert [boat.name for boat in fleet.boats] == ["c", "b"]
    assert (fleet.owned.pop(), fleet.by_name.pop("k").name) == (owned, "v")
    del fleet
    assert (last.name, owned.name) == ("c", "y")


def test_a_long_chain_of_unique_pointers_can_be_walked_and_dropped(y):
    head = link = y.Chain()
    for number in range(1, 500):
        link.next = y.Chain(number=number)
        link = link.next
    del head
    assert link.number == 499


def test_a_result_that_holds_pointers_keeps_its_root_and_no_chain(y):
    before = y.alive
    cursor = y.Logbook().start()
    first = weakref.ref(cursor)
    for _ in range(4):
        cursor = cursor.next()
    assert (first(), chr(cursor.letter()), y.alive - before) == (None, "b", 2)
    assert y.Logbook().flagship().name.startswith("a name")

    logbook = y.Logbook()
    for _ in range(100):
        logbook = logbook.amended()
    assert y.alive - before == 5
    del cursor, logbook
    detached = y.Logbook().detached()
    assert (y.alive - before, detached.start().letter()) == (2, 97)


def test_a_raw_pointer_result_keeps_its_owner(y):
    logbook = y.Logbook()
    owner, text = weakref.ref(logbook), logbook.text()
    del logbook
    assert owner() is not None
    del text
    assert owner() is None


def test_a_pointer_field_keeps_its_target_until_it_is_set_again(y):
    boat, escort = y.Boat(), named(y, "escort")
    watch = weakref.ref(escort)
    boat.escort = escort
    del escort
    assert boat.escort is watch()
    twin = copy.copy(boat)
    fleet = y.Fleet()
    fleet.boats.append(boat)
    boat.escort = None
    assert twin.escort.name == "escort"
    twin.escort = y.Boat()
    del twin
    assert fleet.boats[0].escort.name == "escort"
    del fleet
    assert watch() is None


def test_a_constructor_keeps_what_its_object_may_refer_to(y):
    pilot = y.Pilot(named(y, "Tern"), "".join(["Ahoy "] * 10), "".join(["!"] * 40))
    gc.collect()
    assert pilot.speak() == "Ahoy " * 10 + "Tern" + "!" * 40


def test_a_mutating_method_keeps_a_pointer_once(y):
    fleet, boat = y.Fleet(), y.Boat()
    fleet.watch(boat)
    references = sys.getrefcount(boat)
    fleet.watch(boat)
    assert sys.getrefcount(boat) == references
    fleet.watched.append(named(y, "appended"))
    assert fleet.last_watched().name == "appended"


def test_notes_override_what_is_kept(y):
    fleet, before = y.Fleet(), y.alive
    fleet.glance(y.Boat())
    assert y.alive == before
    fleet.note(y.Boat())
    assert y.alive == before + 1


def test_what_a_shared_object_keeps_lasts_as_long_as_cxx_shares_it(y):
    y.common().watch(named(y, "kept"))
    gc.collect()
    assert y.common().last_watched().name == "kept"
    y.common_fleet = None


def test_an_object_comes_back_as_itself(y):
    fleet, barge = y.Fleet(), y.Barge()
    fleet.boats.append(y.Boat())
    for boat in (y.Boat(), barge, fleet.boats[0], type("Mine", (y.Boat,), {})()):
        y.remember(boat)
        assert y.same(boat) is y.recall() is boat
    fleet.shared = barge
    assert fleet.shared is barge


def test_a_moved_from_object_raises(y):
    fleet, boat = y.Fleet(), named(y, "given")
    cargo = boat.cargo
    with pytest.raises(ilk.RangeError):
        fleet.adopt(boat, 300)
    assert boat.name == "given"
    fleet.adopt(boat, 1)
    for use in (lambda: boat.name, lambda: fleet.adopt(boat, 1), lambda: len(cargo)):
        with pytest.raises(ilk.LifetimeError):
            use()
    assert fleet.owned[0].name == "given"


def test_only_what_python_alone_owns_can_be_moved(y):
    fleet, shared, exported = y.Fleet(), y.Boat(), y.Boat()
    fleet.boats.append(y.Boat())
    fleet.shared = shared
    buffer = memoryview(exported.cargo)
    for boat, reason in [(fleet.boats[0], "does not own"), (shared, "shares"), (exported, "in use")]:
        with pytest.raises(ilk.LifetimeError, match=reason):
            fleet.adopt(boat, 1)
    buffer.release()
    fleet.sole = named(y, "back")
    fleet.adopt(fleet.release(), 1)
    assert (fleet.sole, fleet.owned[0].name) == (None, "back")


def test_a_buffer_holds_every_container_above_it(y):
    fleet = y.Fleet()
    fleet.boats.append(y.Boat())
    fleet.boats[0].cargo.append(5)
    cargo = np.asarray(fleet.boats[0].cargo)
    for change in (lambda f: f.boats.append(y.Boat()), lambda f: f.boats.__setitem__(0, y.Boat())):
        with pytest.raises(BufferError):
            change(fleet)
    del fleet
    assert list(cargo) == [5]


def test_python_cannot_free_what_a_call_is_using(y):
    fleet = y.Fleet()
    fleet.boats.append(y.Boat())
    with pytest.raises(BufferError, match="a call is using it"):
        y.inspect(fleet.boats[0], fleet.boats.clear)

    def emptying():
        fleet.boats.clear()
        yield 1

    with pytest.raises(ReferenceError):
        fleet.boats[0].cargo = emptying()


def test_the_collector_ends_cycles_through_fields(y):
    def make_cycles():
        button, other, bound = y.Button(), y.Button(), y.Button()
        button.on_click = lambda _: button
        other.listeners.append(lambda: other)
        other.tag = [other]
        bound.on_click = bound.click
        first, second = y.Boat(), y.Boat()
        first.escort, second.escort = second, first

    before = y.alive
    gc.disable()
    make_cycles()
    assert y.alive == before + 5
    gc.enable()
    gc.collect()
    assert y.alive == before


def test_an_owner_in_a_cycle_ends_before_what_it_points_to(y):
    for first in (0, 1):
        made = [type("Mine", (y.Boat,), {})() if position == first else y.Fleet() for position in (0, 1)]
        boat, fleet = made[first], made[1 - first]
        fleet.watch(boat)
        boat.fleet = fleet
        del made, boat, fleet
        gc.collect()  # The destructor of Fleet writes to the boat, which a sanitizer checks.


def test_the_collector_leaves_a_function_that_cxx_shares(y):
    def make_cycle():
        button = y.Button()
        button.on_click = lambda number: number + len(button.listeners)
        return copy.copy(button)

    twin = make_cycle()
    gc.collect()
    assert twin.click(2) == 2


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="the sanitizer holds freed memory back")
def test_a_million_calls_and_objects_leave_memory_flat(run_python):
    growth = run_python("""
        import resource
        y, h = load("yard"), load("harbour").harbour
        fleet, boat, cursor, button = y.Fleet(), y.Boat(), y.Logbook().start(), y.Button()
        def work(count):
            global cursor
            for number in range(count):
                h.add(number, 0.5), h.Boat("name", crew=2).position.x
                cursor = cursor.next()
                if number % 20 == 0:
                    boat.escort, button.on_click = y.Boat(), lambda x: x
                    y.same(y.Boat()), button.click(1), h.sum([1, 2]), fleet.glance(boat)
        work(20_000)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        work(1_000_000)
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    """)
    assert int(growth) < 1000  # KiB, so one byte for each turn of the loop.


def test_exit_is_clean_with_objects_alive(run_python):
    run_python("""
        y = load("yard")
        y.add_shims()
        class Chore(y.Job):
            def run(self): return 1
        fleet, button, queue, timer = y.common(), y.Button(), y.Queue(), y.Timer()
        fleet.watch(y.Boat())
        button.on_click = lambda _: button
        queue.own(Chore())
        timer.every(lambda: None, -1)
        y.ticker.every(lambda: None, -1)
    """)


def test_a_running_total_in_hidden_state_keeps_no_argument_alive(y):
    before, total = y.alive, y.Weight()
    for _ in range(3):
        total = y.add_weight(total, y.Boat())
    assert y.alive == before
