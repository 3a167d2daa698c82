import gc
import os
import weakref
from pathlib import Path

import ilk
import pytest

MODULES = Path(os.environ["ILK_TEST_MODULES"])


def build(version, edition=0):
    """The bytes of a build in which `cluck` gives that edition."""
    return (MODULES / f"farm_{version}.so").read_bytes().replace(b"edition-000", b"edition-%03d" % edition)


@pytest.fixture(scope="session")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("plugin") / "farm.so"


@pytest.fixture
def old(path):
    path.write_bytes(build(1))
    return ilk.reload(ilk.load(path))


@pytest.fixture
def rebuild(path, old):
    def install(version, edition=0):
        path.write_bytes(build(version, edition))
        return ilk.reload(old)

    return install


def test_each_reload_shows_its_fields_and_runs_its_code(rebuild):
    hens = [rebuild(1 + edition // 2 % 2, edition).farm.Hen() for edition in range(100)]
    for edition, hen in enumerate(hens):
        assert hen.cluck() == f"edition-{edition:03}"
        assert hasattr(hen, "weight") == (edition // 2 % 2 == 1)


def test_an_unchanged_file_gives_the_same_module(path, old, rebuild):
    assert not ilk.has_changed(old)
    assert ilk.reload(old) is old
    path.write_bytes(build(2))
    assert ilk.has_changed(old)
    new = ilk.reload(old)
    assert new is not old
    assert not ilk.has_changed(new)
    assert ilk.load(path) is new


def test_a_half_written_file_leaves_the_old_version_in_service(path, old):
    hen = old.farm.Hen()
    path.write_bytes(build(2)[:20000])
    with pytest.raises(ilk.LoadError, match="cut short"):
        ilk.reload(old)
    assert hen.cluck() == "edition-000"
    assert ilk.load(path) is old


def test_only_a_module_can_be_reloaded():
    with pytest.raises(TypeError, match="expected a module"):
        ilk.reload(os)


def test_an_object_migrates_with_all_that_it_owns(old, rebuild):
    farm = old.make_farm()
    farm.hens[0].name = "Ada"
    farm.hens[0].mood = old.farm.Mood.cross
    new = rebuild(2)
    with pytest.raises(TypeError, match="migrate"):
        new.roll(farm)
    migrated = ilk.migrate(farm)
    assert farm.hens[0].name == "Ada"
    del farm
    gc.collect()
    assert type(migrated) is new.farm.Farm
    assert (migrated.hens[0].title, migrated.hens[0].weight, migrated.favourite.eggs) == ("Ada", 2.5, 11)
    assert migrated.hens[0].mood is new.farm.Mood.angry is ilk.migrate(old.farm.Mood.cross)
    assert type(migrated.animals[0]) is new.farm.Cattle


def test_a_loss_is_an_error_unless_it_is_allowed(old, rebuild):
    hen = old.farm.Hen(name="Ada", eggs=300)
    rebuild(2)
    with pytest.raises(ilk.RangeError, match=r"farm::Hen::eggs.*300"):
        ilk.migrate(hen)
    migrated = ilk.migrate(hen, allow_loss=True)
    assert (migrated.title, migrated.eggs, hen.eggs) == ("Ada", 0, 300)


def test_objects_in_containers_migrate_as_one_graph(old, rebuild):
    first, second, shared = old.farm.Pen(), old.farm.Pen(), old.farm.Pen()
    first.gates.append(shared)
    second.gates.append(shared)
    rebuild(2)
    state = ilk.migrate({"pens": [first, second], "again": (first, "text")})
    state["pens"][0].gates[0].number = 5
    assert state["pens"][1].gates[0].number == 5
    assert state["again"] == (state["pens"][0], "text")
    assert (state["pens"][0].label, shared.number) == ("new", 0)


def test_a_raw_pointer_keeps_the_new_version_of_its_target_and_not_the_old(old, rebuild):
    farm, hen = old.farm.Farm(), old.farm.Hen(name="Ada")
    farm.favourite = hen
    rebuild(2)
    new_farm, new_hen = ilk.migrate([farm, hen])
    old_one, new_one = weakref.ref(hen), weakref.ref(new_hen)
    del farm, hen, new_hen
    gc.collect()
    assert old_one() is None
    assert new_one() is not None
    assert new_farm.favourite.title == "Ada"


def test_a_part_beside_its_whole_is_a_loss_unless_it_is_shared(old, rebuild):
    farm, pen = old.make_farm(), old.farm.Pen()
    pen.gates.append(old.farm.Pen())
    rebuild(2)
    with pytest.raises(ilk.LifetimeError, match="separate copy"):
        ilk.migrate([farm, farm.hens[1]])
    assert ilk.migrate([farm, farm.hens[1]], allow_loss=True)[1].eggs == 11
    new_pen, gate = ilk.migrate([pen, pen.gates[0]])
    gate.number = 5
    assert new_pen.gates[0].number == 5


def test_python_callables_and_objects_are_kept(old, rebuild):
    barn, farm, token = old.farm.Barn(), old.make_farm(), object()
    barn.bell = lambda: 7
    farm.anything = token
    rebuild(2)
    assert ilk.migrate(barn, allow_loss=True).bell() == 7
    assert ilk.migrate(farm).anything is token


def test_a_python_subclass_is_made_again_on_the_new_base(old, rebuild):
    class Champion(old.farm.Hen):
        def cluck(self):
            return "best of " + super().cluck()

    champion = Champion(name="Ada")
    champion.rivals = [old.farm.Hen(name="Bea")]
    new = rebuild(2, 1)
    migrated = ilk.migrate(champion)
    assert isinstance(migrated, new.farm.Hen)
    assert type(migrated) is type(ilk.migrate(champion))
    assert (migrated.cluck(), migrated.title, migrated.rivals[0].title) == ("best of edition-001", "Ada", "Bea")
    assert champion.cluck() == "best of edition-000"
