"""A store's head on disk: the columns of the entries that can move."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.storage.array_file import mapped_array_file, write_array_file
from lexcurate.storage.packed_table import PackedTable, blank_texts, pack_table

HEAD_SCHEMA = pl.Schema(
    [
        *STORED_SCHEMA.items(),
        ("row", pl.Int64()),
        # The unseen score, in log odds.
        ("score", pl.Float32()),
        # How often the logs match the entry and its harmless aliases, before any decision.
        ("count", pl.Int64()),
        # The part of that count that is the entry's alone, when an alias's is divided among those that share it.
        ("own_share", pl.Float32()),
        # The log odds of its fit, before any decision.
        ("odds", pl.Float32()),
        # NaN for an entry with no vector.
        ("leverage", pl.Float32()),
        # How plainly the words next to the entry mark it as one of its list, beside the other matched entries.
        ("context_certainty", pl.Float32()),
    ]
)

NAMING_COLUMNS = ("entry", "key", "variants", "spelling")
"""The stored columns that the logs may change. The head always has these."""
_MOST_BYTES_COPIED = 100
"""For each entry, on average. A wider column, such as that of a table's whole rows, stays in the `PackedList` alone."""


class Head(PackedTable):
    """The columns of `HEAD_SCHEMA`, but for wide ones. An entry's *head index* here ascends with its row."""

    def __init__(self, folder: Path) -> None:
        """`folder` is the store's."""
        super().__init__(mapped_array_file(folder, "head"))

    @property
    def seen(self) -> int:
        """How many entries the logs match."""
        return int(self["seen"][0])

    @property
    def vector_rank(self) -> int:
        """The rank of the matrix of vectors, which is what their leverage adds up to."""
        return round(float(self["total leverage"][0]))


def write_head(folder: Path, packed: PackedList, entries: pl.DataFrame) -> None:
    """Write a store's head from its entries, by row. Their `entry_index` finds the stored columns that they lack."""
    indices = entries["entry_index"].to_numpy()
    lacking = [name for name in STORED_SCHEMA if name not in entries]
    sizes = packed.text_sizes(np.sort(indices), [name for name in lacking if STORED_SCHEMA[name] == pl.String])
    copied = [name for name in lacking if sizes.get(name, 0) <= _MOST_BYTES_COPIED * len(entries)]

    schema = pl.Schema({name: dtype for name, dtype in HEAD_SCHEMA.items() if name in entries})
    arrays = pack_table(entries[list(schema)].cast(schema))
    for name in copied:
        arrays |= blank_texts(name) if sizes.get(name) == 0 else pack_table(packed.take(indices, [name]))
    arrays["seen"] = np.array([np.count_nonzero(arrays["count"])])
    arrays["total leverage"] = np.array([np.nansum(arrays["leverage"], dtype=np.float64)])
    write_array_file(folder, "head", arrays)
