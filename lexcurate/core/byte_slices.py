"""Many slices of one string of bytes, cut without a Python object for each."""

from typing import Any

import polars as pl
from numpy.typing import NDArray


def byte_slices(data: bytes, starts: NDArray[Any], sizes: NDArray[Any]) -> pl.Series:
    """Return `data[start:start + size]` for each start and size, as a binary column."""
    # Polars would hash a plain literal, which takes longer than the cutting.
    whole = pl.lit(pl.Series([data]))
    bounds = pl.DataFrame({"start": starts, "size": sizes})
    return bounds.select(whole.bin.slice("start", "size")).to_series()
