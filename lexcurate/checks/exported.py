"""Read back an export of any format, or any folder of lists."""

from pathlib import Path

import polars as pl

from lexcurate.checks.lexicon import Lexicon, Part, read_lexicon
from lexcurate.exports import parquet
from lexcurate.sources.tokens import entry_keys

_SCHEMA = pl.Schema({"entry": pl.String, "key": pl.UInt64, "list": pl.String, "bin": pl.Int64})


def read_export(folder: Path, encoding: str) -> Lexicon:
    if not (folder / parquet.NAME).is_file():
        return read_lexicon(folder, encoding)
    groups = parquet.read_kept(folder).group_by("list", "bin", maintain_order=True)
    return [Part(name, bin, rows.select("entry", key=entry_keys(rows["entry"]))) for (name, bin), rows in groups]


def as_table(lexicon: Lexicon) -> pl.DataFrame:
    """`entry`, `key`, `list` and `bin`. A list that is not cut is all in bin 1."""
    tables = (
        part.entries.with_columns(
            list=pl.repeat(part.list, pl.len(), dtype=pl.String),
            bin=pl.repeat(1 if part.bin is None else part.bin, pl.len(), dtype=pl.Int64),
        )
        for part in sorted(lexicon, key=lambda part: (part.list, part.bin or 0))
    )
    return pl.concat([_SCHEMA.to_frame(), *tables])
