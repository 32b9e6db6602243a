"""One list on disk: every entry, in a fixed order, and a small head of those that can move.

An entry's place in the store is its *row*. Rows stay the same through decisions and budgets, so the app can hold
on to one; they mean nothing once the inputs change.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, find_all, offsets_of, sigmoid
from lexcurate.core.keys import Folding
from lexcurate.ranking.tables import read_array, read_json, read_table, scan_table, take_rows, write_table

ROWS_PER_GROUP = 16_384
COLUMNS = pl.Schema(
    {"entry": pl.String, "key": pl.UInt64, "variants": pl.String, "synonyms": pl.String, "spelling": pl.UInt32}
)
UNSEEN_FIT = (0.15, 0.75)
"""With no log evidence, fit claims neither that an entry is harmful nor that it is certain."""


@dataclass(frozen=True)
class Store:
    """Best spellings come first, by falling score, and then the other spellings of each key."""

    folder: Path

    @cached_property
    def _summary(self) -> dict[str, Any]:
        return dict(read_json(self.folder / "summary.json"))

    @cached_property
    def _offsets(self) -> Array:
        return offsets_of(np.array(self._summary["parts"], np.int64))

    @property
    def total(self) -> int:
        return int(self._offsets[-1])

    @property
    def contenders(self) -> int:
        """How many entries are the best spelling of their key."""
        return int(self._summary["contenders"])

    @property
    def folding(self) -> Folding:
        return Folding(**self._summary["folding"])

    @property
    def is_by_score(self) -> bool:
        """False for the baselines' store, which is in the order of a hash."""
        return not self._summary["shuffled"]

    @cached_property
    def head(self) -> pl.DataFrame:
        """COLUMNS, with `row`, `score`, `count`, `odds`, `leverage` and `given away`, by row."""
        return read_table(self.folder / "head.parquet")

    @cached_property
    def head_rows(self) -> Array:
        return self.head["row"].to_numpy()

    @cached_property
    def vectors(self) -> Array:
        """The head's CCA vectors, at length one; zero with no features."""
        return read_array(self.folder, "vectors")

    @cached_property
    def signals(self) -> Array:
        """The head's signals, standardised, for learning from decisions."""
        return read_array(self.folder, "signals")

    def scores(self, rows: Array) -> Array:
        return -read_array(self.folder, "negated-scores")[rows]

    def rows_scoring_above(self, scores: Array) -> Array:
        falling = read_array(self.folder, "negated-scores")[: self.contenders]
        return np.searchsorted(falling, -scores.astype(np.float32))

    def rows_with(self, keys: Array) -> tuple[Array, Array]:
        """Every entry with one of the keys: which key it has, and its row. A key's best spelling is first.

        In a list that minds case or accents, an entry is found by its loose key as well as by its own.
        """
        owners, places = find_all(read_array(self.folder, "keys"), keys)
        return owners, read_array(self.folder, "rows")[places].astype(np.int64)

    def take(self, rows: Array) -> pl.DataFrame:
        """COLUMNS for the rows, in the order given."""
        in_head = find(self.head_rows, rows)
        parts = np.where(in_head >= 0, -1, np.searchsorted(self._offsets, rows, side="right") - 1)
        pieces = [self.head.select(COLUMNS.names())[in_head[in_head >= 0]]]
        for part in np.unique(parts[parts >= 0]):
            pieces.append(take_rows(self._path(part), rows[parts == part] - self._offsets[part], ROWS_PER_GROUP))
        return pl.concat(pieces)[np.argsort(np.argsort(parts, kind="stable"), kind="stable")]

    def scan(self) -> pl.LazyFrame:
        """`row` and COLUMNS."""
        paths = [self._path(part) for part in range(len(self._summary["parts"]))]
        return (scan_table(*paths) if paths else COLUMNS.to_frame().lazy()).with_row_index("row")

    def _path(self, part: int) -> Path:
        return self.folder / f"{part}.parquet"


def write_head(folder: Path, pieces: Iterable[pl.DataFrame]) -> None:
    """At least one piece of `Store.head`, in the order of their rows."""
    write_table(pl.concat(pieces), folder / "head.parquet")


def unseen_fit(scores: Array) -> Array:
    lowest, highest = UNSEEN_FIT
    return (lowest + (highest - lowest) * sigmoid(scores)).astype(np.float32)
