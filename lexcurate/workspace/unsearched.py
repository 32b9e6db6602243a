"""Which entries to search for, and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.keys import Folding, identity
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.ranked import RankedList
from lexcurate.sources.tokens import entry_keys

_ROWS_AT_ONCE = 4096


def unsearched(evidence: Evidence, lists: Sequence[RankedList], searched: Iterable[str], every: bool) -> Iterator[str]:
    """Entries with no evidence, and then with `every` the rest. Lists take turns, each from its best rank down."""
    seen = _Seen(searched)
    for first_pass in (True, False) if every else (True,):
        queues = [seen.new_among(_batches(evidence, each, first_pass), each.store.folding) for each in lists]
        for turn in zip_longest(*queues):
            yield from (text for text in turn if text is not None)


class _Seen:
    """A search serves any list that holds its text in any case, unless the list minds case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._exact = set(texts)
        self._loose = set(identity(pl.Series(list(self._exact), dtype=pl.String)))

    def new_among(self, batches: Iterable[pl.Series], folding: Folding) -> Iterator[str]:
        for batch in batches:
            for text, loose in zip(batch, identity(batch), strict=True):
                if text not in self._exact and not (folding.case and loose in self._loose):
                    self._exact.add(text)
                    self._loose.add(loose)
                    yield text


def _batches(evidence: Evidence, ranked: RankedList, first_pass: bool) -> Iterator[pl.Series]:
    """The first pass also leaves out rejected entries and second spellings, which no result could promote."""
    stop = ranked.ends["contenders"] if first_pass else ranked.total
    for start in range(0, stop, _ROWS_AT_ONCE):
        table = ranked.store.take(ranked.order.row_at(np.arange(start, min(start + _ROWS_AT_ONCE, stop))))
        yield table["entry"].filter(~_has_evidence(evidence, table)) if first_pass else table["entry"]


def _has_evidence(evidence: Evidence, table: pl.DataFrame) -> Array:
    keys = table["key"].to_numpy()
    known = evidence.mentions.total("count", keys) > 0
    known[evidence.sites.of(keys)[0]] = True
    known[evidence.types.of(entry_keys(table["entry"]))[0]] = True
    return known
