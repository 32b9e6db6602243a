"""Plain JSON and YAML: each shape gives its rows, or a refusal that says how to read it."""

import gzip
import json

import pytest
import yaml
from documents import as_file, read_file
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.core.errors import UnclearInput
from lexcurate.sources import lines
from lexcurate.sources.formats import json_files, yaml_files
from lexcurate.sources.formats.documents import tables
from lexcurate.sources.read_report import ReadReport

TOWNS = ["Oslo", "Rome"]
WEIGHED = ["Oslo|12.0", "Rome|3.0"]
RECORDS = [{"name": "Oslo", "weight": 12}, {"name": "Rome", "weight": 3}]
TEXTS = st.text('a1 "\\\n:,[]{}#&*-é\u2028😀', max_size=8)
VALUES = st.recursive(
    TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3), max_leaves=8
)


@pytest.fixture
def read(make, monkeypatch):
    """A function that writes a file and reads it, in chunks so small that they cut most values."""
    monkeypatch.setattr(lines, "BATCH_BYTES", 7)
    return lambda name, content, kind="lists", **flags: read_file(make({name: as_file(content)}) / name, kind, **flags)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.json", ["Oslo", None, "", "Rome"], TOWNS),
        (
            "a.json",
            '["007", 1e3, 1.50, true, "NA", "a\\nb", "# x"]',
            ["007", "1e3", "1.50", "true", "NA", "a b", "# x"],
        ),
        ("a.json", RECORDS, WEIGHED),
        ("a.json", [{"value": "Rome", "synonyms": ["Roma, Lazio"], "id": 7}], ["Rome|Roma, Lazio|7"]),
        ("a.json", [{"name": ["Oslo"]}, {"name": "Rome"}], TOWNS),
        ("a.json", {"count": 2, "data": RECORDS, "meta": {"page": 1}, "errors": []}, WEIGHED),
        ("a.json", {"response": {"numFound": 2, "docs": RECORDS}}, WEIGHED),
        ("a.json", {"description": "Two towns", "towns": TOWNS}, TOWNS),
        ("city.json", {"name": "Two towns", "Cities": TOWNS}, TOWNS),
        ("a.json", "\n".join(map(json.dumps, RECORDS)), WEIGHED),
        ("a.json", "".join(json.dumps(record, indent=2) for record in RECORDS), WEIGHED),
        ("a.json", [["name", "weight"], ["Oslo", 12], ["Rome", 3]], WEIGHED),
        ("a.json", {"name": {"0": "Oslo", "1": "Rome"}, "weight": {"0": 12, "1": 3}}, WEIGHED),
        ("a.json", {"title": {"0": "Oslo", "1": "Rome"}, "count": {"0": 12, "1": 3}}, WEIGHED),
        ("a.json", {"name": TOWNS, "weight": [12, 3]}, WEIGHED),
        ("a.json", dict(enumerate(RECORDS)), WEIGHED),
        ("a.json", dict(enumerate(TOWNS)), TOWNS),
        ("a.json", {"columns": ["name", "weight"], "index": [0, 1], "data": [["Oslo", 12], ["Rome", 3]]}, WEIGHED),
        ("a.json", {"schema": {"fields": [{"name": "name"}]}, "data": RECORDS}, WEIGHED),
        ("a.json", {"Oslo": {"population": 12}, "Rome": {"population": 3}}, WEIGHED),
        ("a.json", {"Rome": {"synonyms": ["Roma"], "id": "R"}}, ["Rome|Roma|R"]),
        ("a.json", '[{"name": "Oslo", "weight": NaN}, {"name": NaN}, {"name": "NaN"}]', ["Oslo", "NaN"]),
        ("all_entries_new.json", RECORDS, WEIGHED),
        ("a.json", [], []),
        ("a.json", "", []),
        ("a.json.gz", gzip.compress(json.dumps(RECORDS).encode(), mtime=0), WEIGHED),
        ("a.json", '["Zürich"]'.encode("utf-16"), ["Zürich"]),
        ("a.yaml", "# Towns\n- 007\n- No\n- null\n- 'a: b'\n-\n", ["007", "No", "null", "a: b"]),
        ("a.yml", "- name: Oslo\n  weight: 12\n- name: Rome\n  weight: 3\n", WEIGHED),
        ("a.yml", "---\nname: Oslo\nweight: 12\n---\nname: Rome\nweight: 3\n---\n", WEIGHED),
        ("a.yml", "- &oslo {name: Oslo, weight: 3}\n- {<<: *oslo, name: Rome}", ["Oslo|3.0", "Rome|3.0"]),
        ("city.yml", "cities: [Oslo, Rome]", TOWNS),
    ],
)
def test_a_shape_with_one_reading_needs_no_warning(read, name, content, expected):
    assert read(name, content) == (expected, "")


