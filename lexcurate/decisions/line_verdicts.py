"""Verdicts on single log lines: whether an entry's match in one line is right or wrong.

A line verdict neither keeps nor drops its entry. It is evidence for fit. Its record has the text that matched as its
`entry`, and the line as its `value`, so it outlasts the log that the line came from.
"""

import unicodedata

import polars as pl

from lexcurate.decisions.records import RIGHT, WRONG
from lexcurate.text.offsets import Example

LINE_VERDICTS_SCHEMA = pl.Schema(
    {
        "list": pl.String,
        "entry": pl.String,
        "identity": pl.String,
        "key": pl.UInt64,
        "line": pl.String,
        "is_right": pl.Boolean,
    }
)
"""`entry` may be a synonym or a derived spelling. `key` ignores case and accents, as that of every record does."""

LONGEST_LINE = 400
"""The most characters of a line that are stored."""


def line_verdicts(records: pl.DataFrame) -> pl.DataFrame:
    """Return `LINE_VERDICTS_SCHEMA` from the live records, with a row for each entry and line, sorted by those.

    A line on which reviewers disagree is left out, until somebody judges it again.
    """
    action = pl.col("action")
    judged = records.filter(action.is_in([RIGHT, WRONG]))
    if judged.is_empty():
        return LINE_VERDICTS_SCHEMA.to_frame()

    by_line = judged.group_by("list", "identity", "key", line="value").agg(
        pl.col("entry").min(),
        is_right=(action == RIGHT).all(),
        is_agreed=action.n_unique() == 1,
    )
    return by_line.filter("is_agreed").select(LINE_VERDICTS_SCHEMA.names()).sort("list", "identity", "line")


def stored_line(example: Example) -> str:
    """Return a line as a verdict stores it: with single spaces, and if it is long, only the part around the match."""
    whole = _tidy(example.before + example.match + example.after)
    if len(whole) <= LONGEST_LINE:
        return whole

    room = max(LONGEST_LINE - len(example.match), 0) // 2
    before = _whole_words_within(example.before[::-1], room)[::-1]
    after = _whole_words_within(example.after, room)
    return _tidy(before + example.match + after)[:LONGEST_LINE]


def _whole_words_within(text: str, length: int) -> str:
    """Return the start of a text, up to a length. It ends with a whole word, unless it has no spaces."""
    if len(text) <= length:
        return text
    whole_words, _, _ = text[: length + 1].rpartition(" ")
    return whole_words or text[:length]


def _tidy(line: str) -> str:
    return " ".join(unicodedata.normalize("NFC", line).split())
