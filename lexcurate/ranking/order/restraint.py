"""The limits on what a few decisions may do to the seen entries that nobody has decided.

A regression on seven verdicts can be sure of nonsense, and a word with thousands of matches may sit just under the cut.
So the evidence of the logs gives way only as the decisions add up. Raising and lowering are limited apart: a hundred
rejections lend no weight to one acceptance.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid

MATCHES_OUTWEIGHED = 10
"""n decisions move no entry that has more than this × n matches, and move the others the less the more they have."""
MATCHES_REJUDGED = 2
"""n decisions change the expected true matches of all the entries together by at most about this × n²."""
_ROUNDS = 3
"""The change is nearly in proportion to the scale, so a few rounds of dividing find the scale that is allowed."""


def restrained(corrections: Array, odds: Array, count: Array, reasons_to_raise: int, reasons_to_lower: int) -> Array:
    """Return the part of some corrections to log odds that so many decisions each way can justify."""
    raises = _within_limits(np.maximum(corrections, 0), odds, count, reasons_to_raise)
    falls = _within_limits(np.minimum(corrections, 0), odds, count, reasons_to_lower)
    return raises + falls


def _within_limits(corrections: Array, odds: Array, count: Array, decisions: int) -> Array:
    """Restrain corrections that all go one way."""
    if not decisions:
        return np.zeros_like(corrections)

    share_outweighed = np.maximum(1 - (count - 1) / (MATCHES_OUTWEIGHED * decisions), 0)
    corrections = corrections * share_outweighed

    allowed = MATCHES_REJUDGED * decisions**2
    fit = sigmoid(odds)
    scale = 1.0
    for _ in range(_ROUNDS):
        rejudged = float(count @ np.abs(sigmoid(odds + scale * corrections) - fit))
        if scale == 1 and rejudged <= allowed:
            break
        scale = min(scale * allowed / rejudged, 1)
    return scale * corrections
