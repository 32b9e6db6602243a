"""An entry's ids and other columns, from every format to its list."""

import json

import polars as pl
import pytest
import xlsxwriter

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables import grid
from lexcurate.workspace.session import Session

GEONAME = "\t".join(["3143244", "Oslo", "Oslo", "", *[""] * 10, "580000", "", "", "", ""])


def read(path, **flags):
    """Return a file's rows with their `cells` parsed, and its report."""
    report = ReadReport()
    options = Settings().updated(flags).read_options("lists")
    rows = pl.concat(read_entries(path, options, report, whole_rows=True), how="diagonal").to_dicts()
    return [row | {"cells": json.loads(row.get("cells") or "null")} for row in rows], report


def ids_in(path, **flags):
    return [row.get("ids") for row in read(path, **flags)[0]]


@pytest.mark.parametrize(
    ("headers", "chosen"),
    [
        *((header, header) for header in ["id", "ID", "shop_id", "Shop ID", "shopId", "shopID", "product-id"]),
        *((header, None) for header in ["valid", "Madrid", "grid", "GRID", "id_card", "kids"]),
        ("country_id,city_id,Id", "Id"),
        ("country_id,city_id", "city_id"),
        ("country_id,region_id", "country_id"),
    ],
)
def test_the_column_of_ids_is_found_by_its_header_and_named_in_the_report(make, headers, chosen):
    cells = ",".join(f"under {header}" for header in headers.split(","))
    rows, report = read(make({"cities.csv": f"name,{headers}\nOslo,{cells}\n"}) / "cities.csv")
    assert rows[0].get("ids") == (chosen and f"under {chosen}")
    assert [note for note in report.notes if note.startswith("ids")] == ([f"ids: {chosen}"] if chosen else [])


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        ("a.csv", 'id,name\n007,Bond\n ,Q\n"a,b",M\n', {}, ["007", None, "a,b"]),
        ("a.tsv", '"id"\t"name"\n"007"\t"Bond"\n', {}, ["007"]),
        ("a.txt", "name\tid\nBond\t007\nQ\n", {}, ["007", None]),
        ("a.csv", "id,sku,name\n1,x,Bond\n", {"id_column": "SKU"}, ["x"]),
        ("a.csv", "id,name\n1,Bond\n", {"id_column": "name"}, ["Bond"]),
        ("a.csv", "id,name\n1,Bond\n", {"id_column": "none"}, [None]),
        ("a.csv", "Bond,007\n", {"id_column": 2, "no_header": "lists"}, ["007"]),
        ("a.jsonl", '{"name": "Q"}\n{"name": "M", "id": [7, " a ", null, ""]}\n', {}, [None, "7\na"]),
        ("a.txt", GEONAME, {}, ["3143244"]),
        ("a.tsv", "tconst\tprimaryTitle\ntt01\tUp\n\\N\tHeat\n", {}, ["tt01", None]),
        ("a.tsv", "nconst\tprimaryName\nnm01\tAnn\n", {}, ["nm01"]),
        ("a.jsonl", '{"label": "a", "pattern": "Up", "id": "f1"}\n{"label": "a", "pattern": "It"}', {}, ["f1", None]),
        ("a.jsonl", '{"label": "a", "pattern": "Up", "id": "f1"}', {"id_column": "none"}, [None]),
        ("a.lst", "Oslo\tland=NO\tid=1\tid=2\nRome\n", {}, ["1\n2", None]),
    ],
)
def test_ids_are_read_as_text(make, name, content, flags, expected):
    assert ids_in(make({name: content}) / name, **flags) == expected


def test_a_column_of_ids_that_was_asked_for_must_be_there(make):
    with pytest.raises(LexcurateError, match=r"has no column 'sku'.*--id-column"):
        read(make({"a.csv": "id,name\n1,Bond\n"}) / "a.csv", id_column="sku")


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ([7.0, None, 1e17, 0.5, float("nan")], ["7", None, "100000000000000000", "0.5", None]),
        ([[7, 8], [], None], ["7\n8", None, None]),
        ([b"\x01\xff"], ["01ff"]),
    ],
)
def test_ids_of_any_type_in_parquet(tmp_path, ids, expected):
    pl.DataFrame({"id": ids}).with_columns(name=pl.lit("Bond")).write_parquet(tmp_path / "a.parquet")
    assert ids_in(tmp_path / "a.parquet") == expected


