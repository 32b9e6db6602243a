"""One list on disk: every entry, in a fixed order, and a head of those that can move.

An entry's place in the store is its *row*. Rows stay the same through decisions and budgets, so the app can hold
on to one; they mean nothing once the inputs change.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find, find_all, offsets_of, sigmoid
from lexcurate.ranking.store.head import Head, write_columns
from lexcurate.storage.files import mapped_array, read_array, read_json, scan_table
from lexcurate.text.keys import Folding

COLUMNS = pl.Schema(
    {"entry": pl.String, "key": pl.UInt64, "variants": pl.String, "synonyms": pl.String, "spelling": pl.UInt32}
)
_ALL = tuple(COLUMNS)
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
    def best_spellings(self) -> int:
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
    def memos(self) -> dict[object, Any]:
        """Room for what other layers work out from this store, so that it is dropped along with it."""
        return {}

    @cached_property
    def head(self) -> Head:
        return Head(self.folder / "head")

    @property
    def head_rows(self) -> Array:
        return self.head["row"]

    @cached_property
    def vectors(self) -> Array:
        """The head's CCA vectors, at length one; zero with no features. Use `to_float32` on the rows that are read."""
        return mapped_array(self.folder, "vectors")

    @cached_property
    def signals(self) -> Array:
        """The head's signals, standardised, for learning from decisions. They are stored like the vectors."""
        return mapped_array(self.folder, "signals")

    def scores(self, rows: Array) -> Array:
        return -read_array(self.folder, "negated-scores")[rows]

    def rows_scoring_above(self, scores: Array) -> Array:
        falling = read_array(self.folder, "negated-scores")[: self.best_spellings]
        return np.searchsorted(falling, -scores.astype(np.float32))

    def rows_with(self, keys: Array) -> tuple[Array, Array]:
        """Every entry with one of the keys: which key it has, and its row. A key's best spelling is first.

        In a list that minds case or accents, an entry is found by its loose key as well as by its own.
        """
        owners, places = find_all(read_array(self.folder, "keys"), keys)
        return owners, read_array(self.folder, "rows")[places].astype(np.int64)

    def head_indices_with(self, keys: Array) -> Array:
        """The places in the head, ascending, of the entries whose own key is one of these."""
        owners, rows = self.rows_with(keys)
        places = find(self.head_rows, rows)
        owners, places = owners[places >= 0], places[places >= 0]
        return np.unique(places[self.head["key"][places] == keys[owners]])

    def take(self, rows: Array, columns: Sequence[str] = _ALL) -> pl.DataFrame:
        """Some of COLUMNS for the rows, in the order given."""
        in_head = find(self.head_rows, rows)
        parts = np.where(in_head >= 0, -1, np.searchsorted(self._offsets, rows, side="right") - 1)
        pieces = [self.head.take(in_head[in_head >= 0], columns)]
        for part in np.unique(parts[parts >= 0]):
            pieces.append(self._from_part(part, rows[parts == part] - self._offsets[part], columns))
        return pl.concat(pieces)[np.argsort(np.argsort(parts, kind="stable"), kind="stable")]

    def scan(self) -> pl.LazyFrame:
        """`row` and COLUMNS."""
        paths = [self._path(part) for part in range(len(self._summary["parts"]))]
        return (scan_table(*paths) if paths else COLUMNS.to_frame().lazy()).with_row_index("row")

    def parts(self) -> Iterator[pl.LazyFrame]:
        """`scan`, a file at a time."""
        for part, first in enumerate(self._offsets[:-1].tolist()):
            yield scan_table(self._path(part)).with_row_index("row", first)

    def _from_part(self, part: int, rows: Array, columns: Sequence[str]) -> pl.DataFrame:
        """Polars skips the groups that hold none of the rows."""
        wanted, row = distinct(rows), pl.col("row")
        among = row.is_between(wanted[0], wanted[-1]) & row.is_in(pl.Series(wanted, dtype=pl.UInt32).implode())
        found = scan_table(self._path(part)).with_row_index("row").filter(among).select(columns).collect()
        return found[np.searchsorted(wanted, rows)]

    def _path(self, part: int) -> Path:
        return self.folder / f"{part}.parquet"


def write_head(folder: Path, pieces: Iterable[pl.DataFrame]) -> None:
    """The pieces have COLUMNS, `row`, `score`, `count`, `odds`, `leverage` and `context_certainty`, and come by row."""
    write_columns(folder / "head", pieces)


def unseen_fit(scores: Array) -> Array:
    lowest, highest = UNSEEN_FIT
    return (lowest + (highest - lowest) * sigmoid(scores)).astype(np.float32)
