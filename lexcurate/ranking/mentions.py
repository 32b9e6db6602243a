"""Stage: where the entries occur in the logs. Exact totals for each key, and a sample of its contexts."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, find, gather, places_within, run_starts
from lexcurate.algorithms.hashing import mix
from lexcurate.algorithms.phrases import Spans, outermost
from lexcurate.ranking.logs import Shard
from lexcurate.ranking.tables import read_array, write_arrays
from lexcurate.ranking.words import slots
from lexcurate.sources.tokens import Tokens

WINDOW = 5
CONTEXTS_PER_KEY = 200
EDGE = 0
"""Stands for a neighbour beyond the start or end of the line."""
TOTALS = ("count", "nested", "cased", "capitalised", "overlapping")
"""Matches that no longer match contains; those that one does; and, of the former, those in a line that uses
capitals, those written with capitals, and those that straddle another match."""


@dataclass(frozen=True)
class Mentions:
    keys: Array
    """Sorted. Includes keys that were only ever found inside longer matches."""
    totals: Array
    """keys × TOTALS."""
    draws: Array
    """For each sampled mention, sorted: the index of its key, in the high half, and a hash of its line and place."""
    weights: Array
    neighbours: Array
    """mentions × 10 word slots: five to the left, nearest first, and then five to the right."""
    places: Array
    """mentions × (shard, line, first token, tokens)."""

    @classmethod
    def load(cls, folder: Path) -> "Mentions":
        return cls(*(read_array(folder, field.name) for field in fields(cls)))

    @classmethod
    def none(cls) -> "Mentions":
        hashes = np.empty(0, np.uint64)
        tables = np.empty((0, 2 * WINDOW), np.uint32), np.empty((0, 4), np.uint32)
        return cls(hashes, np.empty((0, len(TOTALS)), np.int64), hashes, np.empty(0, np.float32), *tables)

    def save(self, folder: Path) -> None:
        write_arrays(folder, **vars(self))

    @property
    def owners(self) -> Array:
        """The index in `keys` of each sampled mention."""
        return (self.draws >> np.uint64(32)).astype(np.int64)

    def total(self, name: str, keys: Array | None = None) -> Array:
        column = self.totals[:, TOTALS.index(name)]
        return column if keys is None else gather(column, find(self.keys, keys))

    def sample_of(self, key: int) -> slice:
        """Which sampled mentions are this key's."""
        index = int(find(self.keys, np.array([key], np.uint64))[0])
        bounds = np.array([index, index + 1] if index >= 0 else [0, 0], np.uint64) << np.uint64(32)
        return slice(*map(int, np.searchsorted(self.draws, bounds)))


def find_mentions(shard: Shard, spans: Spans) -> Mentions:
    tokens = shard.tokens()
    keys, owners = np.unique(spans.phrase, return_inverse=True)
    lines, outer = tokens.text_of(spans.start), outermost(spans)
    weights = shard.counts()[lines]
    nested = np.bincount(owners[~outer], weights[~outer], len(keys))
    spans, owners, lines, weights = spans.take(outer), owners[outer], lines[outer], weights[outer]

    kinds = [*_capitalisation(spans, lines, tokens, shard.capitals()), _overlapping(spans)]
    count, *parts = (np.bincount(owners, weights * kind, len(keys)) for kind in [1, *kinds])
    first = spans.start - tokens.offsets[lines]
    draws = _draws(owners, mix(tokens.phrases()[lines] + first.astype(np.uint64)))
    chosen, summed = _sample(draws, weights)
    places = np.column_stack([np.zeros_like(chosen), lines[chosen], first[chosen], spans.length[chosen]])
    neighbours = _neighbours(spans.take(chosen), lines[chosen], tokens)
    totals = np.column_stack([count, nested, *parts]).astype(np.int64)
    return Mentions(keys, totals, draws[chosen], summed, neighbours, places.astype(np.uint32))


def merge_mentions(shards: Iterable[Mentions], rows_at_once: int = 2_000_000) -> Mentions:
    """What one shard with all the lines would have given. Places get the number of the shard that they came from."""
    merged, waiting = Mentions.none(), []
    for number, shard in enumerate(shards):
        waiting.append(Mentions(**vars(shard) | {"places": shard.places + np.array([number, 0, 0, 0], np.uint32)}))
        if sum(len(each.draws) for each in waiting) >= max(rows_at_once, len(merged.draws) // 2):
            merged, waiting = _merged([merged, *waiting]), []
    return _merged([merged, *waiting])


def _merged(parts: list[Mentions]) -> Mentions:
    keys = distinct(np.concatenate([part.keys for part in parts]))
    totals, draws = np.zeros((len(keys), len(TOTALS)), np.int64), []
    for part in parts:
        renumbered = np.searchsorted(keys, part.keys)
        totals[renumbered] += part.totals
        draws.append(_draws(renumbered[part.owners], part.draws))
    every = np.concatenate(draws)
    chosen, weights = _sample(every, np.concatenate([part.weights for part in parts]))
    neighbours = np.concatenate([part.neighbours for part in parts])[chosen]
    places = np.concatenate([part.places for part in parts])[chosen]
    return Mentions(keys, totals, every[chosen], weights, neighbours, places)


def _draws(owners: Array, hashes: Array) -> Array:
    return (owners.astype(np.uint64) << np.uint64(32)) | (hashes & np.uint64(0xFFFFFFFF))


def _sample(draws: Array, weights: Array) -> tuple[Array, Array]:
    """Each key's smallest distinct draws, with the weights of repeats summed: a sample that merges exactly."""
    order = np.argsort(draws)
    firsts = run_starts(draws[order])
    summed = np.add.reduceat(weights[order], firsts).astype(np.float32)
    per_key = np.diff(run_starts(draws[order[firsts]] >> np.uint64(32)), append=len(firsts))
    kept = places_within(per_key) < CONTEXTS_PER_KEY
    return order[firsts[kept]], summed[kept]


def _neighbours(spans: Spans, lines: Array, tokens: Tokens) -> Array:
    steps = np.arange(WINDOW)
    positions = np.hstack([spans.start[:, None] - 1 - steps, (spans.start + spans.length)[:, None] + steps])
    inside = (positions >= tokens.offsets[lines, None]) & (positions < tokens.offsets[lines + 1, None])
    return np.where(inside, slots(tokens.words)[np.where(inside, positions, 0)], np.uint32(EDGE))


def _capitalisation(spans: Spans, lines: Array, tokens: Tokens, capitals: Array) -> tuple[Array, Array]:
    """Whether case says anything about each match, and whether it then says that this is a name."""
    in_line = tokens.total(capitals.astype(np.int32))
    uses_case = (in_line > 0) & (in_line < 0.8 * np.maximum(tokens.lengths, 2))
    opens_line = spans.start == tokens.offsets[lines]
    cased = uses_case[lines] & ~(opens_line & (spans.length == 1))
    return cased, cased & (opens_line | capitals[spans.start]) & capitals[spans.start + spans.length - 1]


def _overlapping(spans: Spans) -> Array:
    runs_on = ((spans.start + spans.length)[:-1] > spans.start[1:]) & (spans.start[:-1] < spans.start[1:])
    overlapping = np.zeros(len(spans.start), bool)
    overlapping[:-1] |= runs_on
    overlapping[1:] |= runs_on
    return overlapping
