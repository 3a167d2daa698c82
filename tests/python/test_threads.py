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


def test_another_thread_can_stop_an_event_loop_that_calls_back(run):
    run("""
        ticks = []
        def tick():
            if not ticks:
                ticks.append(1)
        loop = threading.Thread(target=y.tick_until_signal, args=(tick,))
        loop.start()
        while not ticks:
            time.sleep(0.001)
        for _ in range(100):
            y.lade(boat)
        y.signal()
        loop.join()
        assert len(boat.cargo) == 100
    """)


def test_a_callback_may_keep_an_object_in_a_variable_of_its_thread(run):
    run("""
        local = threading.local()
        def tick():
            time.sleep(0.02)
            local.boat = y.Boat()
        before = y.alive
        y.ticker.every(tick, 2)
        y.join_ticker()
        assert y.alive == before
    """)


def test_a_call_may_enter_python_by_a_way_of_its_own(run):
    run("""
        import ctypes
        action = ctypes.CFUNCTYPE(None)(lambda: y.lade(boat))
        y.call_at(ctypes.cast(action, ctypes.c_void_p).value)
        assert len(boat.cargo) == 1
    """)


def test_callbacks_that_feed_a_bounded_queue_do_not_each_stall(run):
    run("""
        import queue
        items = queue.Queue(1)
        def consume():
            for _ in range(2000):
                items.get()
                y.lade(boat)
        consumer = threading.Thread(target=consume)
        consumer.start()
        y.ticker.every(lambda: items.put(1), 2000)
        y.join_ticker()
        consumer.join()
        assert len(boat.cargo) == 2000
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


def test_the_exit_is_clean_while_a_daemon_thread_waits_to_return_from_a_call(run):
    run("""
        import atexit
        class Lingering:
            def __del__(self, sleep=time.sleep):
                sleep(0.05)
        atexit.lingering = Lingering()  # Python ends it after it has begun to end daemon threads.
        atexit.register(sum, range(100_000))  # This holds the GIL while the call ends.
        def work():
            while True:
                y.lade(boat)
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.02)
    """)
