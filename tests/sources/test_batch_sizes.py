"""No shape of file makes a large batch, and no row is lost to that."""

import numpy as np
import polars as pl
import pytest
from fuzzing import mutations

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources import batch_sizes
from lexcurate.sources.formats import csv_files, parquet_files
from lexcurate.sources.formats.parquet_footer import row_groups
from lexcurate.sources.inputs import read_entries, read_utterances
from lexcurate.sources.lines import read_lines
from lexcurate.sources.read_report import ReadReport


def test_very_short_lines_come_in_several_batches(tmp_path):
    path = tmp_path / "short.txt"
    path.write_text("\n" * 300_000 + "last")
    batches = list(read_lines(path, "utf-8"))
    assert max(map(len, batches)) == batch_sizes.MOST_ROWS
    assert pl.concat(batches)["line"].equals(pl.int_range(1, 300_002, eager=True))
    assert batches[-1].row(-1) == (300_001, "last")


def test_slices_keep_within_a_size_unless_an_item_is_larger():
    slices = batch_sizes.slices_by_size(np.array([4, 6, 1, 30, 0, 5, 5]), 10)
    assert [(part.start, part.stop) for part in slices] == [(0, 2), (2, 3), (3, 4), (4, 7)]


def test_a_long_blank_start_is_counted_and_not_held(tmp_path, monkeypatch):
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 100)
    monkeypatch.setattr(csv_files, "MOST_BYTES_HELD", 1000)
    path = tmp_path / "city.csv"
    path.write_text("\n" * 1000 + "name;weight\nParis;2\n")
    report = ReadReport()
    assert pl.concat(read_entries(path, ReadOptions(), report)).rows() == [("Paris", 2)]
    assert (report.read, report.blank, report.used) == (1001, 1000, 1)


@pytest.mark.parametrize("rows_per_group", [7, 500])
def test_wide_rows_of_parquet_come_a_few_at_a_time(tmp_path, monkeypatch, rows_per_group):
    monkeypatch.setattr(parquet_files, "_READ_BYTES", 100_000)
    monkeypatch.setattr(parquet_files, "MOST_BYTES", 30_000)
    queries = [f"query {number}" for number in range(500)]
    table = pl.DataFrame({"query": queries, "answer": [query * 100 for query in queries], "same": "x" * 2000})
    table.write_parquet(tmp_path / "log.parquet", row_group_size=rows_per_group)

    batches = list(read_utterances(tmp_path / "log.parquet", ReadOptions()))
    assert pl.concat(batches)["text"].to_list() == queries
    assert max(map(len, batches)) <= 11


def test_the_footer_gives_the_size_of_each_row_group(tmp_path):
    table = pl.DataFrame({"text": [f"{number:01000}" for number in range(1000)], "flag": True, "weight": 0.5})
    table.write_parquet(tmp_path / "a.parquet", row_group_size=50)
    groups = row_groups(tmp_path / "a.parquet")
    assert [group.rows for group in groups] == [50] * 20
    assert all(group.stored_bytes < 5000 < 50_000 < group.unpacked_bytes < 60_000 for group in groups)


def test_any_bytes_give_row_groups_or_none(tmp_path):
    path = tmp_path / "a.parquet"
    pl.DataFrame({"text": ["Paris", "Rome"], "weight": [1.0, 2.0]}).write_parquet(path)
    for damaged in mutations(path.read_bytes(), 100):
        path.write_bytes(damaged)
        assert all(min(group) >= 0 for group in row_groups(path))