@pytest.mark.parametrize(
    ("content", "expected", "warning"),
    [
        ({"Oslo": 12, "Rome": 3}, WEIGHED, "--weight-column none"),
        ({"data": RECORDS, "facets": {"a": 1}}, WEIGHED, "unused keys: 'facets'"),
        ({"Q1": {"name": "Oslo"}, "Q2": {"name": "Rome"}}, TOWNS, "unused column: 'key'"),
        ([{"item": "http://example.org/Q1", "itemLabel": "Oslo"}], ["Oslo"], "'item'"),
    ],
)
def test_what_is_assumed_or_unused_is_said(read, content, expected, warning):
    rows, warnings = read("a.json", content)
    assert rows == expected and warning in warnings


@pytest.mark.parametrize(
    ("content", "flag", "value", "expected"),
    [
        ({"Rome": ["Roma"], "Oslo": []}, "read_lists_as", "synonyms-by-key", ["Rome|Roma", "Oslo"]),
        ({"Rome": ["Roma"]}, "read_lists_as", "synonyms-by-key", ["Rome|Roma"]),
        ({"city": TOWNS, "film": ["Up"]}, "read_lists_as", "lists-by-key", ["city|Oslo", "city|Rome", "film|Up"]),
        ([{"label": "city", "pattern": "Oslo"}], "entry_column", "pattern", ["Oslo"]),
        ({"name": TOWNS, "land": ["no", "it"]}, "read_lists_as", "columns-by-key", TOWNS),
        ({"NO": "Oslo", "IT": "Rome"}, "entry_column", "value", TOWNS),
        ({"Oslo": 0, "Rome": 1, "Bern": 2, "Riga": 3}, "entry_column", "key", [*TOWNS, "Bern", "Riga"]),
        ({"Oslo": {"label": "town"}, "Rome": {"label": "town"}}, "entry_column", "key", TOWNS),
        ({"old": RECORDS, "new": RECORDS[:1]}, "sheet", "old", WEIGHED),
        ({"id": 1, "a": {"b": TOWNS}}, "sheet", "a.b", TOWNS),
        ([{"name": {"en": "Oslo"}}, {"name": {"en": "Rome", "it": "Roma"}}], "entry_column", "name.en", TOWNS),
    ],
)
@pytest.mark.parametrize(("name", "dump"), [("city.json", json.dumps), ("city.yaml", yaml.dump)])
def test_a_shape_with_two_readings_names_the_setting(read, name, dump, content, flag, value, expected):
    with pytest.raises(UnclearInput) as refusal:
        read(name, dump(content, sort_keys=False))
    assert f"--{flag.replace('_', '-')}" in str(refusal.value) and value in str(refusal.value)
    assert read(name, dump(content, sort_keys=False), **{flag: value})[0] == expected


@pytest.mark.parametrize(
    "content", [{"Oslo": 12, "Rome": 3}, {"Oslo": {"population": 12}}, {"Q1": RECORDS[0]}, {"data": RECORDS}, TOWNS]
)
def test_the_settings_that_were_found_read_the_file_the_same(make, content):
    path = make({"a.json": as_file(content)}) / "a.json"
    report = ReadReport()
    rows, _ = read_file(path, report=report)
    assert read_file(path, files={"lists": {"a.json": report.found}})[0] == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("app.json", {"name": "app", "version": "1.0"}),
        ("app.json", {"name": "app", "version": "1.0", "keywords": ["a", "b"]}),
        ("app.json", {"maxRetries": 3, "timeout": 30}),
        ("app.json", {"server": {"port": 80}, "db": {"name": "shop"}}),
        ("launch.json", {"version": "0.2.0", "configurations": [{"name": "Run"}]}),
        ("app.config.json", {"port": 80}),
        ("bot.yml", "language: en\npipeline:\n- name: Tokenizer\n"),
        ("site.yml", "- name: Install\n  hosts: all\n  tasks: []\n"),
        ("pod.yml", "apiVersion: v1\ndata: {a: 1}\n---\napiVersion: v1\nname: b\n"),
    ],
)
def test_configuration_is_never_a_list(read, name, content):
    with pytest.raises(LexcurateError, match="configuration"):
        read(name, content)


@pytest.mark.parametrize(
    ("kind", "content", "flags", "expected"),
    [
        ("logs", ["to oslo"], {}, ["to oslo|1"]),
        ("logs", {"to oslo": 12}, {}, ["to oslo|12"]),
        ("logs", {"text": "to oslo", "user": "a"}, {}, ["to oslo|1"]),
        ("logs", {"text": ["to oslo"], "intent": ["go"]}, {}, ["to oslo|1"]),
        ("logs", [{"text": ["to", "oslo"]}], {}, ["to oslo|1"]),
        ("logs", [{"message": {"text": "to oslo"}}], {"text_column": "message.text"}, ["to oslo|1"]),
        ("logs", {"go": ["to oslo"], "stop": ["halt"]}, {"read_logs_as": "lists-by-key"}, ["to oslo|1", "halt|1"]),
        ("clicks", {"rows": [{"query": "oslo", "url": "http://a.no/x", "clicks": 2}]}, {}, ["oslo|a.no|2"]),
        ("clicks", [["oslo", "a.no"]], {}, ["oslo|a.no|1"]),
    ],
)
def test_logs_and_clicks(read, kind, content, flags, expected):
    assert read("a.json", content, kind, **flags)[0] == expected


