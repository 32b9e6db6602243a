"""A batch counts whole or not at all.

Each record of a batch of several holds their number, as `batch_size`. So a batch that a kill cut short is known by
counting, whatever is appended after it, and wherever a merge puts its lines. Records of earlier releases have no such
field, and each counts on its own.
"""

import polars as pl

from lexcurate.core.display import counted

WHERE_READ = pl.Schema({"batch_size": pl.Int64(), "file": pl.String(), "line": pl.Int64()})
"""The columns that a record has, beside those of `records.SCHEMA`, until its batch is known to be whole."""


def split_whole(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the records that count, without the columns of `WHERE_READ`, and then those of incomplete batches."""
    if records["batch_size"].null_count() == len(records):
        return records.drop(WHERE_READ), records.clear()
    found = pl.col("id").n_unique().over("batch")  # A cherry-pick can repeat a record.
    is_incomplete = records.select((found < pl.col("batch_size")).fill_null(False)).to_series()
    return records.filter(~is_incomplete).drop(WHERE_READ), records.filter(is_incomplete)


def describe_incomplete(records: pl.DataFrame) -> list[str]:
    """Return a warning for each batch among the records of incomplete ones."""
    batches = records.group_by("file", "batch", maintain_order=True).agg(
        first=pl.col("line").min(),
        last=pl.col("line").max(),
        found=pl.col("id").n_unique(),
        size=pl.col("batch_size").max(),
    )
    warnings = []
    for file, batch, first, last, found, size in batches.iter_rows():
        lines = f"line {first}" if first == last else f"lines {first} to {last}"
        warnings.append(
            f"{file}, {lines}: the batch {batch} is incomplete, with {found:,} of its {counted(size, 'record')}, so "
            "none of it counts. Decide again and delete its lines, or remove their batch_size to make them count."
        )
    return warnings
