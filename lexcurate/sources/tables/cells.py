"""Counts, weights, synonyms and ids, from the text of their cells."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import HIGHEST_WEIGHT

_THOUSANDS_SEPARATOR = r"[,\s]"
_COUNT = (
    r"^(?:"
    r"[0-9]+(?:\.00?)?"  # 1200 or 1200.00, but not 1.000, which is one to some and a thousand to others
    r"|[0-9]{1,3}(?:[,\s][0-9]{3})+"  # 1,200
    r"|[0-9](?:\.[0-9]+)?[eE]\+?[0-9]+"  # 1.2E+03
    r")$"
)
_WEIGHT_IN_THOUSANDS = r"^[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+(?:\.[0-9]+)?$"
"""As in 1,200.5. In any other weight, a comma is the decimal point."""
_AMBIGUOUS_WEIGHT = r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"
_QUOTED_CELL = r'^"((?:[^"]|"")*)"$'
_WITH_DOUBLED_QUOTES = r'^".*"".*"$'
_WITH_A_SEPARATOR = r'^".*[,;].*"$'


def parse_counts(batch: pl.DataFrame, path: Path) -> pl.Series:
    """Return the batch's `count` column as whole numbers. A row with no count stands for one."""
    if "count" not in batch.columns:
        return pl.Series(np.ones(len(batch), np.int64))

    plain_counts = batch["count"].cast(pl.Int64, strict=False)
    if not plain_counts.null_count() and (plain_counts >= 0).all():
        return plain_counts

    texts = batch["count"].replace("", None).fill_null("1")
    numbers = texts.str.replace_all(_THOUSANDS_SEPARATOR, "").cast(pl.Float64, strict=False)
    counts = numbers.cast(pl.Int64, strict=False)

    wrong_rows = batch.filter(~texts.str.contains(_COUNT) | counts.is_null() | (counts != numbers))
    if len(wrong_rows):
        line, text = wrong_rows.select("line", "count").row(0)
        if text.isdecimal() and text.isascii():
            raise error_at(path, line, f"the count {text} is too large. Check that the column holds counts, not ids.")
        raise error_at(path, line, f"the count {text!r} is not a whole number such as 1234.")
    return counts


def parse_weights(batch: pl.DataFrame, path: Path, has_semicolons: bool) -> pl.Series:
    """Return the batch's `weight` column as numbers, with null for an empty cell.

    Files with semicolons come from countries where the comma is decimal, so there 1.234 and 1,234 are both refused.
    """
    texts = batch["weight"]
    weights = texts.cast(pl.Float64, strict=False)
    if not has_semicolons and _are_all_valid(weights):
        return weights

    if weights.null_count():
        without_separators = texts.str.replace_all(_THOUSANDS_SEPARATOR, "")
        with_decimal_point = texts.str.replace(",", ".", literal=True)
        plain_texts = without_separators.zip_with(texts.str.contains(_WEIGHT_IN_THOUSANDS), with_decimal_point)
        weights = plain_texts.cast(pl.Float64, strict=False)

    is_valid = weights.is_between(0, HIGHEST_WEIGHT).fill_null(False)
    is_wrong = ~is_valid & (texts != "")
    if has_semicolons:
        is_wrong |= texts.str.contains(_AMBIGUOUS_WEIGHT)

    if is_wrong.any():
        line, text = batch.filter(is_wrong).select("line", "weight").row(0)
        problem = f"the weight {text!r} is not clearly a number from 0 up, such as 1234 or 0.5."
        if (weights.filter(is_wrong).fill_nan(None)[0] or 0) > HIGHEST_WEIGHT:
            problem = f"the weight {text!r} is above the limit of {HIGHEST_WEIGHT:g}."
        raise error_at(path, line, f"{problem} To go without weights, pass --weight-column none.")
    return weights


def _are_all_valid(weights: pl.Series) -> bool:
    values = weights.to_numpy()  # A null becomes NaN, which fails both comparisons.
    return bool(np.all((values >= 0) & (values <= HIGHEST_WEIGHT)))


def unquote(cells: pl.Series) -> pl.Series:
    """Remove quotes only from around a whole cell, so that a stray one cannot swallow the rows after it."""
    if not cells.str.starts_with('"').any():
        return cells
    unquoted = cells.str.extract(_QUOTED_CELL).str.replace_all('""', '"', literal=True)
    return unquoted.zip_with(unquoted.is_not_null(), cells)


def unquote_where_needed(cells: pl.Series) -> pl.Series:
    """Remove the quotes that a program puts around a tab-separated cell, and leave those that are part of a name.

    Any program quotes a cell that holds a quote, which it doubles. Excel also quotes every cell that holds a comma, so
    one such cell without quotes shows that the others have theirs of their own. `"Heroes"` needs none either way.
    """
    starts_with_quote = cells.str.starts_with('"')
    if not starts_with_quote.any():
        return cells
    indices = starts_with_quote.arg_true()
    bare = cells.filter(~cells.str.contains(_QUOTED_CELL))
    if bare.str.contains('"', literal=True).any():
        return cells

    candidates = cells.gather(indices)
    is_needed = candidates.str.contains(_WITH_DOUBLED_QUOTES)
    if not bare.str.contains(",", literal=True).any():
        is_needed |= candidates.str.contains(_WITH_A_SEPARATOR)
    return cells.clone().scatter(indices.filter(is_needed), unquote(candidates.filter(is_needed)))


def split_synonyms(cell: pl.Expr) -> pl.Expr:
    """Return a cell's synonyms with one on each line, or null if it has none.

    A cell is split at one kind of separator: the first that it has of line breaks, bars, semicolons and commas.
    """
    lines = cell.str.replace_all(",", "\n", literal=True)
    for separator in ";|\n":  # Each overrides those before it.
        has_separator = cell.str.contains(separator, literal=True)
        lines = pl.when(has_separator).then(cell.str.replace_all(separator, "\n", literal=True)).otherwise(lines)
    return tidy_lines(lines)


def tidy_lines(cell: pl.Expr) -> pl.Expr:
    """Return a cell without blank lines or spaces around its lines, or null if nothing is left."""
    return cell.str.replace_all(r"\s*\n\s*", "\n").str.strip_chars().replace("", None)