@pytest.mark.parametrize(
    ("kind", "name", "content", "message"),
    [
        ("lists", "a.jsonl", '{"name": "Oslo"}\n{"name": ["Rome", "Roma"]}', "line 2: has an object or an array"),
        ("logs", "a.jsonl", '{"message": {"text": "hi"}}', "line 1: .* --text-column 'message.text'"),
        ("logs", "a.jsonl", '{"text": [{"word": "hi"}]}', "line 1: has an object or an array"),
        ("lists", "a.json", '[\n"Oslo",\n"Rome",\n]', "line 4: is not valid JSON"),
        ("lists", "a.json", '{"data": ["Oslo",\n"Rome"]', "line 2: .* cut short"),
        ("lists", "a.json", '["Oslo"]\n["Rome"]', "line 2: goes on after the end"),
        ("lists", "a.json", '["Oslo",\n{"name": "Rome"}]', "line 2: has an object where"),
        ("lists", "a.json", '["\\ud800"]', "half a character"),
        ("lists", "a.json", "[" * 500_000, "nested too deeply"),
        ("lists", "a.json", '{"a":' * 500 + '["Oslo"]' + "}" * 500, "nested too deeply"),
        ("lists", "a.json", '{"a":' * 5000 + '["Oslo"]' + "}" * 5000, "nested too deeply"),
        ("lists", "a.json", {"name": TOWNS, "weight": [1]}, "different lengths"),
        ("lists", "a.yaml", "- Up\n- Alien: Covenant", "line 2: .* put quotes around"),
        ("lists", "a.yaml", "Oslo\nRome", "is one text"),
        ("lists", "a.yaml", "- Up\n- *NSYNC", r"line 2: has the alias \*NSYNC"),
        ("lists", "a.yaml", "&a [*a]", "has the alias"),
        ("lists", "a.yaml", "- Up\n- @home", "line 2: is not valid YAML"),
        ("lists", "a.yaml", "- " * 50_000, "nested more deeply than the limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_line(read, kind, name, content, message):
    with pytest.raises(LexcurateError, match=message):
        read(name, content, kind)


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("module", "limit", "name", "content"),
    [
        (json_files, "LARGEST_JSON", "a.json", ["a" * 500]),
        (tables, "MOST_CELLS", "a.json", {"name": ["a"] * 60, "weight": [1] * 60}),
        (yaml_files, "LARGEST_YAML", "a.yml", "- a\n" * 50),
        (yaml_files, "MOST_REPEATED", "a.yml", LAUGHS),
    ],
    ids=range(4),
)
def test_each_limit_is_stated(read, monkeypatch, module, limit, name, content):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(LexcurateError, match="limit of 100 "):
        read(name, content)


def test_a_lone_key_is_no_wrapper_if_the_setting_says_what_it_is(read):
    assert read("a.json", {"city": TOWNS}, read_lists_as="lists-by-key") == (["city|Oslo", "city|Rome"], "")


def test_a_minified_array_is_streamed(read, monkeypatch):
    monkeypatch.setattr(json_files, "LARGEST_JSON", 100)
    monkeypatch.setattr(lines, "LONGEST_LINE", 100)
    assert read("a.json", {"data": RECORDS * 50})[0] == WEIGHED * 50


def test_the_start_of_a_long_document_is_cut_short(make):
    path = make({"a.json": as_file({"a": 1, "b": [{"c": '"],'}] * 20_000, "z": 1})}) / "a.json"
    assert json_files.top_keys(path, "utf-8") == {"a", "b"}
    assert json_files.document_start(path, "utf-8")["b"][0] == {"c": '"],'}


@given(value=VALUES, chunk_bytes=st.integers(1, 30))
def test_a_document_loads_as_it_was_saved_wherever_the_chunks_end(tmp_path_factory, value, chunk_bytes):
    path = tmp_path_factory.getbasetemp() / "saved"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BATCH_BYTES", chunk_bytes)
        path.write_text(json.dumps([value], indent=chunk_bytes % 2 or None))
        assert json_files.load_json(path, "utf-8") == [value]
        path.write_text(yaml.dump([value, value]))
        assert yaml_files.load_yaml(path, "utf-8") == [value, value]
