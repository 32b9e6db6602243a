"""A store's head on disk: the columns of the entries that can move."""

from pathlib import Path

import polars as pl

from lexcurate.algorithms.arrays import slices
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.storage.column_table import ColumnTable, write_columns
from lexcurate.storage.files import read_json, write_json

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

_ROWS_AT_ONCE = 131_072


class Head(ColumnTable):
    """The columns of `HEAD_SCHEMA`. An entry's index in them is its *head index*, which ascends with its row."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        summary = read_json(folder / "summary.json")
        self.seen: int = summary["seen"]
        """How many entries the logs match."""
        self.vector_rank: int = round(summary["leverage"])
        """The rank of the matrix of vectors, which is what their leverage adds up to."""


def write_head(folder: Path, entries: pl.DataFrame) -> None:
    """Write a head from its entries, which must be sorted by row."""
    write_columns(folder, (entries[batch] for batch in slices(len(entries), _ROWS_AT_ONCE)), HEAD_SCHEMA)
    seen = int((entries["count"] > 0).sum())
    leverage = float(entries["leverage"].cast(pl.Float64).fill_nan(None).sum())
    write_json(folder / "summary.json", {"seen": seen, "leverage": leverage})
