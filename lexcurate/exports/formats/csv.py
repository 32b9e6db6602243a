"""ranking.csv: the user's own rows and columns, kept or not, with the ranking beside them.

`decisions.sheet` reads its decisions back.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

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
    entries = entries.with_columns(_as_json(entries[column]) for column in _ARRAYS)

    # On every line of an entry, its ids would make the file grow with the square of its rows.
    is_first_line = pl.col("rank").is_first_distinct()
    texts = [*layout.source_cells(list_name), *map(pl.col, layout.our_texts())]
    columns = [*map(guard, texts), *map(pl.col, _FIGURES), *(pl.when(is_first_line).then(name) for name in _ARRAYS)]
    return source_rows(entries, layout.headers).select(column.alias(str(index)) for index, column in enumerate(columns))


def _as_json(lists: pl.Series) -> pl.Series:
    """Return each list of texts as a JSON array, or null if it is empty. Polars encodes only structs."""
    filled = (lists.list.len() > 0).arg_true()
    objects = lists.gather(filled).to_frame("a").to_struct().struct.json_encode()
    arrays = objects.str.strip_prefix('{"a":').str.strip_suffix("}")
    return pl.repeat(None, len(lists), dtype=pl.String, eager=True).scatter(filled, arrays).alias(lists.name)


def read(folder: Path) -> pl.DataFrame:
    """Return the phrases of the kept entries."""
    arrays = {
        column: pl.col(_ARRAYS[column]).str.json_decode(pl.List(pl.String))
        for column in ("ids", "synonyms", "spellings")
    }
    try:
        lines = pl.scan_csv(folder / NAME, infer_schema=False, glob=False).filter(kept="true")
        lines = lines.select(unguard(pl.col("list")), unguard(pl.col("entry")), pl.col("bin").cast(pl.Int64), **arrays)
        entries = lines.collect().unique(["list", "entry"], keep="first", maintain_order=True)
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a ranking that lexcurate wrote. Export it again.") from None
    return phrases_of(entries)


FORMAT = PlainFormat(write, read)
