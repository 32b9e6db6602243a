"""Rasa's and MindMeld's files, in their projects and by themselves."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workspaces import write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import locate
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import input_files
from lexcurate.sources.inputs import read_entries, read_utterances
from lexcurate.sources.lists import find_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache

RASA_PROJECT = {
    "config.yml": "language: en\npipeline: []\n",
    "domain.yml": "version: '3.1'\nintents: [travel]\n",
    "actions/actions.py": "import os\n",
    "data/stories.yml": "stories:\n- story: a\n  steps:\n  - intent: travel\n",
    "data/stories.md": "## a\n* travel\n  - utter_hi\n",
    "data/responses.yml": "responses:\n  utter_hi:\n  - text: hi\n",
    "data/hotels.json": '[{"name": "Ritz"}]',
    "data/empty.yml": "",
}
MAPPING = json.dumps({"entities": [{"whitelist": ["NYC"], "cname": "New York", "id": 7}]})


def nlu(*blocks):
    """Return training data, given each block as its heading and its examples."""
    lines = ["version: '3.1'", "nlu:"]
    for heading, *examples in blocks:
        lines += [f"- {heading}", "  examples: |", *(f"    - {example}" for example in examples)]
    return lines


def opened(path):
    """Return each list's entries with their synonyms, the lines of the logs, and the warnings."""
    layout = locate(path)
    found = find_lists(layout, Settings(), Cache(layout.cache))
    lists = {}
    reports = []
    for name, sources in found.sources.items():
        entries = lists.setdefault(name, {})
        for source in sources:
            reports.append((source.file.name, ReadReport()))
            for row in (row for batch in source.read(reports[-1][1]) for row in batch.to_dicts()):
                entries.setdefault(row["entry"], set()).update((row.get("synonyms") or "").splitlines())

    logs = input_files(layout, "logs")
    lines = []
    for name, file in logs.files.items():
        reports.append((name, ReadReport()))
        lines += [text for batch in read_utterances(file, ReadOptions(), reports[-1][1]) for text in batch["text"]]
    return lists, lines, warnings_of(reports, {"lists": found.listing, "logs": logs})


def test_a_rasa_project_opens_as_it_is(make):
    examples = [
        "to [Orsa](city) on [Monday](day)",
        "to [the Port](city:Port Velin)",
        'to [PV]{"entity": "city", "value": "port\xa0velin"} [sic]',
        'see [Mar][{"entity": "city"}, {"entity": "film"}]',
    ]
    files = {
        "data/nlu/lookups/city.yml": nlu(["lookup: city", "Port Velin", "Orsa"]),
        "data/nlu/synonyms.yml": nlu(["synonym: ORSA", "Orsa Town"], ["synonym: monday", "mon"], ["synonym: 2", "two"]),
        "data/nlu/travel.yaml": nlu(["intent: travel", *examples]),
        "data/nlu/regex.yml": nlu(["regex: zip", r"\d{5}"]),
    }
    lists, lines, warnings = opened(make(RASA_PROJECT | files))
    city = {"Port Velin": {"the Port", "PV"}, "Orsa": {"Orsa Town"}}
    assert lists == {"city": city, "day": {"monday": {"mon"}}, "synonyms": {"2": {"two"}}}
    assert lines == ["to Orsa on Monday", "to the Port", "to PV [sic]", "see Mar"]
    assert warnings == []


def test_a_synonym_follows_its_value_to_another_table(make):
    root = make({"gazetteers/a.yml": nlu(["synonym: Up", "Up!"]), "gazetteers/b.yml": nlu(["lookup: film", "Up"])})
    assert opened(root)[0] == {"film": {"Up": {"Up!"}}}
    write_files(root, {"gazetteers/b.yml": nlu(["lookup: song", "Up"])})
    assert opened(root)[0] == {"song": {"Up": {"Up!"}}}


def test_without_lookup_tables_only_a_project_takes_its_lists_from_the_labels(make):
    data = nlu(["intent: pay", "my [visa](card)", "my [amx](card)"], ["synonym: amex", "amx"])
    assert opened(make(RASA_PROJECT | {"data/nlu.yml": data}))[0] == {"card": {"amex": {"amx"}, "visa": set()}}
    assert opened(make({"gazetteers/nlu.yml": data}, "plain"))[0] == {"nlu": {"amex": {"amx"}}}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (RASA_PROJECT | {"data/nlu.yml": nlu(["intent: greet", "hi"])}, "Rasa project.*no lookup table"),
        ({"__init__.py": "import os", "domains/a/b/train.txt": "hi"}, "MindMeld project.*no entities/"),
        (RASA_PROJECT | {"data/nlu.md": "## lookup:city\ndata/gone.txt"}, "gone.txt', which does not exist"),
        (RASA_PROJECT | {"data/nlu.md": "## lookup:city\n../city.txt"}, "from the project's folder"),
    ],
)
def test_a_refusal_says_why(make, files, reason):
    with pytest.raises(LexcurateError, match=reason):
        opened(make(files))


OLDER_JSON = {
    "lookup_tables": [{"name": "city", "elements": "data/towns.txt"}, {"name": "film", "elements": [1917]}],
    "entity_synonyms": [{"value": "Orsa", "synonyms": ["OR"]}],
    "common_examples": [{"text": "to Orsa", "entities": [{"start": 3, "end": 7, "entity": "city"}]}],
}
OLDER_MARKDOWN = (
    "## intent:go\n- to [Orsa](city) <!-- a\n- remark -->\n## synonym:Orsa\n* OR\n"
    "## lookup:city\n  data/towns.txt\n## lookup:film\n- 1917\n"
)


