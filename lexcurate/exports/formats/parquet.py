"""ranking.parquet: every entry of every list, with its scores. The Python API's tables have the same columns."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.ranking.selection import Selection
from lexcurate.storage.files import scan_table, table_file, write_table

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
    }
)


def write(selection: Selection, folder: Path) -> None:
    """Write the table in bounded memory: each batch goes to a scratch file, and Polars streams those into one."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        paths = []
        for number, batch in enumerate(ranking_batches(selection, list(selection.lists))):
            path = Path(scratch, f"{number}.parquet")
            write_table(batch, path)
            paths.append(path)

        with table_file(folder / NAME) as file:
            scan_table(*paths).sink_parquet(file)


def read_kept(folder: Path) -> pl.DataFrame:
    """Return the `list`, `bin` and `entry` of the kept entries, by list and rank."""
    try:
        return scan_table(folder / NAME).filter("kept").select("list", "bin", "entry").collect()
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a ranking that lexcurate wrote. Export it again.") from None


def ranking_batches(selection: Selection, names: list[str]) -> Iterator[pl.DataFrame]:
    """Yield every entry of the named lists in `SCHEMA`, by list and rank. There is always at least one batch."""
    yield SCHEMA.to_frame()
    for name in names:
        ranked = selection.ranked(name)
        for batch in ranked.between(0, ranked.total):
            yield public_columns(selection.with_outcome(name, batch))


def public_columns(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the columns of `SCHEMA`, in its types, from a table such as `Selection.describe` gives."""
    return entries.select(pl.col(name).cast(dtype) for name, dtype in SCHEMA.items())


FORMAT = PlainFormat(write, read_kept, readable_without_manifest=True)
