"""What the lexicon matches in one sentence, and what it would match if it kept more."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_within
from lexcurate.algorithms.phrases import Spans, in_reading_order, outermost
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding, explain
from lexcurate.text.offsets import highlight
from lexcurate.text.tokens import Tokens, tokenize

LONGEST_PHRASE = 64

Outcome = Literal["match", "nested", "out"]
"""Kept, and matched; kept, but inside a longer match; or not kept."""


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    """It is `sentence[start:end]`."""
    outcome: Outcome
    finding: Finding


def try_sentence(selection: Selection, sentence: str) -> list[Hit]:
    """In reading order. As in the logs' counts, a match gives way only to a longer one that contains it."""
    runs = _runs(tokenize(pl.Series([sentence])).words)
    found = _entries(selection, sentence)
    if not found:
        return []
    places = np.array(sorted(found))
    kept = places[[any(each.kept for each in found[place]) for place in places.tolist()]]
    longest = set(kept[outermost(runs.take(kept))].tolist())
    splits = highlight(pl.Series([sentence] * len(places)), runs.start[places], runs.length[places])
    return [
        Hit(len(split.before), len(sentence) - len(split.after), _outcome(each, place in longest), each)
        for place, split in zip(places.tolist(), splits, strict=True)
        for each in found[place]
    ]


def _outcome(finding: Finding, is_longest: bool) -> Outcome:
    if not finding.kept:
        return "out"
    return "match" if is_longest else "nested"


def _runs(words: Array) -> Spans:
    """Every run of words, with the key that an entry would need to match it."""
    room = np.minimum(len(words) - np.arange(len(words)), LONGEST_PHRASE)
    starts, lengths = np.repeat(np.arange(len(words)), room), offsets_within(room) + 1
    keys = Tokens.from_ranges(words, starts, lengths).phrases()
    return in_reading_order([Spans(starts, lengths, keys)])


def _entries(selection: Selection, sentence: str) -> dict[int, list[Finding]]:
    """For the place of each run that a list has, the highest ranked spelling in each such list."""
    found: dict[int, list[Finding]] = {}
    for name, ranked in selection.lists.items():
        runs = _runs(tokenize(pl.Series([sentence]), ranked.store.folding).words)
        places, rows = ranked.store.rows_with(runs.phrase)
        by_rank = np.argsort(ranked.order.position_of(rows), kind="stable")
        best = by_rank[np.unique(places[by_rank], return_index=True)[1]]
        for place, finding in zip(places[best].tolist(), explain(selection, name, rows[best]), strict=True):
            found.setdefault(place, []).append(finding)
    return found
