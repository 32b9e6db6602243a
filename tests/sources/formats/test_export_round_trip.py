"""Every format that is written is read back as the lists that it was made from."""

import functools
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from read_back import read_back
from workspaces import write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.checks.lexicon import as_table, read_export
from lexcurate.core.catalogue import FORMATS
from lexcurate.exports.formats import xlsx
from lexcurate.exports.manifest import read_manifest
from lexcurate.exports.reader import read_phrases

EARLY_SPEECH = Path(__file__).parents[2] / "fixtures" / "speech-version1"
AWKWARD = ["# x", '"a, b"', "=LOVE", "'=x", "007", "null", "a:b=c", "50% off", "Mr. O'Neil", "青川", "C++", "[x] | y"]
LISTS = {"odd names": AWKWARD, "city": ["Port Velin", "Orsa", "Tarn", "name"]}
SLOW_FORMATS = {"rasa", "hassil", "lex", "alexa", "dialogflow", "google-speech", "transcribe"}
"""Each export takes half a second. A new format is in the default suite, so that its reader is not forgotten."""
EVERY_FORMAT = [pytest.param(name, marks=pytest.mark.slow if name in SLOW_FORMATS else ()) for name in FORMATS]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {
        "gazetteers/odd names.jsonl": [json.dumps({"name": name}) for name in AWKWARD],
        "gazetteers/city.csv": [
            "name,id,synonyms,land",
            'Port Velin,Q1,"Velin, Old|Big Port",Brask',
            "Port Velin,a=b|c,,",
            "Orsa,Q2,,",
            "Tarn,,Tarn Town,",
            "name,,,",
        ],
        "logs/log.txt": ["fly to port velin", "fly to orsa"],
    }
    root = write_files(tmp_path_factory.mktemp("original"), files)
    # With one use for all formats, the lists are ranked only once.
    return Workspace(root, size="100%", bins=[2], language="none", use="feature")


@pytest.fixture(scope="module")
def export_in(workspace, tmp_path_factory):
    @functools.cache
    def export(format):
        folder = tmp_path_factory.mktemp(format) / "out"
        workspace.export(folder, format=format)
        return folder

    return export


@pytest.fixture
def copy_of(export_in, tmp_path):
    return lambda format: shutil.copytree(export_in(format), tmp_path / "lists")


@pytest.mark.parametrize("has_manifest", [True, False], ids=["with its manifest", "without"])
@pytest.mark.parametrize("format", EVERY_FORMAT)
def test_every_format_is_read_back(copy_of, format, has_manifest):
    folder = copy_of(format)
    # A target may refuse some of the entries, and says so.
    shipped = read_phrases(folder, read_manifest(folder))
    expected = {name: set(shipped.filter(list=name)["entry"]) for name in LISTS}
    assert expected["city"] == set(LISTS["city"]) and len(expected["odd names"]) > len(AWKWARD) / 2

    if not has_manifest:
        (folder / "manifest.json").unlink()
    read = read_back(folder)
    entries = {}
    for name, of_list in read.entries.items():
        # Only the manifest says that city.bin1 is a bin, and no list of its own.
        entries.setdefault(name if has_manifest else name.partition(".bin")[0], set()).update(of_list)

    if has_manifest:
        assert entries == expected
    else:
        # Only the manifest has a list's own name, and says that a line is neither a comment nor in quotes.
        assert entries.pop("city") == expected["city"]
        (odd_names,) = entries.values()
        assert odd_names ^ expected["odd names"] <= {"# x", '"a, b"', "a, b", "a:b=c", "a"}

    assert {entry: set(ids) for entry, ids in read.ids.items()} == {"Port Velin": {"Q1", "a=b|c"}, "Orsa": {"Q2"}}
    assert {"Velin, Old", "Big Port"} <= set(read.synonyms["Port Velin"])
    assert read.synonyms["Tarn"] == ["Tarn Town"]


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx"])
def test_a_ranking_keeps_the_users_columns(copy_of, format):
    cells = [row["cells"] for row in read_back(copy_of(format)).rows if row["entry"] == "Port Velin"]
    assert "Brask" in {row.get("land") for of_entry in cells for row in json.loads(of_entry)}


def test_the_other_cases_that_spacy_needs_are_no_synonyms(copy_of):
    synonyms = read_back(copy_of("spacy")).synonyms["Mr. O'Neil"]
    assert "mr. o'neil" not in map(str.lower, synonyms)


def test_an_export_is_in_utf8_whatever_the_settings_say(copy_of):
    assert "青川" in read_back(copy_of("txt"), encoding="windows-1252").entries["odd names"]


def test_side_tables_follow_edits_and_bring_no_entry_back(copy_of):
    folder = copy_of("txt")
    for path in folder.glob("city*.txt"):
        path.write_text(path.read_text().replace("Orsa\n", ""))
    assert set(read_back(folder).ids) == {"Port Velin"}
    assert not read_back(folder, id_column="none").ids


