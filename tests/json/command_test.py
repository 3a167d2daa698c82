"""`ilk json` and `ilk schema`, judged by Python's json and jsonschema."""

import json
import os
import select
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

BUILD = Path(os.environ["ILK_TEST_BUILD"])
DATA = Path(os.environ.get("ILK_DATA", os.environ["ILK_TEST_DATA"]))
MODEL = BUILD / "lib" / "json_model.so"
CORPUS = BUILD / "lib" / "json_corpus.so"
EVERYTHING = json.loads(Path(__file__).with_name("everything.json").read_bytes())


def ilk(*arguments, text=None):
    return subprocess.run([BUILD / "bin" / "ilk", *arguments], input=text, capture_output=True, encoding="utf-8")


def output(*arguments, text=None):
    outcome = ilk(*arguments, text=text)
    assert (outcome.returncode, outcome.stderr) == (0, "")
    return outcome.stdout


def validator(schema):
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_input_is_printed_back_with_its_defaults():
    assert output("json", MODEL, "saved::Line", "-", text="{}") == '{\n  "item": "",\n  "qty": 1\n}\n'
    assert output("json", MODEL, "[]saved::Line", "-", "--compact", "--skip-unknown", text='[{"x": 0}]') == (
        '[{"item":"","qty":1}]\n'
    )


def test_lines_are_printed_until_one_is_wrong():
    outcome = ilk("json", MODEL, "saved::Line", "-", "--lines", text='{"qty": 2}\n{"qyt": 3}\n')
    assert (outcome.returncode, outcome.stdout) == (1, '{"item":"","qty":2}\n')
    assert "standard input: line 2, column 2, at /qyt" in outcome.stderr


def test_a_line_is_printed_before_the_next_has_come():
    command = [BUILD / "bin" / "ilk", "json", MODEL, "saved::Line", "-", "--lines"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"{}\n")
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline() == b'{"item":"","qty":1}\n'


@pytest.mark.parametrize("option", ["--compact", "--lines"])
def test_standard_input_is_read_from_where_it_stands(option, tmp_path):
    (tmp_path / "input").write_text('header\n{"qty": 2}\n')
    with (tmp_path / "input").open("rb", buffering=0) as file:
        file.readline()
        printed = subprocess.check_output(
            [BUILD / "bin" / "ilk", "json", MODEL, "saved::Line", "-", option], stdin=file
        )
    assert printed == b'{"item":"","qty":2}\n'


def test_a_subclass_keeps_its_tag():
    ring = '{"$type":"saved::Ring","label":"","radius":1.0}'
    for name, text, option in [("", ring, "--compact"), ("", ring, "--lines"), ("[]", f"[{ring}]", "--compact")]:
        assert output("json", MODEL, f"{name}saved::Shape", "-", option, text=text) == text + "\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["json", MODEL, "saved::Lime", "-"], 'did you mean "saved::Line"'),
        (["json", MODEL, "saved::Line", "absent.json"], "absent.json: cannot open it"),
        (["json", MODEL, "saved::Line", "absent.json", "--lines"], "absent.json: cannot open it"),
        (["json", MODEL, "saved::Line", "-"], "standard input: line 1, column 1: the text is empty"),
        (["schema", MODEL, "saved::Kennel"], "saved::Leash::held"),
    ],
)
def test_a_failure_is_one_line(arguments, cause):
    outcome = ilk(*arguments, text="")
    assert (outcome.returncode, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
    assert cause in outcome.stderr


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("Dial", [{"c": 2**64 - 1}, {"a": 12.0}], [{"a": 300}, {"b": -1}, {"c": 2**64}, {"a": "1"}, []]),
        ("Config", [{}, {"timeout": None}], [{"prot": 1}, {"limits": {"percent": 101}}, {"port": None}]),
        ("Weight", [{"grams": 1e300}], [{"grams": -1}]),
        ("Account", [{"user_name": "a"}, {"login": "a"}], [{}, {"login": "a", "user_name": "a"}]),
        ("Node", [{"kids": {"a": {"kids": {"b": None}}}}], [{"kids": {"a": {"kids": 1}}}]),
        (
            "Scene",
            [{"items": [{"$type": "saved::Ring", "radius": 1}, {"$type": "Crate"}, None]}],
            [{"items": [{}]}, {"focus": {"$type": "saved::Bomb"}}, {"focus": {"$type": "box", "radius": 1}}],
        ),
        (
            "Everything",
            [EVERYTHING, {"tagged": {"$type": "int32", "$value": 1}}],
            [
                {"colour": "pink"},
                {"set": [1, 1]},
                {"tuple": [1]},
                {"twice": 1},
                {"tagged": 1},
                {"by_number": {"x": ""}},
            ],
        ),
    ],
)
def test_the_schema_and_the_reader_agree(name, good, bad):
    judge = validator(json.loads(output("schema", MODEL, f"saved::{name}")))
    for document in good:
        judge.validate(document)
        judge.validate(json.loads(output("json", MODEL, f"saved::{name}", "-", text=json.dumps(document))))
    for document in bad:
        assert not judge.is_valid(document), document
        assert ilk("json", MODEL, f"saved::{name}", "-", text=json.dumps(document)).returncode == 1, document


def test_random_values_fit_the_schemas_of_their_types():
    lines = subprocess.check_output([BUILD / "bin" / "json_samples"]).splitlines()
    assert len(lines) > 50
    for schema, *values in map(json.loads, lines):
        judge = validator(schema)
        for value in values:
            judge.validate(value)
            assert not judge.is_valid({**value, "unknown": 0})


def without_nulls(value):
    """An optional field is written as null where the file may have had no key."""
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize(("name", "root"), [("twitter", "Twitter"), ("citm_catalog", "Catalog"), ("canada", "Canada")])
def test_real_files_come_back_from_typed_structs_with_equal_values(name, root):
    file = DATA / "json-bench" / f"{name}.json"
    if not file.exists():
        pytest.skip(f"there is no {file}; ILK_DATA names the folder that has it")
    if not CORPUS.exists():
        pytest.skip("its structs are described by C++26 reflection")
    back = json.loads(output("json", CORPUS, f"corpus::{root}", file))
    assert without_nulls(back) == without_nulls(json.loads(file.read_bytes()))
