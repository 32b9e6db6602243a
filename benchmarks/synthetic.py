"""Generate a seeded workspace of any size, hard in the ways that real ones are.

    python -m benchmarks.synthetic FOLDER --entries 62000000 --queries 10000000

A name is a function of its number, so lists, logs, clicks and the graph agree with no table in memory. Words and
mentions are Zipfian, neighbouring lists overlap, and everyday words and markup are planted among the entries. With
--described, a share of each list is in a table instead, where an entry has an id and one or two synonyms.
"""

import argparse
import itertools
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

import numpy as np
import polars as pl
import wordfreq

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.hashing import uniform

LIST_SHARES = np.array([38, 22, 14, 9, 6, 4, 3, 2, 1.2, 0.6, 0.17, 0.029, 0.001]) / 100
"""Each list's share of the entries, from the largest list to the smallest."""
LOG_FILES = 10
_SMALLEST_LIST = 20
_ROWS_AT_ONCE = 1_000_000

# Names.
_NAME_WORDS = 2_000_000
_EVERYDAY_WORDS = 5000
_SYLLABLES = [first + second for first in "bcdfghjklmnprstvz" for second in ("a", "e", "i", "o", "u", "ar", "en")]
_MOST_SYLLABLES = 4
_NAME_LENGTHS = (0.02, 0.34, 0.72, 0.91)
"""The share of names with at most 1, 2, 3 and 4 words. The rest have 5."""

# The shares of the entries that are also in the next larger list, have a type, end in markup, and repeat in capitals.
_SHARED = 0.08
_TYPED = 0.19
_MARKUP = 0.005
_UPPER_CASE = 0.01
_PLANTED = 0.3
"""The share of the everyday words that a long list holds as entries."""
_WITHOUT_SECOND_SYNONYM = 0.5

# Queries.
_TEMPLATES_PER_LIST = 300
_LONGEST_PHRASE = 4
_USE_EXPONENT = 0.4
"""A list is mentioned in proportion to this power of its size."""
_WITHOUT_AFTER = 0.4
_WITHOUT_SECOND_NAME = 0.8
_WITHOUT_ASIDE = 0.7

# Clicks and the graph.
_QUERIES_PER_CLICK = 10
_MOST_CLICKS = 50
_SITES = 20_000
_TYPES = 5000


class _Salt(IntEnum):
    """A number for each independent random choice. The gaps are for choices that also use the numbers after theirs."""

    NAME_LENGTH = 0
    NAME_WORDS = 1
    SHARED = 9
    NOISE = 10
    PLANTED = 11
    QUERY_NAME = 30
    TEMPLATE = 32
    SECOND_NAME = 33
    HAS_AFTER = 35
    HAS_SECOND_NAME = 36
    HAS_ASIDE = 37
    BEFORE = 40
    AFTER = 50
    ASIDE = 60
    CLICK_NAME = 70
    SITE = 72
    CLICKS = 73
    TYPED = 80
    TYPE = 81
    DESCRIBED = 90
    SECOND_SYNONYM = 91


