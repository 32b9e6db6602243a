"""Ways to share a whole number between claimants, each of which has a cap."""

from collections.abc import Sequence

import numpy as np

from lexcurate.algorithms.arrays import Array


def apportion(amount: int, caps: Array, weights: Array) -> Array:
    """Return whole shares in proportion to `weights`. What one claimant's cap refuses goes to the others."""
    shares = np.zeros(len(caps), np.int64)
    remaining = min(amount, int(caps.sum()))
    while remaining > 0:
        claims = np.where(shares < caps, weights, 0.0)
        exact_shares = remaining * claims / claims.sum()
        grants = np.minimum(np.floor(exact_shares).astype(np.int64), caps - shares)
        if not grants.any():
            # Every share is below one, so the largest fractions get one each.
            winners = min(remaining, np.count_nonzero(claims))
            largest_first = np.argsort(-exact_shares, kind="stable")
            grants[largest_first[:winners]] = 1
        shares += grants
        remaining -= int(grants.sum())
    return shares


def draw_evenly(amount: int, caps: Array, seed: int) -> Array:
    """Return how often each claimant is drawn, when each draw is uniform over those that are below their cap."""
    random = np.random.default_rng(seed)
    shares = np.zeros(len(caps), np.int64)
    total = min(amount, int(caps.sum()))
    while (remaining := total - int(shares.sum())) > 0:
        has_room = shares < caps
        draws = random.multinomial(remaining, has_room / has_room.sum())
        shares = np.minimum(caps, shares + draws)
    return shares


def take_greatest(amount: int, steps: Sequence[tuple[Array, Array]]) -> Array:
    """Return how many units each claimant gets when the `amount` most valuable of all are taken.

    A claimant offers its units in steps, as the size of each and the value of one of its units, the best first. Among
    steps of equal value, the claimants take turns.
    """
    claimants = np.repeat(np.arange(len(steps)), [len(sizes) for sizes, _ in steps])
    turns = np.concatenate([np.cumsum(sizes) for sizes, _ in steps])
    sizes = np.concatenate([sizes for sizes, _ in steps])
    values = np.concatenate([values for _, values in steps])

    best_first = np.lexsort((turns, -values))
    taken_before = np.cumsum(sizes[best_first]) - sizes[best_first]
    taken = np.clip(amount - taken_before, 0, sizes[best_first])
    return np.bincount(claimants[best_first], taken, len(steps)).astype(np.int64)
