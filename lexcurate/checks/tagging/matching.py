"""Where a ranking's entries occur in the labelled text. The text is looked up in the lists, which stay on disk."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_within
from lexcurate.algorithms.phrases import Spans, in_reading_order
from lexcurate.checks.tagging.corpus import Corpus
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.text.tokens import Tokens

_LONGEST = 20
_ROWS_AT_ONCE = 1_000_000

Marks = frozenset[tuple[int, str]]
"""Positions, each with a feature that a lexicon gives it."""


@dataclass(frozen=True)
class Matches:
    """The runs of words that are in one list, with the best rank (from 0) of an entry that matches each."""

    spans: Spans
    ranks: Array

    def marks(self, name: str, bin_ends: list[int]) -> Marks:
        """Whether a word is a whole match, or begins, continues or ends one: for the list, and for its bin."""
        kept = np.flatnonzero(self.ranks < bin_ends[-1])
        spans, bins = self.spans.take(kept), np.searchsorted(bin_ends, self.ranks[kept], side="right")
        return frozenset(
            (start + step, f"list={name}/{part}/{place}")
            for start, length, number in zip(spans.start.tolist(), spans.length.tolist(), bins.tolist(), strict=True)
            for part in (("all", number) if len(bin_ends) > 1 else ("all",))
            for step, place in enumerate("U" if length == 1 else f"B{'I' * (length - 2)}L")
        )


def word_runs(corpus: Corpus) -> Spans:
    """Every run of whole words in a sentence, with its key. Punctuation can be inside a run but not at its edge."""
    tokens, lengths = corpus.tokens, np.diff(corpus.offsets)
    room, worded = np.repeat(lengths, lengths) - offsets_within(lengths), tokens.lengths > 0
    runs = []
    for length in range(1, min(_LONGEST, int(lengths.max())) + 1):
        starts = np.flatnonzero(worded & (room >= length))
        starts = starts[worded[starts + length - 1]]
        sizes = tokens.offsets[starts + length] - tokens.offsets[starts]
        keys = Tokens.from_ranges(tokens.words, tokens.offsets[starts], sizes).phrases()
        runs.append(Spans(starts, np.full(len(starts), length), keys))
    return in_reading_order(runs)


def find_matches(runs: Spans, ranked: RankedList) -> Matches:
    owners, rows = ranked.store.rows_with(runs.phrase)
    ranks = np.full(len(runs.phrase), ranked.total)
    np.minimum.at(ranks, owners, ranked.order.position_of(rows))
    found = np.flatnonzero(ranks < ranked.total)
    return Matches(runs.take(found), ranks[found])


def text_bytes(ranked: RankedList, kept: int) -> int:
    """The size of the best entries as UTF-8, one to a line."""
    size = pl.col("entry").str.len_bytes().cast(pl.Int64).sum()
    if kept == ranked.total:
        return kept + int(ranked.store.scan().select(size).collect(engine="streaming").item())
    batches = (np.arange(first, min(first + _ROWS_AT_ONCE, kept)) for first in range(0, kept, _ROWS_AT_ONCE))
    return kept + sum(int(ranked.store.take(ranked.order.row_at(ranks)).select(size).item()) for ranks in batches)
