"""The entity files and example utterances of Dialogflow, Alexa, Lex, Google Speech, Snips and Home Assistant."""

import copy
import json

import polars as pl
import pytest
import yaml
from documents import as_file, read_file
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate import LexcurateError, Workspace
from lexcurate.sources.formats.assistants.hassil_templates import Expander
from lexcurate.sources.read_report import ReadReport

ROME = ["city|Rome|Roma"]
ENTITIES = [{"value": "Rome", "synonyms": ["Rome", "Roma"]}]
ENTITY_TYPE = {"name": "projects/1/entityTypes/2", "displayName": "city", "kind": "KIND_MAP", "entities": ENTITIES}
DEFINITION = {"id": "1", "name": "city", "isOverridable": True, "isEnum": False}
PARTS = [{"text": "fly to "}, {"text": "Rome", "alias": "city"}]
VALUES = [{"id": "R|7", "name": {"value": "Rome", "synonyms": ["Roma"]}}]
INTENT = {"name": "Go", "samples": ["fly {when} to {Rome|city}"], "slots": [{"name": "city", "samples": ["{city}"]}]}
MODEL = {"interactionModel": {"languageModel": {"intents": [INTENT], "types": [{"name": "city", "values": VALUES}]}}}
LEX_VALUES = [{"sampleValue": {"value": "Rome"}, "synonyms": [{"value": "Roma"}]}]
LEX_BOT = {
    "metadata": {"importType": "LEX"},
    "resource": {
        "intents": [{"sampleUtterances": ["fly to Rome {when}"]}],
        "slotTypes": [{"name": "city", "enumerationValues": ENTITIES}],
    },
}
DATASET = {
    "entities": {"snips/number": {}, "city": {"data": ENTITIES, "use_synonyms": True}},
    "intents": {"go": {"utterances": [{"data": PARTS}]}},
}
SNIPS = """\
# A comment
---
type: intent
name: go
utterances:
  - fly [when] to [place:city](Rome)
---
type: entity
name: city
values:
  - [Rome, Roma]
"""
HASSIL = """\
language: en
expansion_rules:
  old: (old|ancient)
lists:
  city:
    values:
      - in: "[<old>] Rome"
        out: Rome
      - in: Roma
        out: Rome
        metadata: {ids: [7]}
      - (Oslo|Bergen)
      - in: Halo \\(No[.] 2\\)
      - in: home [town]
        out: zone.home
"""
LISTS = [
    ("city_entries_pt-br.json", ENTITIES, ROME),
    ("a.json", DEFINITION | {"entries": ENTITIES}, ROME),
    ("a.json", ENTITY_TYPE, ROME),
    ("a.json", {"entity_types": [{"display_name": "city", "entities": ENTITIES}]}, ROME),
    ("entityTypes/city/entities/en.json", {"entities": ENTITIES}, ROME),
    ("a.json", {"entities": [{"value": "Up (film)", "synonyms": ["Up film", "Up"]}]}, ["Up (film)|Up"]),
    ("a.json", MODEL, ["city|Rome|Roma|R\n7"]),
    ("a.json", {"values": VALUES}, ["Rome|Roma|R\n7"]),
    ("a.json", VALUES, ["Rome|Roma|R\n7"]),
    ("a.json", {"slotType": {"definition": {"valueSupplier": {"values": VALUES}}}}, ["Rome|Roma|R\n7"]),
    ("SlotType.json", {"name": "city", "slotTypeValues": LEX_VALUES}, ROME),
    ("a.json", LEX_BOT, ROME),
    ("a.json", {"name": "projects/1/phraseSets/city", "phrases": [{"value": "Rome", "boost": 5}]}, ["city|Rome"]),
    ("a.json", {"customClassId": "city", "items": [{"value": "Rome"}]}, ["city|Rome"]),
    ("a.json", {"config": {"speechContexts": [{"phrases": ["Rome"]}]}}, ["Rome"]),
    ("a.json", {"phraseSets": [{"inlinePhraseSet": {"phrases": [{"value": "Rome"}]}}]}, ["Rome"]),
    ("a.json", DATASET, ROME),
    ("a.yaml", SNIPS, ROME),
    (
        "a.yaml",
        HASSIL,
        [
            "city|Rome|old Rome\nancient Rome\nRoma|7",
            "city|Oslo",
            "city|Bergen",
            "city|Halo (No. 2)",
            "city|home town|home|zone.home",
        ],
    ),
    ("a.csv", '"Oslo","Oslo"\n\n"Rome","Rome","Roma, Lazio","7"', ["Oslo", "Rome|Roma, Lazio\n7"]),
    ("a.csv", "Oslo;Oslo;\r\nRome;Roma;rome\r\n", ["Oslo", "Rome|Roma\nrome"]),
]
LOGS = [
    ("go_usersays_en.json", [{"data": PARTS, "isTemplate": False, "count": 0}]),
    ("go_usersays_en.json", [{"data": [{"text": "fly @sys.date:when to Rome"}], "isTemplate": True}]),
    ("en.json", {"trainingPhrases": [{"parts": PARTS, "repeatCount": 1}]}),
    ("a.json", MODEL),
    ("a.json", LEX_BOT),
    ("Intent.json", {"name": "Go", "sampleUtterances": [{"utterance": "fly to Rome"}]}),
    ("a.json", DATASET),
    ("a.json", {"Go": [{"data": PARTS}]}),
    ("a.yaml", SNIPS),
]


