"""A seeded workspace of any size, hard in the ways that real ones are.

    python -m benchmarks.synthetic FOLDER --entries 62000000 --queries 10000000

A name is a function of its number, so lists, logs, clicks and the graph agree with no table in memory. Words and
mentions are Zipfian, neighbouring lists overlap, and everyday words and markup are planted among the entries.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.hashing import uniform

LIST_SHARES = np.array([38, 22, 14, 9, 6, 4, 3, 2, 1.2, 0.6, 0.17, 0.029, 0.001]) / 100
LOG_FILES = 10
_NAME_WORDS = 2_000_000
_NAME_LENGTHS = (0.02, 0.34, 0.72, 0.91)  # The share of names with at most 1, 2, 3 and 4 words. The rest have 5.
_SHARED, _TYPED, _MARKUP, _SHOUTED = 0.08, 0.19, 0.005, 0.01
_TEMPLATES_PER_LIST = 300
_TYPES, _SITES = 5000, 20_000
_QUERIES_PER_CLICK = 10
_ROWS_AT_ONCE = 1_000_000
_SYLLABLES = [first + second for first in "bcdfghjklmnprstvz" for second in ("a", "e", "i", "o", "u", "ar", "en")]


class World:
    def __init__(self, entries: int, seed: int) -> None:
        import wordfreq

        self._seed = seed
        self.sizes = np.maximum(np.round(LIST_SHARES * entries).astype(np.int64), 20)
        self._starts = offsets_of(self.sizes)
        self._everyday = pl.Series([word for word in wordfreq.top_n_list("en", 5000) if word.isalpha()])
        self._words = _coined_words().scatter(np.arange(len(self._everyday)) * 3, self._everyday).str.to_titlecase()

    def entries(self, which: int) -> Iterator[pl.Series]:
        for places in _batches(self.sizes[which]):
            numbers = self._numbers(np.full(len(places), which), places)
            names, noise = self._names(numbers), pl.Series(self._draw(numbers, 10))
            names = (names + " &amp; <b>").zip_with(noise < _MARKUP, names)
            yield pl.concat([names, names.filter(noise > 1 - _SHOUTED).str.to_uppercase()])
        if self.sizes[which] > 10 * len(self._everyday):
            yield self._everyday.filter(self._draw(np.arange(len(self._everyday)), 11 + which) < 0.3)

    def queries(self, first: int, count: int) -> Iterator[pl.Series]:
        for numbers in _batches(count, first):
            which, name = self._mentioned(numbers, 30)
            template = which * _TEMPLATES_PER_LIST + _zipf(self._draw(numbers, 32), _TEMPLATES_PER_LIST)
            _, second = self._mentioned(numbers, 33)
            parts = {
                "before": self._phrase(template, 40),
                "name": name,
                "after": self._phrase(template, 50).set(pl.Series(self._draw(template, 35) < 0.4), None),
                "second": second.set(pl.Series(self._draw(numbers, 36) < 0.8), None),
                "aside": self._phrase(numbers, 60).set(pl.Series(self._draw(numbers, 37) < 0.7), None),
            }
            yield _joined(list(parts.values()), " ").str.to_lowercase()

    def clicks(self, count: int) -> Iterator[pl.Series]:
        yield pl.Series(["query\turl\tcount"])
        for numbers in _batches(count):
            which, name = self._mentioned(numbers, 70)
            site = _text(_zipf(self._draw(numbers, 72), _SITES) * len(self.sizes) + which)
            clicks = _text(1 + _zipf(self._draw(numbers, 73), 50))
            yield _joined([name.str.to_lowercase(), "https://site" + site + ".example/page", clicks], "\t")

    def types(self) -> Iterator[pl.Series]:
        yield pl.Series(["subject\trelation\tobject"])
        for numbers in _batches(self._starts[-1]):
            numbers = numbers[self._draw(numbers, 80) < _TYPED]
            which = np.searchsorted(self._starts, numbers, side="right") - 1
            kind = _text(_zipf(self._draw(numbers, 81), _TYPES // len(self.sizes)) * len(self.sizes) + which)
            yield self._names(numbers) + "\ttype\tkind" + kind

    def _mentioned(self, numbers: Array, salt: int) -> tuple[Array, pl.Series]:
        use = np.cumsum(self.sizes**0.4)
        which = np.searchsorted(use / use[-1], self._draw(numbers, salt))
        return which, self._names(self._numbers(which, _zipf(self._draw(numbers, salt + 1), self.sizes[which])))

    def _numbers(self, which: Array, places: Array) -> Array:
        """Some places of each list hold the name at the same place of the next larger one."""
        borrowed = self._draw(self._starts[which] + places, 9) < _SHARED
        return self._starts[np.maximum(which - borrowed, 0)] + places

    def _names(self, numbers: Array) -> pl.Series:
        lengths = 1 + np.searchsorted(_NAME_LENGTHS, self._draw(numbers, 0))
        # The first word is from a flatter curve, or short names would repeat far more than they do.
        ranks = [_zipf(self._draw(numbers, 1) ** 0.25, _NAME_WORDS)]
        ranks += [_zipf(self._draw(numbers, 1 + place), _NAME_WORDS) for place in range(1, 5)]
        words = [self._words.gather(each).set(pl.Series(lengths <= place), None) for place, each in enumerate(ranks)]
        return _joined(words, " ")

    def _phrase(self, numbers: Array, salt: int) -> pl.Series:
        lengths = 1 + self._draw(numbers, salt) * 4
        ranks = (_zipf(self._draw(numbers, salt + 1 + place), len(self._everyday)) for place in range(4))
        words = [self._everyday.gather(each).set(pl.Series(lengths < at + 1), None) for at, each in enumerate(ranks)]
        return _joined(words, " ")

    def _draw(self, numbers: Array, salt: int) -> Array:
        return uniform(numbers.astype(np.uint64), self._seed * 1000 + salt)


def generate(folder: Path, entries: int, queries: int, seed: int = 0) -> None:
    world = World(entries, seed)
    for which in range(len(world.sizes)):
        write(folder / f"gazetteers/list{which + 1:02}.txt", world.entries(which))
    edges = [queries * number // LOG_FILES for number in range(LOG_FILES + 1)]
    for number, (first, stop) in enumerate(itertools.pairwise(edges), 1):
        write(folder / f"logs/day{number:02}.txt", world.queries(first, stop - first))
    write(folder / "clicks/clicks.tsv", world.clicks(queries // _QUERIES_PER_CLICK))
    write(folder / "kg/types.tsv", world.types())


def write(path: Path, batches: Iterator[pl.Series]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for lines in batches:
            lines.to_frame().write_csv(file, include_header=False, quote_style="never")


def _zipf(draws: Array, size: Array | int) -> Array:
    """Ranks from 0, each about as likely as one over itself."""
    return ((size + 1.0) ** draws).astype(np.int64) - 1


def _coined_words() -> pl.Series:
    numbers, syllables = np.arange(_NAME_WORDS) + len(_SYLLABLES), pl.Series(_SYLLABLES)
    digits = (numbers // len(syllables) ** place for place in range(4))
    return _joined([syllables.gather(each % len(syllables)).set(pl.Series(each == 0), None) for each in digits], "")


def _batches(count: int, first: int = 0) -> Iterator[Array]:
    for start in range(first, first + count, _ROWS_AT_ONCE):
        yield np.arange(start, min(start + _ROWS_AT_ONCE, first + count))


def _joined(columns: list[pl.Series], separator: str) -> pl.Series:
    return pl.select(pl.concat_str(list(map(pl.lit, columns)), separator=separator, ignore_nulls=True)).to_series()


def _text(numbers: Array) -> pl.Series:
    return pl.Series(numbers).cast(pl.String)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=int, default=62_000_000)
    parser.add_argument("--queries", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    generate(**vars(parser.parse_args()))
