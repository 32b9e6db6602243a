"""A list in its ranked order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.algorithms.order import Order
from lexcurate.ranking.order.sections import Sections
from lexcurate.ranking.store.reader import Store, unseen_fit
from lexcurate.storage.files import mapped_array, read_json, read_table

ORDER_ARRAYS = ("rows", "positions", "taken", "rows_there")
_ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class RankedList:
    name: str
    store: Store
    folder: Path

    @property
    def total(self) -> int:
        return self.store.total

    @property
    def cache(self) -> Path:
        return self.folder.parents[2]  # A cached result is at stage/subject/digest.

    @cached_property
    def order(self) -> Order:
        return Order(self.total, *(mapped_array(self.folder, name) for name in ORDER_ARRAYS))

    @cached_property
    def head_fit(self) -> Array:
        return mapped_array(self.folder, "fit")

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """`row`, `decision`, `conflict` and `origin`, by row."""
        return read_table(self.folder / "verdicts.parquet")

    @cached_property
    def annotations(self) -> pl.DataFrame:
        """`row`, `note` and `synonyms`, by row."""
        return read_table(self.folder / "annotations.parquet")

    @cached_property
    def ends(self) -> Sections:
        """The last rank of each section."""
        return Sections(**read_json(self.folder / "summary.json"))

    @cached_property
    def memos(self) -> dict[object, Any]:
        """Room for what other layers work out from this ranking, so that it is dropped along with it."""
        return {}

    def describe(self, rows: Array) -> pl.DataFrame:
        """The store's columns; `row`, `rank`, `fit`, `leverage`, `count`; and the verdicts' and annotations'."""

        def columns(table: pl.DataFrame, *names: str) -> pl.DataFrame:
            return table.select(pl.col(names).gather(_or_null(find(table["row"].to_numpy(), rows))))

        head, places = self.store.head, find(self.store.head_rows, rows)
        ranks = self.order.position_of(rows) + 1
        table = self.store.take(rows).with_columns(
            *columns(self.verdicts, "decision", "conflict"),
            *columns(self.annotations, "note", "synonyms").rename({"synonyms": "added"}),
            leverage=pl.Series(gather(head["leverage"], places, np.nan), nan_to_null=True),
            count=gather(head["count"], places),
            row=rows,
            rank=ranks,
            fit=self.fit_at(rows, places, ranks),
        )
        table = table.with_columns(pl.col("conflict").fill_null(False))
        return table.with_columns(synonyms=_joined(table["synonyms"], table["added"])).drop("added")

    def fit_of(self, rows: Array) -> Array:
        return self.fit_at(rows, find(self.store.head_rows, rows), self.order.position_of(rows) + 1)

    def fit_at(self, rows: Array, places: Array, ranks: Array) -> Array:
        """`fit_of`, for a caller that has the rows' places in the head, or -1, and their ranks."""
        fit = gather(self.head_fit, places)
        fit[places < 0] = unseen_fit(self.store.scores(rows[places < 0]))
        fit[ranks <= self.ends.accepted] = 1
        fit[ranks > self.ends.eligible] = 0
        return fit

    def between(self, start: int, stop: int) -> Iterator[pl.DataFrame]:
        """`describe`, in batches, for the ranks after `start` up to `stop`."""
        for first in range(start, stop, _ROWS_AT_ONCE):
            yield self.describe(self.order.row_at(np.arange(first, min(first + _ROWS_AT_ONCE, stop))))


def _or_null(places: Array) -> pl.Series:
    return pl.Series(places).replace(-1, None)


def _joined(from_the_source: pl.Series, added: pl.Series) -> pl.Series:
    if from_the_source.null_count() == len(from_the_source):
        return added
    both = (
        from_the_source.str.split("\n").fill_null([]).list.concat(added.fill_null([])).list.unique(maintain_order=True)
    )
    return pl.select(pl.when(both.list.len() > 0).then(both)).to_series()
