"""The user's rows in the plain formats: ids, synonyms and other columns, out and back in."""

import csv
import json
import shutil
import zipfile

import pytest
from workspaces import decisions_of, lines_of, snapshot, write_files

from lexcurate import Matcher, Workspace
from lexcurate.decisions.sheet import read_workbook
from lexcurate.exports.formats import xlsx
from lexcurate.exports.manifest import read_manifest
from lexcurate.exports.reader import read_phrases

FORMULAS = ["=LOVE", "+44", "-x", "@home", "'=quoted", "'Til Dawn"]
FILES = {
    "lexcurate.toml": ['language = "none"', 'size = "100%"'],
    "gazetteers/city.csv": [
        "id,name,synonyms,Decision,list,^lon$,=note",
        "007,Springfield,,yes,a,-89.6,=1+1",
        '008,Springfield,,no,b,-72.5,"one, ""two"""',
        '"c""3",New York,NYC|Big Apple,,,,',
        "c4,Olso,,,,,",
        "c5,Atlantis,Lost City,,,,",
    ],
    "gazetteers/song.tsv": ["title\tyear", "Blue Moon\t1934"],
    "gazetteers/band.txt": FORMULAS,
}


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    """The workspace of `FILES`, exported in each plain format to a folder of its name. Tests must not change it."""
    root = write_files(tmp_path_factory.mktemp("catalogue"), FILES)
    workspace = Workspace(root)
    workspace.edit("city", "Olso", "respell", "Oslo")
    workspace.decide("city", "Atlantis", "reject")
    for format in ("txt", "parquet", "csv", "xlsx"):
        workspace.export(root / format, format=format)
    return root


def table_rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.mark.parametrize("format", ["txt", "parquet", "csv", "xlsx"])
def test_names_synonyms_and_ids_read_back_exactly(catalogue, format):
    phrases = read_phrases(catalogue / format, read_manifest(catalogue / format))
    assert set(phrases.filter(list="band")["entry"]) == set(FORMULAS)
    assert sorted(phrases.filter(list="city").select("text", "entry", "ids").rows()) == [
        ("Big Apple", "New York", ['c"3']),
        ("NYC", "New York", ['c"3']),
        ("New York", "New York", ['c"3']),
        ("Oslo", "Oslo", ["c4"]),
        ("Springfield", "Springfield", ["007", "008"]),
    ]
    assert Workspace(catalogue).check(catalogue / format)["problems"] == []


def test_the_ranking_has_ids_and_the_users_columns(catalogue):
    ranking = Workspace(catalogue).ranking()
    springfield = ranking.filter(entry="Springfield").row(0, named=True)
    assert (springfield["ids"], springfield["synonyms"], springfield["held_back"]) == (["007", "008"], None, [])
    assert [row["Decision"] for row in json.loads(springfield["columns"])] == ["yes", "no"]
    assert ranking.filter(entry="+44").select("ids", "columns").row(0) == ([], None)
    assert ranking.filter(entry="Atlantis").select("synonyms", "spellings").row(0) == (["Lost City"], [])


def test_txt_puts_the_rest_in_side_files_and_says_so(catalogue):
    assert sorted(lines_of(catalogue / "txt/city.txt")) == ["New York", "Oslo", "Springfield"]
    assert {"list": "city", "entry": "New York", "id": 'c"3'} in table_rows(catalogue / "txt/ids.tsv", "\t")
    spellings = table_rows(catalogue / "txt/spellings.tsv", "\t")
    assert {"list": "city", "entry": "New York", "spelling": "NYC"} in spellings
    warnings = " ".join(read_manifest(catalogue / "txt")["warnings"])
    assert "are in ids.tsv" in warnings
    assert "are in spellings.tsv" in warnings


def test_side_files_are_no_lists_even_without_the_manifest(catalogue, tmp_path):
    bare = shutil.copytree(catalogue / "txt", tmp_path / "bare", ignore=shutil.ignore_patterns("manifest.json"))
    report = Workspace(catalogue).diff(catalogue / "csv", bare)
    assert [report[kind] for kind in ("entered", "left", "aliases_entered", "aliases_left")] == [0, 0, 0, 0]


