"""Limits far above real use, past which a file is refused before it fills the memory or the disk."""

from pathlib import Path

from lexcurate.core.errors import error_at

LONGEST_ENTRY = 10_000
"""In characters. It holds for a synonym too."""
MOST_COLUMNS = 16_384
"""As in Excel."""
MOST_COUNTED_BYTES = 10**14
"""Of a log's texts, each times its count. So the words of the most files that are read still add up within 64 bits."""
HIGHEST_WEIGHT = 1e38
"""Weights are stored in 32 bits."""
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
HARMLESS_PARQUET = 2 << 30
"""The same for Parquet, in which a column of few distinct texts packs far better than any text does."""


def refuse_bomb(
    path: Path, packed_bytes: int, unpacked_bytes: int, largest: int = LARGEST_UNPACKED, harmless: int = HARMLESS_BYTES
) -> None:
    """Raise an error if a compressed file unpacks to too much, in all or for its size."""
    if unpacked_bytes > largest:
        raise error_at(path, None, f"unpacks to more than the limit of {largest >> 30} GB. Split it.")
    if unpacked_bytes > max(harmless, packed_bytes * HIGHEST_RATIO):
        problem = f"unpacks to more than the limit of {HIGHEST_RATIO} times its size."
        raise error_at(path, None, f"{problem} If it is real data, save it as uncompressed text.")


def refuse_wide_table(path: Path, column_count: int) -> None:
    if column_count > MOST_COLUMNS:
        raise error_at(path, None, f"has more than the limit of {MOST_COLUMNS:,} columns. Put one item on each line.")