@pytest.mark.parametrize(
    "files", [{"data/nlu.md": OLDER_MARKDOWN}, {"data/a.json": json.dumps({"rasa_nlu_data": OLDER_JSON})}]
)
def test_older_training_data_with_a_lookup_file(make, files):
    root = make(RASA_PROJECT | files | {"data/towns.txt": ["Orsa", "Mar"]})
    assert opened(root) == ({"city": {"Orsa": {"OR"}, "Mar": set()}, "film": {"1917": set()}}, ["to Orsa"], [])
    write_files(root, {"data/towns.txt": ["ORSA"]})
    assert opened(root)[0]["city"] == {"ORSA": {"OR"}}


def test_among_the_logs_stories_are_passed_over_and_a_bare_table_is_not(make):
    logs = {"logs/stories.yml": RASA_PROJECT["data/stories.yml"], "logs/city.yml": nlu(["lookup: city", "Orsa"])}
    _, lines, warnings = opened(make({"gazetteers/city.txt": ["Orsa"], **logs}))
    assert (lines, warnings) == ([], ["city.yml has no examples under an intent, so it adds nothing to the logs."])


@pytest.mark.slow
@pytest.mark.parametrize("bins", ["none", "1,2"])
def test_an_export_reads_back(make, tmp_path, bins):
    files = {
        "gazetteers/city.csv": ["name,synonyms", "Paris,City of Light", "New York,NYC|Big Apple", "007,", "# 1,"],
        "gazetteers/film.csv": ["name,synonyms", "Paris,", "Gotham,Big Apple", "Help!,", "C++,", "[Rec],"],
    }
    root = make(files)
    Workspace(root, size="100%").export(tmp_path / "out", format="rasa", bins=bins)
    assert opened(tmp_path / "out") == opened(root)


def test_a_mindmeld_project_opens_as_it_is(make):
    queries = ["[{tea|dish} with {no {milk|food}|option}|dish] to {NYC|city|to}\tremark", "- {a|b}", "", "hi"]
    files = {
        "__init__.py": "import os",
        "entities/city/gazetteer.txt": ["5\tNew York", "null\tOrsa", "3\t", "0.5\t1984"],
        "entities/city/mapping.json": MAPPING,
        "entities/dish/gazetteer.txt": ["name", "tea, 2"],
        "entities/dish/mapping.json": '{"entities": []}',
        "entities/sys_time/gazetteer.txt": "",
        "domains/shop/order/train.txt": queries,
        "domains/shop/order/test.txt": ["bye"],
    }
    root = make(files)
    city = {"New York": {"NYC"}, "Orsa": set(), "1984": set()}
    lists = {"city": city, "dish": {"name": set(), "tea, 2": set()}}
    assert opened(root) == (lists, ["bye", "tea with no milk to NYC", "hi"], [])
    assert opened(root / "entities/city")[0] == {"city": city}
    assert list(opened(root / "entities/dish/gazetteer.txt")[0]) == ["gazetteer"]

    [gazetteer] = read_entries(root / "entities/city/gazetteer.txt", ReadOptions())
    [mapping] = read_entries(root / "entities/city/mapping.json", ReadOptions(), whole_rows=True)
    assert (gazetteer["weight"].to_list(), mapping["ids"].to_list()) == ([5, None, 0.5], ["7"])


def test_mindmeld_files_that_were_copied(make):
    files = {
        "gazetteers/gazetteer.txt": ["2\tOrsa"],
        "gazetteers/city.json": MAPPING,
        "logs/a.txt": ["hi", "to {Orsa|city}", "to {Mar|city"],
        "logs/chat.txt": ["{this|that}", *["- hi"] * 10],
    }
    lists, lines, [warning] = opened(make(files))
    assert lists == {"city": {"New York": {"NYC"}}, "gazetteer": {"Orsa": set()}}
    assert lines == ["hi", "to Orsa", "to {Mar|city", *files["logs/chat.txt"]]
    assert "broken markup, which is left in, the first at line 3" in warning


KEYS = "nlu intent lookup synonym examples text name elements value entities start end entity cname whitelist id"
DOCUMENTS = st.recursive(
    st.sampled_from(["", "a", "a/b.txt", "- [a](b/c:d)", '[a]{"entity": 1}', "\0", "\ud800", 1, None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)
PIECES = ["## lookup:", "## intent:", "- ", "\n", "a", "1", "\t", "{", "|", "}", "[", "]", "<!--", "-->", "/"]


@pytest.mark.slow
@given(DOCUMENTS, st.lists(st.sampled_from(PIECES)).map("".join), st.binary(max_size=20))
def test_any_file_gives_rows_or_an_error(tmp_path_factory, document, text, noise):
    parts = dict.fromkeys(["lookup_tables", "entity_synonyms", "common_examples"], (document,))
    files = {
        "a.yml": (json.dumps({"nlu": [document]}), "rasa"),
        "a.json": (json.dumps({"rasa_nlu_data": parts}), "rasa"),
        "a.md": (text, "rasa"),
        "b.yml": (noise, "rasa"),
        "mapping.json": (json.dumps({"entities": [document]}), "mindmeld"),
        "gazetteer.txt": (text, "mindmeld"),
        "train.txt": (text, "mindmeld-queries"),
    }
    root = write_files(tmp_path_factory.mktemp("any"), {name: content for name, (content, _) in files.items()})
    for name, (_, read_as) in files.items():
        for read, column in [(read_entries, "entry"), (read_utterances, "text")]:
            try:
                outcome = all(all(batch[column]) for batch in read(root / name, ReadOptions(read_as=read_as)))
            except LexcurateError as error:
                outcome = str(error).startswith(str(root / name))
            assert outcome