class World:
    """The lists, queries, clicks and types of one seed. Each public method yields batches of a file's lines."""

    def __init__(self, entries: int, seed: int, described: float = 0) -> None:
        self._seed = seed
        self._described = described
        self.sizes = np.maximum(np.round(LIST_SHARES * entries).astype(np.int64), _SMALLEST_LIST)
        # Names are numbered through all the lists, and each list's numbers start here.
        self._list_starts = offsets_of(self.sizes)

        self._everyday = pl.Series([word for word in wordfreq.top_n_list("en", _EVERYDAY_WORDS) if word.isalpha()])
        # Every third one of the commonest words in names is an everyday word.
        everyday_indices = np.arange(len(self._everyday)) * 3
        self._name_words = _coined_words().scatter(everyday_indices, self._everyday).str.to_titlecase()

    def entries(self, list_number: int) -> Iterator[pl.Series]:
        """Yield the entries that are nothing but a name."""
        size = self.sizes[list_number]
        for numbers in self._numbers_in_list(list_number, are_described=False):
            names = self._names(numbers)
            noise = pl.Series(self._draw(numbers, _Salt.NOISE))
            names = (names + " &amp; <b>").zip_with(noise < _MARKUP, names)
            copies = names.filter(noise > 1 - _UPPER_CASE).str.to_uppercase()
            yield pl.concat([names, copies])

        if size > 10 * len(self._everyday):
            draws = self._draw(np.arange(len(self._everyday)), _Salt.PLANTED + list_number)
            yield self._everyday.filter(draws < _PLANTED)

    def described_entries(self, list_number: int) -> Iterator[pl.Series]:
        """Yield a table of the other entries. A synonym is the name without its last word, or another name."""
        yield pl.Series(["id\tname\tsynonyms"])
        for numbers in self._numbers_in_list(list_number, are_described=True):
            names = self._names(numbers)
            other_names = self._names(numbers + self._list_starts[-1])
            has_no_second = self._draw(numbers, _Salt.SECOND_SYNONYM) < _WITHOUT_SECOND_SYNONYM
            synonyms = _join([other_names, _blank(names.str.replace(r" \S+$", ""), has_no_second)], "|")
            yield _join(["Q" + _as_text(numbers), names, synonyms], "\t")

    def queries(self, first: int, count: int) -> Iterator[pl.Series]:
        """Yield names in their lists' templates, some followed by a second name or by a few more words."""
        for numbers in _batches(count, first):
            lists, names = self._mentions(numbers, _Salt.QUERY_NAME)
            _, second_names = self._mentions(numbers, _Salt.SECOND_NAME)
            templates = lists * _TEMPLATES_PER_LIST + _zipf(self._draw(numbers, _Salt.TEMPLATE), _TEMPLATES_PER_LIST)

            before = self._phrases(templates, _Salt.BEFORE)
            after = self._phrases(templates, _Salt.AFTER)
            asides = self._phrases(numbers, _Salt.ASIDE)
            parts = [
                before,
                names,
                _blank(after, self._draw(templates, _Salt.HAS_AFTER) < _WITHOUT_AFTER),
                _blank(second_names, self._draw(numbers, _Salt.HAS_SECOND_NAME) < _WITHOUT_SECOND_NAME),
                _blank(asides, self._draw(numbers, _Salt.HAS_ASIDE) < _WITHOUT_ASIDE),
            ]
            yield _join(parts, " ").str.to_lowercase()

    def clicks(self, count: int) -> Iterator[pl.Series]:
        """Yield clicks on names. Each list has sites of its own."""
        yield pl.Series(["query\turl\tcount"])
        for numbers in _batches(count):
            lists, names = self._mentions(numbers, _Salt.CLICK_NAME)
            sites = _zipf(self._draw(numbers, _Salt.SITE), _SITES) * len(self.sizes) + lists
            urls = "https://site" + _as_text(sites) + ".example/page"
            clicks = 1 + _zipf(self._draw(numbers, _Salt.CLICKS), _MOST_CLICKS)
            yield _join([names.str.to_lowercase(), urls, _as_text(clicks)], "\t")

    def types(self) -> Iterator[pl.Series]:
        """Yield a type for some of the names. Each list has types of its own."""
        yield pl.Series(["subject\trelation\tobject"])
        types_per_list = _TYPES // len(self.sizes)
        for numbers in _batches(self._list_starts[-1]):
            typed = numbers[self._draw(numbers, _Salt.TYPED) < _TYPED]
            lists = np.searchsorted(self._list_starts, typed, side="right") - 1
            types = _zipf(self._draw(typed, _Salt.TYPE), types_per_list) * len(self.sizes) + lists
            yield self._names(typed) + "\ttype\tkind" + _as_text(types)

    def _numbers_in_list(self, list_number: int, are_described: bool) -> Iterator[Array]:
        for indices in _batches(self.sizes[list_number]):
            numbers = self._name_numbers(np.full(len(indices), list_number), indices)
            is_described = self._draw(numbers, _Salt.DESCRIBED) < self._described
            yield numbers[is_described == are_described]

    def _mentions(self, numbers: Array, salt: int) -> tuple[Array, pl.Series]:
        """Return a list and one of its names for each number."""
        cumulative_use = np.cumsum(self.sizes**_USE_EXPONENT)
        lists = np.searchsorted(cumulative_use / cumulative_use[-1], self._draw(numbers, salt))
        indices = _zipf(self._draw(numbers, salt + 1), self.sizes[lists])
        return lists, self._names(self._name_numbers(lists, indices))

    def _name_numbers(self, lists: Array, indices: Array) -> Array:
        """Return the number of the name at each index of a list. Some are borrowed from the next larger list."""
        is_borrowed = self._draw(self._list_starts[lists] + indices, _Salt.SHARED) < _SHARED
        home_lists = np.maximum(lists - is_borrowed, 0)
        return self._list_starts[home_lists] + indices

    def _names(self, numbers: Array) -> pl.Series:
        lengths = 1 + np.searchsorted(_NAME_LENGTHS, self._draw(numbers, _Salt.NAME_LENGTH))
        columns = []
        for offset in range(len(_NAME_LENGTHS) + 1):
            draws = self._draw(numbers, _Salt.NAME_WORDS + offset)
            if offset == 0:
                # The first word is from a flatter curve, or short names would repeat far more than they do.
                draws = draws**0.25
            words = self._name_words.gather(_zipf(draws, _NAME_WORDS))
            columns.append(_blank(words, lengths <= offset))
        return _join(columns, " ")

    def _phrases(self, numbers: Array, salt: int) -> pl.Series:
        """Return a few everyday words for each number."""
        lengths = 1 + self._draw(numbers, salt) * _LONGEST_PHRASE
        columns = []
        for offset in range(_LONGEST_PHRASE):
            draws = self._draw(numbers, salt + 1 + offset)
            words = self._everyday.gather(_zipf(draws, len(self._everyday)))
            columns.append(_blank(words, lengths < offset + 1))
        return _join(columns, " ")

    def _draw(self, numbers: Array, salt: int) -> Array:
        """Return a value between 0 and 1 for each number, which depends only on that number, the salt and the seed."""
        return uniform(numbers.astype(np.uint64), self._seed * 1000 + salt)


