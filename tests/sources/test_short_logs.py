"""Short logs that are read together give what each does alone."""

import gzip

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexcurate.core.errors import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.short_logs import LogFile, read_short_logs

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


def one_by_one(files):
    rows = []
    errors = []
    for index, file in enumerate(files):
        try:
            rows += [(*row, index) for batch in read_utterances(*file) for row in batch.rows()]
        except LexcurateError as error:
            errors.append(str(error))
    return rows, errors


@settings(max_examples=20)
@given(st.lists(st.tuples(TEXTS, ENDINGS), min_size=1, max_size=4))
@example([("a\n", ".txt"), *((f"{line}\nb\n{line}", ".txt") for line in SPECIAL[:4]), ("c\n\n d", ".txt")])
@example([("play up\n" * 20_000, ".txt")] * 3 + [("play up\n" * 30_000, ".txt.gz"), ("a", ".txt")])
def test_rows_reports_and_errors_are_those_of_each_file(tmp_path_factory, contents):
    folder = tmp_path_factory.mktemp("logs")
    paths = [folder / f"{number}{ending}" for number, (_, ending) in enumerate(contents)]
    for path, (text, ending) in zip(paths, contents, strict=True):
        path.write_bytes(gzip.compress(text.encode()) if ending.endswith(".gz") else text.encode())
    alone = files_of(paths)
    rows, errors = one_by_one(alone)

    together = files_of(paths)
    if errors:
        with pytest.raises(ExceptionGroup) as raised:
            list(read_short_logs(together, read_utterances))
        assert list(map(str, raised.value.exceptions)) == errors
    else:
        batches = list(read_short_logs(together, read_utterances))
        assert (pl.concat(batches).rows() if batches else []) == rows
        assert together == alone
