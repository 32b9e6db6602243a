"""Which entries have arrived since the last export."""

import shutil
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.core.files import scratch_name
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.row_status import by_key
from lexcurate.review.scan import blocks
from lexcurate.storage.cache import digest
from lexcurate.storage.files import read_array


def remember_export(selection: Selection) -> None:
    """Keep each list's match keys in the cache, so a reordered or respelled list has nothing new in it."""
    for ranked in selection.lists.values():
        path = _path(ranked)
        path.parent.mkdir(exist_ok=True)
        scratch = path.with_name(scratch_name())
        try:
            _link_or_copy(ranked.store.folder / "keys.npy", scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def arrived_rows(ranked: RankedList) -> Array:
    """None before the first export, and all of a list that no export has had."""
    path, (keys, rows) = _path(ranked), by_key(ranked.store)
    if not path.parent.is_dir():
        return np.empty(0, np.int64)
    known, found = read_array(path.parent, path.stem) if path.exists() else keys[:0], []
    for at in blocks("Comparing with the last export", len(keys)):
        found.append(rows[at][(find(known, keys[at]) < 0) & (rows[at] < ranked.store.best_spellings)])
    return np.sort(np.concatenate(found))


def _link_or_copy(source: Path, copy: Path) -> None:
    """A cached file never changes, so a second name for it is as good as a copy."""
    try:
        copy.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, copy)


def _path(ranked: RankedList) -> Path:
    return ranked.cache / "exported" / f"{digest(ranked.name)}.npy"
