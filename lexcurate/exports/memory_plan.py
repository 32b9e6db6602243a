"""How much memory an export takes: the size of its batches, and what a target holds until its files are written.

A batch's size does not depend on the `memory` setting, so neither do the files. The figures are bytes: measured peaks,
rounded up.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.runtime.memory_limit import MIB, refusal
from lexcurate.sources.batch_sizes import slices_by_size

if TYPE_CHECKING:  # Reading an export back must not wait for the ranking's imports.
    from lexcurate.ranking.order.ranked_list import RankedList
    from lexcurate.ranking.selection import Selection


class _Cost(NamedTuple):
    """The memory of an entry in one step."""

    per_entry: int
    per_byte: int
    """Of its name and its synonyms."""
    per_synonym: int
    per_id: int


_PROGRAM_BYTES = 250 * MIB
_BATCH_BYTES = 120 * MIB
"""With the program, this is no more than any ranking is allowed."""
_TEXT_BYTES_READ = 32 * MIB
"""The most text that is read from a store at once, to be cut into batches."""
_TEXT_COLUMNS = ("entry", "variants", "synonyms", "ids", "cells")
_IN_A_BATCH = _Cost(per_entry=500, per_byte=12, per_synonym=700, per_id=200)
_PER_BYTE_OF_CELLS = 8
_PER_COLUMN = 64
"""A table has a cell for each header of all the lists, on each of an entry's source rows."""
_IN_A_TARGET = _Cost(per_entry=200, per_byte=8, per_synonym=250, per_id=100)
_IN_A_TARGET_FOR_SPEECH = _Cost(per_entry=800, per_byte=40, per_synonym=800, per_id=100)
_PER_ID_OF_A_SYNONYM = 50
"""A target gives each phrase all the ids of its entry."""
_MAPPED_PER_ENTRY = 24
"""For each entry of the list, since a batch looks up its keys all over the list's arrays."""
_MAPPED_PER_LOOK_UP = 256 << 10
_COMPARED_PER_ENTRY = 220
_COMPARED_PER_BYTE = 3
"""Of the files of the export that is compared with."""


def batches_between(selection: "Selection", name: str, start: int, stop: int) -> Iterator[pl.DataFrame]:
    """Yield what `RankedList.between` does, in batches of a bounded size. Refuse an entry that has no room."""
    ranked = selection.ranked(name)
    column_count = len({header for entries in selection.evidence.lists.values() for header in entries.column_names})
    for first, end in _ranges_to_read(selection, name, start, stop):
        for table in ranked.between(first, end):
            costs = _batch_costs(table, column_count)
            largest = int(costs.argmax())
            if costs[largest] > _BATCH_BYTES:
                cause = f"{table['entry'][largest][:60]!r} in {name} has very many synonyms, ids or rows."
                _require(selection, int(costs[largest]), "for this export", cause)
            _require(selection, _BATCH_BYTES + _mapped_bytes(ranked.total, len(table)), "for this export")
            for batch in slices_by_size(costs, _BATCH_BYTES):
                yield table[batch]


class TargetMemory:
    """The account of what a target holds. Its caps are over all the lists, so it holds every entry that it screens."""

    def __init__(self, selection: "Selection", *, is_for_speech: bool) -> None:
        self._selection = selection
        self._cost = _IN_A_TARGET_FOR_SPEECH if is_for_speech else _IN_A_TARGET
        self._last_ranks = dict.fromkeys(selection.lists, 0)
        self.held = 0
        """In bytes. It is counted only under a limit."""

    def reserve(self, last_ranks: Mapping[str, int]) -> None:
        """Count the entries of some lists down to these ranks, and refuse a limit that has no room for them."""
        selection = self._selection
        if selection.settings.memory is None:
            return
        for name, last_rank in last_ranks.items():
            ranked = selection.lists[name]
            for first, end in _ranges_to_read(selection, name, self._last_ranks[name], last_rank):
                entries = ranked.store.take(ranked.order.row_at(np.arange(first, end)), ["entry", "synonyms", "ids"])
                ids_of_synonyms = int(_count_items(entries["synonyms"]) @ _count_items(entries["ids"]))
                self.held += int(_costs(entries, self._cost).sum()) + _PER_ID_OF_A_SYNONYM * ids_of_synonyms
                self._last_ranks[name] = end

        mapped = max(_mapped_bytes(selection.lists[name].total, rank) for name, rank in self._last_ranks.items())
        cause = "This format holds all its entries at once, so a smaller --size would need less."
        _require(selection, self.held + min(2 * self.held, _BATCH_BYTES) + mapped, "for this export", cause)