@pytest.fixture
def read(make):
    """A function that writes a file and reads it."""
    return lambda name, content, kind="lists", **flags: read_file(make({name: as_file(content)}) / name, kind, **flags)


@pytest.mark.parametrize(("name", "content", "expected"), LISTS, ids=range(len(LISTS)))
def test_an_entity_file_gives_its_lists(read, name, content, expected):
    assert read(name, content) == (expected, "")


@pytest.mark.parametrize(("name", "content"), LOGS, ids=range(len(LOGS)))
def test_examples_are_a_log_without_their_markup(read, name, content):
    assert read(name, content, "logs") == (["fly to Rome|1"], "")


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.json", ENTITY_TYPE | {"kind": "KIND_REGEXP"}, "regular expressions: 'city'"),
        ("a_entries_en.json", [{"value": "@city:to", "synonyms": ["@city:to"]}], "another entity type: '@city:to'"),
        ("a.json", {"types": [{"name": "city", "valueSupplier": {"valueCatalog": {}}}]}, "in a catalog"),
        ("a.json", {"slotTypeName": "zip", "valueSelectionSetting": {"regexFilter": {}}}, "pattern: 'zip'"),
        ("a.json", {"phrases": [{"value": "in $MONTH"}]}, "class: 'in $MONTH'"),
        ("a.yaml", "type: entity\nname: city", "no values: 'city'"),
        ("a.yaml", "lists:\n  n: {range: {from: 0, to: 9}}\n  w: {wildcard: true}", "wildcard: 'n', 'w'"),
        ("a.yaml", "lists:\n  a: {values: ['<the> x', '{b} y']}", "2 values skipped"),
    ],
)
def test_what_is_no_fixed_phrase_is_skipped_and_said(read, name, content, warning):
    rows, warnings = read(name, content)
    assert rows == [] and warning in warnings


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a_entries_en.json", [{"value": "Rome", "synonyms": "Roma"}], "a text in 'synonyms', where an array belongs"),
        ("a.json", ENTITY_TYPE | {"displayName": "../city"}, "cannot name a list"),
        ("a.yaml", SNIPS + "---\nname: x", "line 13: has a document without"),
        ("a.yaml", "lists: {a: {values: ['(a|b']}}", "bracket without its partner"),
        ("a.yaml", f"lists: {{a: {{values: ['{'(a|b)' * 10}']}}}}", "limit of 1,000 phrases"),
        ("a.yaml", f"lists: {{a: {{values: ['({'a;' * 99})']}}}}", "limit of 1,000 phrases"),
        ("a.yaml", "expansion_rules: {a: <a>}\nlists: {a: {values: [<a>]}}", "more than 30 deep"),
    ],
    ids=range(7),
)
def test_a_fault_is_refused(read, name, content, message):
    with pytest.raises(LexcurateError, match=message):
        read(name, content)


def test_a_dialogflow_definition_only_describes_its_entries(make):
    files = {"city.json": DEFINITION | {"isRegexp": True}, "city_entries_en.json": ENTITIES}
    root = make({name: as_file(content) for name, content in files.items()})
    report = ReadReport()
    assert read_file(root / "city.json", report=report) == ([], "") and report.is_companion
    assert "regular expressions" in read_file(root / "city_entries_en.json")[1]


@pytest.mark.parametrize(
    ("read_as", "content", "expected"),
    [
        ("synonym-rows", "value,synonyms\nOslo\nRome,Roma,Rom", ["Oslo", "Rome|Roma\nRom"]),
        ("alexa-csv", "Oslo,,\nRome,R,Roma,Rom", ["Oslo", "Rome|Roma\nRom|R"]),
    ],
)
def test_rows_that_do_not_repeat_their_value_need_a_setting(read, read_as, content, expected):
    with pytest.raises(LexcurateError, match="--read-lists-as synonym-rows"):
        read("a.csv", content)
    assert read("a.csv", content, read_lists_as=read_as) == (expected, "")


