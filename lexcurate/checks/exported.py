"""Read back an export of any format, or any folder of lists."""

import contextlib
from pathlib import Path

import polars as pl

from lexcurate.checks.lexicon import Lexicon, Part, read_lexicon
from lexcurate.core.errors import LexcurateError
from lexcurate.exports import formats, parquet
from lexcurate.exports.manifest import read_manifest
from lexcurate.sources.tokens import entry_keys

_SCHEMA = pl.Schema({"entry": pl.String, "key": pl.UInt64, "list": pl.String, "bin": pl.Int64})


def read_export(folder: Path, encoding: str) -> Lexicon:
    if (kept := _read_kept(folder)) is None:
        return read_lexicon(folder, encoding)
    groups = kept.sort("list", "bin", maintain_order=True).group_by("list", "bin", maintain_order=True)
    return [Part(name, bin, rows.select("entry", key=entry_keys(rows["entry"]))) for (name, bin), rows in groups]


def _read_kept(folder: Path) -> pl.DataFrame | None:
    manifest = None
    with contextlib.suppress(LexcurateError):  # A folder of lists may hold someone else's manifest.
        manifest = read_manifest(folder)
    if manifest and (kept := formats.read_kept(folder, manifest)) is not None:
        return kept
    return parquet.read_kept(folder) if (folder / parquet.NAME).is_file() else None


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
