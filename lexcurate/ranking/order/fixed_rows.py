"""The rows of a list whose section is settled whatever the method, and what the verdicts do to fit."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Rows, find, gather, sigmoid
from lexcurate.evidence.spellings import is_junk
from lexcurate.ranking.store.reader import Store


@dataclass(frozen=True)
class FixedRows:
    """The rows that the verdicts, or the setting `min_fit`, put in a section of their own."""

    accepted: Rows
    rejected: Rows
    displaced: Rows
    """Undecided best spellings of keys that have another spelling accepted, as a key needs only one in the budget.

    Also those of unseen keys that have another spelling rejected, as they match the very text that was turned down. A
    seen key sinks by its fit.
    """
    barred: Rows = field(default_factory=lambda: np.empty(0, np.int64))
    """The undecided, seen entries that fall short of `min_fit`, in every spelling, the best fit first."""

    @classmethod
    def of(cls, store: Store, verdicts: pl.DataFrame, count: Array) -> "FixedRows":
        accepted = verdicts.filter(decision="accept")["row"].to_numpy()
        rejected = verdicts.filter(decision="reject")["row"].to_numpy()

        rejected_unseen = rejected[gather(count, find(store.head_rows, rejected)) == 0]
        accepted_others = accepted[accepted >= store.best_spellings]
        others = np.concatenate([accepted_others, rejected_unseen[rejected_unseen >= store.best_spellings]])
        if not len(others):
            return cls(accepted, rejected, others)

        spellings = store.take(others, ["key", "entry"])
        # A spelling with debris in it is rejected for that, and not for what it matches.
        spellings = spellings.filter((pl.int_range(pl.len()) < len(accepted_others)) | ~is_junk(pl.col("entry")))
        _, with_same_key = store.rows_with(spellings["key"].to_numpy())
        their_best_spellings = with_same_key[with_same_key < store.best_spellings]
        displaced = np.setdiff1d(their_best_spellings, np.concatenate([accepted, rejected]))
        return cls(accepted, rejected, displaced)

    @property
    def rows(self) -> Rows:
        return np.concatenate([self.accepted, self.rejected, self.displaced, self.barred])

    def head_fit(self, store: Store, odds: Array) -> Array:
        """Return the fit of each entry of the head. A verdict makes it 0 or 1 for every spelling of the entry's key."""

        def all_spellings(rows: Rows) -> HeadIndices:
            return store.head_indices_with(store.head["key"][store.head_indices_among(rows)])

        fit = sigmoid(odds).astype(np.float32)
        fit[all_spellings(self.rejected)] = 0
        fit[all_spellings(self.accepted)] = 1
        return fit

    def movable(self, store: Store) -> HeadIndices:
        """Return the best spellings in the head that are not among these rows."""
        is_movable = store.head_rows < store.best_spellings
        is_movable[store.head_indices_among(self.rows)] = False
        return np.flatnonzero(is_movable)

    def barring(self, store: Store, count: Array, fit: Array, min_fit: float) -> "FixedRows":
        """Return these rows with `barred` filled in, given the head's counts and fit."""
        is_barred = (count > 0) & (fit < min_fit)
        is_barred[store.head_indices_among(self.rejected)] = False
        indices = np.flatnonzero(is_barred)
        barred = store.head_rows[indices[np.argsort(-fit[indices], kind="stable")]]
        return replace(self, barred=barred, displaced=np.setdiff1d(self.displaced, barred))
