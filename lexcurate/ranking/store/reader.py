"""One list on disk: every entry in a fixed order, and a head of those that can move.

    entry-indices.npy        each row's index in the `PackedList`, which has the stored columns of every entry
    negated-scores.npy       minus each row's unseen score, so that it can be searched in ascending order
    negated-odds.npy         minus the log odds of each row's fit as an unseen entry, in float16
    benefits.npy             in a store for a recogniser, each row's benefit, as `ranking/hearing.py` gives it
    keys.npy, rows.npy       the sorted keys, and the row of each
    head.npy                 the head's columns, which have its entries' final names
    tail.npy                 for each index in the `PackedList`, its row, or `IN_THE_HEAD`
    aliases.npy              the aliases that the logs mention, as `aliases.py` describes them
    vectors.npy              the head's CCA vectors
    signals.npy              the head's signals
    judge.json               the weight of an outside judge's scores
    examples.json            what labelled examples did to the list
    summary.json             a `StoreSummary`

Rows stay the same through acceptances, rejections and budgets, so the app can hold on to one. They mean nothing once
the inputs change.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from lexcurate.algorithms.arrays import Array, HeadIndices, Keys, Rows, find, find_all, inverse_of, slices
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.ranking.store.head import Head
from lexcurate.storage.array_file import mapped_array_file
from lexcurate.storage.files import mapped_array, read_array, read_json
from lexcurate.storage.packed_table import PackedTable
from lexcurate.storage.seal import is_intact
from lexcurate.text.keys import Folding

HARMLESS_FIT = 0.15
"""An entry or an alias that the logs match is harmful below this fit."""
_ALL_COLUMNS = tuple(STORED_SCHEMA)
IN_THE_HEAD = 2**32 - 1
_HEAD_ROWS_PER_PART = 262_144


class StoreSummary(TypedDict):
    """The facts about a store as a whole."""

    packed: str
    """The folder of the list's `PackedList`, from that of the cache."""
    total: int
    best_spellings: int
    worthwhile: int
    least_fit: float
    is_for_speech: bool
    unseen_weight: float
    folding: dict[str, Any]


