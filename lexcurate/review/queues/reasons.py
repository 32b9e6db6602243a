"""Pieces of reasons and priorities, as expressions over `row_status`."""

import polars as pl

_COUNT = pl.col("count")


def grouped(number: pl.Expr) -> pl.Expr:
    """A whole number, with commas between its thousands."""
    backwards = number.cast(pl.String).str.reverse().str.replace_all(r"(\d{3})", "${1},")
    return backwards.str.strip_suffix(",").str.reverse()


MATCHES = (
    pl.when(_COUNT == 0)
    .then(pl.lit("not in the logs"))
    .when(_COUNT == 1)
    .then(pl.lit("1 match"))
    .otherwise(pl.format("{} matches", grouped(_COUNT)))
)
KEPT = pl.when("kept").then(pl.lit("kept")).otherwise(pl.lit("not kept"))
FIT = pl.format("fit {}", pl.col("fit").round(2))


def kept_first(weight: pl.Expr) -> pl.Expr:
    """A priority that rises with a weight of 0 or more, and is higher for any kept entry than for any other."""
    return pl.col("kept").cast(pl.Float64) + weight / (1 + weight)
