"""Many slices of one string of bytes, as a Polars column."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

_MOST_CUT_IN_PYTHON = 1000
"""Below this, an object for each slice costs less than a query of Polars."""


def byte_slices(data: bytes, starts: NDArray[Any], sizes: NDArray[Any]) -> pl.Series:
    """Return `data[start:start + size]` for each start and size, as a binary column."""
    if len(starts) <= _MOST_CUT_IN_PYTHON:
        pieces = [data[start : start + size] for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)]
        return pl.Series(pieces, dtype=pl.Binary)

    # Polars would hash a plain literal, which takes longer than the cutting.
    whole = pl.lit(pl.Series([data]))
    bounds = pl.DataFrame({"start": starts, "size": sizes})
    return bounds.select(whole.bin.slice("start", "size")).to_series()