@pytest.mark.parametrize("content", ["Oslo,Oslo,Norway\nRome,Rome,Italy", "Oslo,Oslo,7,\nRome,Rome,9,old"])
def test_a_table_with_a_repeated_column_has_no_synonyms(read, content):
    assert read("a.csv", content, no_header="lists", entry_column=1)[0] == ["Oslo", "Rome"]


def test_a_name_that_repeats_a_word_does_not_make_a_column_into_synonyms(read):
    assert read("a.csv", "name\nNew York, New York\nBora, Bora")[0] == ["New York, New York", "Bora, Bora"]


def test_a_log_with_no_examples_is_said_to_have_none(read):
    assert read("a.json", ENTITY_TYPE, "logs") == ([], "is read as Dialogflow, and holds no utterances.")


@pytest.mark.parametrize("template", ["[the] (a|b c) lamp[s]", "a|b [c|d]", "x (a;b [c];d)", r"a \[b\] (c\|d|e)"])
def test_a_template_has_the_phrases_that_hassil_finds(template):
    from hassil import parse_sentence
    from hassil.sample import sample_sentence

    expected = {" ".join(text.split()) for text in sample_sentence(parse_sentence(template))}
    assert set(Expander({}).phrases(template)) == expected


def places_in(value):
    """Yield each array or object in a document, with each of its indices or keys."""
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


SHAPES = [
    {"data": [{"name": "a", "query": "b", "url": "c.no", "count": 1}]},
    {"columns": ["name", "text"], "data": [["a", "b"]]},
    {"name": {"0": "a"}, "text": {"0": "b"}},
    {"a": {"count": 1}, "b": {"count": 2}},
    {"a": 1, "b": 2},
    {"a": ["b"], "c": ["d"]},
    ["a", "b"],
]
SAMPLES = [case[:2] for case in LISTS + LOGS] + [(name, shape) for shape in SHAPES for name in ("a.json", "a.yml")]
ODD_VALUES = [None, True, 7, "", " ", "\0", "\ud800", "(", "a/b", [], [None], [[]], ["a", "b"], {}, {"a": {}}]
READINGS = [None] * 8 + ["dialogflow", "alexa", "lex", "snips", "lists-by-key", "columns-by-key", "json", "yaml"]


@st.composite
def damaged_files(draw):
    """A sample with one value replaced by another kind, or with some bytes replaced."""
    name, content = draw(st.sampled_from(SAMPLES))
    if name.endswith(".csv") or draw(st.booleans()):
        text = as_file(content).encode()
        start = draw(st.integers(0, len(text)))
        patch = draw(st.binary(max_size=3) | st.text('[]{}",:*&!|\\\n -', max_size=3).map(str.encode))
        return name, text[:start] + patch + text[start + draw(st.integers(0, 9)) :]

    documents = list(yaml.safe_load_all(content)) if isinstance(content, str) else [copy.deepcopy(content)]
    holder, key = draw(st.sampled_from(list(places_in(documents))))
    holder[key] = draw(st.sampled_from(ODD_VALUES))
    return name, (json.dumps(documents[0]) if name.endswith(".json") else yaml.dump_all(documents)).encode()


@settings(max_examples=150)
@given(damaged_files(), st.sampled_from(["lists", "lists", "logs", "clicks"]), st.sampled_from(READINGS))
def test_a_damaged_file_gives_rows_or_an_error_that_names_it(tmp_path_factory, file, kind, read_as):
    name, content = file
    path = tmp_path_factory.getbasetemp() / "damaged" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    try:
        rows, _ = read_file(path, kind, files={kind: {name: {"read_as": read_as} if read_as else {}}})
    except LexcurateError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert all(row and "\0" not in row for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        {
            "entities/city.json": DEFINITION,
            "entities/city_entries_en.json": ENTITIES,
            "intents/go.json": {"name": "go", "auto": True, "responses": []},
            "intents/go_usersays_en.json": [{"data": PARTS}],
        },
        {
            "entityTypes/city/city.json": {"displayName": "city", "kind": "KIND_MAP"},
            "entityTypes/city/entities/en.json": {"entities": ENTITIES},
            "intents/go/trainingPhrases/en.json": {"trainingPhrases": [{"parts": PARTS}]},
        },
    ],
    ids=["ES", "CX"],
)
def test_a_dialogflow_agent_opens_as_it_is(make, files, tmp_path):
    root = make({name: as_file(content) for name, content in (files | {"agent.json": {}}).items()})
    Workspace(root).export(tmp_path / "out", format="parquet")
    ranking = pl.read_parquet(tmp_path / "out/ranking.parquet")
    assert ranking.select("list", "entry", "count").rows() == [("city", "Rome", 1)]
