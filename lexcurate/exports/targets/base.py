"""The caps that a format's target sets.

What a system that loads lexicons declares: how to write for it, and what it cannot take.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl


@dataclass(frozen=True)
class Caps:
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


TargetLists = dict[str, pl.DataFrame]
"""For each list, best first: `entry`; `bin`, from 1, or null when not binned; and `synonyms`, which is never null and
holds no blank, no repeat and not the entry. A list may be empty."""

Refusal = Callable[[pl.Expr], pl.Expr]
"""From a column of text to the reason, in plain words, that the target cannot take it; or to null."""

READ_SCHEMA = pl.Schema({"list": pl.String, "entry": pl.String, "bin": pl.Int64})


@dataclass(frozen=True)
class Target:
    write: Callable[[TargetLists, Path], None]
    read: Callable[[Path], pl.DataFrame]
    """READ_SCHEMA. Where `list_names` is given, the lists are under those names."""
    limits: Caps = field(default_factory=Caps)
    refusal: Refusal | None = None
    synonym_refusal: Refusal | None = None
    """None means the same as `refusal`."""
    takes_synonyms: bool = False
    drops_clashes: bool = False
    """`write` leaves out the synonyms that `clashes.synonym_pairs` marks."""
    distinct_in_case: bool = False
    """Two entries of a list must differ in more than case."""
    list_names: Callable[[Iterable[str]], dict[str, str]] | None = None
    """What the target calls each list, if its files do not hold the lists' own names."""


def safe_names(
    names: Iterable[str], allowed_regex_class: str = r"\w-", longest: int = 100, tidy: Callable[[str], str] = str
) -> dict[str, str]:
    """A name for each that is safe for a file or an identifier, and distinct even where case is ignored."""
    allowed = allowed_regex_class.removeprefix("[").removesuffix("]")
    plain = {name: re.sub(rf"[^{allowed}]|[/\\]|^\.", "_", tidy(name))[:longest] or "_" for name in names}
    chosen, taken = {}, {"manifest"}
    # Names that need no change choose first, so that another list cannot displace them.
    for name in sorted(plain, key=lambda name: (plain[name] != name, name)):
        suffixes = ("" if number == 1 else _suffix(number, allowed) for number in itertools.count(1))
        options = (plain[name][: longest - len(suffix)] + suffix for suffix in suffixes)
        chosen[name] = next(option for option in options if option.casefold() not in taken)
        taken.add(chosen[name].casefold())
    return {name: chosen[name] for name in plain}


def _suffix(number: int, allowed: str) -> str:
    digits = str(number)
    return "_" + (digits if re.match(f"[{allowed}]", "0") else "".join(chr(ord("a") + int(each)) for each in digits))


def read_rows(rows: Iterable[tuple[str, str, int | None]]) -> pl.DataFrame:
    """List, entry and bin, as `Target.read` gives them."""
    return pl.DataFrame(list(rows), READ_SCHEMA, orient="row")
