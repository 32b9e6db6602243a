"""`lexcurate.Matcher`, which tags text with an export. Whatever is public here must keep working in later releases."""

import itertools
import operator
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, ranges
from lexcurate.core.arguments import checks_arguments
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.paths import PathLike, expand_home, require_utf8_name
from lexcurate.matching.phrases import ExportedPhrases
from lexcurate.text.matcher import PhraseMatcher

_TEXTS_AT_ONCE = 16_384
_CHARACTERS_AT_ONCE = 1 << 20
_FEWEST_FOR_ARRAYS = 32
"""Fewer texts than this are matched sooner one by one."""
_CALLERS_FRAME = 4
"""A warning names the line that made the `Matcher`, which is beyond the frames of two decorators."""
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SPAN_AND_LIST = operator.itemgetter(0, 1, 2)


class Match(NamedTuple):
    """An entry that was found at `text[start:end]`."""

    start: int
    end: int
    list: str
    entry: str
    """The entry's name, even if it was a synonym or another spelling that matched."""
    ids: tuple[str, ...]
    bin: int | None
    """None if the export has no bins."""


class Matcher:
    """Finds the entries of an export, of any format, in text. It needs only the export's folder.

    A match gives way only to a longer one that contains it, in any list. Bad input raises `LexcurateError`.
    A file that has changed since the export is read as it is now, with a `UserWarning`.
    """

    @system_errors_explained()
    @checks_arguments
    def __init__(self, lexicon: PathLike) -> None:
        self._phrases = ExportedPhrases(require_utf8_name(expand_home(lexicon)))
        self._matcher = PhraseMatcher(self._phrases.phrase_lists())
        for warning in self._phrases.warnings:
            warnings.warn(warning, stacklevel=_CALLERS_FRAME)

    def match(self, text: str) -> list[Match]:
        """Return the matches in one text, in order of where they start. Calling the matcher does the same."""
        if not isinstance(text, str):
            raise LexcurateError(f"text must be a string, not {type(text).__name__}. For several, use match_many.")

        matches = []
        hits = self._matcher.find_one(_without_surrogates(text))
        for (start, end, _), rivals in itertools.groupby(hits, _SPAN_AND_LIST):
            numbers = [number for _, _, _, number in rivals]
            if len(numbers) > 1:
                numbers = self._phrases.choose(numbers, text[start:end])
            for number in numbers:
                phrase = self._phrases.phrase(number)
                matches.append(Match(start, end, phrase.list, phrase.entry, phrase.ids, phrase.bin))
        return matches

    __call__ = match

    def match_many(self, texts: Iterable[str]) -> Iterator[list[Match]]:
        """Yield the matches of each text, as `match` would, but many times faster.

        The texts are read a batch at a time as the results are asked for, so there may be any number of them.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise LexcurateError(f"texts must be several strings, not {type(texts).__name__}. For one, use match.")
        return itertools.chain.from_iterable(map(self._match_batch, _batches(texts)))

    def _match_batch(self, texts: list[str]) -> Iterable[list[Match]]:
        if len(texts) < _FEWEST_FOR_ARRAYS:
            return map(self.match, texts)

        found = self._matcher.find(_as_series(texts))
        starts, ends = found.character_offsets()
        indices, numbers = self._settle_rivals(texts, found.text, starts, ends, found.list, found.entry)
        matches = self._make_matches(starts[indices], ends[indices], numbers)
        counts = np.bincount(found.text[indices], minlength=len(texts))
        return map(list, map(itertools.islice, itertools.repeat(matches), counts.tolist()))

    def _settle_rivals(
        self, texts: list[str], text_numbers: Array, starts: Array, ends: Array, lists: Array, numbers: Array
    ) -> tuple[Array, Array]:
        """Return the index of the span, and the number of the phrase, of each match that `choose` leaves.

        Rivals are the phrases of one list that matched one span. They are next to each other in the arrays.
        """
        is_first = np.zeros(len(numbers), bool)
        is_first[:1] = True
        for column in (text_numbers, starts, ends, lists):
            is_first[1:] |= column[1:] != column[:-1]
        firsts = np.flatnonzero(is_first)
        stops = np.append(firsts[1:], len(numbers))

        # Most rivals are spellings of one entry, and then the first will do.
        entries = self._phrases.entry_numbers[numbers]
        contested = np.flatnonzero(np.minimum.reduceat(entries, firsts) != np.maximum.reduceat(entries, firsts))
        columns = [column[firsts[contested]].tolist() for column in (text_numbers, starts, ends)]
        bounds = zip(firsts[contested].tolist(), stops[contested].tolist(), *columns, strict=True)
        all_numbers = numbers.tolist()
        choices = [
            self._phrases.choose(all_numbers[first:stop], texts[text_number][start:end])
            for first, stop, text_number, start, end in bounds
        ]

        counts = np.ones(len(firsts), np.int64)
        counts[contested] = [len(chosen) for chosen in choices]
        indices = np.repeat(firsts, counts)
        chosen_numbers = numbers[indices]
        slots = ranges((np.cumsum(counts) - counts)[contested], counts[contested])
        chosen_numbers[slots] = list(itertools.chain.from_iterable(choices))
        return indices, chosen_numbers

    def _make_matches(self, starts: Array, ends: Array, numbers: Array) -> Iterator[Match]:
        """Yield a `Match` for each span and phrase. Making them is much of the cost, so no step runs Python code."""
        distinct_numbers, indices = np.unique(numbers, return_inverse=True)
        phrases = self._phrases.table[distinct_numbers]
        ids = map(tuple, phrases["ids"].to_list())
        columns: list[Iterable[object]] = [phrases["list"], phrases["entry"], ids, phrases["bin"]]
        values = [np.fromiter(column, object, len(phrases))[indices].tolist() for column in columns]
        fields = zip(starts.tolist(), ends.tolist(), *values, strict=True)
        return map(tuple.__new__, itertools.repeat(Match), fields)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            yield batch
            raise LexcurateError(f"Each text must be a string, and the one at index {index} is {type(text).__name__}.")
        batch.append(text)
        characters += len(text)
        if len(batch) == _TEXTS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch = []
            characters = 0
    yield batch


def _as_series(texts: list[str]) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:
        return pl.Series([_without_surrogates(text) for text in texts], dtype=pl.String)


def _without_surrogates(text: str) -> str:
    """Return the text with a space for each half of a character, which UTF-8 cannot hold. Offsets stay as they were."""
    return text if text.isascii() else _SURROGATE.sub(" ", text)
