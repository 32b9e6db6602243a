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
    texts: int | None = None
    """Entries and synonyms together."""
    texts_per_list: int | None = None
    synonyms_per_entry: int | None = None
    characters: int | None = None
    """Of all the entries together."""
    lists: int | None = None
    """How many can be loaded together. More are only warned of, as the user may load some of them."""

    @property
    def bound_the_size(self) -> bool:
        counts = (self.entries, self.entries_per_list, self.texts, self.texts_per_list)
        return any((*counts, self.characters, self.bytes_per_file))

    def exceeded(self, entries: pl.DataFrame, file_sizes: Mapping[str, int]) -> Iterator[str]:
        """A sentence for each cap that is broken. `entries` has `list` and `entry`."""
        yield from _over(self.entries or self.texts, "The export has", len(entries), "entries")
        yield from _over(self.characters, "The export has", int(entries["entry"].str.len_chars().sum()), "characters")
        lists = entries.group_by("list").agg(pl.len(), pl.col("entry").str.len_chars().max()).sort("list")
        for name, size, longest in lists.iter_rows():
            yield from _over(self.entries_per_list or self.texts_per_list, f"{name} has", size, "entries")
            yield from _over(self.characters_per_entry, f"{name} has an entry of", longest, "characters")
        for name, size in file_sizes.items():
            yield from _over(self.bytes_per_file, f"{name} has", size, "bytes")


def _over(limit: int | None, subject: str, found: int, unit: str) -> Iterator[str]:
    if limit is not None and found > limit:
        yield f"{subject} {found:,} {unit}, and the format allows {limit:,}."