@dataclass(frozen=True)
class Store:
    """The entries of one list, in three runs of rows.

    First come the best spellings of the keys whose fit as unseen entries reaches `least_fit`, by falling score. The
    other best spellings follow by falling fit, and then the other spellings. Under every method but `curated`, the best
    spellings are all in the order of a hash instead.
    """

    folder: Path

    @cached_property
    def _summary(self) -> StoreSummary:
        summary: StoreSummary = read_json(self.folder / "summary.json")
        return summary

    @cached_property
    def packed(self) -> PackedList:
        # A result is at stage/subject/digest in the cache.
        return PackedList(self.folder.parents[2] / self._summary["packed"])

    def is_intact(self) -> bool:
        """Return whether the cache still has the store and its packed list, undamaged."""
        return is_intact(self.folder) and is_intact(self.packed.folder)

    @property
    def total(self) -> int:
        return self._summary["total"]

    @property
    def best_spellings(self) -> int:
        """How many entries are the best spelling of their key. They have the rows below this number."""
        return self._summary["best_spellings"]

    @property
    def least_fit(self) -> float:
        """The fit that the use, which this store is laid out for, asks of every entry. For a tagger it is 0."""
        return self._summary["least_fit"]

    @property
    def worthwhile(self) -> int:
        """How many best spellings reach `least_fit` as unseen entries. They have the rows below this number."""
        return self._summary["worthwhile"]

    @property
    def is_for_speech(self) -> bool:
        """Whether this store is laid out for the use "bias". Each score then includes the log of the row's benefit."""
        return self._summary["is_for_speech"]

    @property
    def unseen_weight(self) -> float:
        """The sum of exp(score) / benefit over the keys that the logs never match."""
        return self._summary["unseen_weight"]

    @property
    def folding(self) -> Folding:
        """The folding that the list's keys were made under."""
        return Folding(**self._summary["folding"])

    @cached_property
    def memos(self) -> dict[object, Any]:
        """Room for what other layers work out from this store, so that it is dropped along with it."""
        return {}

    @cached_property
    def head(self) -> Head:
        return Head(self.folder)

    @cached_property
    def aliases(self) -> PackedTable:
        """The columns of `aliases.ALIAS_SCHEMA`. The alias with index i has the row `total` + i."""
        return PackedTable(mapped_array_file(self.folder, "aliases"))

    def alias_indices_of(self, rows: Rows) -> Array:
        """Return the indices in `aliases` of some entries' aliases."""
        return find_all(self.aliases["entry_row"], rows)[1]

    def entry_rows(self, rows: Rows) -> Rows:
        """Return the rows, with that of each alias replaced by its entry's."""
        is_alias = rows >= self.total
        if not is_alias.any():
            return rows
        entry_rows = rows.copy()
        entry_rows[is_alias] = self.aliases["entry_row"][rows[is_alias] - self.total]
        return entry_rows

    def texts(self, rows: Rows) -> pl.Series:
        """Return the text at each row, of an entry or an alias."""
        alias_indices = np.flatnonzero(rows >= self.total)
        alias_texts = self.aliases.take(rows[alias_indices] - self.total, ["text"])["text"]
        return self.take(self.entry_rows(rows), ["entry"])["entry"].scatter(alias_indices, alias_texts)

    @property
    def head_rows(self) -> Rows:
        """The row of each entry of the head, ascending."""
        return self.head["row"]

    @cached_property
    def vectors(self) -> Array:
        """The head's CCA vectors, of length one, or zero for an entry with no features.

        They are in float16: use `to_float32` on those that are read.
        """
        return mapped_array(self.folder, "vectors")

    @cached_property
    def signals(self) -> Array:
        """The head's standardised signals, as entries × signals in float16, for learning from decisions."""
        return mapped_array(self.folder, "signals")

    def scores(self, rows: Rows) -> Array:
        """Return each row's unseen score, in log odds."""
        return -read_array(self.folder, "negated-scores")[rows]

    def benefits(self, rows: Rows) -> Array:
        """Return what a true mention of each row is worth: to a recogniser less than 1, and to any other consumer 1."""
        if not self.is_for_speech:
            return np.ones(len(rows), np.float32)
        return read_array(self.folder, "benefits")[self.entry_rows(rows)]

    def unseen_odds(self, rows: Rows) -> Array:
        """Return the log odds of each row's fit, as far as they can be told without a mention of it."""
        return -read_array(self.folder, "negated-odds")[rows].astype(np.float32)

    def rows_scoring_above(self, scores: Array) -> Rows:
        """Return the row where a worthwhile entry of each score would go."""
        ascending = read_array(self.folder, "negated-scores")[: self.worthwhile]
        return np.searchsorted(ascending, -scores.astype(np.float32))

    def rows_fitting_above(self, odds: Array) -> Rows:
        """Return the row where an entry that is not worthwhile would go, for each of some log odds."""
        ascending = read_array(self.folder, "negated-odds")[self.worthwhile : self.best_spellings]
        return self.worthwhile + np.searchsorted(ascending, -odds.astype(np.float16))

    def rows_with(self, keys: Keys) -> tuple[Array, Rows]:
        """Find every entry with one of the keys. Return the index of its key, and its row, best spellings first.

        In a list that minds case or accents, an entry is found by its loose key as well as by its own.
        """
        owners, hits = find_all(read_array(self.folder, "keys"), keys)
        return owners, read_array(self.folder, "rows")[hits].astype(np.int64)

    def head_indices_among(self, rows: Rows) -> HeadIndices:
        """Return the head indices of those rows that are in the head, in the order given."""
        indices = find(self.head_rows, rows)
        return indices[indices >= 0]

    def head_indices_with(self, keys: Keys) -> HeadIndices:
        """Return the head indices, ascending, of the entries whose own key is one of these."""
        owners, rows = self.rows_with(keys)
        indices = find(self.head_rows, rows)
        in_head = indices >= 0
        indices = indices[in_head]

        has_own_key = self.head["key"][indices] == keys[owners[in_head]]
        return np.unique(indices[has_own_key])

    def take(self, rows: Rows, columns: Sequence[str] = _ALL_COLUMNS) -> pl.DataFrame:
        """Return some columns of `STORED_SCHEMA`, or all, for the rows in the order given."""
        head_indices = find(self.head_rows, rows)
        in_head = head_indices >= 0
        if in_head.all():
            return self._take_from_head(head_indices, columns)

        from_tail = self._take_packed(rows[~in_head], columns)
        if not in_head.any():
            return from_tail
        tail_first = np.argsort(in_head, kind="stable")
        return pl.concat([from_tail, self._take_from_head(head_indices[in_head], columns)])[inverse_of(tail_first)]

    def text_bytes(self, rows: Rows, columns: Sequence[str]) -> int:
        """Return the size of some rows in some columns of texts, without reading them."""
        indices = np.sort(read_array(self.folder, "entry-indices")[rows])
        return sum(self.packed.text_sizes(indices, columns).values())

    def scan(self) -> pl.LazyFrame:
        """Return `row` and the stored columns of every entry, in no particular order."""
        return pl.concat(self.parts(), parallel=False)

    def parts(self) -> Iterator[pl.LazyFrame]:
        """Yield the table of `scan` in parts, each of which fits in memory. Only the columns that are used are read."""
        for batch in slices(len(self.head), _HEAD_ROWS_PER_PART):
            yield _lazily(partial(self._head_part, batch))
        for number in self.packed.part_numbers:
            yield _lazily(partial(self._tail_part, number))

    def _take_from_head(self, indices: HeadIndices, columns: Sequence[str]) -> pl.DataFrame:
        wide = [name for name in columns if name not in self.head]
        if not wide:
            return self.head.take(indices, columns)
        others = self.head.take(indices, [name for name in columns if name in self.head])
        return self._take_packed(self.head_rows[indices], wide).hstack(others)[list(columns)]

    def _take_packed(self, rows: Rows, columns: Sequence[str]) -> pl.DataFrame:
        return self.packed.take(read_array(self.folder, "entry-indices")[rows], columns)

    def _head_part(self, batch: slice, columns: list[str]) -> pl.DataFrame:
        entries = self._take_from_head(np.arange(batch.start, batch.stop), columns)
        return entries.hstack([pl.Series("row", self.head_rows[batch], pl.UInt32)])

    def _tail_part(self, number: int, columns: list[str]) -> pl.DataFrame:
        start, stop = self.packed.part_offsets[number : number + 2]
        rows = read_array(self.folder, "tail")[start:stop]
        offsets = np.flatnonzero(rows != IN_THE_HEAD)
        return self.packed.table(number).take(offsets, columns).hstack([pl.Series("row", rows[offsets])])


def _lazily(read: Callable[[list[str]], pl.DataFrame]) -> pl.LazyFrame:
    """Return a table that is read when it is collected, by a function that returns `row` and some stored columns."""
    schema = pl.Schema([("row", pl.UInt32()), *STORED_SCHEMA.items()])

    def batches(
        columns: list[str] | None, predicate: pl.Expr | None, most_rows: int | None, _batch_size: int | None
    ) -> Iterator[pl.DataFrame]:
        names = columns or schema.names()
        table = read([name for name in names if name != "row"] or ["spelling"])
        table = table if predicate is None else table.filter(predicate)
        yield table[:most_rows].select(names)

    return register_io_source(batches, schema=schema)
