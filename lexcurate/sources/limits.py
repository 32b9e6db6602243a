"""Limits far above real use, past which a file is refused before it fills the memory or the disk."""

from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at

LONGEST_ENTRY = 10_000
LARGEST_UNPACKED = 200 << 30
HIGHEST_RATIO = 250
"""Real text packs 3 to 30 times, and a bomb about 1,000 times."""
HARMLESS_BYTES = 16 << 20


def refuse_bomb(path: Path, packed: int, unpacked: int, largest: int = LARGEST_UNPACKED) -> None:
    if unpacked > largest:
        raise error_at(path, None, f"unpacks to more than the limit of {largest >> 30} GB. Split it.")
    if unpacked > max(HARMLESS_BYTES, packed * HIGHEST_RATIO):
        problem = f"unpacks to more than the limit of {HIGHEST_RATIO} times its size."
        raise error_at(path, None, f"{problem} If it is real data, save it as uncompressed text.")


def refuse_long_entries(path: Path, batch: pl.DataFrame) -> None:
    # Bytes are known without a look at the text, so they go first.
    if not (long := batch["entry"].str.len_bytes() > LONGEST_ENTRY).any():
        return
    for line, entry in batch.filter(long).select("line", "entry").rows():
        if len(entry) > LONGEST_ENTRY:
            problem = f"an entry is longer than the limit of {LONGEST_ENTRY:,} characters. Put one on each line."
            raise error_at(path, line, problem)
