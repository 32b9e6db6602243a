"""A table of an outside judge's scores: `list`, `entry` and `score`, on any scale."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.formula_guard import unguard
from lexcurate.sources.formats.registry import open_grid
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.row_limits import refuse_long_entries
from lexcurate.sources.tables.columns import read_columns
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import SCORES

_NO_SCORE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
"""How programs and spreadsheets write that the judge gave no answer."""
_ANSWERS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_IN_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+$|^[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}$"
_THOUSAND_OR_DECIMAL = r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$"


def read_scores(path: Path, encoding: str, report: ReadReport) -> Iterator[pl.DataFrame]:
    """Yield batches of `line`, `list`, `entry` and `score`, for the rows that have an entry and a score."""
    finder = ColumnFinder(path, SCORES, ReadOptions(encoding))
    grid = open_grid(finder, report)
    for batch in read_columns(grid, finder, report):
        refuse_long_entries(path, batch)
        rows = batch.filter(pl.col("entry") != "").with_columns(unguard(pl.col("list", "entry", "score")))
        rows = rows.with_columns(score=_parse_scores(rows, path, has_decimal_commas=grid.separator == ";"))
        yield rows.drop_nulls("score").select("line", "list", "entry", "score")


def _parse_scores(rows: pl.DataFrame, path: Path, has_decimal_commas: bool) -> pl.Series:
    """Return the scores as numbers, with null for no answer. An infinite one stays, as a log probability can be."""
    scores = rows["score"].cast(pl.Float64, strict=False)
    if not scores.null_count():
        return scores.fill_nan(None)

    texts = rows["score"].fill_null("").str.to_lowercase().replace(_ANSWERS)
    texts = texts.str.replace("−", "-", literal=True).str.replace_all(r"\s", "")
    is_percentage = texts.str.ends_with("%")
    texts = texts.str.strip_suffix("%")
    without_commas = texts.str.replace_all(",", "", literal=True)
    with_decimal_point = texts.str.replace(",", ".", literal=True)
    scores = without_commas.zip_with(texts.str.contains(_IN_THOUSANDS), with_decimal_point)
    scores = scores.cast(pl.Float64, strict=False)

    is_wrong = scores.is_null() & ~texts.is_in(_NO_SCORE)
    if not has_decimal_commas:
        is_wrong |= texts.str.contains(_THOUSAND_OR_DECIMAL)
    if is_wrong.any():
        line, text = rows.filter(is_wrong).select("line", "score").row(0)
        problem = f"the score {text!r} is not clearly a number, such as 4, 0.85 or -2.3."
        raise error_at(path, line, f"{problem} The columns are list, entry and score, unless a header names them.")
    return (scores / 100).zip_with(is_percentage, scores).fill_nan(None)