def test_a_list_that_is_only_named_like_an_exports_file_stays_a_list(make):
    files = {"ids.tsv": "name\tid\nOrsa\t7\n", "film.bin2.txt": "Up\n", "ranking.csv": "entry,rank\nTarn,1\n"}
    assert read_back(make(files)).entries == {"film.bin2": ["Up"], "ids": ["Orsa"], "ranking": ["Tarn"]}


@pytest.mark.parametrize(
    "files",
    [
        {"film.bin1.txt": "Up\n", "film.bin2.txt": "Heat\n"},
        {"a.jsonl": ['{"label": "film.bin1", "pattern": "Up"}', '{"label": "film.bin2", "pattern": "Heat"}']},
    ],
)
def test_lists_that_are_named_like_bins_keep_the_names_that_their_decisions_are_under(make, files):
    assert read_back(make(files)).entries == {"film.bin1": ["Up"], "film.bin2": ["Heat"]}


def test_a_ranking_says_that_it_has_more_than_was_kept_but_a_check_sees_only_that(copy_of):
    folder = copy_of("csv")
    (folder / "manifest.json").unlink()
    table = pl.read_csv(folder / "ranking.csv", infer_schema=False)
    table = table.with_columns(kept=pl.col("entry") != "Orsa")
    table.write_csv(folder / "ranking.csv")
    assert "Orsa" not in as_table(read_export(folder, "utf-8"))["entry"]

    table.write_csv(folder / "ranking.csv", separator=";", include_bom=True)  # As a spreadsheet saves it.
    read = read_back(folder)
    assert set(read.entries["city"]) == set(LISTS["city"])
    assert "did not keep" in read.warnings


@pytest.mark.slow
def test_every_sheet_of_a_review_is_read(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 5)
    workspace.export(tmp_path / "out", format="xlsx")
    read = read_back(tmp_path / "out")
    assert {name: set(entries) for name, entries in read.entries.items()} == {name: {*LISTS[name]} for name in LISTS}
    assert not read.warnings


@pytest.mark.parametrize(("format", "line"), [("hotwords", "Kell :3"), ("keyterms", "Kell")])
def test_phrases_that_were_edited_by_hand_are_read_as_they_are_now(copy_of, format, line):
    path = copy_of(format) / f"{format}.txt"
    lines = [old for old in path.read_text().splitlines() if not old.startswith("Orsa")]
    path.write_bytes(" \r\n".join([*lines, line]).encode("utf-16"))
    for read in (read_back(path.parent), read_back(path)):
        assert set(read.entries["city"]) == set(LISTS["city"]) - {"Orsa"}
        assert read.entries[format] == ["Kell"]
        assert "such as 'Kell'" in read.warnings


@pytest.mark.slow
def test_transcribes_table_may_have_commas_and_its_columns_in_any_order(copy_of):
    path = copy_of("transcribe") / "vocabulary.txt"
    expected = read_back(path).entries
    path.write_text("".join(",".join(line.split("\t")[::-1]) + "\n" for line in path.read_text().splitlines()))
    assert read_back(path).entries == expected


def test_early_hot_words_have_their_lists_until_they_are_edited(tmp_path):
    folder = shutil.copytree(next(EARLY_SPEECH.glob("**/hotwords.txt")).parent, tmp_path / "lists")
    kept = {name: counts["kept"] for name, counts in read_manifest(folder)["lists"].items()}
    assert {name: len(entries) for name, entries in read_back(folder).entries.items()} == kept
    with (folder / "hotwords.txt").open("a") as file:
        file.write("Kell :3\n")
    read = read_back(folder)
    assert list(read.entries) == ["hotwords"]
    assert "cannot be told apart" in read.warnings


@pytest.mark.parametrize("line", ["1\t0\tback\tback", "99\t100\tlost\tlost", "0 1 x"])
def test_a_grammar_that_is_no_longer_a_tree_is_refused(copy_of, line):
    path = copy_of("fst") / "city.fst.txt"
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(LexcurateError, match=r"city.fst.txt.*line \d+.*not a grammar as lexcurate wrote it"):
        read_back(path.parent)


def test_a_damaged_manifest_is_named(copy_of):
    manifest = copy_of("txt") / "manifest.json"
    manifest.write_text(manifest.read_text()[:300])
    read = read_back(manifest.parent)
    assert {*read.entries["city.bin1"], *read.entries["city.bin2"]} == set(LISTS["city"])
    assert "manifest.json is not read, as it is damaged" in read.warnings


@pytest.mark.parametrize("format", ["spacy", "xlsx"])
def test_a_check_gets_each_rows_own_list_from_a_folder_with_no_manifest(copy_of, format):
    folder = copy_of(format)
    (folder / "manifest.json").unlink()
    phrases = as_table(read_export(folder, "utf-8")).filter(list="city")
    assert set(phrases["entry"]) == set(LISTS["city"])
    assert phrases.filter(text="Tarn Town")["entry"].to_list() == ["Tarn"]
