"""What the tagger knows of each token: its letters, its neighbours, and the lists' matches with their fit so far.

A feature is named by a hash. The same features serve every language, and the examples show which of them matter.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, Keys, find, gather, ranges, run_starts, sigmoid
from lexcurate.algorithms.hashing import mix, salted
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import word_ids
from lexcurate.ranking.outside.crf import positions_in
from lexcurate.ranking.outside.passages import Passage
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS
from lexcurate.text.tokens import hash_texts
from lexcurate.text.words import JOINED

_SHAPE_RULES = {
    r"\p{Lu}": "A",
    r"AA+": "AA",
    r"\p{Ll}+": "a",
    r"\d+": "9",
    r"\p{M}": "",
    r"\p{Han}": "H",
    r"\p{Hiragana}": "h",
    r"[\p{Katakana}ー]": "k",
    r"\p{Lo}+": "x",
}
"""Applied in order, these turn "McCoy" into AaAa, and "H2O" into A9A."""
_BEYOND_THE_LINE = np.uint64(2**64 - 1)
_FAR_DISTANCES = (2, 3, 4, 5)
_FAR_VALUE = 0.3
"""A word that is further off counts for less, and the same wherever it stands on its side."""
_LEAST_USES = 2


class MatchedOdds(NamedTuple):
    """The sorted keys of a list that the logs match, and the log odds that a match of each is true."""

    keys: Keys
    odds: Array


class _Template(NamedTuple):
    """Features of one kind: the tokens that have one, and its name and value at each."""

    tokens: Array
    names: Array
    values: Array | float = 1.0


class TokenFeatures:
    """Describes passages. Each of the `named` lists has features of its own, and the other lists share theirs."""

    def __init__(self, evidence: Evidence, lists: Mapping[str, MatchedOdds], named: Sequence[str]) -> None:
        self._evidence = evidence
        self._list_words = [evidence.lists[name].word_counts() for name in named]
        self._lists = [lists[name] for name in named]
        if others := [matched for name, matched in lists.items() if name not in named]:
            self._lists.append(_best_of(others))

    def vocabulary(self, passage: Passage) -> Array:
        """Return the sorted names of the features that the passage has often enough to learn from."""
        names = np.sort(np.concatenate([template.names for template in self._templates(passage)]))
        starts = run_starts(names)
        return names[starts[np.diff(starts, append=len(names)) >= _LEAST_USES]]

    def matrix(self, passage: Passage, vocabulary: Array) -> sp.csr_array:
        """Return tokens × vocabulary."""
        rows, columns, values = [], [], []
        for template in self._templates(passage):
            indices = find(vocabulary, template.names)
            is_known = indices >= 0
            rows.append(template.tokens[is_known].astype(np.int32))
            columns.append(indices[is_known].astype(np.int32))
            values.append(np.broadcast_to(template.values, len(indices))[is_known].astype(np.float32))
        cells = (np.concatenate(rows), np.concatenate(columns))
        return sp.csr_array((np.concatenate(values), cells), shape=(len(passage.lines), len(vocabulary)))

    def _templates(self, passage: Passage) -> Iterator[_Template]:
        """Yield every template, with names that no other has."""
        text = _Text(passage)
        groups = [_spelling(text), self._frequency(text), *(_matches(passage, text, each) for each in self._lists)]
        templates = (template for group in groups for template in group)
        for number, template in enumerate(templates):
            yield template._replace(names=salted(_as_names(template.names), number))

    def _frequency(self, text: "_Text") -> Iterator[_Template]:
        """Yield how common each word is in the language, in the logs and in each list."""
        ids = word_ids(text.words)
        zipf = self._evidence.word_frequencies.of(ids)
        band = np.round(zipf)
        yield text.feature(np.round(2 * zipf))
        yield text.feature(band, text.shape)
        yield text.feature(text.at(band, -1), text.at(text.shape, -1), text.gap_before)
        yield text.feature(text.at(band, 1), text.at(text.shape, 1), text.gap_after)

        log_words = self._evidence.log_words
        uses = np.maximum(log_words.count(ids), 1)
        zipf_in_the_logs = np.log10(uses / max(log_words.total, 1)) + ZIPF_OF_ALL_WORDS
        yield text.feature(np.round(np.clip(zipf_in_the_logs - zipf, -2, 4)), np.minimum(uses, 3))

        for counts in self._list_words:
            entries = gather(counts.counts, find(counts.word_ids, ids))
            yield text.feature(np.round(np.log2(entries + 1) / 2))
            # High for a word such as a first name, which many entries have although the language seldom does.
            typicality = np.clip(np.log10(entries + 1) - (zipf - 3) / 2, -1.5, 1.5)
            listed = np.flatnonzero(entries)
            yield _Template(listed, np.zeros(len(listed)), typicality[listed])


class _Text:
    """A passage's tokens as they are written. Each array has a hash for each token."""

    def __init__(self, passage: Passage) -> None:
        batch = passage.batch
        self._tokens = passage.tokens.start
        self._line_starts = batch.offsets[passage.lines]
        self._line_ends = batch.offsets[passage.lines + 1]
        self.words = batch.tokens().words

        written = batch.written(passage.tokens)
        self.forms = written.unique(maintain_order=True)
        self._form_indices = written.replace_strict(self.forms, np.arange(len(self.forms))).to_numpy()
        shapes = self.forms
        for pattern, symbol in _SHAPE_RULES.items():
            shapes = shapes.str.replace_all(pattern, symbol)
        self.shape = self.by_form(shapes)

        # Spaces are left out, as those of a CoNLL file are only guessed.
        starts, ends = passage.characters
        is_first = self._tokens == self._line_starts
        is_last = self._tokens == self._line_ends - 1
        texts = batch.texts.to_list()
        before = _marks(texts, passage.lines, np.where(is_first, 0, np.roll(ends, 1)), starts)
        after = _marks(texts, passage.lines, ends, np.where(is_last, 2**31, np.roll(starts, -1)))
        self.gap_before = _combine(hash_texts(before.str.tail(2)), is_first, batch.flags[:-1] & JOINED)
        self.gap_after = _combine(hash_texts(after.str.head(2)), is_last, batch.flags[1:] & JOINED)

    def by_form(self, values: pl.Series) -> Array:
        """Return a hash for each token, given a value for each of `forms`."""
        return hash_texts(values.cast(pl.String))[self._form_indices]

    def at(self, values: Array, distance: int) -> Array:
        """Return the value of the token that is so far after each."""
        others = self._tokens + distance
        is_in_line = (others >= self._line_starts) & (others < self._line_ends)
        return np.where(is_in_line, _as_names(values).take(others, mode="clip"), _BEYOND_THE_LINE)

    def feature(self, *parts: Array) -> _Template:
        """Return the template that gives each token one feature, named by all the parts together."""
        return _Template(self._tokens, _combine(*parts))


