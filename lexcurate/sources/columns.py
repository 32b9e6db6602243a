"""Tab-separated columns, found by the names in a header row, or by their place when there is none."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.text import read_lines

Columns = Mapping[str, tuple[str, ...]]
"""Each column in its usual order, with the other names that a header may give it."""


def read_columns(path: Path, encoding: str, columns: Columns, required: int) -> Iterator[pl.DataFrame]:
    """Batches of `line` and the columns. Only those after the first `required` can be null."""
    places, needed = None, list(columns)[:required]
    for batch in read_lines(path, encoding):
        # Lines are not stripped, as an empty first cell would shift the others.
        if not len(batch := batch.filter(pl.col("text").str.contains(r"\S"))):
            continue
        if places is None:
            places = _named_places(batch["text"][0], columns, needed)
            batch = batch[1:] if places else batch
            places = places or {name: at for at, name in enumerate(columns)}
        table = _cells(batch, columns, places)
        if len(short := table.filter(pl.any_horizontal(pl.col(needed).is_null()))):
            raise error_at(path, short["line"][0], f"expected {', '.join(needed)}, separated by tabs.")
        yield table.filter(~_repeats_header(needed))


def _named_places(line: str, columns: Columns, needed: list[str]) -> dict[str, int] | None:
    """None if the line is not a header."""
    cells = [re.sub(r"[\W_]+", "", cell.lower()) for cell in line.split("\t")]
    found = {name: [cells.index(each) for each in (name, *others) if each in cells] for name, others in columns.items()}
    places = {name: at[0] for name, at in found.items() if at}
    if not all(name in places for name in needed):
        return None
    # With one column unaccounted for, and one cell, they can only be each other.
    spare = set(range(len(cells))) - set(places.values())
    missing = [name for name in columns if name not in places]
    return places | {missing[0]: spare.pop()} if len(missing) == len(spare) == 1 else places


def _cells(batch: pl.DataFrame, columns: Columns, places: dict[str, int]) -> pl.DataFrame:
    cells = batch["text"].str.split_exact("\t", max(places.values())).struct.unnest()
    absent = pl.repeat(None, len(batch), dtype=pl.String, eager=True)
    found = {name: _unquoted(cells.to_series(places[name])) if name in places else absent for name in columns}
    return pl.DataFrame({"line": batch["line"], **found})


def _unquoted(cells: pl.Series) -> pl.Series:
    """A quote counts only around a whole cell, so that a stray one cannot swallow the rows after it."""
    cells = cells.str.strip_chars()
    if not cells.str.starts_with('"').any():
        return cells
    inner = cells.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"', literal=True)
    return inner.zip_with(inner.is_not_null(), cells)


def _repeats_header(needed: list[str]) -> pl.Expr:
    """Files that were joined end to end have one in the middle."""
    return pl.all_horizontal(pl.col(name).str.to_lowercase() == name for name in needed)
