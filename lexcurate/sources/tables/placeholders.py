"""What a database, a spreadsheet or an analytics report writes in a cell that has no value."""

import polars as pl

from lexcurate.sources.read_report import ReadReport

_NEVER_A_NAME = ["\\N", "NULL", "#N/A"]
_PERHAPS_A_NAME = ["NA", "N/A", "n/a", "None", "null", "NaN", "nan"]
"""NA is also Namibia's code, and short for North America."""
_PLACEHOLDERS = _NEVER_A_NAME + _PERHAPS_A_NAME
_IN_PLACE_OF_A_QUERY = ["(not set)", "(not provided)", "(other)"]


def with_placeholders_emptied(batch: pl.DataFrame, report: ReadReport) -> pl.DataFrame:
    """Return a list's rows with no placeholder for a weight, synonyms or ids. An entry is always text."""
    for role in ("weight", "synonyms", "ids"):
        if role not in batch.columns:
            continue
        cells = batch[role]
        placeholders = cells.filter(cells.is_in(_PLACEHOLDERS))
        if placeholders.is_empty():
            continue

        are_empty = _PLACEHOLDERS if role == "weight" else _NEVER_A_NAME
        for text in placeholders.unique(maintain_order=True):
            if text in are_empty:
                report.note(f"read {text} as no {role}")
            elif (placeholders == text).sum() > 1:
                report.warn(f"has {text} as the {role} of several rows. If it means that there are none, remove it.")
        batch = batch.with_columns(cells.set(cells.is_in(are_empty).fill_null(False), ""))
    return batch


def without_unknown_queries(batch: pl.DataFrame, report: ReadReport) -> pl.DataFrame:
    """Return a log's rows without those in which a report sums up the queries that it does not show."""
    is_unknown = batch["text"].is_in(_IN_PLACE_OF_A_QUERY)
    if not is_unknown.any():
        return batch
    for text in batch["text"].filter(is_unknown).unique(maintain_order=True):
        report.note(f"skipped {text}")
    return batch.filter(~is_unknown)
