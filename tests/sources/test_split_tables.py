"""A column of types splits a table into lists."""

import json

import polars as pl
import pytest
import xlsxwriter
from workspaces import decisions_of, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import locate
from lexcurate.sources import lines, split_tables
from lexcurate.sources.formats.registry import open_grid
from lexcurate.workspace.session import Session

ROWS = [["sku", "name", "kind"], ["007", "Paris", "city"], ["f1", "Paris", "film"], ["c2", "Oslo", "city"]]
CATALOGUE = [",".join(row) for row in ROWS]


def lists_in(root, column="entry", **settings):
    """Return the sorted values of a column for each list."""
    session = Session.open(locate(root), settings)
    entries = {name: session.entries(name) for name in session.list_names()}
    return {name: sorted(text for part in found.parts() for text in part[column]) for name, found in entries.items()}


def catalogue(make, *rows, **others):
    plain_lists = {f"gazetteers/{name}.txt": content for name, content in others.items()}
    return make({"gazetteers/all.csv": ["name,kind", *rows]} | plain_lists)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "jsonl", "parquet", "xlsx"])
def test_every_table_format_is_split_and_keeps_its_ids(make, suffix):
    table = pl.DataFrame(ROWS[1:], ROWS[0], orient="row")
    root = make({f"gazetteers/all.{suffix}": ""})
    path = root / f"gazetteers/all.{suffix}"
    if suffix == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            table.write_excel(book)
    elif suffix == "parquet":
        table.write_parquet(path)
    elif suffix == "jsonl":
        table.write_ndjson(path)
    else:
        table.write_csv(path, separator="," if suffix == "csv" else "\t")
    assert lists_in(root, "ids", type_column="Kind", id_column="sku") == {"city": ["007", "c2"], "film": ["f1"]}


def test_a_table_is_parsed_once_however_many_lists_and_chunks_it_has(make, monkeypatch):
    monkeypatch.setattr(lines, "BATCH_BYTES", 200)
    monkeypatch.setattr(split_tables, "_BUNDLE_BYTES", 1000)
    opened = []

    def note_and_open(finder, *arguments, **keywords):
        opened.append(finder.path.name)
        return open_grid(finder, *arguments, **keywords)

    monkeypatch.setattr("lexcurate.sources.inputs.open_grid", note_and_open)
    rows = [f"entry {number},type {number % 3}" for number in range(200)]
    root = catalogue(make, *rows)
    expected = {f"type {rest}": sorted(f"entry {number}" for number in range(rest, 200, 3)) for rest in range(3)}
    assert lists_in(root, type_column="kind") == lists_in(root, type_column="kind") == expected
    assert opened == ["all.csv"]

    catalogue(make, "Oslo,city")
    assert lists_in(root, type_column="kind") == {"city": ["Oslo"]}


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (["City", " City ", "CITY"], {"City": ["a", "b", "c"]}),
        (["City", "city"], {"city": ["a", "b"]}),
        (["cafe\u0301  bar", "caf\u00e9\x07bar"], {"caf\u00e9 bar": ["a", "b"]}),
        (["", " \u200b", "\ufefffilm"], {"all": ["a", "b"], "film": ["c"]}),
        (['"film\n\nsong\nFilm"', "song"], {"film": ["a"], "song": ["a", "b"]}),
        (["007", "7", "null"], {"007": ["a"], "7": ["b"], "null": ["c"]}),
    ],
)
def test_types_are_text_and_their_variants_are_one_list(make, types, expected):
    root = catalogue(make, *(f"{entry},{kind}" for entry, kind in zip("abc", types, strict=False)))
    assert lists_in(root, type_column="kind") == expected


def test_other_files_stay_whole_and_take_in_the_types_that_have_their_names(make):
    root = catalogue(make, "Oslo,CITY", "Up,film", city="Rome", song="Help")
    more = {"gazetteers/band.csv": ["name,weight", "Abba,1"], "gazetteers/more.csv": ["kind,title", "film,Heat"]}
    write_files(root, more | {"gazetteers/none.csv": ["name,kind"]})
    expected = {"band": ["Abba"], "city": ["Oslo", "Rome"], "film": ["Heat", "Up"], "none": [], "song": ["Help"]}
    assert lists_in(root, type_column="kind") == expected


