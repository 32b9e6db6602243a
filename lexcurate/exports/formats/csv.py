"""ranking.csv: the user's own rows and columns, kept or not, with the ranking beside them.

`decisions.sheet` reads its decisions back.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.errors import error_at
from lexcurate.exports.formats.base import PlainFormat, phrases_of
from lexcurate.exports.formats.shipment import Shipment, all_spellings
from lexcurate.exports.formats.source_columns import distinct_titles, field_names, source_rows
from lexcurate.sources.formats.formula_guard import guard, unguard

NAME = "ranking.csv"

_FIGURES = ("rank", "kept", "fit", "count", "decision", "bin")
_ARRAYS = {"ids": "entry_ids", "synonyms": "kept_synonyms", "spellings": "kept_spellings", "held_back": "held_back"}
"""The title of each column that holds a JSON array. They avoid the headers that users' tables often have."""
_FIT_DECIMALS = 4
_LONGEST_CELL = 16_000
"""Excel holds 32,767 UTF-16 units in a cell, and a character takes one or two."""


@dataclass(frozen=True)
class _Layout:
    """The file's columns: first those of all the lists' tables, and then ours."""

    headers: list[str]
    entry_columns: dict[str, str | None]
    """The header that each list's names are under."""
    has_entry_column: bool
    """Whether a header `entry` holds names wherever it is used, so that it can serve as our column of that name."""

    @classmethod
    def of(cls, shipment: Shipment) -> "_Layout":
        lists = shipment.selection.evidence.lists
        headers = list(dict.fromkeys(header for entries in lists.values() for header in entries.column_names))
        with_entry = [entries for entries in lists.values() if "entry" in entries.column_names]
        has_entry_column = bool(with_entry) and all(entries.entry_column == "entry" for entries in with_entry)
        return cls(headers, {name: entries.entry_column for name, entries in lists.items()}, has_entry_column)

    def our_texts(self) -> list[str]:
        return ["list"] if self.has_entry_column else ["list", "entry"]

    def titles(self) -> list[str]:
        source_titles = distinct_titles(self.headers, ["list", "entry", *_FIGURES, *_ARRAYS.values()])
        if self.has_entry_column:
            source_titles[self.headers.index("entry")] = "entry"
        return [*source_titles, *self.our_texts(), *_FIGURES, *_ARRAYS.values()]

    def source_cells(self, list_name: str) -> list[pl.Expr]:
        """Return a list's cell under each header. Its names are those that the entries have now, after any edits."""
        name_headers = {self.entry_columns[list_name], "entry" if self.has_entry_column else None}
        return [
            pl.col("entry" if header in name_headers else field)
            for header, field in zip(self.headers, field_names(self.headers), strict=True)
        ]


def write(shipment: Shipment, folder: Path) -> None:
    """Write a line for each source row, by list and rank, a batch at a time."""
    layout = _Layout.of(shipment)
    titles = pl.DataFrame({"title": layout.titles()}).select(guard(pl.col("title"))).transpose()
    with (folder / NAME).open("xb") as file:
        file.write(titles.write_csv(include_header=False).encode())
        for name, ranked in shipment.selection.lists.items():
            for batch in shipment.between(name, 0, ranked.total):
                lines = _lines(layout, name, batch)
                file.write(lines.write_csv(include_header=False, float_precision=_FIT_DECIMALS).encode())


def _lines(layout: _Layout, list_name: str, entries: pl.DataFrame) -> pl.DataFrame:
    entries = entries.with_columns(synonyms=pl.when("kept").then("synonyms"), spellings=all_spellings())
    lines = source_rows(entries.select("list", "entry", "cells", *_FIGURES), layout.headers)
    lines_per_entry = lines["rank"].rle().struct.field("len").to_numpy()
    lines = lines.with_columns(_array_cells(entries[name], lines_per_entry) for name in _ARRAYS)

    texts = [*layout.source_cells(list_name), *map(pl.col, layout.our_texts())]
    columns = [*map(guard, texts), *map(pl.col, [*_FIGURES, *_ARRAYS])]
    return lines.select(column.alias(str(index)) for index, column in enumerate(columns))


def _array_cells(lists: pl.Series, lines_per_entry: Array) -> pl.Series:
    """Return a cell for each line, given each entry's list of texts.

    A list goes on its entry's first line: on every line, the file would grow with the square of an entry's rows. One
    that is too long for a spreadsheet's cell is shared among the entry's lines.
    """
    first_lines = offsets_of(lines_per_entry)
    cells = pl.repeat(None, int(first_lines[-1]), dtype=pl.String, eager=True).alias(lists.name)
    filled = (lists.list.len() > 0).arg_true()
    arrays = _as_json(lists.gather(filled))
    cells.scatter(first_lines[filled], arrays)

    for index in filled.filter(arrays.str.len_chars() > _LONGEST_CELL):
        shared_lists = _in_shares(lists[index], int(lines_per_entry[index]))
        cells.scatter(np.arange(first_lines[index], first_lines[index + 1]), _as_json(shared_lists))
    return cells


def _in_shares(texts: pl.Series, count: int) -> pl.Series:
    """Return the texts as so many lists in order, of which the first may be one longer. Some may be empty."""
    sizes = len(texts) // count + (np.arange(count) < len(texts) % count)
    numbered = pl.DataFrame({"share": np.repeat(np.arange(count), sizes), "text": texts})
    filled = numbered.group_by("share", maintain_order=True).agg("text")["text"]
    return pl.concat([filled, filled.clear(count - len(filled))]).fill_null([])


def _as_json(lists: pl.Series) -> pl.Series:
    """Return each list of texts as a JSON array. Polars encodes only structs."""
    objects = lists.to_frame("a").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"a":').str.strip_suffix("}")


def read(folder: Path) -> pl.DataFrame:
    """Return the phrases of the kept entries."""
    arrays = {
        column: pl.col(_ARRAYS[column]).str.json_decode(pl.List(pl.String))
        for column in ("ids", "synonyms", "spellings")
    }
    try:
        lines = pl.scan_csv(folder / NAME, infer_schema=False, glob=False).filter(kept="true")
        lines = lines.select(unguard(pl.col("list")), unguard(pl.col("entry")), pl.col("bin").cast(pl.Int64), **arrays)
        texts = pl.col(list(arrays)).list.explode().drop_nulls()
        entries = lines.group_by("list", "bin", "entry", maintain_order=True).agg(texts).collect()
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a ranking that lexcurate wrote. Export it again.") from None
    return phrases_of(entries)


def scan_all(folder: Path) -> pl.LazyFrame:
    lines = pl.scan_csv(folder / NAME, infer_schema=False, glob=False)
    return lines.select(unguard(pl.col("list")), unguard(pl.col("entry")))


FORMAT = PlainFormat(write, read, scan_all=scan_all)
