"""One 64-bit integer for each entry, which sorts a list into its stored order.

                63               62         61 ... 38        37 ... 0
    by score  | other spelling | doubtful | level: 24 bits | hash: 38 bits |
    shuffled  | other spelling | hash: 63 bits                             |

`other spelling` is 0 for the best spelling of a key, so all those come first. `doubtful` is 1 for an entry that falls
short of the store's least fit. `level` is how far the score, or a doubtful entry's log odds, lies below the highest
that it may have, in small steps, so the best comes first. The hash breaks ties, by the seed and not by the order
of the input.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.algorithms.hashing import salted

_LEVEL_BITS = 24
_HASH_BITS = 38
_HIGHEST_SCORE = 32
_LEVELS_PER_UNIT = 2**18
"""With 24 bits, the levels cover the scores from 32 down to -32."""
_ODDS_PER_UNIT = 2**10


def score_levels(scores: Array) -> Array:
    """Round scores to the levels that they are sorted by."""
    levels = (_HIGHEST_SCORE - scores.astype(np.float64)) * _LEVELS_PER_UNIT
    return np.clip(levels, 0, 2**_LEVEL_BITS - 1).astype(np.uint64)


def level_scores(levels: Array) -> Array:
    """Return the score that each level stands for. These are what is stored, so that they never rise with the row."""
    return (_HIGHEST_SCORE - levels / _LEVELS_PER_UNIT).astype(np.float32)


def stored_odds(odds: Array) -> Array:
    """Round log odds to what a store holds: values that float16 has, and that differ in their levels if at all."""
    steps = np.round(np.clip(odds, -_HIGHEST_SCORE, _HIGHEST_SCORE) * _ODDS_PER_UNIT)
    return (steps / _ODDS_PER_UNIT).astype(np.float16).astype(np.float32)


def sort_keys(keys: Keys, spelling: Array, levels: Array, is_doubtful: Array, seed: int, shuffled: bool) -> Array:
    """Return the integer to sort by for each of some entries."""
    spelling = spelling.astype(np.uint64)

    # The fields are set in place, from the lowest up, to hold few arrays the length of a part at once.
    bits = salted(keys + spelling, seed) >> np.uint64(1)
    if not shuffled:
        bits >>= np.uint64(1 + _LEVEL_BITS)
        bits |= levels << np.uint64(_HASH_BITS)
        bits |= is_doubtful.astype(np.uint64) << np.uint64(_LEVEL_BITS + _HASH_BITS)
    bits |= np.minimum(spelling, 1) << np.uint64(1 + _LEVEL_BITS + _HASH_BITS)
    return bits
