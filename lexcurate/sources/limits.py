"""Limits far above real use, past which a file is refused before it fills the memory or the disk."""

from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at

LONGEST_ENTRY = 10_000
"""In characters."""
MOST_TYPES = 1000
"""How many lists a column of types may split one table into."""
LONGEST_TYPE = 200
"""In bytes, so that an export can name a file after it."""
LARGEST_UNPACKED = 200 << 30
"""In bytes."""
HIGHEST_RATIO = 250
"""Of unpacked size to packed size. Real text packs 3 to 30 times, and a compression bomb about 1,000 times."""
HARMLESS_BYTES = 16 << 20
"""A file that unpacks to no more than this is read whatever its ratio."""


def refuse_bomb(path: Path, packed_bytes: int, unpacked_bytes: int, largest: int = LARGEST_UNPACKED) -> None:
    """Raise an error if a compressed file unpacks to too much, in all or for its size."""
    if unpacked_bytes > largest:
        raise error_at(path, None, f"unpacks to more than the limit of {largest >> 30} GB. Split it.")
    if unpacked_bytes > max(HARMLESS_BYTES, packed_bytes * HIGHEST_RATIO):
        problem = f"unpacks to more than the limit of {HIGHEST_RATIO} times its size."
        raise error_at(path, None, f"{problem} If it is real data, save it as uncompressed text.")


def refuse_long_entries(path: Path, batch: pl.DataFrame) -> None:
    """Raise an error at the first entry that is too long, in a batch of `line` and `entry`."""
    # Counting characters takes a pass over the text, and counting bytes does not.
    may_be_too_long = batch["entry"].str.len_bytes() > LONGEST_ENTRY
    if not may_be_too_long.any():
        return

    for line, entry in batch.filter(may_be_too_long).select("line", "entry").rows():
        if len(entry) > LONGEST_ENTRY:
            problem = f"an entry is longer than the limit of {LONGEST_ENTRY:,} characters. Put one on each line."
            raise error_at(path, line, problem)