def require_room_to_compare(selection: "Selection", entry_count: int, file_bytes: int, target_bytes: int) -> None:
    """Refuse to read an earlier export back, given its files' size and the entries on both sides, if it has no room."""
    need = target_bytes + _COMPARED_PER_ENTRY * entry_count + _COMPARED_PER_BYTE * file_bytes
    _require(selection, need, "for that")


def _ranges_to_read(selection: "Selection", name: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield ranges of as many entries as one of the list's parts has, or fewer where the ranks' entries are wide."""
    part_sizes = selection.evidence.lists[name].summary["parts"]
    step = max([1, *part_sizes])
    for first in range(start, stop, step):
        end = min(first + step, stop)
        if len(part_sizes) > 1:
            yield from _narrowed(selection.lists[name], first, end)
        else:
            yield first, end


def _narrowed(ranked: "RankedList", first: int, end: int) -> Iterator[tuple[int, int]]:
    """Halve a range until each piece has little enough text. A ranking may bring a list's widest entries together."""
    rows = ranked.order.row_at(np.arange(first, end))
    if len(rows) == 1 or ranked.store.text_bytes(rows, _TEXT_COLUMNS) <= _TEXT_BYTES_READ:
        yield first, end
        return
    middle = (first + end) // 2
    yield from _narrowed(ranked, first, middle)
    yield from _narrowed(ranked, middle, end)


def _batch_costs(entries: pl.DataFrame, column_count: int) -> Array:
    cells = entries["cells"]
    source_rows = np.maximum(_count_items(cells), 1)
    of_cells = _PER_BYTE_OF_CELLS * _count_bytes(cells) + _PER_COLUMN * column_count * source_rows
    return _costs(entries, _IN_A_BATCH) + of_cells


def _costs(entries: pl.DataFrame, cost: _Cost) -> Array:
    """Return the memory of each entry. Its synonyms and ids are lists, or texts with one on each line."""
    synonyms = entries["synonyms"]
    ids = entries["ids"]
    text_bytes = _count_bytes(entries["entry"]) + _count_bytes(synonyms) + _count_bytes(ids)
    items = cost.per_synonym * _count_items(synonyms) + cost.per_id * _count_items(ids)
    return cost.per_entry + cost.per_byte * text_bytes + items


def _count_items(column: pl.Series) -> Array:
    if column.null_count() == len(column):
        return np.zeros(len(column), np.int64)
    counts = column.list.len() if column.dtype == pl.List else column.str.count_matches("\n", literal=True) + 1
    return counts.fill_null(0).to_numpy().astype(np.int64)


def _count_bytes(column: pl.Series) -> Array:
    if column.null_count() == len(column):
        return np.zeros(len(column), np.int64)
    is_list = column.dtype == pl.List
    sizes = column.list.eval(pl.element().str.len_bytes()).list.sum() if is_list else column.str.len_bytes()
    return sizes.fill_null(0).to_numpy().astype(np.int64)


def _mapped_bytes(total: int, looked_up: int) -> int:
    return min(_MAPPED_PER_ENTRY * total, _MAPPED_PER_LOOK_UP * looked_up)


def _require(selection: "Selection", need: int, purpose: str, cause: str = "") -> None:
    limit = selection.settings.memory
    if limit is not None and limit < _PROGRAM_BYTES + need:
        raise refusal(limit, _PROGRAM_BYTES + need, purpose, cause)
