"""ranking.parquet: every entry of every list, with its scores. The Python API's tables have the same columns."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.formats.base import PlainFormat, phrases_of
from lexcurate.exports.formats.shipment import Shipment, all_spellings, with_shipped_texts
from lexcurate.storage.files import scan_table, table_file, write_table

if TYPE_CHECKING:  # Reading an export back must not wait for the ranking's imports.
    from lexcurate.ranking.selection import Selection

NAME = "ranking.parquet"
SCHEMA = pl.Schema(
    {
        "list": pl.String(),
        "entry": pl.String(),
        "rank": pl.Int64(),
        "kept": pl.Boolean(),
        "fit": pl.Float64(),
        "leverage": pl.Float64(),
        "count": pl.Int64(),
        "decision": pl.String(),
        "bin": pl.Int64(),
        "note": pl.String(),
        "synonyms": pl.List(pl.String),
        "ids": pl.List(pl.String),
        "spellings": pl.List(pl.String),
        "held_back": pl.List(pl.String),
        # The user's rows as JSON, so that their headers can neither clash with these nor change the schema.
        "columns": pl.String(),
    }
)


def write(shipment: Shipment, folder: Path) -> None:
    """Write the table in bounded memory: each batch goes to a scratch file, and Polars streams those into one."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        paths = []
        for number, batch in enumerate(ranking_batches(shipment, list(shipment.selection.lists))):
            path = Path(scratch, f"{number}.parquet")
            write_table(batch, path)
            paths.append(path)

        with table_file(folder / NAME) as file:
            scan_table(*paths).sink_parquet(file)


def read(folder: Path) -> pl.DataFrame:
    """Return the phrases of the kept entries. The earliest exports lack some of the columns."""
    try:
        table = scan_table(folder / NAME).filter("kept")
        texts = [name for name in ("ids", "synonyms", "spellings") if name in table.collect_schema()]
        return phrases_of(table.select("list", "bin", "entry", *texts).collect())
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a ranking that lexcurate wrote. Export it again.") from None


def ranking_batches(shipment: Shipment, names: list[str]) -> Iterator[pl.DataFrame]:
    """Yield every entry of the named lists in `SCHEMA`, by list and rank. There is always at least one batch."""
    yield SCHEMA.to_frame()
    for name in names:
        for batch in shipment.between(name, 0, shipment.selection.ranked(name).total):
            yield _in_schema(batch)


def public_columns(selection: "Selection", entries: pl.DataFrame) -> pl.DataFrame:
    """Return the columns of `SCHEMA`, in its types, from a table such as `Selection.describe` gives."""
    return _in_schema(with_shipped_texts(selection, entries))


def _in_schema(entries: pl.DataFrame) -> pl.DataFrame:
    entries = entries.with_columns(
        synonyms=pl.when(pl.col("synonyms").list.len() > 0).then("synonyms"),
        spellings=all_spellings(),
        columns=entries.get_column("cells", default=None),
    )
    return entries.select(pl.col(name).cast(dtype) for name, dtype in SCHEMA.items())


def scan_all(folder: Path) -> pl.LazyFrame:
    return scan_table(folder / NAME).select("list", "entry")


FORMAT = PlainFormat(write, read, scan_all=scan_all)
