"""Counts, weights and synonyms, from the text of their cells."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.core.errors import error_at

# 1.000 is left out, as it is one to some and a thousand to others.
_COUNT = r"^(?:[0-9]+(?:\.00?)?|[0-9]{1,3}(?:[,\s][0-9]{3})+|[0-9](?:\.[0-9]+)?[eE]\+?[0-9]+)$"
_GROUPED = r"^[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+(?:\.[0-9]+)?$"
_EITHER_WAY = r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"


def counts(batch: pl.DataFrame, path: Path) -> pl.Series:
    """A row with no count stands for one."""
    if "count" not in batch.columns:
        return pl.repeat(1, len(batch), dtype=pl.Int64, eager=True)
    plain = batch["count"].cast(pl.Int64, strict=False)
    if not plain.null_count() and (plain >= 0).all():
        return plain
    written = batch["count"].replace("", None).fill_null("1")
    numbers = written.str.replace_all(r"[,\s]", "").cast(pl.Float64, strict=False)
    whole = numbers.cast(pl.Int64, strict=False)
    if len(bad := batch.filter(~written.str.contains(_COUNT) | whole.is_null() | (whole != numbers))):
        raise error_at(path, bad["line"][0], f"the count {bad['count'][0]!r} is not a whole number such as 1234.")
    return whole


def weights(batch: pl.DataFrame, path: Path, semicolons: bool) -> pl.Series:
    """Semicolons come from places where the comma is decimal, so there 1.234 and 1,234 could be either."""
    written = batch["weight"]
    numbers = written.cast(pl.Float64, strict=False)
    if not semicolons and np.all(((values := numbers.to_numpy()) >= 0) & (values < np.inf)):
        return numbers
    if numbers.null_count():
        whole, decimal = written.str.replace_all(r"[,\s]", ""), written.str.replace(",", ".", literal=True)
        numbers = whole.zip_with(written.str.contains(_GROUPED), decimal).cast(pl.Float64, strict=False)
    wrong = ~(numbers.is_finite() & (numbers >= 0)).fill_null(False) & (written != "")
    if semicolons:
        wrong |= written.str.contains(_EITHER_WAY)
    if wrong.any():
        line, weight = batch.filter(wrong).select("line", "weight").row(0)
        problem = f"the weight {weight!r} is not clearly a number from 0 up, such as 1234 or 0.5."
        raise error_at(path, line, f"{problem} To go without weights, pass --weight-column none.")
    return numbers


def synonyms() -> pl.Expr:
    """One on each line. A cell is split at the first kind that it has of line breaks, bars, semicolons and commas."""
    cell = pl.col("synonyms")
    split = cell.str.replace_all(",", "\n", literal=True)
    for mark in ";|\n":
        marked = cell.str.contains(mark, literal=True)
        split = pl.when(marked).then(cell.str.replace_all(mark, "\n", literal=True)).otherwise(split)
    return split.str.replace_all(r"\s*\n\s*", "\n").str.strip_chars().replace("", None)
