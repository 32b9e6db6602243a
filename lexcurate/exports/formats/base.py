"""What a plain format declares. The counterpart for a target is `targets.base.Target`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.exports.formats.shipment import Shipment
from lexcurate.exports.targets.base import READ_SCHEMA


@dataclass(frozen=True)
class PlainFormat:
    """A format with no caps, which is written straight from the selection, a batch at a time."""

    write: Callable[[Shipment, Path], None]
    """Writes the format's files into an empty folder."""
    read: Callable[[Path], pl.DataFrame]
    """Returns the phrases of the kept entries in a folder, in `READ_SCHEMA`. Each list's entries are best first."""
    list_names: Callable[[Iterable[str]], dict[str, str]] | None = None
    """Returns what the files call each list, if not always by its own name."""
    scan_all: Callable[[Path], pl.LazyFrame] | None = None
    """Returns the `list` and `entry` of every entry in a folder, for a format that also holds those not kept."""


def phrases_of(entries: pl.DataFrame) -> pl.DataFrame:
    """Return a table in `READ_SCHEMA`: the entries' names, and then their other texts.

    The entries have `list`, `bin` and `entry`. They may have `ids`, `synonyms` and `spellings`, as lists or nulls.
    """
    lacking = [name for name in ("ids", "synonyms", "spellings") if name not in entries.columns]
    entries = entries.with_columns(pl.lit(None, pl.List(pl.String)).alias(name) for name in lacking)
    entries = entries.with_columns(pl.col("ids").fill_null([]))

    tables = [entries.with_columns(text="entry")]
    for name in ("synonyms", "spellings"):
        with_texts = entries.filter(pl.col(name).list.len() > 0)
        tables.append(with_texts.select("list", "bin", "entry", "ids", text=name).explode("text"))
    return pl.concat(table.select(READ_SCHEMA.names()) for table in tables)
