"""What Polars splits is what Python's parsers would have given."""

import csv
import json

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.regular_lines import split_csv_lines, split_json_lines
from lexcurate.sources.inputs import read_entries

_CELLS = st.sampled_from(["", "a", "x^", "é,;|", '"', 'b""', "007", "\t", "#", "NA", "\ufeffc", "\\"])


def numbered(lines):
    return pl.DataFrame({"line": range(1, len(lines) + 1), "text": lines})


@settings(max_examples=40)
@given(rows=st.lists(st.lists(st.tuples(_CELLS, st.booleans()), min_size=2, max_size=2), min_size=1, max_size=4))
@example(rows=[[("x^", False), ("", True)], [("", True), ("", False)]])
def test_quoted_cells_come_back_whole(rows):
    def written(cell, is_quoted):
        return '"' + cell.replace('"', '""') + '"' if is_quoted or set(cell) & set('"|') else cell

    lines = ["|".join(written(*cell) for cell in row) for row in rows]
    cells = split_csv_lines(numbered(lines), "|", width=2)["cells"].to_list()
    assert cells == [[cell for cell, _ in row] for row in rows] == list(csv.reader(lines, delimiter="|"))


@pytest.mark.parametrize("line", ['"a,1', '12" Single,1', '"a"b,1', '"a", "b"', '"a",1,2', '"a"'])
def test_any_other_quotes_are_left_to_the_parser(line):
    assert split_csv_lines(numbered(['"a",1', line]), ",", width=2) is None


def test_only_plain_objects_with_the_same_keys_are_split():
    plain = ['{"a.": "é, ", "n": 1.50}', '{"a.":"","n":-0}', '{"a.": null, "n": true}'] * 3
    others = ['{"a.": "\\n", "n": 1}', '{"ab": "", "n": 1}', '{"n": 1, "a.": ""}', '{"a.": "", "n": 01}', "", "{}"]
    regular, left = split_json_lines(numbered([*plain, *others]), ["a.", "n"])
    assert regular["cells"].to_list() == [["é, ", "1.50"], ["", "-0"], ["", "true"]] * 3
    assert left["text"].to_list() == others


def test_json_lines_read_alike_wherever_their_batches_end(tmp_path, monkeypatch):
    objects = [{"name": f"Town {number}", "weight": number} for number in range(60)]
    objects[25]["name"] = "Zürich"
    objects[40] |= {"synonyms": ["Forty"], "id": "Q40"}
    path = tmp_path / "town.jsonl"
    path.write_text("\n".join(map(json.dumps, objects)))

    def read():
        return pl.concat(read_entries(path, ReadOptions(), whole_rows=True), how="diagonal")

    whole = read()
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 300)
    assert read().select(whole.columns).equals(whole)
    assert whole["entry"].to_list() == [each["name"] for each in objects]
