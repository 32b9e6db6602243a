"""How each method orders the undecided entries of a list's head. What it leaves out stays in its stored place."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.float16 import to_float32
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.rrqr import select_in_rounds
from lexcurate.ranking.store.reader import UNSEEN_FIT, Store

HARMFUL = UNSEEN_FIT[0]
"""An entry that matches in the logs and fits worse than this ranks below those that were never seen."""
LIKELY, PLAUSIBLE, HOPELESS = 0.5, 0.3, 0.03
TIERS = (LIKELY, PLAUSIBLE, HARMFUL)
CURATED_PIVOTS = 512
RRQR_PIVOTS = 10_000
_POOL = 4096
_POPULARITY, _GIVEN_AWAY = 0.2, 0.5


def _nothing() -> Array:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Candidates:
    """`open` are the places in the store's head that are undecided and the best spelling of their key."""

    store: Store
    open: Array
    odds: Array
    fit: Array
    seed: int

    def column(self, name: str) -> Array:
        return self.store.head[name]

    def vectors(self, places: Array) -> Array:
        return to_float32(self.store.vectors[places])

    def draws(self, places: Array) -> Array:
        return uniform(self.column("key")[places], self.seed)

    def by_falling(self, places: Array, values: Array) -> Array:
        """Ties go by a hash. Sorting by both is several times slower, so only the tied are."""
        order = np.argsort(-values[places])
        places, falling = places[order], values[places[order]]
        same = falling[1:] == falling[:-1]
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same)) if len(places) else places
        ties = np.sort(places[tied])
        places[tied] = ties[np.lexsort((self.draws(ties), -values[ties]))]
        return places


@dataclass(frozen=True)
class Placement:
    """Places in the head, best first."""

    top: Array = field(default_factory=_nothing)
    among_unseen: Array = field(default_factory=_nothing)
    """These go where their odds put them among the stored entries."""
    bottom: Array = field(default_factory=_nothing)


def curated(head: Candidates) -> Placement:
    """Tiers of fit, spread by RRQR within each; then the unseen; then the harmful, the worst last."""
    count, fit = head.column("count"), head.fit
    seen, unseen = head.open[count[head.open] > 0], head.open[count[head.open] == 0]
    weights = np.sqrt(_worth(head)).astype(np.float32)
    tiers = np.searchsorted(-np.array(TIERS), -fit[seen])
    top = _nothing()
    for tier in range(len(TIERS)):
        top = np.concatenate([top, _spread(head, seen[tiers == tier], weights, CURATED_PIVOTS - len(top))])
    moved = unseen[head.odds[unseen] != head.column("score")[unseen]]
    return Placement(top, head.by_falling(moved, head.odds), head.by_falling(seen[tiers == len(TIERS)], fit))


def rrqr(head: Candidates) -> Placement:
    """The paper's selection, in rounds, and after those by leverage."""
    ranked = leverage(head).top
    pool = ranked[: 2 * RRQR_PIVOTS]
    picks = select_in_rounds(head.vectors(pool), RRQR_PIVOTS, head.draws(pool))
    return Placement(np.concatenate([pool[picks], np.delete(ranked, picks)]))


def leverage(head: Candidates) -> Placement:
    scores = head.column("leverage")
    return Placement(head.by_falling(head.open[~np.isnan(scores[head.open])], scores))


def frequency(head: Candidates) -> Placement:
    count = head.column("count")
    return Placement(head.by_falling(head.open[count[head.open] > 0], count))


def random(head: Candidates) -> Placement:
    return Placement()


def _worth(head: Candidates) -> Array:
    """A lexicon is for the entries that will be said again, in places where the words around do not give them away."""
    evidence = _POPULARITY * head.column("score") - _GIVEN_AWAY * head.column("context_certainty")
    return head.fit**2 * head.column("count") * np.exp(evidence)


def _spread(head: Candidates, places: Array, weights: Array, pivots: int) -> Array:
    """The places, led by up to `pivots` that RRQR picks from their weighted vectors, and then by weight."""
    ranked = head.by_falling(places, weights)
    pool = ranked[:_POOL]
    picks = select_in_rounds(head.vectors(pool) * weights[pool, None], pivots, head.draws(pool))
    return np.concatenate([pool[picks], np.delete(ranked, picks)])


METHODS: dict[str, Callable[[Candidates], Placement]] = {
    method.__name__: method for method in (curated, rrqr, leverage, frequency, random)
}
