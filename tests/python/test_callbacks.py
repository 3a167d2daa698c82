import gc
import threading
import traceback
import weakref

import ilk
import pytest


@pytest.fixture(scope="module")
def y(load):
    return load("yard")


def test_a_callable_comes_back_as_itself_and_is_freed_with_its_holder(y):
    def double(number):
        return 2 * number

    button, watch = y.Button(), weakref.ref(double)
    assert button.on_click is None
    button.on_click = double
    assert (button.click(4), button.on_click) == (8, double)
    del double, button
    assert watch() is None


def test_results_are_converted_to_what_cxx_wants(y):
    assert y.total(lambda: [1, 2]) == y.total(lambda: range(1, 3)) == 3
    assert y.name_from(y.Boat).startswith("a name")
    with pytest.raises(TypeError, match=r"result of .*element 0"):
        y.total(lambda: ["one"])


def test_a_python_exception_crosses_cxx_as_itself(y):
    error = KeyError("mine")

    def fail(*_):
        raise error

    button = y.Button()
    button.on_click = fail
    with pytest.raises(KeyError) as raised:
        button.click(1)
    assert raised.value is error
    assert "fail" in [frame.name for frame in traceback.extract_tb(error.__traceback__)]
    assert y.caught(fail) == "KeyError: 'mine'"


def test_runaway_recursion_through_cxx_is_an_error(y):
    button = y.Button()
    button.on_click = lambda number: button.click(number)
    with pytest.raises((RecursionError, ilk.Error)):
        button.click(1)


def test_a_reference_that_outlives_its_callback_is_a_copy_or_raises(y):
    kept = []
    y.show(lambda boat, fleet: kept.extend([boat, boat.cargo, fleet, fleet.boats]))
    boat, cargo, fleet, boats = kept
    assert (boat.name[:6], cargo) == ("a name", [])
    for use in (lambda: fleet.sole, lambda: len(boats)):
        with pytest.raises(ilk.LifetimeError):
            use()


def test_a_cxx_thread_calls_copies_and_drops_a_callable(y):
    calls = []
    for _ in range(1000):

        def action():
            calls.append(threading.get_ident())

        timer, watch = y.Timer(), weakref.ref(action)
        timer.every(action, 3)
        del action
        timer.join()
        assert watch() is None
    assert len(calls) == 3000
    assert threading.get_ident() not in calls


def test_a_destructor_may_wait_for_a_thread_that_calls_python(y):
    called, timer = threading.Event(), y.Timer()
    timer.every(called.set, -1)
    assert called.wait(30)
    del timer


def test_a_call_can_release_the_gil(run_python):
    # In a new interpreter C++ holds no callable, so nothing else would release it.
    run_python("""
        import threading
        y = load("yard")
        for wait in (y.wait_noted, ilk.without_gil(y.wait_for_signal)) * 2:
            threading.Timer(0.01, y.signal).start()
            wait()
    """)


def test_the_collector_skips_an_object_that_is_in_a_call(y):
    button, seen = y.Button(), []

    def look(number):
        seen.append(look in gc.get_referents(button))
        return number

    button.on_click = look
    button.click(1)
    look(1)
    assert seen == [False, True]


class Guest:
    def __init__(self, name):
        self.name, self.visits = name, 0

    def greet(self, other, mark=""):
        return f"hello {other}{mark}"

    def __eq__(self, other):
        return self.name == other.name

    def __hash__(self):
        return hash(self.name)

    def __repr__(self):
        return f"<{self.name}>"


def test_any_python_object_is_an_ilk_object_on_any_thread(y):
    guest = Guest("Ann")
    assert y.probe(guest, Guest("Ann")) == "hello C++! <Ann> equal alike no_such_member"
    assert y.probe(guest, Guest("Bob")) == "hello C++! <Ann> unequal unlike no_such_member"
    assert guest.visits == 2


def test_a_field_of_any_type_gives_back_what_it_was_given(y):
    button = y.Button()
    for value in (Guest("Ann"), [1], y.Boat(), y.Boat, None, True, 10**30):
        button.tag = value
        assert button.tag is value
    for value in (1, 2**63, 0.5, "text"):
        button.tag = value
        assert button.tag == value
