import abc
import copy
import gc
import typing
import weakref

import ilk
import pytest


@pytest.fixture(scope="module")
def y(load):
    yard = load("yard")
    yard.add_shims()
    return yard


@pytest.fixture
def chore(y):
    class Chore(y.Job):
        def __init__(self, result):
            super().__init__(budget=5)
            self.result = result

        def run(self):
            return self.result

        def cost(self, size):
            return super().cost(size) + 1

        def label(self):
            return "".join(["chore "] * 5)

    return Chore


def test_cxx_reaches_overrides_and_they_reach_the_base(y, chore):
    job = chore(1)
    assert y.quote(job, 2) == "chore " * 5 + "11"
    assert (job.cost(2), y.Job.cost(job, size=2), job.budget, repr(job)) == (11, 10, 5, "Chore{budget: 5}")


@pytest.mark.parametrize("way", ["share", "own"])
def test_an_instance_lives_while_cxx_holds_it(y, chore, way):
    queue, job = y.Queue(), chore(7)
    watch = weakref.ref(job)
    getattr(queue, way)(job)
    del job
    gc.collect()
    assert (queue.run(), queue.run_on_thread()) == (7, 7)
    assert queue.front() is watch()
    queue.clear()
    assert watch() is None


def test_an_instance_that_cxx_points_to_lives_as_long_as_the_receiver(y, chore):
    queue = y.Queue()
    queue.point(chore(7))
    gc.collect()
    watch = weakref.ref(queue.front())
    assert queue.run_on_thread() == 7
    del queue
    assert watch() is None


def test_ownership_goes_to_cxx_and_comes_back(y, chore):
    queue, job = y.Queue(), chore(7)
    queue.own(job)
    assert (job.budget, queue.sole) == (5, job)
    with pytest.raises(ilk.LifetimeError):
        y.Queue().own(job)
    assert queue.give_back() is job
    queue.own(job)
    queue.clear()
    with pytest.raises(ilk.LifetimeError, match="deleted"):
        _ = job.budget


def test_a_cycle_through_a_unique_pointer_is_collected(y, chore):
    gc.collect()
    before, queue = y.alive, y.Queue()
    queue.own(chore(queue))
    del queue
    gc.collect()
    assert y.alive == before


def test_an_abstract_class_cannot_be_created(y):
    for cls in (y.Job, type("Lazy", (y.Job,), {})):
        with pytest.raises(TypeError, match=r"abstract"):
            cls()
    with pytest.raises(TypeError, match="run"):
        type("Lazy", (y.Job,), {})()
    with pytest.raises(TypeError, match="run"):
        y.Job()


def test_a_mix_in_may_have_its_own_metaclass(y):
    class Meta(type):
        pass

    class Timed(abc.ABC):
        @abc.abstractmethod
        def seconds(self): ...

    class Mixed(Meta("MixIn", (), {"run": lambda _: 3}), y.Job):
        pass

    queue = y.Queue()
    queue.share(Mixed())
    assert queue.run() == 3
    with pytest.raises(TypeError, match="seconds"):
        type("Untimed", (y.Job, Timed), {"run": lambda _: 3})()


def test_a_class_with_static_variables_mixes_through_a_metaclass_that_derives_from_both(load):
    boat = load("harbour").harbour.Boat
    mix_in = type("Meta", (type,), {})("MixIn", (), {})

    class Both(type(boat), type(mix_in)):
        pass

    class Mixed(boat, mix_in, metaclass=Both):
        pass

    before = boat.launched
    Mixed.launched = before + 5
    assert (Mixed().launched, boat.launched) == (before + 5, before + 5)
    boat.launched = before


@pytest.mark.parametrize("base", [abc.ABC, typing.Protocol])
def test_a_class_with_static_variables_mixes_with_abstract_classes_and_protocols(load, base):
    boat = load("harbour").harbour.Boat

    class Sailing(base):
        @abc.abstractmethod
        def sail(self): ...

    class Yacht(boat, Sailing):
        def sail(self):
            return self.crew

    assert Yacht("Tern", 3).sail() == 3
    assert isinstance(Yacht(), boat)
    assert not isinstance(boat(), Yacht)
    assert not isinstance(3, boat)
    with pytest.raises(TypeError, match="sail"):
        type("Hulk", (boat, Sailing), {})()


def test_a_forgotten_init_gives_the_default_value_or_raises(y):
    class Forgetful(y.Job):
        def __init__(self):
            pass

        def run(self):
            return 1

    assert (y.quote(Forgetful(), 2), y.Boat.__new__(y.Boat).cargo) == ("job2", [])
    with pytest.raises(TypeError, match="__init__ was not called"):
        y.Pilot.__new__(y.Pilot).speak()
    with pytest.raises(TypeError, match="constructed already"):
        y.Boat().__init__(y.Boat())
    with pytest.raises(TypeError):
        ilk.Object()


def test_a_subclass_is_copied_with_its_attributes(y):
    class Yacht(y.Boat):
        pass

    yacht = Yacht()
    yacht.name, yacht.guests = "Tern", ["Ann"]
    shallow, deep = copy.copy(yacht), copy.deepcopy(yacht)
    yacht.name = "changed"
    assert (type(deep), shallow.name, deep.name, deep.guests) == (Yacht, "Tern", "Tern", ["Ann"])
    assert shallow.guests is yacht.guests is not deep.guests


def test_a_subclass_is_freed(y):
    cls = type("Brief", (y.Job,), {"run": lambda _: 1})
    y.quote(cls(), 1)
    watch = weakref.ref(cls)
    del cls
    gc.collect()
    assert watch() is None


def test_run_time_classes_work_from_python(y):
    animal = y.animal_class()
    rex = animal("Rex")
    rex.age = 3
    assert (rex.greet(), rex.title, rex.legs, rex.age, isinstance(rex, animal)) == ("Rex...", "Sir Rex", 4, 3, True)
    assert {"age", "greet"} <= set(dir(rex))
    animal.legs = 2
    animal.shout = lambda self: self.name.upper()
    assert (rex.legs, animal.legs, rex.shout()) == (2, 2, "REX")
    del rex.age
    assert not hasattr(rex, "age")
    with pytest.raises(AttributeError):
        rex.title = "Lord"
    button = y.Button()
    button.tag = rex
    assert button.tag is rex


def test_a_run_time_class_is_freed_once_neither_side_uses_it(y):
    def attribute(self):
        return 1

    animal, button = y.animal_class(), y.Button()
    animal.attribute = attribute  # Only ilk's own class holds this.
    watches = [weakref.ref(animal), weakref.ref(attribute)]
    gc.collect()
    button.tag = animal("Rex")
    assert type(button.tag) is animal
    del animal, attribute
    gc.collect()
    assert (type(button.tag), button.tag.greet()) == (watches[0](), "Rex...")
    button.tag = None
    gc.collect()
    assert [watch() for watch in watches] == [None, None]


def test_python_can_subclass_a_run_time_class(y):
    class Dog(y.animal_class()):
        def sound(self):
            return super().sound() + "woof"

    dog = Dog("Rex")
    dog.name = "Max"
    assert (dog.greet(), dog.title) == ("Max...woof", "Sir Max")
