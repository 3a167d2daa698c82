import json
import pickle

import ilk
import pytest


@pytest.fixture(scope="module")
def farm(load):
    return load("json").farm


def test_an_object_goes_to_json_and_back(farm):
    barn = farm.Barn(name="Nörd", hens=[farm.Hen("Ada", farm.Breed.silkie)], feed={"oats": 1.5})
    text = ilk.to_json(barn)
    assert json.loads(text) == {"name": "Nörd", "hens": [{"name": "Ada", "breed": "silkie"}], "feed": {"oats": 1.5}}
    for given in (text, text.encode(), ilk.to_json(barn, indent=2)):
        back = ilk.from_json(farm.Barn, given)
        assert (type(back), back.hens[0].breed, ilk.to_json(back)) == (farm.Barn, farm.Breed.silkie, text)


def test_parts_and_plain_containers_are_written(farm):
    barn = farm.Barn(hens=[farm.Hen("Ada")])
    assert ilk.to_json(barn.hens) == '[{"name":"Ada","breed":"leghorn"}]'
    assert json.loads(ilk.to_json({"best": barn.hens[0], "rest": [1, 2.5, None, True, farm.Breed.silkie]})) == {
        "best": {"name": "Ada", "breed": "leghorn"},
        "rest": [1, 2.5, None, True, "silkie"],
    }
    for value in ([{1}], {frozenset(): 1}):
        with pytest.raises(TypeError, match="set has no data form"):
            ilk.to_json(value)
    with pytest.raises(ValueError, match="64 bits"):
        ilk.to_json(2**64)


def test_a_list_of_objects_is_read(farm):
    hens = ilk.from_json(list[farm.Hen], '[{"name": "Ada"}, {"name": "Bo", "eggs": 3}]', skip_unknown=True)
    assert [hen.name for hen in hens] == ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("text", "path", "words"),
    [
        ('{"hens": [{}, {"nmae": ""}]}', "/hens/1/nmae", 'did you mean "name"'),
        ('{"feed": {"oats": "1"}}', "/feed/oats", "line 1, column 19"),
        ('{"name": "",}', "", "trailing comma"),
    ],
)
def test_text_that_does_not_fit_is_a_value_error(farm, text, path, words):
    with pytest.raises(ValueError, match=words) as caught:
        ilk.from_json(farm.Barn, text)
    assert (type(caught.value), caught.value.path) == (ilk.FormatError, path)


def test_wrong_arguments_are_type_errors(farm):
    for cls, text in ((dict, "{}"), (farm.Hen(), "{}"), (farm.Hen, 5), (ilk.Object, "{}")):
        with pytest.raises(TypeError):
            ilk.from_json(cls, text)
    with pytest.raises(TypeError, match="or a list of one"):
        ilk.from_json(dict[str, farm.Hen], "{}")


def test_an_exception_from_a_class_has_a_note_of_the_place(farm):
    with pytest.raises(ValueError, match="too many") as caught:
        ilk.from_json(list[farm.Dozen], "[6, 13]")
    assert "line 1, column 5, at /1" in caught.value.__notes__[0]


def test_objects_with_a_data_form_pickle(farm):
    barn = farm.Barn(name="n", hens=[farm.Hen("Ada", farm.Breed.silkie)], feed={"oats": 0.1})
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        whole, hens, feed, breed = pickle.loads(pickle.dumps([barn, barn.hens, barn.feed, farm.Breed.silkie], protocol))
        assert ilk.to_json(whole) == ilk.to_json(barn)
        assert ([hen.name for hen in hens], feed) == (["Ada"], {"oats": 0.1})
        assert breed is farm.Breed.silkie


def test_a_pickle_is_read_by_another_process_once_it_has_the_module(farm, run_python):
    script = f"""
        import pickle
        data = {pickle.dumps(farm.Hen("Ada"))!r}
        try:
            pickle.loads(data)
        except ilk.MissingError as error:
            print(error)
        load("json")
        print(pickle.loads(data).name)
    """
    assert run_python(script) == 'no module that is loaded has a type of its own called "farm::Hen"\nAda\n'


def test_what_would_come_back_changed_does_not_pickle(farm):
    with pytest.raises(pickle.PicklingError, match="farm::Lead::hen"):
        pickle.dumps(farm.Lead())
    crate = farm.Crate(content=farm.Hen())
    with pytest.raises(pickle.PicklingError, match="would not come back"):
        pickle.dumps(crate)


def test_instances_of_run_time_classes(farm):
    goblin = farm.goblin_class()()
    goblin.hp = 7
    goblin.name = "Snag"
    assert ilk.to_json(goblin) == '{"hp":7,"name":"Snag"}'
    for back in (ilk.from_json(type(goblin), ilk.to_json(goblin)), pickle.loads(pickle.dumps(goblin))):
        assert (type(back), back.hp, back.name) == (type(goblin), 7, "Snag")


def test_a_python_subclass_keeps_its_class_and_attributes(farm, monkeypatch):
    pet_class = type("Pet", (farm.Hen,), {"__module__": __name__})
    monkeypatch.setitem(globals(), "Pet", pet_class)
    pet = ilk.from_json(pet_class, '{"name": "Ada"}')
    assert (type(pet), ilk.to_json(pet)) == (pet_class, '{"name":"Ada","breed":"leghorn"}')
    assert ilk.to_json([pet]) == f"[{ilk.to_json(pet)}]"
    pet.tricks = ["sit"]
    with pytest.raises(TypeError, match="Python attributes"):
        ilk.to_json(pet)
    back = pickle.loads(pickle.dumps(pet))
    assert (type(back), back.name, back.tricks) == (pet_class, "Ada", ["sit"])


def test_fields_that_are_ilk_strings_and_collections_are_set_and_stored(farm):
    label = farm.Label(title="eggs", stamp=b"\x01\x02", items=[1, "two"])
    label.notes = {"kg": 3}
    text = '{"title":"eggs","stamp":"AQI=","items":[1,"two"],"notes":{"kg":3}}'
    assert ilk.to_json(label) == ilk.to_json(ilk.from_json(farm.Label, text)) == text
    with ilk.Database(":memory:") as db:
        db.create_table("labels", farm.Label)
        db.insert("labels", label)
        assert ilk.to_json(db.query(farm.Label, "SELECT * FROM labels")[0]) == text
    with pytest.raises(TypeError, match=r"expected ilk::Array"):
        label.items = 1
    with pytest.raises(ilk.FormatError, match="/title: expected a string for ilk::String, got null"):
        ilk.from_json(farm.Label, '{"title": null}')
