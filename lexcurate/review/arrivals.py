"""Which entries have arrived since the last export."""

from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.core.files import scratch_name
from lexcurate.ranking.cache import digest
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.standing import by_key


def remember_export(selection: Selection) -> None:
    """Keep each list's match keys in the cache, so a reordered or respelled list has nothing new in it."""
    for ranked in selection.lists.values():
        path = _path(ranked)
        path.parent.mkdir(exist_ok=True)
        scratch = path.with_name(scratch_name())
        try:
            with scratch.open("wb") as file:
                np.save(file, by_key(ranked.store)[0])
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def arrived_rows(ranked: RankedList) -> Array:
    """None before the first export, and all of a list that no export has had."""
    path, (keys, rows) = _path(ranked), by_key(ranked.store)
    if not path.parent.is_dir():
        return np.empty(0, np.int64)
    known = np.load(path) if path.exists() else keys[:0]
    return np.sort(rows[(find(known, keys) < 0) & (rows < ranked.store.contenders)]).astype(np.int64)


def _path(ranked: RankedList) -> Path:
    cache = ranked.folder.parents[2]  # A cached result is at stage/subject/digest.
    return cache / "exported" / f"{digest(ranked.name)}.npy"