def generate(folder: Path, entries: int, queries: int, seed: int = 0, described: float = 0) -> None:
    """Write a workspace with about so many entries, and exactly so many queries.

    `described` is the share of the entries that have ids and synonyms.
    """
    world = World(entries, seed, described)
    for list_number in range(len(world.sizes)):
        path = folder / f"gazetteers/list{list_number + 1:02}.txt"
        write(path, world.entries(list_number))
        if described:
            write(path.with_suffix(".tsv"), world.described_entries(list_number))

    bounds = [queries * number // LOG_FILES for number in range(LOG_FILES + 1)]
    for day, (first, stop) in enumerate(itertools.pairwise(bounds), 1):
        write(folder / f"logs/day{day:02}.txt", world.queries(first, stop - first))

    write(folder / "clicks/clicks.tsv", world.clicks(queries // _QUERIES_PER_CLICK))
    write(folder / "kg/types.tsv", world.types())


def write(path: Path, batches: Iterator[pl.Series]) -> None:
    """Write batches of lines to a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for lines in batches:
            lines.to_frame().write_csv(file, include_header=False, quote_style="never")


def _zipf(draws: Array, size: Array | int) -> Array:
    """Turn uniform draws into indices below `size`, where the nth is about 1/n times as likely as the first."""
    return ((size + 1.0) ** draws).astype(np.int64) - 1


def _coined_words() -> pl.Series:
    """Return distinct made-up words. Each is a number that is written with syllables for its digits."""
    syllables = pl.Series(_SYLLABLES)
    base = len(syllables)
    numbers = np.arange(_NAME_WORDS) + base  # Every word has at least two syllables.

    columns = []
    for power in range(_MOST_SYLLABLES):
        quotients = numbers // base**power
        columns.append(_blank(syllables.gather(quotients % base), quotients == 0))
    return _join(columns, "")


def _batches(count: int, first: int = 0) -> Iterator[Array]:
    """Yield so many consecutive numbers, some at a time."""
    stop = first + count
    for start in range(first, stop, _ROWS_AT_ONCE):
        yield np.arange(start, min(start + _ROWS_AT_ONCE, stop))


def _blank(texts: pl.Series, where: Array) -> pl.Series:
    return texts.set(pl.Series(where), None)


def _join(columns: list[pl.Series], separator: str) -> pl.Series:
    """Join the texts of each row, passing over the blanks."""
    joined = pl.concat_str([pl.lit(column) for column in columns], separator=separator, ignore_nulls=True)
    return pl.select(joined).to_series()


def _as_text(numbers: Array) -> pl.Series:
    return pl.Series(numbers).cast(pl.String)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=int, default=62_000_000)
    parser.add_argument("--queries", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--described", type=float, default=0, help="the share of entries with ids and synonyms")
    options = parser.parse_args()
    generate(options.folder, options.entries, options.queries, options.seed, options.described)


if __name__ == "__main__":
    main()