@pytest.mark.parametrize(
    ("content", "settings", "ids"),
    [
        (["type_id,name,city_id", "city,Oslo,c1"], {"type_column": "type_id"}, ["c1"]),
        (["name,title,id", "city,Oslo,c1"], {"type_column": "name"}, ["c1"]),
        (["city,Oslo,c1"], {"type_column": 1, "entry_column": 2, "id_column": 3, "no_header": "lists"}, ["c1"]),
        (["id,name,kind", "c1,Oslo,city"], {"lists": {"all": {"type_column": "kind"}}}, ["c1"]),
    ],
)
def test_the_column_of_types_has_no_other_role(make, content, settings, ids):
    root = make({"gazetteers/all.csv": content})
    assert lists_in(root, **settings) == {"city": ["Oslo"]}
    assert lists_in(root, "ids", **settings) == {"city": ids}


def test_one_table_can_be_left_whole(make):
    root = catalogue(make, "Oslo,city")
    assert lists_in(root, type_column="kind", lists={"all": {"type_column": "none"}}) == {"all": ["Oslo"]}


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (["Oslo,city"], {"type_column": "knd"}, "all.csv: has no column 'knd' .* 1 'name', 2 'kind'"),
        (["Oslo,city"], {"type_column": 3}, "all.csv: has no column 3"),
        (["Oslo,city"], {"type_column": "kind", "lists": {"song": {"type_column": 2}}}, "song.txt: is not a table"),
        (["Oslo,city"], {"type_column": "name", "entry_column": "name"}, "entries and their types in one column"),
        (["Oslo,city"], {"type_column": "kind", "lists": {"city": {"id_column": 1}}}, r"id_column to \[lists.all\]"),
        (["Oslo," + "画" * 67], {"type_column": "kind"}, "a type of over 200 bytes"),
    ],
)
def test_refusals(make, rows, settings, message):
    with pytest.raises(LexcurateError, match=message):
        lists_in(catalogue(make, *rows, song="Help"), **settings)


def test_too_many_types_are_refused_before_the_rest_is_read(make, monkeypatch):
    monkeypatch.setattr(lines, "BATCH_BYTES", 20_000)
    rows = [f"a,{number}" for number in range(400_000)]
    root = catalogue(make, *rows, "a row,with too many,cells")
    with pytest.raises(LexcurateError, match="over 1,000 different types, such as '0', '1', '2'"):
        lists_in(root, type_column="kind")


@pytest.mark.slow
def test_the_commands_work_on_a_split_table(make, run):
    rows = [*CATALOGUE, "c3,,city", "s1,Help,", "s2,Yes,../Rock/Pop: [a]"]
    root = make({"gazetteers/all.csv": rows, "logs/log.txt": "fly to paris", "lexcurate.toml": 'language = "none"'})
    flags = ["--type-column", "kind", "--id-column", "sku"]
    assert run("decide", root, "film", "Paris", "reject", *flags).status == 0
    assert run("edit", root, "city", "Oslo", "move", "film", *flags).status == 0

    files = run("select", root, "--json", *flags).json["files"]
    of_table = [file for file in files if file["list"]]
    assert [file["list"] for file in of_table] == ["../Rock/Pop: [a]", "all", "city", "film"]
    assert [sum(file[count] for file in of_table) for count in ("read", "skipped")] == [6, 1]
    assert "type: kind; entry: name; ids: sku; rows with no type are in the list all" in of_table[0]["as"]

    assert run("export", root, "--out", root / "out", *flags).status == 0
    assert run("check", root, root / "out").status == 0
    assert json.loads((root / "out/manifest.json").read_bytes())["settings"]["type_column"] == "kind"

    settings = ['language = "none"', "[lists.all]", 'type_column = "kind"', 'id_column = "sku"']
    workspace = Workspace(write_files(root, {"lexcurate.toml": settings}))
    assert decisions_of(workspace, "film") == {"Oslo": "accept", "Paris": "reject"}
    assert workspace.ranking("film")["ids"].to_list() == [["c2"], ["f1"]]


def test_the_side_files_of_an_export_are_not_lists(make):
    root = make({"gazetteers/city.csv": ["id,name,synonyms", "c1,New York,Big Apple"]})
    Workspace(root, language="none").export(root / "next/gazetteers")
    assert {"ids.tsv", "spellings.tsv"} <= {path.name for path in (root / "next/gazetteers").iterdir()}
    assert lists_in(root / "next") == {"city": ["New York"]}

    write_files(root, {"next/gazetteers/ids.tsv": "Passport"})
    assert lists_in(root / "next") == {"city": ["New York"], "ids": ["Passport"]}