def _spelling(text: _Text) -> Iterator[_Template]:
    """Yield the words, shapes, affixes and punctuation at each token and around it."""
    word, shape, at = text.words, text.shape, text.at
    yield text.feature(np.zeros(len(word)))
    for distance in range(-2, 3):
        yield text.feature(at(word, distance))
        yield text.feature(at(shape, distance))
    for distance in range(-2, 2):
        yield text.feature(at(word, distance), at(word, distance + 1))
    yield text.feature(at(shape, -1), shape, at(shape, 1))

    lower_case = text.forms.str.to_lowercase()
    ending = text.by_form(lower_case.str.tail(2))
    yield text.feature(ending)
    yield text.feature(text.by_form(lower_case.str.tail(3)))
    yield text.feature(text.by_form(lower_case.str.tail(4)))
    yield text.feature(text.by_form(lower_case.str.head(3)))
    yield text.feature(text.by_form((lower_case.str.len_chars() // 2).clip(0, 7)), shape)

    for side, gap in ((-1, text.gap_before), (1, text.gap_after)):
        yield text.feature(gap)
        yield text.feature(gap, shape)
        yield text.feature(gap, shape, at(shape, side))
        yield text.feature(at(gap, side))
        yield text.feature(at(ending, side))
        far_words = np.concatenate([at(word, side * distance) for distance in _FAR_DISTANCES])
        yield _Template(np.tile(np.arange(len(word)), len(_FAR_DISTANCES)), far_words, _FAR_VALUE)


def _matches(passage: Passage, text: _Text, matched: MatchedOdds) -> Iterator[_Template]:
    """Yield each token's position in a list's mentions, and then in its matches inside longer ones, with their fit."""
    indices = find(matched.keys, passage.matches.phrase)
    for is_wanted in (passage.is_mention, ~passage.is_mention):
        own = np.flatnonzero(is_wanted & (indices >= 0))
        spans = passage.matches.take(own)
        tokens = ranges(spans.start, spans.length)
        positions = positions_in(spans.length)
        odds = np.repeat(matched.odds[indices[own]], spans.length)
        yield _Template(tokens, positions)
        yield _Template(tokens, positions, 2 * sigmoid(odds))
        yield _Template(tokens, positions, np.clip(odds, -6, 4) / 2)
        yield _Template(tokens, _combine(positions, text.shape[tokens]))


def _best_of(lists: list[MatchedOdds]) -> MatchedOdds:
    """Return several lists as one, in which each key has its highest odds."""
    keys, odds = (np.concatenate(arrays) for arrays in zip(*lists, strict=True))
    order = np.lexsort((-odds, keys))
    best = order[run_starts(keys[order])]
    return MatchedOdds(keys[best], odds[best])


def _marks(texts: list[str], lines: Array, starts: Array, ends: Array) -> pl.Series:
    """Return some characters of each of these lines, without the spaces among them."""
    bounds = zip(lines.tolist(), starts.tolist(), ends.tolist(), strict=True)
    gaps = pl.Series([texts[line][start:end] for line, start, end in bounds], dtype=pl.String)
    return gaps.str.replace_all(r"\s", "")


def _combine(*parts: Array) -> Array:
    names = np.zeros(len(parts[0]), np.uint64)
    for part in parts:
        names = mix(salted(names, 0) + _as_names(part))
    return names


def _as_names(values: Array) -> Array:
    """Return hashes as they are, and whole numbers of any type or sign as 64 bits."""
    return values if values.dtype == np.uint64 else values.astype(np.int64).view(np.uint64)
