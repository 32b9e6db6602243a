"""What a ranking method is given, and what it returns."""

from dataclasses import dataclass, field

import numpy as np

from lexcurate.algorithms.arrays import Array, HeadIndices
from lexcurate.algorithms.float16 import to_float32
from lexcurate.algorithms.hashing import uniform
from lexcurate.ranking.store.reader import Store


@dataclass(frozen=True)
class Candidates:
    """The entries that a method may move, and what is known of them. Every array of values covers the whole head."""

    store: Store
    indices: HeadIndices
    """The entries of the head that are undecided, and the best spelling of a key that has no accepted one."""
    count: Array
    """The matches of each entry and of its aliases that are not held back."""
    odds: Array
    """The log odds after learning from decisions."""
    fit: Array
    scores: Array
    """The unseen scores after learning from decisions."""
    seed: int

    def column(self, name: str) -> Array:
        """Return one of the head's columns of numbers."""
        return self.store.head[name]

    def vectors(self, indices: HeadIndices) -> Array:
        return to_float32(self.store.vectors[indices])

    def draws(self, indices: HeadIndices) -> Array:
        """Return a random number in (0, 1) for each entry, which depends only on its key and the seed."""
        return uniform(self.column("key")[indices], self.seed)

    def sort_by_falling(self, indices: HeadIndices, values: Array) -> HeadIndices:
        """Sort some entries by their values, the highest first. Ties go by the draw, and then by head index."""
        ranked = indices[np.argsort(-values[indices])]

        # Sorting everything by both value and draw is several times slower, so only the tied entries are sorted again.
        falling = values[ranked]
        equals_next = falling[:-1] == falling[1:]
        is_tied = np.zeros(len(ranked), bool)
        is_tied[:-1] |= equals_next
        is_tied[1:] |= equals_next

        tied_positions = np.flatnonzero(is_tied)
        tied = np.sort(ranked[tied_positions])
        ranked[tied_positions] = tied[np.lexsort((self.draws(tied), -values[tied]))]
        return ranked


def _no_entries() -> HeadIndices:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Moves:
    """Where a method moves some of the candidates, each group best first. All other entries keep their stored order."""

    top: HeadIndices = field(default_factory=_no_entries)
    """These go above every other undecided entry."""
    among_unseen: HeadIndices = field(default_factory=_no_entries)
    """These go where their scores and their fit put them among the stored rows."""
    bottom: HeadIndices = field(default_factory=_no_entries)
    """These go below every other undecided best spelling."""
