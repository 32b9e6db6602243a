"""What the lexicon matches in one sentence, and what it would match if it kept more."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.phrases import Spans
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding, explain
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import KeySet, find_spans, survivors

Outcome = Literal["match", "nested", "out"]
"""An entry is kept and matches; or is kept, but lies inside a longer match; or is not kept."""


@dataclass(frozen=True)
class Hit:
    """An entry that occurs at `sentence[start:end]`, and what becomes of it there."""

    start: int
    end: int
    outcome: Outcome
    finding: Finding


class _Occurrence(NamedTuple):
    """An entry that occurs in a span of the sentence's tokens."""

    start: int
    length: int
    finding: Finding


def try_sentence(selection: Selection, sentence: str) -> list[Hit]:
    """Return every entry of any list that occurs in the sentence, by start, the longest first.

    As in the logs' counts, a kept entry gives way only to a longer kept one that contains it.
    """
    batch = TextBatch(pl.Series([sentence]))
    occurrences = [occurrence for name in selection.lists for occurrence in _occurrences(selection, name, batch)]
    if not occurrences:
        return []
    occurrences.sort(key=lambda occurrence: (occurrence.start, -occurrence.length))

    findings = [occurrence.finding for occurrence in occurrences]
    spans = Spans.of_whole_words(
        start=np.array([occurrence.start for occurrence in occurrences]),
        length=np.array([occurrence.length for occurrence in occurrences]),
        phrase=np.array([finding.key for finding in findings], np.uint64),
    )
    is_kept = np.array([finding.kept for finding in findings])
    is_matched = np.zeros(len(findings), bool)
    is_matched[is_kept] = survivors(spans.take(is_kept), "longest")

    starts, ends = batch.character_offsets(spans)
    return [
        Hit(int(starts[index]), int(ends[index]), _outcome(finding, is_matched[index]), finding)
        for index, finding in enumerate(findings)
    ]


def _occurrences(selection: Selection, name: str, batch: TextBatch) -> list[_Occurrence]:
    """Return the best-ranked spelling for each span of the sentence that one list has."""
    entries = selection.evidence.lists[name]
    spans = find_spans(batch, [KeySet(entries.folding, entries.holds)])

    ranked = selection.lists[name]
    span_indices, rows = ranked.store.rows_with(spans.phrase)
    by_rank = np.argsort(ranked.order.position_of(rows), kind="stable")
    _, first_of_each_span = np.unique(span_indices[by_rank], return_index=True)
    best = by_rank[first_of_each_span]

    spans = spans.take(span_indices[best])
    findings = explain(selection, name, rows[best])
    return [_Occurrence(*fields) for fields in zip(spans.start.tolist(), spans.length.tolist(), findings, strict=True)]


def _outcome(finding: Finding, is_matched: bool) -> Outcome:
    if not finding.kept:
        return "out"
    return "match" if is_matched else "nested"