def test_csv_has_a_line_for_each_source_row(catalogue):
    assert set(snapshot(catalogue / "csv")) == {"ranking.csv", "manifest.json"}
    rows = table_rows(catalogue / "csv/ranking.csv")
    assert list(rows[0])[:16] == [
        *["id", "name", "synonyms", "source_Decision", "source_list", "^lon$", "'=note", "title", "year"],
        *["list", "entry", "rank", "kept", "fit", "count", "decision"],
    ]
    by_id = {row["id"]: row for row in rows}
    assert list(by_id["007"].values())[:11] == [
        *["007", "Springfield", "", "yes", "a", "-89.6", "'=1+1", "", "", "city", "Springfield"]
    ]
    assert (by_id["008"]["rank"], by_id["008"]["'=note"]) == (by_id["007"]["rank"], 'one, "two"')
    assert by_id["c4"]["name"] == "Oslo"
    assert [by_id["c5"][title] for title in ("kept", "decision", "kept_synonyms")] == ["false", "reject", ""]
    assert [(row["title"], row["year"]) for row in rows if row["list"] == "song"] == [("Blue Moon", "1934")]
    bands = {row["entry"] for row in rows if row["list"] == "band"}
    assert bands == {"'=LOVE", "'+44", "'-x", "'@home", "''=quoted", "'Til Dawn"}


def test_decisions_made_in_the_csv_are_recorded(catalogue, tmp_path, run):
    root = shutil.copytree(catalogue, tmp_path / "copy")
    rows = table_rows(root / "csv/ranking.csv")
    with (tmp_path / "decided.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows({**row, "decision": "accept"} if row["list"] == "band" else row for row in rows)
    assert run("decide", root, "--from", tmp_path / "decided.csv").status == 0
    assert decisions_of(Workspace(root), "band") == dict.fromkeys(FORMULAS, "accept")
    assert decisions_of(Workspace(root), "city") == {"Atlantis": "reject"}


def test_a_column_of_names_called_entry_is_not_repeated(make, out):
    root = make({"gazetteers/city.csv": ["entry,id", "Oslo,1"], "gazetteers/song.txt": ["Blue Moon"]})
    Workspace(root, language="none").export(out, format="csv")
    rows = table_rows(out / "ranking.csv")
    assert [list(row.items())[:3] for row in rows] == [
        [("entry", "Oslo"), ("id", "1"), ("list", "city")],
        [("entry", "Blue Moon"), ("id", ""), ("list", "song")],
    ]


def test_the_sheet_has_the_users_columns_apart_from_its_own(catalogue, run):
    path = catalogue / "xlsx" / xlsx.NAME
    rows = read_workbook(path, ("entry", "list", "decision", "ids", "source_decision", "source_list", "=note"))
    springfield = rows.filter(entry="Springfield").row(0)[2:]
    assert springfield == ("city", "", "007\n008", "yes\nno", "a\nb", '=1+1\none, "two"')
    assert b"<f>" not in zipfile.Path(path, "xl/worksheets/sheet1.xml").read_bytes()
    assert run("decide", catalogue, "--from", path, "--json").json == {"recorded": 0}


def test_ids_that_overflow_a_cell_are_all_kept(make, out, run):
    ids = [f"https://example.org/street/{number:05}" for number in range(5000)]
    root = make({"gazetteers/street.csv": ["id,name", *(f"{id},Main Street" for id in ids), "x,High Street"]})
    for format, name in [("xlsx", "review.xlsx"), ("csv", "ranking.csv")]:
        Workspace(root, language="none").export(out, format=format)
        assert [list(match.ids) for match in Matcher(out)("main street, high street")] == [ids, ["x"]]
        assert run("decide", root, "--from", out / name).status == 0


def test_a_list_whose_name_no_file_can_have_keeps_it(make, out):
    rows = ["name,kind", "Oslo,../up", "Rome,_.._up", "Lima,a.bin2", "Bern,a"]
    Workspace(make({"gazetteers/all.csv": rows}), type_column="kind", language="none").export(out)
    assert len(list(out.glob("*.txt"))) == 4
    assert [match.list for match in Matcher(out)("Oslo Rome Lima Bern")] == ["../up", "_.._up", "a.bin2", "a"]
