"""How a span is written, and what is beside it."""

import polars as pl
import pytest

from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import LOOSE
from lexcurate.text.shapes import Gap, Shape, surroundings
from lexcurate.text.spans import KeySet, find_spans
from lexcurate.text.tokens import entry_keys


def around(entry, line):
    """Return the surroundings of the entry's one match. Other lines come first and last, and must not count."""
    batch = TextBatch(pl.Series(["É «first»", line, "“Last”"]))
    spans = find_spans(batch, [KeySet.in_memory(LOOSE, [entry_keys(pl.Series([entry]))])])
    assert len(spans.start) == 1
    return {name: int(values[0]) for name, values in surroundings(batch, spans)._asdict().items()}


@pytest.mark.parametrize(
    ("entry", "line", "before", "after"),
    [
        ("karl", "karl", Gap.EDGE, Gap.EDGE),
        ("karl", "ask karl now", Gap.SPACE, Gap.SPACE),
        ("karl", "Stop. Karl! Go", Gap.EDGE, Gap.EDGE),
        ("karl", 'Herr "Karl-Heinz" Roth', Gap.QUOTE, Gap.HYPHEN),
        ("karl", "«Karl»", Gap.QUOTE, Gap.QUOTE),
        ("karl", "one (Karl) two", Gap.BRACKET, Gap.BRACKET),
        ("karl", "one, Karl - two", Gap.PAUSE, Gap.PAUSE),
        ("karl", "see docs/karl.txt", Gap.JOINER, Gap.JOINER),
        ("karl", "in Karl's house", Gap.SPACE, Gap.AFFIX),
        ("東京", "西東京へ", Gap.NOTHING, Gap.NOTHING),
        ("東京", "映画《東京》、見た", Gap.QUOTE, Gap.QUOTE),
        ("東京", "大阪、東京，京都", Gap.PAUSE, Gap.PAUSE),
    ],
)
def test_gaps(entry, line, before, after):
    found = around(entry, line)
    assert (found["gap_before"], found["gap_after"]) == (before, after)


@pytest.mark.parametrize(
    ("entry", "line", "shapes"),
    [
        ("new york", "New york", [Shape.NONE, Shape.CAPITALISED, Shape.LOWER, Shape.NONE]),
        ("usa", "A USA 94", [Shape.CAPITALISED, Shape.UPPER, Shape.UPPER, Shape.DIGIT]),
        ("москва", "в Москва مصر", [Shape.LOWER, Shape.CAPITALISED, Shape.CAPITALISED, Shape.CASELESS]),
        ("東京", "の東京タワー", [Shape.HIRAGANA, Shape.HAN, Shape.HAN, Shape.KATAKANA]),
    ],
)
def test_shapes(entry, line, shapes):
    found = around(entry, line)
    assert [found[name] for name in ("before", "first", "last", "after")] == shapes
