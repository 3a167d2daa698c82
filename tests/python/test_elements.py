"""Changes to several elements at once, and what elements point to."""

import copy
import weakref

import ilk
import pytest


@pytest.fixture(scope="module")
def y(load):
    return load("yard")


@pytest.fixture(scope="module")
def r(load):
    return load("reef")


def names(items):
    return "".join(item.name for item in items)


@pytest.mark.parametrize("last", ["text", "other class", "repeated", "not owned", "derived"])
@pytest.mark.parametrize(
    "change",
    [
        lambda fleet, new: fleet.owned.extend(new),
        lambda fleet, new: fleet.owned.__iadd__(new),
        lambda fleet, new: fleet.owned.__setitem__(slice(0, 1), new),
        lambda fleet, new: fleet.owned.__setitem__(slice(None), new),
        lambda fleet, new: setattr(fleet, "owned", new),
    ],
)
def test_a_refused_change_moves_nothing(y, change, last):
    fleet, boat = y.Fleet(), y.Boat()
    fleet.owned = [y.Boat(), y.Boat()]
    boat.name, fleet.owned[0].name, fleet.owned[1].name = "nab"
    fleet.boats.append(y.Boat())
    bad = {"text": "x", "other class": y.Chain(), "repeated": boat, "not owned": fleet.boats[0], "derived": y.Barge()}
    with pytest.raises(ilk.Error):
        change(fleet, [boat, bad[last]])
    assert (names(fleet.owned), boat.name) == ("ab", "n")
    change(fleet, [boat, y.Boat()])
    assert "n" in [each.name for each in fleet.owned]


@pytest.mark.parametrize(
    "change",
    [
        lambda y, a, b: y.moor([[a], [b]], None, 300),
        lambda y, a, b: y.moor([[a], [b]], None, 10),
        lambda y, a, b: y.moor([], a, 300),
        lambda y, a, b: y.moor([[a], [b]], a, 1),
        lambda y, a, b: y.moor([[a], [b, "x"]], None, 1),
        lambda y, a, b: y.moor((iter(each) for each in [[a], [b, a]]), None, 1),
        lambda y, a, b: y.Dock([[a], [b]], 300),
        lambda y, a, b: y.Dock(piers=[[a], [b]], crane=1),
        lambda y, a, b: y.Dock([[a]], piers=[[b]]),
        lambda y, a, b: setattr(y.Dock(), "piers", [[a], [b], 1]),
        lambda y, a, b: y.Dock().piers.extend([[a], [b], [1]]),
    ],
)
def test_nothing_is_moved_into_nested_lists_when_something_later_is_refused(y, change):
    a, b = y.Boat(), y.Boat()
    a.name, b.name = "ab"
    with pytest.raises(ilk.Error):
        change(y, a, b)
    assert names([a, b]) == "ab"


def test_nothing_is_moved_for_a_place_that_is_in_use(y):
    dock, boat = y.Dock([[y.Boat()]]), y.Boat()
    dock.piers[0][0].cargo = boat.cargo = [1]
    with memoryview(dock.piers[0][0].cargo):
        for change in (dock.piers.append, lambda new: dock.piers.__setitem__(0, new)):
            with pytest.raises(BufferError):
                change([boat])
        with pytest.raises(BufferError):
            dock.piers = [[boat]]
    assert boat.cargo == [1]


def test_nested_iterators_are_moved_from_once(y):
    boats = [y.Boat() for _ in range(3)]
    assert y.moor((iter([boat]) for boat in boats[:2]), boats[2], 1) == 3
    for boat in boats:
        with pytest.raises(ilk.LifetimeError, match="moved"):
            _ = boat.name
    assert [len(pier) for pier in y.Dock(iter([iter([y.Boat()]), []]), 1).piers] == [1, 0]


def chain_of(y, length):
    head = None
    for number in range(length):
        head = y.Chain(head, number)
    return head


def walk(node):
    while node is not None:
        yield node
        node = node.next


def test_long_linked_lists_can_be_walked(y):
    # At a step for each level on each use, these would take minutes.
    length = 50_000
    head = chain_of(y, length)
    assert sum(node.number for node in walk(head)) == sum(range(length))
    head.cut()
    dock = y.Dock(queue=[y.Boat()] * length)
    assert all(boat.escort is None for boat in dock.queue)


@pytest.mark.parametrize("cut", [lambda node: node.cut(), lambda node: setattr(node, "next", None)])
def test_a_deep_node_is_gone_once_the_list_is_cut_above_it(y, cut):
    for depth in (90, 60, 30):
        nodes = list(walk(chain_of(y, 100)))
        for upper in (nodes[depth], nodes[2]):
            assert all(node.number >= 0 for node in nodes[: nodes.index(upper) + 2])
            cut(upper)
            for node in nodes[nodes.index(upper) + 1 :]:
                with pytest.raises(ilk.LifetimeError):
                    _ = node.number


def test_a_list_that_is_not_all_alike_is_converted_whole(load):
    h = load("harbour").harbour
    assert h.Bag(items=[1, 2**30 + 1, 3, h.Tide.high.value]).items == [1, 2**30 + 1, 3, 1]
    assert h.Row([h.Vec(1, 2), (3, 4), h.Vec(5, 6)]).cells == [h.Vec(1, 2), h.Vec(3, 4), h.Vec(5, 6)]
    with pytest.raises(ilk.ArgumentError, match="element 2"):
        h.Bag(items=[1, 2, True])


