"""Exports for spaCy, Rasa, hassil and GATE, loaded in their consumers as the manual says."""

import csv
import io
import shutil

import consumers
import pytest
from workspaces import write_files

from lexcurate import Workspace
from lexcurate.core.errors import LexcurateError
from lexcurate.exports.caps.apply import CappedLexicon
from lexcurate.exports.registry import load_format

FORMATS = ["spacy", "rasa", "hassil", "gate"]
SYNTAX = ["007", "null", "true", '12" Single', "a|b", "g||h", "|pipe", "[x]", "{y}", "<z>", "@home", "d;e", "# w"]
SYNTAX += ["back\\u", "i: j", "- v", "q;r (s)", "k\\(", "Vek : Mal [II]", "E=mc2", "${HOME} Alone", "50%3D"]
EDGES = ["C++", "+44", "Ke$ha", "🎵 Go", "Help!", "(Untitled)!", "Mr. Zor (Live)", "...And Vek", "दिल्ली"]
EDGES += ["Telvin...?", "Zor No.3.", "Ve!!!k (Live)", "İzor!"]
CASED = ["Mr. Robot", "st. louis", "U.S. Velins", "Don't Zor", "I'm Vek", "ID", "İzmir"]
ENTRIES = [*SYNTAX, *EDGES, *CASED, "M", "Yes", "青川", "Port", "Port Velin", "Paris (2008)"]
SYNONYMS = {"Port Velin": ["The (Old) Harbour"], "E=mc2": ["mass energy"], "Paris (2008)": ["Vekopolis"]}
IDS = {"Port Velin": ["Q1", "Q2"], "M": ["tt0022100"], "Yes": ["a=b|", "c\td"]}
MEANINGS = {entry: entry for entry in ENTRIES} | {text: entry for entry in SYNONYMS for text in SYNONYMS[entry]}
MEANINGS |= {"Zor Vek": "Zor\x85Vek"}
ENTRIES.append("Zor\x85Vek")


def film_table():
    file = io.StringIO()
    rows = [(entry, "|".join(SYNONYMS.get(entry, [])), id) for entry in ENTRIES for id in IDS.get(entry, [""])]
    csv.writer(file).writerows([("name", "synonyms", "id"), *rows])
    return file.getvalue()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {
        "gazetteers/film.csv": film_table(),
        "gazetteers/a b:c.csv": ["name,weight", "Zorith,9", "Vekith,5", "Vekopolis,1"],
    }
    return Workspace(write_files(tmp_path_factory.mktemp("awkward"), files), size="100%")


@pytest.fixture(scope="module")
def exported(workspace, tmp_path_factory):
    """A folder for each format, which holds its export as `lexicon`. Each list's best entry is a bin of its own."""
    folders = {format: tmp_path_factory.mktemp(format) for format in FORMATS}
    for format, folder in folders.items():
        manifest = workspace.export(folder / "lexicon", format=format, bins=[1])
        assert [row for row in manifest["left_out"] if "spelling" not in row] == []
    return folders


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_reads_back(format, exported):
    target = load_format(format)
    phrases = target.read(exported[format] / "lexicon")
    films = phrases.filter(list="film")
    assert set(films.select("text", "entry").rows()) >= set(MEANINGS.items())
    assert not films["text"].is_duplicated().any()

    first_phrases = films.unique("entry", keep="first")
    assert {entry for entry, text in first_phrases.select("entry", "text").rows() if text != entry} == {"Zor\x85Vek"}
    assert sorted(first_phrases["entry"]) == sorted(ENTRIES)
    assert {entry: ids for entry, ids in films.select("entry", "ids").rows() if ids} == (
        IDS if target.takes_ids else {}
    )
    assert sorted(phrases.filter(list="a_b_c").select("bin", "entry").rows()) == [
        (1, "Zorith"),
        (2, "Vekith"),
        (2, "Vekopolis"),
    ]


