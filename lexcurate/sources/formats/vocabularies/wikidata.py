"""The items that have no label, in a table from Wikidata. Its label service gives their numbers instead."""

import polars as pl

from lexcurate.sources.read_report import ReadReport

_ENTITY = "wikidata.org/entity/"
UNLABELLED = (
    "has an item's number in place of its label in some rows, as Wikidata gives for an item with none. It is not read."
)


def without_unlabelled_items(rows: pl.DataFrame, report: ReadReport) -> pl.DataFrame:
    """Return a list's rows, less those whose entry is only the number of an item in another of their `cells`."""
    if "cells" not in rows.columns or rows.is_empty() or _ENTITY not in rows["cells"][0]:
        return rows
    candidates = rows["entry"].str.starts_with("Q").arg_true()
    if candidates.is_empty():
        return rows

    iri_end = pl.concat_str(pl.lit(_ENTITY), "entry", pl.lit('"'))
    is_unlabelled = rows[candidates].select(pl.col("cells").str.contains(iri_end, literal=True)).to_series()
    unlabelled = candidates.filter(is_unlabelled)
    if unlabelled.is_empty():
        return rows
    report.warn(UNLABELLED)
    return rows.filter(~pl.row_index().is_in(unlabelled.implode()))
