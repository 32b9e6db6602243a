"""A list in its ranked order: the reader of what `stage.py` writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Rows, find, gather, sigmoid
from lexcurate.algorithms.order import Order
from lexcurate.ranking.order.alias_verdicts import with_verdicts
from lexcurate.ranking.order.by_gain import seen_gains
from lexcurate.ranking.order.sections import Sections
from lexcurate.ranking.store.aliases import ALIAS_SCHEMA
from lexcurate.ranking.store.reader import Store
from lexcurate.storage.array_file import mapped_array_file
from lexcurate.storage.files import read_json, read_table

_ROWS_AT_ONCE = 1_000_000


class OrderSummary(TypedDict):
    """The facts about an order as a whole."""

    dormant: int
    harmful: int
    unseen_rate: float
    """An unseen entry's gain, in as much text again as the logs have, is this × exp(score)."""


@dataclass(frozen=True)
class RankedList:
    """One list's store, with an order and the decisions that led to it. Each file is opened when it is first used."""

    name: str
    store: Store
    folder: Path

    @property
    def total(self) -> int:
        return self.store.total

    @property
    def cache(self) -> Path:
        """The folder of the whole cache, in which this result is at stage/subject/digest."""
        return self.folder.parents[2]

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        return mapped_array_file(self.folder, "order")

    @cached_property
    def order(self) -> Order:
        """Turns a row into its position, which is its rank less one, and back."""
        return Order(
            self.total,
            self._arrays["rows"],
            self._arrays["positions"],
            self._arrays["moved_positions"],
            self._arrays["rows_by_position"],
        )

    @cached_property
    def ends(self) -> Sections:
        """The last rank of each section."""
        return Sections(**read_json(self.folder / "sections.json"))

    @cached_property
    def head_fit(self) -> Array:
        """The fit of each entry of the head, after learning from decisions."""
        return self._arrays["fit"]

    @cached_property
    def head_odds(self) -> Array:
        """The log odds that each entry's matches are true. Unlike `head_fit`, these leave out its own verdict."""
        return self._arrays["odds"]

    @cached_property
    def head_count(self) -> Array:
        """The count of each entry of the head, after the decisions on its aliases."""
        return self._arrays["count"]

    @cached_property
    def alias_verdicts(self) -> pl.DataFrame:
        """The `ALIAS_VERDICTS` of the decided, disputed or judged aliases, whether or not the logs mention them."""
        return read_table(self.folder / "alias-verdicts.parquet")

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """The `row`, `decision`, `conflict`, `origin` and `dispute` of the decided or disputed entries, by row."""
        return read_table(self.folder / "verdicts.parquet")

    @cached_property
    def annotations(self) -> pl.DataFrame:
        """The `row` and `note` of the entries that reviewers have annotated, by row."""
        return read_table(self.folder / "annotations.parquet")

    @cached_property
    def _summary(self) -> OrderSummary:
        summary: OrderSummary = read_json(self.folder / "summary.json")
        return summary

    @property
    def dormant(self) -> int:
        """How many decisions are on entries that have left the list."""
        return self._summary["dormant"]

    @property
    def harmful(self) -> int:
        """How many undecided keys the logs match with too low a fit for the use, whether or not `min_fit` bars them."""
        return self._summary["harmful"]

    @cached_property
    def settled_rows(self) -> Rows:
        """The rows, ascending, whose texts are another list's under the use "match", as it has accepted them."""
        return self._arrays["settled_rows"]

    @cached_property
    def outlier_rows(self) -> Rows:
        """The rows outside the head, ascending, whose fit the verdicts in other lists have changed."""
        return self._arrays["outlier_rows"]

    @cached_property
    def _outlier_fit(self) -> Array:
        return self._arrays["outlier_fit"]

    @cached_property
    def _head_scores(self) -> Array:
        return self._arrays["scores"]

    def open_files(self) -> None:
        """Open the files that describing and cutting the list read, so that the cache may drop them from now on."""
        _ = self._arrays, self.ends, self.alias_verdicts, self.verdicts, self._summary

    @cached_property
    def memos(self) -> dict[object, Any]:
        """Room for what other layers work out from this ranking, so that it is dropped along with it."""
        return {}

    def describe(self, rows: Rows) -> pl.DataFrame:
        """Return all that is known of some rows, in the order given.

        The columns are every one of `STORED_SCHEMA`, and `decision`, `conflict`, `note`, `leverage`, `count`, `row`,
        `rank`, `fit`, `synonym_of` and `is_held_back`. Here `synonyms` and `ids` are lists.

        At the row of an alias, `entry` is the alias, and `synonym_of` the name of its entry, whose rank and ids it has.
        """
        entries = self._describe_entries(self.store.entry_rows(rows))
        indices = np.flatnonzero(rows >= self.total)
        if not len(indices):
            return entries

        aliases = self.describe_aliases(rows[indices]).with_columns(entry="text", synonym_of=entries["entry"][indices])
        own_columns = ("row", "entry", "key", "count", "fit", "decision", "conflict", "is_held_back", "synonym_of")
        is_an_entry = pl.col("synonym_of").is_null()
        entries = entries.with_columns(entries[name].scatter(indices, aliases[name]) for name in own_columns)
        return entries.with_columns(pl.when(is_an_entry).then(pl.col("synonyms", "variants", "note", "leverage")))

    def describe_aliases(self, rows: Rows) -> pl.DataFrame:
        """Return `row` and the columns of `ALIAS_SCHEMA` and `with_verdicts`, for rows of aliases."""
        aliases = self.store.aliases.take(rows - self.total, ALIAS_SCHEMA.names())
        return with_verdicts(aliases, self.alias_verdicts).with_columns(row=rows)

    def _describe_entries(self, rows: Rows) -> pl.DataFrame:
        head = self.store.head
        head_indices = find(self.store.head_rows, rows)
        ranks = self.order.position_of(rows) + 1
        entries = self.store.take(rows)
        verdicts = _look_up(self.verdicts, rows, "decision", "conflict")
        annotations = _look_up(self.annotations, rows, "note")

        return entries.with_columns(
            synonyms=entries["synonyms"].str.split("\n").list.unique(maintain_order=True),
            ids=entries["ids"].str.split("\n").list.unique(maintain_order=True),
            decision=verdicts["decision"],
            conflict=verdicts["conflict"].fill_null(False),
            note=annotations["note"],
            leverage=pl.Series(gather(head["leverage"], head_indices, np.nan), nan_to_null=True),
            count=gather(self.head_count, head_indices),
            row=rows,
            rank=ranks,
            fit=self.fit_at(rows, head_indices, ranks),
            synonym_of=pl.lit(None, pl.String),
            is_held_back=False,
        )

    def between(self, start: int, stop: int) -> Iterator[pl.DataFrame]:
        """Yield the table of `describe`, in batches, for the ranks after `start` and up to `stop`."""
        for first in range(start, stop, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, stop)
            yield self.describe(self.order.row_at(np.arange(first, end)))

    def gain_of(self, rows: Rows) -> Array:
        """Return each row's expected true matches, in as much text again as the logs have, times its benefit."""
        head_indices = find(self.store.head_rows, rows)
        count = gather(self.head_count, head_indices)
        scores = np.where(head_indices >= 0, gather(self._head_scores, head_indices), self.store.scores(rows))
        if_unseen = self._summary["unseen_rate"] * np.exp(scores.astype(np.float64))
        if_seen = seen_gains(self.store, rows, count, gather(self.head_fit, head_indices))
        return np.where(count > 0, if_seen, if_unseen)

    def fit_of(self, rows: Rows) -> Array:
        """Return the fit of any rows, in the head or not."""
        return self.fit_at(rows, find(self.store.head_rows, rows), self.order.position_of(rows) + 1)

    def fit_at(self, rows: Rows, head_indices: HeadIndices, ranks: Array) -> Array:
        """Return `fit_of(rows)`, for a caller that already has their ranks, and their head indices or -1."""
        fit = gather(self.head_fit, head_indices)
        outside_head = head_indices < 0
        fit[outside_head] = sigmoid(self.store.unseen_odds(rows[outside_head]))
        if len(self.outlier_rows):
            outlier_indices = find(self.outlier_rows, rows)
            is_outlier = outlier_indices >= 0
            fit[is_outlier] = self._outlier_fit[outlier_indices[is_outlier]]

        # `head_fit` holds the verdicts on the head only.
        fit[ranks <= self.ends.accepted] = 1
        fit[ranks > self.ends.eligible] = 0
        return fit


def _look_up(table: pl.DataFrame, rows: Rows, *columns: str) -> pl.DataFrame:
    """Return some columns of a table that is sorted by `row`, for these rows, with nulls for those that it lacks."""
    if table.is_empty():
        return table[list(columns)].clear(len(rows))
    indices = pl.Series(find(table["row"].to_numpy(), rows)).replace(-1, None)
    return table.select(pl.col(columns).gather(indices))
