"""A judge's scores are read from any table, on any scale."""

import math

import polars as pl
import pytest
from workspaces import write_files

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.evidence import scores as stored_scores
from lexcurate.sources import lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.scores import read_scores
from lexcurate.storage import external_sort
from lexcurate.workspace.session import Session

ROWS = [("film", "007", 0.5), ("city", "Köln", -2.0)]


def read(path):
    return pl.concat(read_scores(path, "utf-8", ReadReport())).drop("line").rows()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", "list,entry,score\nfilm,007,0.5\ncity,Köln,-2\n"),
        ("s.csv", "Scores of June\n\nScore;Why;Entry;List\n0,5;;007;film\n;;;\n−2;x;Köln;city\n"),
        ("s.txt", "film\t007\t50%\ncity\tKöln\t-2e0\n"),
        ("s.jsonl", '{"list":"film","entry":"007","score":0.5}\n{"entry":"Köln","list":"city","score":-2}\n'),
    ],
)
def test_text_formats(tmp_path, name, content):
    assert read(write_files(tmp_path, {name: content}) / name) == ROWS


def test_binary_formats(tmp_path):
    table = pl.DataFrame([*ROWS, ("film", "Up", None)], ["list", "entry", "score"], orient="row")
    table.write_parquet(tmp_path / "s.parquet")
    table.write_excel(tmp_path / "s.xlsx")
    assert read(tmp_path / "s.parquet") == read(tmp_path / "s.xlsx") == ROWS


def test_answers_that_are_not_plain_numbers(tmp_path):
    cells = ["-inf", "Yes", "FALSE", "1,234.5", "NaN", "n/a", ""]
    path = write_files(tmp_path, {"s.tsv": [f"film\tUp\t{cell}" for cell in cells]}) / "s.tsv"
    assert [score for *_, score in read(path)] == [-math.inf, 1, 0, 1234.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("film\tUp\t1\nfilm\tHer\thigh\n", "line 2: the score 'high' is not clearly a number"),
        ("film\tUp\t1,234\n", "line 1: the score '1,234' is not clearly a number"),
        ("entry\tscore\nUp\t1\n", "expected list, entry, score"),
    ],
)
def test_unclear_tables_are_refused(tmp_path, content, message):
    with pytest.raises(LexcurateError, match=message):
        read(write_files(tmp_path, {"s.tsv": content}) / "s.tsv")


def test_a_table_that_is_sorted_on_disk_keeps_each_lists_scores_apart(make, monkeypatch):
    monkeypatch.setattr(lines, "BATCH_BYTES", 1500)
    monkeypatch.setattr(stored_scores, "_BATCH_BYTES", 1500)
    monkeypatch.setattr(external_sort, "PART_BYTES", 3000)
    entries = [f"Name {number}" for number in range(300)]
    rows = [f"a\t{entry}\t{number}" for number, entry in enumerate(entries)]
    rows += [f"a\t{entry.upper()}\t{number + 2}" for number, entry in enumerate(entries)]
    rows += [f"b\t{entry}\t-1" for entry in entries[:100]]
    root = make({"gazetteers/a.txt": entries, "gazetteers/b.txt": entries, "s.tsv": rows})
    evidence = Session.open(locate(root), {"scores": root / "s.tsv"}).evidence()

    listed = pl.concat(evidence.lists["a"].parts("key", "entry"))
    numbers = listed["entry"].str.strip_prefix("Name ").cast(pl.Int64)
    keys = listed["key"].to_numpy()
    assert evidence.scores.of("a", keys).tolist() == (numbers + 1).to_list()
    assert (evidence.scores.of("b", keys) == -1).tolist() == (numbers < 100).to_list()
