"""ids.tsv and spellings.tsv, which hold what an export's format has no place for. `exports/side_files.py` writes them.

They only add to the entries of the files beside them, so an entry that was deleted there does not come back.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.formats.csv_files import read_csv
from lexcurate.sources.formats.own_exports.manifest import without_bin
from lexcurate.sources.lines import read_lines, read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import tidy_lines
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder
from lexcurate.sources.tables.roles import LIST

PHRASES = "phrases.tsv"
_HOMOPHONES = "homophones.tsv"
_PHRASES_HEADER = "list\tentry\tphrase\twritten\tbin"
_HEADERS = {"ids.tsv": "list\tentry\tid", "spellings.tsv": "list\tentry\tspelling"}
_COLUMNS = {"ids.tsv": "ids", "spellings.tsv": "synonyms"}
_SETTINGS = {"ids.tsv": "id_column", "spellings.tsv": "synonym_column"}
_SCHEMA = pl.Schema({"entry": pl.String, "added": pl.String})


def side_tables_in(folder: Path) -> tuple[Path, ...]:
    """Return the side tables of a folder, and not a list that only has the name of one."""
    return tuple(folder / name for name, header in _HEADERS.items() if _starts_with(folder / name, header))


def has_phrase_table(folder: Path) -> bool:
    """Return whether a folder has the phrases.tsv of an export for speech, which `speech.py` reads."""
    return is_phrase_table(folder / PHRASES)


def is_phrase_table(path: Path) -> bool:
    """Return whether a file is that table, or the one beside it of the entries that lost a phrase to a better one."""
    return path.name in (PHRASES, _HOMOPHONES) and _starts_with(path, _PHRASES_HEADER)


def read_cells(path: Path, names: Sequence[str]) -> pl.DataFrame:
    """Return the first columns of a side table under some names, without its header."""
    return pl.concat([pl.Schema(dict.fromkeys(names, pl.String)).to_frame(), *_batches_of_cells(path, names)])


def with_side_values(
    batches: Batches, tables: Sequence[Path], list_name: str, options: ReadOptions, report: ReadReport
) -> Batches:
    """Yield the batches of one list, with the `ids` and `synonyms` that some side tables give its entries."""
    wanted = [table for table in tables if options.columns.get(_SETTINGS[table.name]) != LEAVE_OUT]
    values = {table.name: _values_by_entry(table, list_name) for table in wanted}
    values = {name: by_entry for name, by_entry in values.items() if len(by_entry)}

    for batch in batches:
        for name, by_entry in values.items():
            column = _COLUMNS[name]
            parts = [column, "added"] if column in batch.columns else ["added"]
            cells = tidy_lines(pl.concat_str(parts, separator="\n", ignore_nulls=True))
            batch = batch.join(by_entry, "entry", "left", maintain_order="left")
            batch = batch.with_columns(cells.alias(column)).drop("added")
        yield batch
    for name in values:
        report.note(f"{_COLUMNS[name]}: {name}")


def _starts_with(path: Path, header: str) -> bool:
    try:
        return path.is_file() and read_start(path, "utf-8")[0].rstrip() == header
    except LexcurateError:
        return False  # It comes again when the file is read as a list.


def _values_by_entry(path: Path, list_name: str) -> pl.DataFrame:
    """Return each `entry` of a list that the table has, and its values as `added`, one on each line."""
    # Where the manifest is lost, each bin is a list, whereas the table has the name of the whole.
    is_of_list = pl.col("list").is_in([list_name, without_bin(list_name)])
    tables = [_SCHEMA.to_frame()]
    for batch in _batches_of_cells(path, ["list", "entry", "added"]):
        tables.append(batch.filter(is_of_list).drop("list"))
    return pl.concat(tables).group_by("entry").agg(pl.col("added").str.join("\n"))


def _batches_of_cells(path: Path, names: Sequence[str]) -> Batches:
    finder = ColumnFinder(path, LIST, ReadOptions(separator="\t"))
    cells = [pl.col("cells").list.get(index, null_on_oob=True).alias(name) for index, name in enumerate(names)]
    for batch in read_csv(finder, read_lines(path, "utf-8"), ReadReport()).batches:
        yield batch.filter(pl.col("line") > 1).select(cells)
