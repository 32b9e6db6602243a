"""Share a whole number between claimants."""

import numpy as np

from lexcurate.algorithms.arrays import Array


def apportion(amount: int, caps: Array, weights: Array) -> Array:
    """Shares in proportion to `weights`, none above its cap; what one cannot take goes to the others."""
    shares = np.zeros(len(caps), np.int64)
    amount = min(amount, int(caps.sum()))
    while amount > 0:
        claims = np.where(shares < caps, weights, 0.0)
        exact = amount * claims / claims.sum()
        given = np.minimum(np.floor(exact).astype(np.int64), caps - shares)
        if not given.any():
            given[np.argsort(-exact, kind="stable")[: min(amount, np.count_nonzero(claims))]] = 1
        shares += given
        amount -= int(given.sum())
    return shares


def draw_evenly(amount: int, caps: Array, seed: int) -> Array:
    """How often each claimant is drawn, when each draw is uniform over those that are below their cap."""
    random = np.random.default_rng(seed)
    shares = np.zeros(len(caps), np.int64)
    while (left := min(amount, int(caps.sum())) - int(shares.sum())) > 0:
        has_room = shares < caps
        shares = np.minimum(caps, shares + random.multinomial(left, has_room / has_room.sum()))
    return shares
