"""The verdicts on a list's log lines, added up for each text, and what they do to the fit of its own entries."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, find, logit, sigmoid
from lexcurate.decisions.line_verdicts import line_verdicts
from lexcurate.ranking.reviewer import fit_given_lines
from lexcurate.ranking.store.reader import Store
from lexcurate.text.tokens import keys_under

LINE_TALLIES = pl.Schema({"key": pl.UInt64, "right": pl.Int64, "wrong": pl.Int64})
"""How many lines of each text were judged each way. Sorted by key, which is under the list's own folding."""


def tally_lines(records: pl.DataFrame, store: Store) -> pl.DataFrame:
    """Return `LINE_TALLIES` from one list's live records."""
    lines = line_verdicts(records)
    if lines.is_empty():
        return LINE_TALLIES.to_frame()

    # Two spellings of a key match in the same lines, and a line must count once.
    lines = lines.with_columns(key=keys_under(store.folding, lines["entry"])).unique(["key", "line", "is_right"])
    is_right = pl.col("is_right")
    return lines.group_by("key").agg(right=is_right.sum(), wrong=(~is_right).sum()).cast(LINE_TALLIES).sort("key")


class JudgedEntries(NamedTuple):
    """The entries of the head whose names have had log lines judged."""

    indices: HeadIndices
    """Ascending."""
    right: Array
    wrong: Array

    @classmethod
    def of(cls, store: Store, tallies: pl.DataFrame) -> "JudgedEntries":
        keys = tallies["key"].to_numpy()
        indices = store.head_indices_with(keys) if len(keys) else np.empty(0, np.int64)
        own_tallies = tallies[find(keys, store.head["key"][indices])]
        return cls(indices, own_tallies["right"].to_numpy(), own_tallies["wrong"].to_numpy())

    def odds(self, count: Array, odds: Array) -> Array:
        """Return these entries' log odds, given the head's counts and its log odds before any line was judged."""
        fit = sigmoid(odds[self.indices])
        return logit(fit_given_lines(fit, count[self.indices], self.right, self.wrong))
