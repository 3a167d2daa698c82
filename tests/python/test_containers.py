import random
from collections import abc

import ilk
import numpy as np
import pytest


@pytest.fixture(scope="module")
def h(load):
    return load("harbour").harbour


def test_cxx_sees_each_change(h):
    bag = h.Bag()
    bag.items.append(4)
    assert bag.total() == 4
    bag.items[0] = 5
    bag.counts["a"] = 1
    assert bag.total() == 6
    bag.items = [1, 2]
    assert bag.total() == 4


def test_views_follow_collections_abc(h):
    bag = h.Bag(items=[1, 2], counts={"a": 1}, seen={3})
    assert isinstance(bag.items, abc.MutableSequence)
    assert isinstance(bag.counts, abc.MutableMapping)
    assert isinstance(bag.seen, abc.MutableSet)
    assert [repr(bag.items), repr(bag.counts), repr(bag.seen)] == ["[1, 2]", "{'a': 1}", "{3}"]


def outcome(operation, *operands):
    try:
        return operation(*operands)
    except (IndexError, ValueError, KeyError) as error:
        return type(error)


@pytest.mark.parametrize("kind", ["numbers", "linked", "structs", "bits"])
def test_a_sequence_behaves_as_a_list_does(h, kind):
    view, make = {
        "numbers": (h.Bag().items, int),
        "linked": (h.Bag().names, str),
        "structs": (h.Row(cells=[]).cells, lambda number: h.Vec(number, 0)),
        "bits": (h.Bag().bits, lambda number: number > 4),
    }[kind]
    operations = [
        lambda s, i, part, new: s.append(new[0]),
        lambda s, i, part, new: s.insert(i, new[0]),
        lambda s, i, part, new: s.extend(new),
        lambda s, i, part, new: s.pop(i),
        lambda s, i, part, new: s.remove(new[0]),
        lambda s, i, part, new: s.reverse(),
        lambda s, i, part, new: s.sort(reverse=i > 0),
        lambda s, i, part, new: (s[i], s[part], s.count(new[0]), new[0] in s),
        lambda s, i, part, new: s.__setitem__(i, new[0]),
        lambda s, i, part, new: s.__setitem__(part, new),
        lambda s, i, part, new: s.__setitem__(slice(None), s[::-1]),
        lambda s, i, part, new: s.__delitem__(i),
        lambda s, i, part, new: s.__delitem__(part),
        lambda s, i, part, new: random.Random(i).shuffle(s),
    ]
    choices, model = random.Random(7), []
    for _ in range(1500):
        operation, position = choices.choice(operations), choices.randint(-6, 6)
        part = slice(choices.randint(-6, 6), choices.randint(-6, 9), choices.choice([1, 1, 2, -1]))
        new = [make(choices.randrange(9)) for _ in range(choices.randint(1, 3))]
        assert outcome(operation, view, position, part, new) == outcome(operation, model, position, part, new)
        assert list(view) == model


def test_a_refused_change_leaves_a_sequence_as_it_was(h):
    bag = h.Bag(items=[1])
    for change in (lambda: bag.items.extend([2, "x"]), lambda: setattr(bag, "items", [2, None])):
        with pytest.raises(TypeError):
            change()
    for change in (bag.grid[0].pop, lambda: bag.grid[0].append(1), lambda: bag.grid[0].__delitem__(slice(0, 3, 2))):
        with pytest.raises(TypeError):
            change()
    assert bag.items == [1]


def test_a_map_behaves_as_a_dict_does(h):
    operations = [
        lambda m, key, value: m.__setitem__(key, value),
        lambda m, key, value: m.__delitem__(key),
        lambda m, key, value: (m[key], m.get(key), key in m, 5 in m, [] in m.values()),
        lambda m, key, value: m.pop(key),
        lambda m, key, value: m.pop(key, None),
        lambda m, key, value: m.setdefault(key, value),
        lambda m, key, value: m.update({key: value}),
    ]
    choices, view, model = random.Random(8), h.Bag().counts, {}
    for value in range(500):
        operation, key = choices.choice(operations), choices.choice("abcde")
        assert outcome(operation, view, key, value) == outcome(operation, model, key, value)
        assert view == model


def test_changing_a_map_while_iterating_raises(h):
    counts = h.Bag(counts={"a": 1, "b": 2}).counts
    with pytest.raises(RuntimeError, match="changed size"):
        for _ in counts:
            counts.clear()


def test_sets_and_multimaps(h):
    bag = h.Bag(seen=[3, 1, 3])
    bag.seen |= {2}
    bag.seen.discard(3)
    assert (bag.seen, bag.seen & {2, 9}, "x" in bag.seen, bag.seen.pop()) == ({2}, {2}, False, 1)
    bag.repeats[1], bag.repeats[1] = 5, 6
    assert list(bag.repeats.items()) == [(1, 5), (1, 6)]


def test_optionals_variants_and_pairs_are_opened(h):
    bag = h.Bag()
    assert (bag.limit, bag.tag) == (None, 0)
    bag.limit, bag.tag, bag.mark = 3, "x", (1, (2, 3))
    bag.mark[1].x = 7
    assert (bag.limit, bag.tag, bag.mark) == (3, "x", (1, h.Vec(7, 3)))
    bag.tag = [1]
    bag.tag.append(2)
    assert bag.tag == [1, 2]


def test_a_class_that_derives_from_a_container_is_one(h):
    numbers = h.Numbers()
    numbers.extend([1, 2])
    assert (list(numbers), numbers.unit, h.pick(numbers)) == ([1, 2], 1, 7)


def test_numpy_shares_the_memory(h):
    bag = h.Bag(items=np.arange(3, dtype=np.int32))
    np.asarray(bag.items)[0] = 10
    grid = np.asarray(bag.grid)
    grid[1, 2] = 0.5
    assert (bag.total(), bag.grid[1][2], grid.shape, grid.dtype) == (13, 0.5, (2, 3), np.float32)
    with pytest.raises(BufferError):
        memoryview(bag.names)


def test_an_exported_container_cannot_be_resized(h):
    bag = h.Bag(items=[1, 2])
    exported = np.asarray(bag.items)
    for change in (
        lambda: bag.items.append(3),
        lambda: bag.items.clear(),
        lambda: setattr(bag, "items", [3]),
        lambda: h.fill(bag.items),
    ):
        with pytest.raises(BufferError, match="exported"):
            change()
    bag.items[0] = 5
    assert list(exported) == [5, 2]
    del exported
    bag.items.append(3)
    assert isinstance(bag.items, ilk.Sequence)