def test_a_float_that_is_still_in_use_keeps_its_value(load):
    h = load("harbour").harbour
    vec, seen = h.Vec(), []
    for number in range(5):
        vec.x = number
        seen += [vec.x, h.add(number, vec.x + 0.5)]
    assert seen == [0, 0.5, 1, 2.5, 2, 4.5, 3, 6.5, 4, 8.5]


def test_a_refused_slice_assignment_changes_nothing(load):
    bag = load("harbour").harbour.Bag(items=[1, 2, 3])
    for part, values in [(slice(0, 2), [7, "x"]), (slice(None, None, 2), [7, 2**40]), (slice(0, 1), [7, None])]:
        with pytest.raises(ilk.Error):
            bag.items[part] = values
    assert bag.items == [1, 2, 3]


def test_an_element_in_use_stops_a_change_before_it_begins(r):
    reef, new = r.Reef(), [r.Coral(name=name) for name in "xyz"]
    reef.owned = [r.Coral(name=name, rings=[1]) for name in "abcdef"]
    del reef.owned[2:]
    with memoryview(reef.last_owned().rings):
        for change in (
            lambda: reef.owned.insert(0, new[0]),
            lambda: reef.owned.__setitem__(slice(None), new[:2]),
            lambda: reef.owned.__setitem__(slice(None), new),
        ):
            with pytest.raises(BufferError):
                change()
            assert (names(reef.owned), names(new)) == ("ab", "xyz")


def test_a_removed_element_goes_on_with_its_value(r):
    reef = r.Reef()
    for corals in (reef.owned, reef.main.branches):
        corals.extend(r.Coral(name=name) for name in "abc")
        middle = corals[1]
        corals.remove(middle)
        assert (middle.name, names(corals)) == ("b", "ac")


def point(r, element, name):
    element.neighbour = target = r.Coral(name=name)
    return weakref.ref(target)


def test_an_element_keeps_a_target_until_its_field_is_set_again(r):
    reef = r.Reef()
    reef.main.branches, reef.owned, reef.by_depth = [r.Coral()], [r.Coral()], {1: r.Coral()}
    for element in (reef.main.branches[0], reef.owned[0], reef.by_depth[1]):
        first = point(r, element, "first")
        second = point(r, element, "second")
        assert (first(), second().name) == (None, "second")
        element.neighbour = None
        assert second() is None


@pytest.mark.parametrize("length", [1, 1000])
def test_setting_an_element_s_pointer_in_a_loop_does_not_pile_up_targets(y, length):
    fleet = y.Fleet()
    fleet.boats = [y.Boat()] * length
    before = y.alive
    for _ in range(2000):
        fleet.boats[0].escort = y.Boat()
    assert y.alive - before <= 1 + length // 10


def test_a_target_stays_with_an_element_that_moves(r):
    corals = r.Coral(branches=[r.Coral(), r.Coral()]).branches
    first, second = point(r, corals[0], "a"), point(r, corals[1], "b")
    corals.reverse()
    corals.extend([r.Coral()] * 100)
    corals[0].neighbour = None
    for _ in range(50):
        point(r, corals[2], "c")
    assert (first().name, second()) == ("a", None)


@pytest.mark.parametrize("others", [0, 20])
def test_a_target_stays_while_any_field_points_to_it(r, others):
    reef = r.Reef()
    corals = reef.main.branches
    corals.extend([r.Coral()] * (5 + others))
    targets = [point(r, coral, "t") for coral in corals]
    targets[0] = point(r, reef.main, "main")
    copies = [copy.copy(reef.main), copy.copy(corals[1])]
    corals[0].neighbour = corals[2].neighbour
    for coral in (reef.main, corals[1], corals[2]):
        coral.neighbour = None
    for _ in range(50):
        point(r, corals[1], "c")
    assert all(target() is not None for target in targets[:3])
    replaced, popped = corals[3], corals.pop(4)
    corals[3] = r.Coral()
    del reef, corals, coral
    assert all(target() is not None for target in targets[3:5])
    assert names(each.neighbour for each in [*copies, replaced, popped]) == "mainttt"


def test_a_target_stays_for_a_copy_that_cxx_made_in_the_same_owner(r):
    reef = r.Reef()
    reef.main.branches = [r.Coral()]
    target = point(r, reef.main.branches[0], "t")
    reef.bud()
    reef.main.branches[0].neighbour = None
    assert target() is not None
    reef.main.branches[1].neighbour = None
    assert target() is None


def test_a_target_stays_for_a_copy_that_a_call_gave(r):
    reef = r.Reef()
    reef.main.branches = [r.Coral()]
    target = point(r, reef.main.branches[0], "t")
    cutting = reef.cutting()
    reef.main.branches[0].neighbour = None
    assert target() is not None
    del cutting
    assert target() is None


def test_a_list_of_str_serves_for_borrowed_text(r):
    def words():
        return (letter * 40 for letter in "aé")

    expected = "".join(words())
    assert r.join_views(list(words())) == r.join_views(words()) == r.join_c_strings(words()) == expected
    assert r.join_views([b"a", "\0"]) == "a\0"
    with pytest.raises(ValueError, match="null byte"):
        r.join_c_strings(["a\0"])
    with pytest.raises(TypeError, match="element 1"):
        r.join_views(["a", 1])
