"""The entries of a lexicon: an export of any format, a workspace, or lists in any format that a workspace takes."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.layout import is_workspace, layout_at
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.lists import ListSource, find_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache

MOST_TEXTS = 2_000_000
"""Of entries and synonyms together."""
MOST_LISTS = 500
_WHOLE_RANKINGS = ("csv", "parquet", "xlsx")
"""These exports go on, past the entries that were kept, with those that were not."""
_COLUMNS = pl.Schema({"entry": pl.String, "synonyms": pl.String, "weight": pl.Float64})


class Lexicon(NamedTuple):
    """Some lists. Their entries are numbered through, list by list, and the best first."""

    sizes: dict[str, int]
    """The number of entries of each list, by its name."""
    texts: pl.DataFrame
    """Each name and synonym: its `entry`, its `text`, and whether it `is_name`."""
    warnings: list[str]


def read_lexicon(location: Path, encoding: str, folder: Path) -> Lexicon:
    """Read a workspace's lists, a folder of lists, or one list. `folder` takes the files that this needs on the way."""
    warnings = []
    if is_workspace(location):
        layout = layout_at(location.absolute(), {})
        settings = load_settings(layout)
        if layout.decisions.exists():
            advice = "To leave out what was rejected, name an export."
            warnings.append(f"The lists of {location} were read whole, without its decisions. {advice}")
    else:
        layout = replace(layout_at(folder, {"lists": location}), root=location.absolute())
        settings = Settings(encoding=encoding)

    lists = find_lists(layout, settings, Cache(folder))
    if len(lists.sources) > MOST_LISTS:
        raise error_at(location, None, f"has {len(lists.sources):,} lists. A model can take {MOST_LISTS}.")

    reader = _ListReader(location)
    entries_by_list = {name: reader.read(name, sources) for name, sources in lists.sources.items()}
    sizes = {name: len(entries) for name, entries in entries_by_list.items() if len(entries)}
    if not sizes:
        raise error_at(location, None, "has no entries. Name an export, or a folder of lists.")

    entries = pl.concat(entries_by_list.values()).rename({"entry": "text"}).with_row_index("entry")
    names = entries.select("entry", "text", is_name=True)
    synonyms = entries.select("entry", text="synonyms", is_name=False).explode("text").drop_nulls()
    warnings += warnings_of(reader.reports, {location.name: lists.listing})
    return Lexicon(sizes, pl.concat([names, synonyms]), warnings)


class _ListReader:
    """A reader of one lexicon's lists, which stops as soon as they are too long."""

    def __init__(self, location: Path) -> None:
        self.reports: list[tuple[str, ReadReport]] = []
        self._location = location
        self._text_count = 0

    def read(self, name: str, sources: list[ListSource]) -> pl.DataFrame:
        """Return each `entry` of a list and its `synonyms`, by weight if there is one, and else in the files' order."""
        batches = [_COLUMNS.to_frame()]
        for source in sorted(sources, key=_with_numbers_in_order):
            batches += self._read_source(name, source)
        rows = pl.concat(batches, how="diagonal_relaxed")
        rows = rows.sort("weight", descending=True, nulls_last=True, maintain_order=True)
        entries = rows.group_by("entry", maintain_order=True).agg(pl.col("synonyms").drop_nulls().str.join("\n"))
        return entries.with_columns(pl.col("synonyms").str.extract_all(".+").list.unique(maintain_order=True))

    def _read_source(self, name: str, source: ListSource) -> list[pl.DataFrame]:
        report = ReadReport()
        export = source.file.export
        rows_left = export.kept.get(name, 0) if export and export.format in _WHOLE_RANKINGS else None
        if rows_left is None:
            self.reports.append((str(source.path), report))

        batches = []
        for batch in source.read(report):
            if rows_left is not None:
                batch = batch.head(rows_left)
                rows_left -= len(batch)
            self._count(batch)
            batches.append(batch.select(column for column in _COLUMNS if column in batch.columns))
            if rows_left == 0:
                break
        return batches

    def _count(self, batch: pl.DataFrame) -> None:
        self._text_count += len(batch)
        if "synonyms" in batch.columns:
            self._text_count += int(batch["synonyms"].str.count_matches(".+").sum())
        if self._text_count > MOST_TEXTS:
            problem = f"has over {MOST_TEXTS:,} entries and synonyms, which is the most that a model can take."
            raise error_at(self._location, None, f"{problem} Export fewer, with --size.")


def _with_numbers_in_order(source: ListSource) -> list[str]:
    """Return a key that sorts film.bin2.txt before film.bin10.txt."""
    return [piece.zfill(10) for piece in re.split("([0-9]+)", source.file.name)]
