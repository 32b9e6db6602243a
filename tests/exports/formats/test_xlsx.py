"""The review sheet, out and back in."""

import zipfile

import polars as pl
import pytest
import xlsxwriter
from workspaces import SEEN_FILMS, decisions_of

from lexcurate import Workspace
from lexcurate.core.errors import LexcurateError
from lexcurate.decisions.sheet import read_workbook
from lexcurate.exports.formats import xlsx
from lexcurate.exports.formats.shipment import Shipment

AWKWARD = [
    "=LOVE",
    "+44",
    "007",
    "null",
    "NA",
    "true",
    "1e3",
    "{=A1}",
    "<r>x</r>",
    "_x0041_",
    "http://a.example",
    "青川",
]


def selection_of(root):
    return Workspace(root)._session.select()


def save(path, rows):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("notes")
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def test_the_sheet_has_evidence_and_is_reproducible(media, tmp_path, run):
    run("decide", media, "film", SEEN_FILMS[0], "accept")
    selection = selection_of(media)
    for name in "ab":
        (tmp_path / name).mkdir()
        xlsx.write(Shipment(selection), tmp_path / name)
    path = tmp_path / "a" / xlsx.NAME
    assert path.read_bytes() == (tmp_path / "b" / xlsx.NAME).read_bytes()
    rows = read_workbook(path, ("entry", "count", "example", "types", "current", "decision"))
    assert len(rows) == sum(selection.kept.values())
    assert rows.filter(entry=SEEN_FILMS[0]).select("types", "current").row(0) == ("film", "accept")
    seen = rows.filter(pl.col("count") != "0")
    assert len(seen)
    assert all(entry.lower() in line for entry, line in seen.select("entry", "example").rows())
    assert set(rows["decision"]) == {""}


def test_text_stays_text_across_sheets(make, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 5)
    selection = selection_of(make({"gazetteers/007.txt": AWKWARD})).with_budget(size=100)
    xlsx.write(Shipment(selection), tmp_path)
    assert sorted(xlsx.read(tmp_path).select("list", "bin", "entry").unique().rows()) == [
        ("007", 1, entry) for entry in sorted(AWKWARD)
    ]
    with zipfile.ZipFile(tmp_path / xlsx.NAME) as book:
        sheets = [book.read(f"xl/worksheets/sheet{number}.xml").decode() for number in (1, 2, 3)]
    for sheet in sheets:
        assert '"frozen"' in sheet
        assert "accept,reject,clear" in sheet
        assert "<f>" not in sheet


def test_an_entry_is_never_cut(ranked_media, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "CHARACTERS_PER_CELL", 5)
    with pytest.raises(LexcurateError, match="Excel cell"):
        xlsx.write(Shipment(selection_of(ranked_media)), tmp_path)


def test_decisions_are_read_back(media, tmp_path, run):
    rows = [[], ["List", "Entry", "current", "Decision"], ["film", SEEN_FILMS[0], "", "reject"], []]
    rows.append(["film", SEEN_FILMS[1], "accept", ""])
    bad = save(tmp_path / "bad.xlsx", [*rows, ["film", SEEN_FILMS[2], "", "maybe"]])
    assert "line 6:" in run("decide", media, "--from", bad).refusal
    assert run("decide", media, "--from", save(tmp_path / "good.xlsx", rows), "--json").json == {"recorded": 1}
    assert list(decisions_of(Workspace(media), "film")) == [SEEN_FILMS[0]]


def test_a_bad_workbook_is_named(media, tmp_path, run):
    assert "no header row" in run("decide", media, "--from", save(tmp_path / "a.xlsx", [["x"]])).refusal
    (tmp_path / "b.xlsx").write_text("list,entry,decision")
    assert "Excel workbook" in run("decide", media, "--from", tmp_path / "b.xlsx").refusal
    assert "c.xlsx" in run("decide", media, "--from", tmp_path / "c.xlsx").refusal
