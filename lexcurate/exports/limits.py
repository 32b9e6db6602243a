"""The caps that a format's target sets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Limits:
    """None means that there is no such cap."""

    entries: int | None = None
    entries_per_list: int | None = None
    characters_per_entry: int | None = None
    bytes_per_file: int | None = None

    def exceeded(self, entries: pl.DataFrame, file_sizes: Mapping[str, int]) -> Iterator[str]:
        """A sentence for each cap that is broken. `entries` has `list` and `entry`."""
        yield from _over(self.entries, "The export has", len(entries), "entries")
        lists = entries.group_by("list").agg(pl.len(), pl.col("entry").str.len_chars().max()).sort("list")
        for name, size, longest in lists.iter_rows():
            yield from _over(self.entries_per_list, f"{name} has", size, "entries")
            yield from _over(self.characters_per_entry, f"{name} has an entry of", longest, "characters")
        for name, size in file_sizes.items():
            yield from _over(self.bytes_per_file, f"{name} has", size, "bytes")


def _over(limit: int | None, subject: str, found: int, unit: str) -> Iterator[str]:
    if limit is not None and found > limit:
        yield f"{subject} {found:,} {unit}, and the format allows {limit:,}."
