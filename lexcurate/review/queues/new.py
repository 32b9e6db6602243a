"""The `new` queue: entries that have arrived in a list since the last export.

Each export leaves its lists' keys in the cache, and an entry is new if its key is not among them. So a list that has
only been reordered, or written in another case, has nothing new in it.
"""

import shutil
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, find
from lexcurate.core.files import scratch_name
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, KEPT, MATCHES, kept_first
from lexcurate.review.row_status import keys_and_rows, undecided_status
from lexcurate.review.scan import batch_slices
from lexcurate.storage.cache import digest
from lexcurate.storage.files import read_array


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, and otherwise go by the number of matches and then by rank."""
    rows = _new_rows(ranked)
    tables = []
    for batch in batch_slices("Ordering the arrivals", len(rows)):
        entries = undecided_status(selection, ranked, rows[batch])
        tables.append(entries.select("row", "rank", priority=kept_first(pl.col("count"))))
    return pl.concat(tables).sort("rank").drop("rank")


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say that each entry is new, and how it ranks."""
    return pl.format("Arrived since the last export; {}, {}, {}", KEPT, FIT, MATCHES)


def remember_export(selection: Selection) -> None:
    """Record the keys that each list has at this export. Each list's record is replaced in one step."""
    for ranked in selection.lists.values():
        path = _exported_keys_path(ranked)
        path.parent.mkdir(exist_ok=True)
        scratch = path.with_name(scratch_name())
        try:
            _link_or_copy(ranked.store.folder / "keys.npy", scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def _new_rows(ranked: RankedList) -> Rows:
    """Return the best spelling of each new key, ascending.

    Nothing is new before the first export. After it, everything is new in a list that no export has had.
    """
    path = _exported_keys_path(ranked)
    if not path.parent.is_dir():
        return np.empty(0, np.int64)

    keys, rows = keys_and_rows(ranked.store)
    exported_keys = read_array(path.parent, path.stem) if path.exists() else np.empty(0, np.uint64)
    new_rows = []
    for batch in batch_slices("Comparing with the last export", len(keys)):
        is_new = find(exported_keys, keys[batch]) < 0
        is_best_spelling = rows[batch] < ranked.store.best_spellings
        new_rows.append(rows[batch][is_new & is_best_spelling])
    return np.sort(np.concatenate(new_rows))


def _exported_keys_path(ranked: RankedList) -> Path:
    return ranked.cache / "exported" / f"{digest(ranked.name)}.npy"


def _link_or_copy(source: Path, copy: Path) -> None:
    """Copy a cached file. Such a file never changes, so a hard link will do where the disk has them."""
    try:
        copy.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, copy)
