"""Threads take turns while C++ holds a Python callable. Each test has an interpreter of its own, in case it hangs."""

import textwrap

import pytest


@pytest.fixture
def run(run_python):
    start = """
        import os, threading, time
        y = load("yard")
        boat, button, done = y.Boat(), y.Button(), threading.Event()
        button.on_click = abs
    """
    return lambda script: run_python(textwrap.dedent(start) + textwrap.dedent(script))


@pytest.mark.parametrize(
    "change", ["y.lade(boat)", "boat.cargo.append(1)", "cargo[0] += 1", "boat.cargo = [*cargo, 1]"]
)
def test_another_thread_cannot_change_an_argument_during_a_call_and_is_not_starved(run, change):
    run(f"""
        boat.cargo = [0]
        cargo = boat.cargo
        def meddle():
            for _ in range(30):
                {change}
                time.sleep(0.001)
            done.set()
        threading.Thread(target=meddle).start()
        while not done.is_set():
            assert y.is_left_alone(boat)
    """)


def test_a_call_may_wait_for_a_thread_whose_callback_uses_objects(run):
    run("""
        for _ in range(100):
            y.ticker.every(lambda: y.lade(boat), 3)
            y.join_ticker()
        assert len(boat.cargo) == 300
    """)


def test_a_callback_may_wait_for_a_thread_that_uses_objects(run):
    run("""
        def delegate():
            helper = threading.Thread(target=y.lade, args=(boat,))
            helper.start()
            helper.join()
        y.locked(delegate)
        y.ticker.every(delegate, 1)
        y.join_ticker()
        assert len(boat.cargo) == 2
    """)


@pytest.mark.parametrize(("pause", "count"), [(0.0001, 100), (0.4, 1)])
def test_threads_share_a_function_that_calls_back_under_a_mutex(run, pause, count):
    run(f"""
        def work():
            for _ in range({count}):
                y.locked(lambda: (time.sleep({pause}), y.lade(boat)))
        threads = [threading.Thread(target=work) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert len(boat.cargo) == {3 * count}
    """)


def test_the_child_of_a_fork_and_the_exit_do_not_wait_for_a_call_that_never_ends(run):
    run("""
        import warnings
        warnings.simplefilter("ignore")
        threading.Thread(target=y.wait_for_signal, daemon=True).start()
        time.sleep(0.05)
        if os.fork() == 0:
            os._exit(len(boat.cargo))
        assert os.wait()[1] == 0
    """)
