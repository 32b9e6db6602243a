"""Totals, Markdown fences and other sheets: what is not data, and what the report says of it."""

import pytest
import xlsxwriter

from lexcurate import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources import lines
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.read_report import ReadReport


@pytest.fixture(params=[5, 1000], ids=["small batches", "one batch"])
def read(request, make, monkeypatch):
    """A function that reads a file, and returns its first column and the report's notes."""

    def first_column(name, content, reader=read_entries, no_header=False):
        report = ReadReport()
        batches = reader(make({name: content}) / name, ReadOptions(no_header=no_header), report)
        texts = [cell for batch in batches for cell in batch.to_series()]
        assert report.used == len(texts)
        return texts, "; ".join(report.notes)

    monkeypatch.setattr(lines, "BATCH_BYTES", request.param)
    return first_column


@pytest.mark.parametrize("reader", [read_entries, read_utterances])
@pytest.mark.parametrize("label", ["Total", "GRAND TOTAL:", "Summe"])
def test_a_total_that_adds_up_is_skipped(read, reader, label):
    texts, notes = read("a.tsv", f"text\tcount\nOslo\t1,000\nRome\t5\n\n{label}\t1,005\n\n", reader)
    assert texts == ["Oslo", "Rome"]
    assert f"skipped {label!r} on line 5" in notes


@pytest.mark.parametrize(
    "content", ["name,weight\nOslo,4\nRome,5\nTotal,2", "name,weight\n\nOslo,4\nTotal,4", "name\na\nb\nTotal"]
)
def test_a_total_that_may_be_an_entry_is_kept_and_noted(read, content):
    texts, notes = read("a.csv", content)
    assert texts[-1] == "Total"
    assert "read 'Total' on line 4 as data" in notes


@pytest.mark.parametrize(
    ("name", "content"), [("a.tsv", "name\tweight\na\t1\nb\t1\nTotal\t2\nc\t1"), ("a.txt", "a\nb\nTotal")]
)
def test_elsewhere_total_is_an_entry(read, name, content):
    texts, notes = read(name, content)
    assert texts[2] == "Total"
    assert "Total" not in notes


@pytest.mark.parametrize(
    ("name", "content", "reader", "where"),
    [
        ("a.txt", "```\nOslo\nRome\n```\n", read_entries, "lines 1 and 4"),
        ("a.txt", "Oslo\nRome\n" + "\n" * 20 + "```\n\n\n", read_utterances, "line 23"),
        ("a.csv", "Here it is:\n```csv\nname\nOslo\nRome\n```", read_entries, "lines 2 and 6"),
        ("a.csv", "```csv\ntext,count\nOslo,1\n" + "\n" * 20 + "Rome,2\n```\n", read_utterances, "lines 1 and 25"),
        ("a.tsv", "```tsv\nOslo\ta.example\nRome\tb.example\n```\n", read_clicks, "lines 1 and 4"),
    ],
)
def test_a_markdown_fence_is_skipped(read, name, content, reader, where):
    texts, notes = read(name, content, reader)
    assert texts == ["Oslo", "Rome"]
    assert f"Markdown fence on {where}" in notes


def test_backticks_deep_in_a_list_are_an_entry(read):
    assert read("a.txt", [*"abcdefghijkl", "```", "m"])[0][-2:] == ["```", "m"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "Count\n3\n1200\n"), ("a.tsv", "count\n3\n"), ("a.jsonl", '{"count": 3}')]
)
def test_a_log_of_counts_alone_is_refused(read, name, content):
    with pytest.raises(LexcurateError, match=r"only the column '.ount', and no text column"):
        read(name, content, read_utterances)


@pytest.mark.parametrize("content", ["text,count\nplay it,3", "\nText;Count\nplay it;3"])
def test_a_csv_under_another_ending_is_known_by_its_header(read, content):
    for name in ("a.tsv", "a.txt"):
        texts, notes = read(name, content, read_utterances)
        assert texts == ["play it"]
        assert notes.startswith("CSV")
    assert read("a.tsv", "Paris, Texas\nRome") == (["Paris, Texas", "Rome"], "TSV; no header; entry: column 1")


def test_count_can_still_be_what_someone_said(read):
    assert read("a.csv", "count\nplay it\n", read_utterances)[0] == ["count", "play it"]
    assert read("a.csv", "count\n3\n", read_utterances, no_header=True)[0] == ["count", "3"]


@pytest.mark.parametrize(
    ("sheets", "expected", "note"),
    [
        ({"Towns": ["name", "Oslo"], "More": ["Rome"], "Old": ["Bern"]}, ["Oslo"], "sheet Towns (not read: More, Old)"),
        ({"Sheet1": [], "Towns": ["name", "Oslo"]}, ["Oslo"], "sheet Towns (not read: Sheet1)"),
        ({"Hidden": ["Rome"], "Towns": ["name", "Oslo"]}, ["Oslo"], "sheet Towns (not read: Hidden)"),
        ({"Sheet1": [], "Sheet2": []}, [], "(not read: Sheet2); empty"),
    ],
)
def test_other_sheets_are_reported(run, make, sheets, expected, note):
    root = make({"gazetteers/film.txt": ["Up"]})
    path = root / "gazetteers/city.xlsx"
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, cells)
            if name == "Hidden":
                sheet.hide()
            else:
                sheet.activate()

    assert [entry for batch in read_entries(path, ReadOptions()) for entry in batch["entry"]] == expected
    assert note in run("select", root, "--json").json["files"][0]["as"]
