"""What the lexicon matches in one sentence, and what it would match if it kept more."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from lexcurate.algorithms.phrases import Spans, reading_order_values
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding, explain, explain_aliases
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import find_spans, survivors

Outcome = Literal["match", "nested", "out"]
"""An entry is kept and matches; or is kept, but lies inside a longer match; or is not kept."""
_MOST_ENTRIES_OF_AN_ALIAS = 5


@dataclass(frozen=True)
class Hit:
    """An entry that occurs at `sentence[start:end]`, and what becomes of it there."""

    start: int
    end: int
    outcome: Outcome
    finding: Finding


def try_sentence(selection: Selection, sentence: str) -> list[Hit]:
    """Return every entry of any list that occurs in the sentence, by start, the longest first.

    As in the logs' counts, a kept entry gives way only to a longer kept one that contains it.
    """
    batch = TextBatch(pl.Series([sentence]))
    spans_by_list, findings_by_list = zip(
        *(_occurrences(selection, name, batch) for name in selection.lists), strict=True
    )
    spans = Spans(*map(np.concatenate, zip(*spans_by_list, strict=True)))
    unordered = [finding for of_list in findings_by_list for finding in of_list]
    if not unordered:
        return []

    reading_order = np.argsort(reading_order_values(spans), kind="stable")
    spans = spans.take(reading_order)
    findings = [unordered[index] for index in reading_order]
    is_kept = np.array([finding.kept for finding in findings])
    is_matched = np.zeros(len(findings), bool)
    is_matched[is_kept] = survivors(spans.take(is_kept), "longest")

    starts, ends = batch.character_offsets(spans)
    return [
        Hit(int(starts[index]), int(ends[index]), _outcome(finding, is_matched[index]), finding)
        for index, finding in enumerate(findings)
    ]


def _occurrences(selection: Selection, name: str, batch: TextBatch) -> tuple[Spans, list[Finding]]:
    """Return the spans of the sentence that one list has, and a finding for each.

    A span comes once for its best-ranked spelling, and once for each entry that has it as an alias.
    """
    texts = selection.shipped_texts(name)
    spans = find_spans(batch, [texts.key_set])
    if not len(spans.start):
        return spans, []

    ranked = selection.lists[name]
    span_indices, rows = ranked.store.rows_with(spans.phrase)
    by_rank = np.argsort(ranked.order.position_of(rows), kind="stable")
    _, first_of_each_span = np.unique(span_indices[by_rank], return_index=True)
    best = by_rank[first_of_each_span]

    aliases = texts.aliases_with(spans.phrase)
    aliases = aliases.with_columns(position=ranked.order.position_of(aliases["row"].to_numpy()))
    aliases = aliases.join(pl.DataFrame({"key": spans.phrase}).with_row_index("span"), "key", maintain_order="left")
    aliases = aliases.sort("position", maintain_order=True).unique(["span", "row"], keep="first", maintain_order=True)
    aliases = aliases.group_by("span", maintain_order=True).head(_MOST_ENTRIES_OF_AN_ALIAS)

    findings = explain(selection, name, rows[best]) + explain_aliases(selection, name, aliases)
    return spans.take(np.concatenate([span_indices[best], aliases["span"].to_numpy()])), findings


def _outcome(finding: Finding, is_matched: bool) -> Outcome:
    if not finding.kept:
        return "out"
    return "match" if is_matched else "nested"