def test_a_whole_number_in_a_workbook_is_an_id_without_a_point(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["ID", 7, "007", 123456789012345, None])
        sheet.write_column(0, 1, ["Name", "A", "B", "C", "D"])
    assert ids_in(tmp_path / "a.xlsx") == ["7", "007", "123456789012345", None]


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        ("a.csv", 'name,*,^a$\nUp,"""hi""\n\\",\n', {}, {"name": "Up", "*": '"hi"\n\\', "^a$": ""}),
        (
            "a.csv",
            ",name,tag,tag,tag (2),\n0,Up,a,b,c,\n",
            {},
            {"column 1": "0", "name": "Up", "tag": "a", "tag (3)": "b", "tag (2)": "c"},
        ),
        ("a.tsv", "7\tUp\n", {"no_header": "lists", "entry_column": 2}, {"column 1": "7", "column 2": "Up"}),
        ("a.tsv", '"name"\t"year"\n"Up"\n', {}, {"name": "Up", "year": ""}),
        ("a.jsonl", '{"name": "Up", "by": {"é": [1e3, true]}}', {}, {"name": "Up", "by": '{"é": [1e3, true]}'}),
        ("a.lst", "Up\tyear=2009\n", {}, {"name": "Up", "year": "2009"}),
    ],
)
def test_every_column_is_kept_under_a_header_of_its_own(make, name, content, flags, expected):
    rows, report = read(make({name: content}) / name, **flags)
    assert [list(row.items()) for row in rows[0]["cells"]] == [list(expected.items())]
    assert report.column_names == list(expected)
    assert expected[report.entry_column] == "Up"


def test_nested_values_in_parquet_are_kept(tmp_path):
    pl.DataFrame({"by": [{"a": 1}], "name": ["Up"], "cast": [[{"n": "Ed"}]]}).write_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")[0][0]["cells"] == [{"by": '{"a":1}', "name": "Up", "cast": '{"n":"Ed"}'}]


def test_a_field_may_turn_up_late(make, monkeypatch):
    monkeypatch.setattr(grid, "_BATCH_ROWS", 10)
    lines = ['{"name": "Up", "year": 2009}'] * 40 + ['{"name": "It", "id": 7}', '{"name": "Up", "year": 2009}']
    rows, report = read(make({"a.jsonl": lines}) / "a.jsonl")
    assert report.column_names == ["name", "year", "id"]
    assert (rows[-2]["ids"], rows[-2]["cells"]) == ("7", [{"name": "It", "id": "7"}])
    assert rows[-1]["cells"] == rows[0]["cells"]


@pytest.mark.parametrize("step", [1, -1])
def test_an_entry_has_the_distinct_rows_of_all_its_files_in_a_steady_order(make, step):
    rows = ["2,Paris,US", "1,Paris,FR", "1,Paris,FR", "1,PARIS,FR", "3,Oslo,NO"][::step]
    files = {"city.csv": ["id,name,land", *rows], "city.tsv": "title\tsize\nOslo\tsmall\n", "city.txt": "Rome\nRome\n"}
    root = make({f"gazetteers/{name}": content for name, content in (files | {"film.txt": "Up"}).items()})
    session = Session.open(locate(root), {})

    cities = session.entries("city")
    assert (cities.column_names, cities.entry_column) == (["id", "name", "land", "title", "size"], "name")
    found = {entry: (ids, cells) for entry, ids, cells in cities.part(0, "entry", "ids", "cells").rows()}
    assert found["Rome"] == (None, None)
    assert found["Paris"][0] == "1\n2"
    paris_rows = [",".join(row.values()) for row in json.loads(found["Paris"][1])]
    assert paris_rows == ["1,PARIS,FR", "1,Paris,FR", "2,Paris,US"]
    assert json.loads(found["Oslo"][1]) == [
        {"id": "3", "name": "Oslo", "land": "NO"},
        {"title": "Oslo", "size": "small"},
    ]
    assert (session.entries("film").column_names, session.entries("film").entry_column) == ([], None)
