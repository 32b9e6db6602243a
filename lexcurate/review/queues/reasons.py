"""The pieces that the queues' reasons and priorities are made of, as expressions over the columns of `row_status`."""

import polars as pl


def with_commas(number: pl.Expr) -> pl.Expr:
    """Return a whole number as text with commas between its thousands, which `pl.format` has no way to ask for."""
    backwards = number.cast(pl.String).str.reverse()
    backwards = backwards.str.replace_all(r"(\d{3})", "${1},").str.strip_suffix(",")
    return backwards.str.reverse()


def about(matches: pl.Expr) -> pl.Expr:
    """Return an expected number of matches as text, rounded, and never as none."""
    return pl.format("about {}", with_commas((matches + 0.5).floor().clip(1).cast(pl.Int64)))


def kept_first(weight: pl.Expr) -> pl.Expr:
    """Return a priority that puts the kept entries before the others, and orders both by a weight of 0 or more."""
    return pl.col("kept").cast(pl.Float64) + weight / (1 + weight)


TRUE_MATCHES = pl.col("count") * pl.col("fit")
FALSE_MATCHES = pl.col("count") * (1 - pl.col("fit"))
"""These two are expected numbers. The rest are text."""

MATCHES = (
    pl.when(pl.col("count") == 0)
    .then(pl.lit("not in the logs"))
    .when(pl.col("count") == 1)
    .then(pl.lit("1 match"))
    .otherwise(pl.format("{} matches", with_commas(pl.col("count"))))
)
KEPT = pl.when("kept").then(pl.lit("kept")).when("is_held_back").then(pl.lit("held back")).otherwise(pl.lit("not kept"))
FIT = pl.format("fit {}", pl.col("fit").round(2).cast(pl.Decimal(3, 2)))
