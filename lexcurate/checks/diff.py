"""What changed between two lexicons, and what that does to matches in the logs."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.algorithms.phrases import PhraseSet, Spans, find_phrases, outermost
from lexcurate.checks.lexicon import Lexicon, as_table
from lexcurate.text.tokens import tokenize

_SHOWN = 10
_TOTALS = ("before", "after", "gained", "lost")

Report = dict[str, Any]


class _ListChange:
    """One list on both sides, with a running count of its matches."""

    def __init__(self, old: pl.DataFrame, new: pl.DataFrame) -> None:
        self._old, self._new = (side.unique("entry", keep="first", maintain_order=True) for side in (old, new))
        self._keys = [distinct(side["key"].to_numpy()) for side in (old, new)]
        self._before = 0
        self._gained: Counter[int] = Counter()
        self._lost: Counter[int] = Counter()

    def count(self, spans: Spans, weights: Array) -> None:
        before, after = (_matches(spans, keys) for keys in self._keys)
        self._before += int(weights[before].sum())
        for tally, changed in ((self._gained, after & ~before), (self._lost, before & ~after)):
            keys, owners = np.unique(spans.phrase[changed], return_inverse=True)
            sums = np.bincount(owners, weights[changed], len(keys)).astype(np.int64)
            tally.update(dict(zip(keys.tolist(), sums.tolist(), strict=True)))

    def entries(self) -> Report:
        old, new = self._old, self._new
        both = new.join(old, "entry", suffix="_before", maintain_order="left")
        moved = both.select("entry", old_bin="bin_before", new_bin="bin").filter(pl.col("old_bin") != pl.col("new_bin"))
        return {
            "before": len(old),
            "after": len(new),
            "entered": new.join(old, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "left": old.join(new, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "changed_bin": moved.to_dicts(),
        }

    def matches(self) -> Report:
        gained, lost = self._gained.total(), self._lost.total()
        totals = dict(zip(_TOTALS, (self._before, self._before + gained - lost, gained, lost), strict=True))
        return totals | {"most_gained": _most(self._gained, self._new), "most_lost": _most(self._lost, self._old)}


def compare(old: Lexicon, new: Lexicon, logs: Iterable[pl.DataFrame] | None) -> Report:
    """`logs` are batches of `text` and `count`. Without them, every `matches` is None."""
    before, after = as_table(old), as_table(new)
    names = sorted({part.list for part in old + new})
    changes = {name: _ListChange(before.filter(list=name), after.filter(list=name)) for name in names}
    if logs is not None:
        _count_matches(list(changes.values()), pl.concat([before, after]), logs)
    lists: list[Report] = [
        {"list": name, **change.entries(), "matches": None if logs is None else change.matches()}
        for name, change in changes.items()
    ]
    totals = {kind: sum(len(each[kind]) for each in lists) for kind in ("entered", "left", "changed_bin")}
    matches = None if logs is None else {kind: sum(each["matches"][kind] for each in lists) for kind in _TOTALS}
    return {**totals, "matches": matches, "lists": lists}


def _count_matches(changes: list[_ListChange], entries: pl.DataFrame, logs: Iterable[pl.DataFrame]) -> None:
    """One pass over the logs serves every list and both sides."""
    if not len(entries):
        return
    longest = int(tokenize(entries["entry"]).lengths.max())
    phrases = PhraseSet([distinct(entries["key"].to_numpy())], longest)
    for batch in filter(len, logs):
        tokens = tokenize(batch["text"])
        spans = find_phrases(tokens.words, tokens.offsets, phrases)
        weights = batch["count"].to_numpy()[tokens.text_of(spans.start)]
        for change in changes:
            change.count(spans, weights)


def _matches(spans: Spans, keys: Array) -> Array:
    """Which spans a list with these keys matches: those that no longer one of its own contains."""
    own, matched = np.flatnonzero(find(keys, spans.phrase) >= 0), np.zeros(len(spans.phrase), bool)
    matched[own[outermost(spans.take(own))]] = True
    return matched


def _most(tally: Counter[int], entries: pl.DataFrame) -> list[Report]:
    counts = pl.DataFrame([list(tally), list(tally.values())], {"key": pl.UInt64, "matches": pl.Int64}, orient="col")
    named = counts.join(entries.unique("key", keep="first"), "key").select("entry", "matches")
    return named.sort("matches", "entry", descending=[True, False]).head(_SHOWN).to_dicts()