@pytest.mark.parametrize(
    ("format", "files"),
    [
        ("spacy", {"f.jsonl": [f'{{"label": "f.bin2", "pattern": "{text}", "id": "a=b"}}' for text in ("a=b", "c")]}),
        ("gate", {"lists.def": ["f.bin2.lst:f:bin2"], "f.bin2.lst": ["a=b", "c\tentry=a%3Db"]}),
        ("hassil", {"f.yaml": ["lists: {f.bin2: {values: [{in: a=b, out: a=b}, {in: c, out: a=b}]}}"]}),
        ("rasa", {"f.yml": [r'nlu: [{lookup: f.bin2, examples: "- a=b\n- c"}, {synonym: a=b, examples: "- c"}]']}),
    ],
)
def test_the_files_of_the_first_release_read_back(format, files, tmp_path):
    phrases = load_format(format).read(write_files(tmp_path, files))
    assert phrases.rows() == [("f", 2, "a=b", "a=b", []), ("f", 2, "a=b", "c", [])]


@pytest.mark.parametrize("format", FORMATS)
def test_a_list_that_keeps_nothing_is_written_and_stays_in_its_folder(format, workspace, tmp_path, monkeypatch):
    target_lists = CappedLexicon.target_lists
    monkeypatch.setattr(CappedLexicon, "target_lists", lambda self: {"../empty": target_lists(self)["film"].clear()})
    manifest = workspace.export(tmp_path / "out", format=format)
    assert any("empty" in name for name in manifest["files"])
    assert load_format(format).read(tmp_path / "out").is_empty()
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("damage", [b"\xff", b"{", b"7"])
def test_a_damaged_file_is_named(format, damage, exported, tmp_path):
    for path in (exported[format] / "lexicon").iterdir():
        (tmp_path / path.name).write_bytes(damage)
    with pytest.raises(LexcurateError, match="Export it again"):
        load_format(format).read(tmp_path)


@pytest.mark.parametrize("pattern", ['"pattern": 7', '"pattern": null', '"pattern": "a", "ids": [7]'])
def test_a_pattern_that_is_not_text_is_damage(pattern, tmp_path):
    write_files(tmp_path, {"film.jsonl": [f'{{"label": "film", {pattern}}}']})
    with pytest.raises(LexcurateError, match="Export it again"):
        load_format("spacy").read(tmp_path)


def test_spacy_matches_in_any_case_before_and_after_saving(exported, tmp_path):
    variables = consumers.run_documented_code("spaCy", exported["spacy"])
    nlp, ruler = variables["nlp"], variables["ruler"]
    unusual_ids = {
        "Port Velin": "Q1|Q2",
        "M": "tt0022100",
        "Yes": "a=b%7C|c\td",
        "g||h": "g%7C%7Ch",
        "|pipe": "%7Cpipe",
    }
    recased = {recase(entry): entry for entry in CASED for recase in (str.lower, str.upper)}
    meanings = MEANINGS | recased | {"St. Louis": "st. louis"}
    del meanings["Vekopolis"]  # It is in both lists, and the ruler gives a span only one label.

    for _ in range(2):
        found = {text: [span.ent_id_ for span in nlp(f"play {text} now").ents] for text in meanings}
        assert found == {text: [unusual_ids.get(entry, entry)] for text, entry in meanings.items()}
        assert [span.label_ for span in nlp("ZORITH or vekith").ents] == ["a_b_c.bin1", "a_b_c.bin2"]
        ruler.to_disk(tmp_path / "saved.jsonl")
        ruler.from_disk(tmp_path / "saved.jsonl")


def test_spacy_finds_a_name_in_a_german_compound_with_the_documented_tokeniser(exported):
    loading, german_pipeline = consumers.documented_blocks("spaCy", "python")
    code = loading.replace('nlp = spacy.blank("en")\n', german_pipeline)
    nlp = consumers.run_code(code, exported["spacy"])["nlp"]
    assert nlp.lang == "de"
    assert [span.text for span in nlp("die Zorith-Studie zur Vekith- und Ex-Zorith–Bahn").ents] == [
        "Zorith",
        "Vekith",
        "Zorith",
    ]


def test_spacy_gets_no_other_case_where_it_cannot_matter_or_was_not_judged(make, tmp_path):
    files = {
        "gazetteers/film.txt": ["Orsa's Ten", "ABBA"],
        "gazetteers/code.txt": ["U.S."],
        "lexcurate.toml": 'case_sensitive = ["code"]',
    }
    Workspace(make(files), size="100%").export(tmp_path / "out", format="spacy")
    texts = load_format("spacy").read(tmp_path / "out")["text"]
    assert [texts.str.to_lowercase().to_list().count(text) for text in ("orsa's ten", "abba", "u.s.")] == [1, 1, 1]


