"""Short logs that are read together give what each does alone."""

import gzip

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexcurate.core.errors import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.inputs import read_clicks, read_utterances
from lexcurate.sources.like_tables import LogFile
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.short_logs import read_short_logs

ORDINARY = [
    "play up",
    "  rent heat ",
    "",
    "\u00a0",
    "x\x1f",
    "query",
    "Total",
    "up 9",
    "heat 2",
    "a\u2028b",
    "# 1 Crush",
]
SPECIAL = ["# a comment", "```", "a\tb", "\ufeffhello", "<<<<<<< ours", '{"a": 1}', "a,b,c", "\0", "   3 up"]
TEXTS = st.builds(
    lambda lines, line_end, ending: line_end.join(lines) + ending,
    st.lists(st.sampled_from(4 * ORDINARY + SPECIAL), max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "\n", "\n\n"]),
)
ENDINGS = st.sampled_from([".txt", ".txt", ".log", ".txt.gz", ".tsv", ".csv"])


def files_of(paths):
    return [LogFile(path, ReadOptions(), ReadReport()) for path in paths]


def one_by_one(files, parse):
    rows = []
    errors = []
    for index, file in enumerate(files):
        try:
            rows += [(*row, index) for batch in parse(*file) for row in batch.rows()]
        except LexcurateError as error:
            errors.append(str(error))
    return rows, errors


@settings(max_examples=20)
@given(st.lists(st.tuples(TEXTS, ENDINGS), min_size=1, max_size=4))
@example([("a\n", ".txt"), *((f"{line}\nb\n{line}", ".txt") for line in SPECIAL[:4]), ("c\n\n d", ".txt")])
@example([("play up\n" * 20_000, ".txt")] * 3 + [("play up\n" * 30_000, ".txt.gz"), ("a", ".txt")])
def test_rows_reports_and_errors_are_those_of_each_file(tmp_path_factory, contents):
    assert_same_together(tmp_path_factory.mktemp("logs"), contents)


TABLES = {
    "query,count": (".csv", ["play up,2", '"rent, please",1'], ["Total,3", ",1", "a,0", "a,x", '"a', "a,1,1", "", "a"]),
    "day;text": (".csv.gz", ["1;play up", "2;a, b, c"], ["1;", "day;text", "# note", "a,b"]),
    "query\tcount": (".tsv", ["play up\t2", "heat\t1"], ['"a ""b"""\t1', "(not set)\t4", "a", "Total\t3"]),
    "query\turl": (".tsv", ["up\thttps://a.example/", "heat\tb.example"], ["up\t/path", "up\t12"]),
    "": (".jsonl", ['{"text": "play up"}', '{"text": "a\\nb"}'], ['{"text": "a", "count": 2}', '{"q": "a"}', "[", ""]),
}


@st.composite
def like_tables(draw):
    header = draw(st.sampled_from(list(TABLES)))
    ending, ordinary, odd = TABLES[header]
    bodies = st.lists(st.sampled_from(12 * ordinary + odd), min_size=1, max_size=3)
    files = draw(st.lists(bodies, min_size=2, max_size=4))
    return [("\n".join([header, *rows] if header else rows), ending) for rows in files]


@settings(max_examples=15)
@given(like_tables())
@example([("query,count\nup,2\nheat,1\n" + last, ".csv") for last in ("", "Total,3", "")])
def test_tables_with_one_header_give_what_each_does(tmp_path_factory, contents):
    parse = read_clicks if "url" in contents[0][0] else read_utterances
    assert_same_together(tmp_path_factory.mktemp("logs"), contents, parse)


def test_tables_with_one_header_are_parsed_together(tmp_path):
    paths = [tmp_path / f"{day}.csv" for day in range(10)]
    for path in paths:
        path.write_text(f"time,query\n12:00,play {path.stem}\n")
    parsed = []

    def parse(path, options, report):
        parsed.append(path)
        return read_utterances(path, options, report)

    rows = pl.concat(read_short_logs(files_of(paths), parse)).rows()
    assert rows == [(f"play {day}", 1, day) for day in range(10)]
    assert len(parsed) == 2


def assert_same_together(folder, contents, parse=read_utterances):
    paths = [folder / f"{number}{ending}" for number, (_, ending) in enumerate(contents)]
    for path, (text, ending) in zip(paths, contents, strict=True):
        path.write_bytes(gzip.compress(text.encode()) if ending.endswith(".gz") else text.encode())
    alone = files_of(paths)
    rows, errors = one_by_one(alone, parse)

    together = files_of(paths)
    if errors:
        with pytest.raises(ExceptionGroup) as raised:
            list(read_short_logs(together, parse))
        assert list(map(str, raised.value.exceptions)) == errors
    else:
        batches = list(read_short_logs(together, parse))
        assert (pl.concat(batches).rows() if batches else []) == rows
        assert together == alone
