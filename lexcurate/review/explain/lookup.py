"""Why an entry is in the lexicon or out of it, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, slices
from lexcurate.core.display import counted
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.head import Head
from lexcurate.review.scan import ROWS_AT_ONCE, paced
from lexcurate.review.table.text_search import contains
from lexcurate.text.tokens import entry_keys

SIMILAR = 20


@dataclass(frozen=True)
class Finding:
    list: str
    row: int
    key: int
    entry: str
    kept: bool
    bin: int | None
    reason: str


def look_up(selection: Selection, text: str, first: str | None = None) -> list[Finding]:
    """Every entry that matches what `text` would, those of the list `first` leading. None, if it is in no list."""
    if not text.strip():
        return []
    keys = entry_keys(pl.Series([text]))
    names = sorted(selection.lists, key=lambda name: name != first)
    return [each for name in names for each in explain(selection, name, selection.lists[name].store.rows_with(keys)[1])]


def containing(selection: Selection, text: str) -> list[Finding]:
    """The most matched of the other entries that contain `text`. Only the heads are searched, so it suits typing."""
    if not text.strip():
        return []
    key = entry_keys(pl.Series([text]))[0]
    found = [
        (count, ranked.name, row)
        for ranked in paced("Searching", list(selection.lists.values()))
        for count, row in _most_matched_with(ranked.store.head, text.strip(), key)
    ]
    best = sorted(found, key=lambda each: (-each[0], *each[1:]))[:SIMILAR]
    return [each for _, name, row in best for each in explain(selection, name, np.array([row], np.int64))]


def _most_matched_with(head: Head, text: str, key: np.uint64) -> Iterator[tuple[int, int]]:
    """Counts and rows, of at least the best few that contain the text and have another key."""
    for at in slices(len(head), ROWS_AT_ONCE):
        places = at.start + np.flatnonzero((head["count"][at] > 0) & (head["key"][at] != key))
        table = head.take(places, ["entry", "count", "row"]).filter(contains(text))
        yield from table.top_k(SIMILAR, by=["count", "row"], reverse=[False, True]).select("count", "row").rows()


def explain(selection: Selection, name: str, rows: Array) -> list[Finding]:
    if not len(rows):
        return []
    return [
        Finding(name, each["row"], each["key"], each["entry"], each["kept"], each["bin"], _reason(selection, each))
        for each in selection.describe(name, rows).iter_rows(named=True)
    ]


def _reason(selection: Selection, entry: dict[str, Any]) -> str:
    if entry["decision"] == "reject":
        return "It was rejected, so no budget keeps it."
    if entry["decision"] == "accept":
        return "It was accepted, so every budget keeps it."
    disputed = "Reviewers disagree, so it counts as undecided." if entry["conflict"] else ""
    return " ".join(filter(None, [disputed, _merit(selection, entry), _place(selection, entry)]))


def _merit(selection: Selection, entry: dict[str, Any]) -> str:
    ends = selection.lists[entry["list"]].ends
    if entry["rank"] > ends.harmful:
        return _rival(selection, entry)
    if not entry["count"]:
        keys = np.array([entry["key"]], np.uint64)
        if replace(selection.evidence).mentions.total("nested", keys)[0]:  # A copy, as in the dossier.
            return "It has no log evidence: the logs have it only inside longer entries."
        return "It has no log evidence: the logs never mention it."
    matches = f"{counted(entry['count'], 'match', 'matches')} in the logs"
    if entry["rank"] > ends.harmless:
        return f"It looks harmful: {matches}, but a fit of only {entry['fit']:.2f}."
    return f"It has {matches}, and a fit of {entry['fit']:.2f}."


def _rival(selection: Selection, entry: dict[str, Any]) -> str:
    ranked = selection.lists[entry["list"]]
    rows = ranked.store.rows_with(np.array([entry["key"]], np.uint64))[1]
    best = rows[[np.argmin(ranked.order.position_of(rows))]]
    if best[0] == entry["row"]:
        return "It is a spare spelling of a rejected entry."
    return f"Another spelling, “{ranked.store.take(best)['entry'][0]}”, matches the same text and goes first."


def _place(selection: Selection, entry: dict[str, Any]) -> str:
    rank, cut = entry["rank"], selection.kept[entry["list"]]
    if entry["kept"]:
        return f"Rank {rank:,} is within the {cut:,} kept."
    return f"Rank {rank:,} is {rank - cut:,} below the cut at {cut:,}."
