"""What an export records of the whole lists, and which entries have arrived in them since.

An export holds only the kept entries, so by itself it cannot tell a new entry from one that it left out. Its manifest
therefore has a digest of each list's keys, and for short lists a Bloom filter of them. Neither depends on decisions or
on the budget, so git sees them change only when the list does. The keys themselves stay in the cache.
"""

import base64
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, Rows, distinct, find
from lexcurate.algorithms.hashing import salted
from lexcurate.checks.shipped.export import ShippedExport
from lexcurate.core.files import scratch_name, sha256, writing
from lexcurate.exports.manifest import ListedKeys
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.row_status import keys_and_rows
from lexcurate.review.scan import batch_slices
from lexcurate.storage.cache import Cache, digest
from lexcurate.storage.files import read_array

_MOST_KEYS_IN_FILTERS = 24_000
"""Over all the lists, the shortest first. Their filters then take 48 kB of the manifest."""
# These three are part of the manifest's format. With them, a filter takes 1 in 300 new keys for an old one.
_BITS_PER_KEY = 12
_HASHES = 8
_FEWEST_BYTES = 24
_RECORDS_KEPT = 3
"""How many versions of a list's keys the cache keeps, besides that of the shipped export."""


def describe_keys(selection: Selection) -> dict[str, ListedKeys]:
    """Return the manifest's `listed`."""
    listed = {name: ListedKeys(digest=_keys_digest(ranked.store)) for name, ranked in selection.lists.items()}
    room = _MOST_KEYS_IN_FILTERS
    for ranked in sorted(selection.lists.values(), key=lambda ranked: ranked.total):
        keys, _ = keys_and_rows(ranked.store)
        room -= len(keys)
        if room < 0:
            break
        listed[ranked.name]["filter"] = _build_filter(keys)
    return listed


def remember_keys(selection: Selection, shipped: ShippedExport | None) -> None:
    """Keep each list's keys in the cache. No number of trial exports pushes out those of the shipped one."""
    for name, ranked in selection.lists.items():
        folder = _records_folder(ranked)
        folder.mkdir(parents=True, exist_ok=True)
        record = folder / f"{_keys_digest(ranked.store)}.npy"
        keys_file = ranked.store.folder / "keys.npy"
        is_linked = record.exists() and record.samefile(keys_file)
        if not is_linked and not _is_undamaged(record, ranked):
            _link_or_copy(keys_file, record)

        needed = {record.stem, _listed(shipped, name).get("digest") if shipped else None}
        newest_first = sorted(folder.glob("*.npy"), key=lambda path: -path.stat().st_mtime)
        for path in newest_first[_RECORDS_KEPT:]:
            if path.stem not in needed:
                path.unlink(missing_ok=True)


def find_arrivals(shipped: ShippedExport, selection: Selection, name: str) -> Rows | None:
    """Return the best spelling of each key that a list did not have at the export, ascending, or None if unknown."""
    ranked = selection.lists[name]
    listed = _listed(shipped, name)
    if listed.get("digest") == _keys_digest(ranked.store) or (not listed and _has_same_lists(shipped, selection)):
        return np.empty(0, np.int64)

    folder = _records_folder(ranked)
    records = {path.stem: path for path in folder.glob("*.npy")}
    if listed.get("digest") in records and _is_undamaged(records[listed["digest"]], ranked):
        old_keys = read_array(folder, listed["digest"])
        return _rows_without(ranked.store, lambda keys: find(old_keys, keys) >= 0)

    exported_keys = shipped.listed_keys(name, selection.settings)
    if exported_keys is not None:
        _, exported_rows = ranked.store.rows_with(exported_keys)
        is_new = np.ones(ranked.total, bool)
        is_new[exported_rows] = False
        return np.flatnonzero(is_new[: ranked.store.best_spellings])

    bits = _read_filter(listed.get("filter"))
    return _rows_without(ranked.store, lambda keys: _filter_holds(bits, keys)) if len(bits) else None


def _listed(shipped: ShippedExport, name: str) -> dict[str, str]:
    """Return a list's `ListedKeys`, without whatever is not there or has been damaged."""
    listed = shipped.manifest.get("listed")
    fields = listed.get(name) if isinstance(listed, dict) else None
    if not isinstance(fields, dict):
        return {}
    return {field: value for field, value in fields.items() if isinstance(value, str)}


def _has_same_lists(shipped: ShippedExport, selection: Selection) -> bool:
    """Return whether the lists' files are as they were, which is all that an early manifest can tell."""
    then, now = (
        {name: digest for name, digest in inputs.items() if name.startswith("gazetteers")}
        for inputs in (shipped.manifest["inputs"], selection.evidence.inputs)
    )
    sizes_then = {name: counts.get("total") for name, counts in shipped.manifest["lists"].items()}
    return then == now and sizes_then == {name: ranked.total for name, ranked in selection.lists.items()}


def _rows_without(store: Store, was_listed: Callable[[Keys], Array]) -> Rows:
    keys, rows = keys_and_rows(store)
    new_rows = []
    for batch in batch_slices("Comparing with the shipped export", len(keys)):
        is_best_spelling = rows[batch] < store.best_spellings
        new_rows.append(rows[batch][~was_listed(keys[batch]) & is_best_spelling])
    return distinct(np.concatenate(new_rows)).astype(np.int64)


@memoise(limit=256)
def _keys_digest(store: Store) -> str:
    return sha256(store.folder / "keys.npy")[:16]


def _is_undamaged(record: Path, ranked: RankedList) -> bool:
    """Return whether a record of keys exists, and still has the digest that it is named by."""
    return record.is_file() and Cache(ranked.cache).fingerprint(record).startswith(record.stem)


def _records_folder(ranked: RankedList) -> Path:
    return ranked.cache / "exported" / digest(ranked.name)


def _link_or_copy(source: Path, copy: Path) -> None:
    """Copy a cached file in one step. Such a file never changes, so a hard link will do where the disk has them."""
    scratch = copy.with_name(scratch_name())
    try:
        try:
            scratch.hardlink_to(source)
        except OSError:
            with writing(copy), source.open("rb") as original, scratch.open("wb") as file:
                shutil.copyfileobj(original, file)
        scratch.replace(copy)
    finally:
        scratch.unlink(missing_ok=True)


def _build_filter(keys: Keys) -> str:
    size_in_bytes = max(len(keys) * _BITS_PER_KEY // 8, _FEWEST_BYTES)
    bits = np.zeros(8 * size_in_bytes, bool)
    for indices in _bit_indices(keys, len(bits)):
        bits[indices] = True
    return base64.b64encode(np.packbits(bits).tobytes()).decode()


def _read_filter(text: str | None) -> Array:
    """Return a filter's bits, or none if it is missing or damaged."""
    try:
        packed = base64.b64decode(text or "", validate=True)
    except ValueError:
        packed = b""
    return np.unpackbits(np.frombuffer(packed, np.uint8)).astype(bool)


def _filter_holds(bits: Array, keys: Keys) -> Array:
    return np.all([bits[indices] for indices in _bit_indices(keys, len(bits))], axis=0)


def _bit_indices(keys: Keys, size: int) -> Iterator[Array]:
    for salt in range(_HASHES):
        yield salted(keys, salt) % np.uint64(size)
