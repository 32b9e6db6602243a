"""GATE's lists.def, and the lists that it names."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import stem
from lexcurate.sources.formats.base import Batches, Format, require_list_name
from lexcurate.sources.formats.taggers.gate_features import FEATURES, read_features
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.lines import iter_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST


def read_gate_index(index: Path, encoding: str) -> Iterator[tuple[str, Path]]:
    """Yield the list's name and the file for each line of a lists.def. The name is GATE's major type."""
    for line, text in iter_lines(index, encoding):
        if not text.strip() or text.startswith("#"):
            continue
        fields = [field.strip() for field in text.split(":")]
        file = Path(fields[0])
        major_type = fields[1] if len(fields) > 1 else ""

        leaves_folder = file.is_absolute() or ".." in file.parts
        if leaves_folder or not (index.parent / file).is_file():
            raise error_at(index, line, f"{fields[0]!r} is not a file in this folder. A line reads city.lst:city.")
        yield require_list_name(index, line, major_type or stem(file)), index.parent / file


def _is_gate_list(path: Path, options: ReadOptions) -> bool:
    """Return whether all that follows a tab is a feature. If not, the file is a table."""
    lines = pl.Series(first_lines(path, options), dtype=pl.String)
    return not lines.str.replace(FEATURES, "").str.strip_chars().str.contains("\t").any()


def _read_list(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    finder = ColumnFinder(path, LIST, options)
    for batch in read_item_lines(path, options, report):
        rows = batch.select("line", entry=pl.col("text").str.replace(FEATURES, "").str.strip_chars())
        yield rows.with_columns(**read_features(batch["text"], rows["entry"], finder, report))


GATE = Format("gate", "lines", {".lst"}, _is_gate_list, read_lists=_read_list, names_lists=False)