needs_rasa = pytest.mark.skipif(
    not consumers.RASA_PYTHON, reason="set LEXCURATE_RASA_PYTHON to an interpreter with Rasa: see scripts/setup-rasa"
)
with_rasa_or_its_stand_in = pytest.mark.parametrize(
    "rasa", [consumers.imitate_rasa, pytest.param(consumers.run_rasa, marks=[pytest.mark.slow, needs_rasa])]
)


@with_rasa_or_its_stand_in
def test_rasa_gets_no_phrase_that_is_too_long_for_a_file_name(rasa, make, tmp_path):
    longest = "İ" + "x" * 253  # In lower case, it is a byte longer.
    root = make({"gazetteers/film.txt": [longest, "é" * 128]})
    manifest = Workspace(root, size="100%").export(tmp_path / "lexicon", format="rasa")
    assert [row["entry"] for row in manifest["left_out"]] == ["é" * 128]
    assert max(load_format("rasa").read(tmp_path / "lexicon")["text"].str.len_bytes()) == 255
    assert rasa(tmp_path, ["film"], [f"play {longest}"]) == [[("film", longest)]]


@with_rasa_or_its_stand_in
def test_rasa_extracts_entries_and_maps_them(rasa, exported, tmp_path):
    shutil.copytree(exported["rasa"] / "lexicon", tmp_path / "lexicon")
    expected = {f"play {text} now": [("film", entry)] for text, entry in MEANINGS.items()}
    expected |= {
        "play yes": [("film", "Yes")],  # The name, by which its ids are found.
        "play İzmir now".lower(): [("film", "İzmir")],
        "play İzor! now".lower(): [("film", "İzor!")],
        "help!": [("film", "Help!")],
        "c++": [("film", "c++")],
        "play Vekith": [("a_b_c", "Vekith")],
        # This synonym of a film is also a name in the other list, which must not become the film's.
        "play Vekopolis now": [("a_b_c", "Vekopolis"), ("film", "Vekopolis")],
        "blue eyes, 44 or c": [],
    }
    found = rasa(tmp_path, ["film", "a_b_c"], list(expected))
    assert dict(zip(expected, map(sorted, found), strict=True)) == expected


@pytest.mark.slow
@needs_rasa
def test_rasa_finds_entries_in_text_without_spaces_as_documented(exported, tmp_path):
    shutil.copytree(exported["rasa"] / "lexicon", tmp_path / "lexicon")
    assert consumers.run_rasa(tmp_path, ["film"], ["我想看青川吧"], {"use_word_boundaries": False}) == [
        [("film", "青川")]
    ]


def test_hassil_matches_entries_as_text_by_list_or_by_bin(exported):
    find = consumers.load_hassil(exported["hassil"], ["play {film} now", "visit {a_b_c.bin2:place}"])
    expected = {
        text: [("film", entry, {"ids": IDS[entry]} if entry in IDS else None)] for text, entry in MEANINGS.items()
    }
    assert {text: find(f"play {text} now") for text in MEANINGS} == expected
    assert find("play İzmir now".lower()) == [("film", "İzmir", None)]
    assert find("visit vekith") == [("place", "Vekith", None)]
    assert find("visit zorith") == []
    assert not any(find(f"play {text} now") for text in ["a", "b", "", "r s q"])


def test_gate_matches_whole_words_in_any_case(exported):
    find = consumers.load_gate(exported["gate"])
    for text in [*MEANINGS, "mr. robot", "PORT VELIN", "izmir", "İzmir".lower()]:
        assert {found for found, _ in find(f"play {text} now")} == {text}
    assert find("blue eyes, passport or portal") == []
    assert find("vekith") == [("vekith", {"majorType": "a_b_c", "minorType": "bin2"})]

    def features(text):
        return {name: value for name, value in find(text)[0][1].items() if not name.endswith("Type")}

    assert features("the (old) harbour") == {"entry": "Port Velin", "ids": "Q1|Q2"}
    assert features("m") == {"ids": "tt0022100"}
    assert features("yes") == {"ids": "a%3Db%7C|c%09d"}
    assert features("mass energy") == {"entry": "E%3Dmc2"}
