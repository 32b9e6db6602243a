"""A `PackedTable` that is too long to write at once, and so has a file for each of its arrays."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.storage.files import ArrayWriter, mapped_array, read_json, write_json
from lexcurate.storage.packed_table import PackedTable, pack_table


class ColumnTable(PackedTable):
    """The reader of what `write_columns` wrote."""

    def __init__(self, folder: Path) -> None:
        columns = read_json(folder / "columns.json")
        arrays = {name: mapped_array(folder, name) for name in columns["arrays"]}
        super().__init__(arrays | {"length": np.array([columns["length"]])})


def write_columns(folder: Path, batches: Iterable[pl.DataFrame], schema: pl.Schema) -> None:
    """Write a table from its batches, in order. Each column must hold texts, numbers or booleans."""
    no_rows = pack_table(schema.to_frame())
    texts = [name for name in schema if f"{name} offsets" in no_rows]
    numbers = [name for name in schema if name not in texts]
    dtypes = {name: no_rows[name].dtype for name in schema}
    dtypes |= {f"{name} offsets": np.dtype(np.int64) for name in texts}
    dtypes |= {f"{name} nulls": np.dtype(bool) for name in numbers}
    bytes_written = dict.fromkeys(texts, 0)
    length = 0

    folder.mkdir()
    with ArrayWriter(folder, **dtypes) as writer:
        writer.append(**{f"{name} offsets": np.zeros(1) for name in texts})
        for batch in batches:
            arrays = pack_table(batch[schema.names()])
            writer.append(**{name: arrays[name] for name in schema})
            for name in texts:
                ends = arrays[f"{name} offsets"][1:] if len(arrays[name]) else np.zeros(len(batch))
                writer.append(**{f"{name} offsets": bytes_written[name] + ends.astype(np.int64)})
                bytes_written[name] += len(arrays[name])
            for name in numbers:
                writer.append(**{f"{name} nulls": arrays.get(f"{name} nulls", np.zeros(len(batch), bool))})
            length += len(batch)

    write_json(folder / "columns.json", {"arrays": list(dtypes), "length": length})
