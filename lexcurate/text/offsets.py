"""Examples of matches: from a span of a line's tokens back to the characters that were typed."""

from dataclasses import dataclass

import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.phrases import Spans
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import match_key


@dataclass(frozen=True)
class Example:
    """A line, split around a match."""

    before: str
    match: str
    after: str


def highlight(lines: pl.Series, firsts: Array, lengths: Array) -> list[Example]:
    """Return each line, split around the `length` tokens from its token `first`."""
    batch = TextBatch(lines)
    starts, ends = batch.character_offsets(Spans.of_whole_words(batch.offsets[:-1] + firsts, lengths))
    return [
        Example(text[:start], text[start:end], text[end:])
        for text, start, end in zip(lines, starts.tolist(), ends.tolist(), strict=True)
    ]


def words_around(lines: pl.Series, firsts: Array, lengths: Array, before: int, after: int) -> list[tuple[str, str]]:
    """Return the folded words on the left and on the right of a span in each line, up to `before` and `after`."""
    sides = []
    for folded, first, length in zip(match_key(lines), firsts.tolist(), lengths.tolist(), strict=True):
        words = folded.split()
        end = first + length
        left = words[max(first - before, 0) : first]
        right = words[end : end + after]
        sides.append((" ".join(left), " ".join(right)))
    return sides
