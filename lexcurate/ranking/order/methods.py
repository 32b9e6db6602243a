"""The ranking methods: how each one orders a list's undecided entries. `docs/method.md` compares them."""

from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array, HeadIndices
from lexcurate.algorithms.rrqr import select_in_rounds
from lexcurate.ranking.break_even import COUNT_DISCOUNT
from lexcurate.ranking.order.candidates import Candidates, Moves
from lexcurate.ranking.order.tiers import HARMLESS, LIKELY, PLAUSIBLE, SURE, SUSPECT

_TOO_FEW_TO_CONDEMN = 2
"""With no more matches than this, an entry above `SUSPECT` is not harmful. It joins the last tier."""
_TIERS = (SURE, LIKELY, PLAUSIBLE, HARMLESS)
"""The tiers are wide, so that a much used entry is not passed over for one with a slightly better fit."""

# The constants of priority were chosen by a tagger's F1, with the query domains of docs/method.md in view.
_POPULARITY_WEIGHT = 0.1
"""How much the unseen score, which is high for an entry that looks popular, adds to the logarithm of its priority."""
_CONTEXT_CERTAINTY_WEIGHT = 1.5
"""How much is taken from the logarithm of an entry's priority where its context alone predicts the list."""

_LEADERS_FIT_POWER = 6
"""At the top of a list, an entry that fits 0.6 needs 11 times the mentions of one that fits 0.9."""
_BAND_RATIO = 3
"""The most prominent entry of a band is at most this many times as prominent as the least."""

CURATED_PIVOTS = 512
"""How many of a list's entries RRQR picks under `curated`. The rest go by priority, which keeps the cut steady."""
_CURATED_POOL = 4096
"""RRQR picks from this many of a tier's most prominent entries."""
RRQR_PIVOTS = 10_000
"""How many entries RRQR picks under `rrqr`."""
_RRQR_POOL = 2 * RRQR_PIVOTS
"""Under `rrqr`, it picks from this many entries of the highest leverage."""


def curated(candidates: Candidates) -> Moves:
    """Order by fit and priority. This is the default method, as it is for a tagger.

    The matched entries that are not harmful go on top, in tiers of fit. The unseen entries follow by score, which is
    their stored order, so only those whose scores a decision has changed need to move. The harmful entries go last.
    """
    indices = candidates.indices
    is_seen = candidates.count[indices] > 0
    seen = indices[is_seen]
    unseen = indices[~is_seen]

    # An entry's tier is the number of thresholds that its fit falls short of.
    tier_numbers = np.searchsorted(-np.array(_TIERS), -candidates.fit[seen])
    is_spared = (candidates.count[seen] <= _TOO_FEW_TO_CONDEMN) & (candidates.fit[seen] > SUSPECT)
    tier_numbers[is_spared] = np.minimum(tier_numbers[is_spared], len(_TIERS) - 1)
    tiers = [seen[tier_numbers == number] for number in range(len(_TIERS))]
    harmful = seen[tier_numbers == len(_TIERS)]
    rescored = unseen[candidates.scores[unseen] != candidates.column("score")[unseen]]

    return Moves(
        top=_order_tiers(candidates, tiers),
        among_unseen=candidates.sort_by_falling(rescored, candidates.scores),
        bottom=candidates.sort_by_falling(harmful, candidates.fit),
    )


def _order_tiers(candidates: Candidates, tiers: list[HeadIndices]) -> HeadIndices:
    """Return the tiers end to end, each by falling priority, except that RRQR picks the list's first entries.

    It picks from the first two tiers together, so that a famous name with a middling fit is not behind every rare one.
    """
    priority = _priority(candidates)
    prominence = _prominence(candidates)
    sure, likely, plausible, harmless = tiers

    top = np.empty(0, np.int64)
    for group in ([sure, likely], [plausible], [harmless]):
        leaders = _pick_leaders(candidates, np.concatenate(group), prominence, CURATED_PIVOTS - len(top))
        others = [candidates.sort_by_falling(tier[~np.isin(tier, leaders)], priority) for tier in group]
        top = np.concatenate([top, leaders, *others])
    return top


def _pick_leaders(candidates: Candidates, indices: HeadIndices, prominence: Array, count: int) -> HeadIndices:
    """Return up to `count` of some entries: bands of falling prominence, each in the order in which RRQR picks.

    RRQR passes over entries that are used just like those that it has picked already. It sees one band at a time,
    because the vector of a name with one mention is mostly noise, and so looks newer than that of any much used name.
    """
    leaders = np.empty(0, np.int64)
    if count <= 0:
        return leaders

    pool = candidates.sort_by_falling(indices, prominence)[:_CURATED_POOL]
    while len(pool) and len(leaders) < count:
        is_in_band = prominence[pool] * _BAND_RATIO >= prominence[pool[0]]
        band = pool[is_in_band]
        pool = pool[~is_in_band]

        lengths = np.sqrt(prominence[band]).astype(np.float32)
        vectors = candidates.vectors(band) * lengths[:, None]
        picks = select_in_rounds(vectors, count - len(leaders), candidates.draws(band))
        leaders = np.concatenate([leaders, _move_to_front(band, picks)])
    return leaders[:count]


def _prominence(candidates: Candidates) -> Array:
    """Return how surely the list's owner expects an entry at its top: it is plainly a member, and much used."""
    count = np.maximum(candidates.count - COUNT_DISCOUNT, 0) * candidates.column("own_share")
    return candidates.fit**_LEADERS_FIT_POWER * count


def _priority(candidates: Candidates) -> Array:
    """Return what orders a tier: fit² × count, lowered where the context alone predicts the list.

    A tagger finds the name after "directed by" without any list. An entry that looks popular is raised, as it is the
    likelier to be said again. Entries that share an alias share its matches, as one of them would catch them all.
    """
    popularity = _POPULARITY_WEIGHT * candidates.column("score")
    context_certainty = _CONTEXT_CERTAINTY_WEIGHT * candidates.column("context_certainty")
    count = candidates.count * candidates.column("own_share")
    return candidates.fit**2 * count * np.exp(popularity - context_certainty)


def rrqr(candidates: Candidates) -> Moves:
    """Order by the paper's selection, run in rounds, and after its picks by leverage."""
    by_leverage = leverage(candidates).top
    pool = by_leverage[:_RRQR_POOL]
    picks = select_in_rounds(candidates.vectors(pool), RRQR_PIVOTS, candidates.draws(pool))
    return Moves(top=_move_to_front(by_leverage, picks))


def leverage(candidates: Candidates) -> Moves:
    """Order the entries that have a vector by its leverage score."""
    scores = candidates.column("leverage")
    with_vector = candidates.indices[~np.isnan(scores[candidates.indices])]
    return Moves(top=candidates.sort_by_falling(with_vector, scores))


def frequency(candidates: Candidates) -> Moves:
    """Order the matched entries by their count."""
    count = candidates.count
    seen = candidates.indices[count[candidates.indices] > 0]
    return Moves(top=candidates.sort_by_falling(seen, count))


def random(candidates: Candidates) -> Moves:
    """Move nothing. The store of every method but `curated` is in a random order already."""
    return Moves()


def _move_to_front(ranked: HeadIndices, positions: Array) -> HeadIndices:
    return np.concatenate([ranked[positions], np.delete(ranked, positions)])


METHODS: dict[str, Callable[[Candidates], Moves]] = {
    "curated": curated,
    "rrqr": rrqr,
    "leverage": leverage,
    "frequency": frequency,
    "random": random,
}
