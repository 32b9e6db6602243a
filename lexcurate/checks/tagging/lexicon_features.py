"""The features that a lexicon gives the words of the corpus: which list matches each word, and where in the match."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.phrases import Spans
from lexcurate.checks.tagging.corpus import LabelledCorpus
from lexcurate.evidence.aliases import ListAliases
from lexcurate.ranking.shipped_texts import ShippedTexts
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import find_spans

LexiconFeatures = frozenset[tuple[int, str]]
"""Pairs of a word index and the name of a feature. This is all that the tagger sees of a lexicon."""


@dataclass(frozen=True)
class RankedMatches:
    """One list's matches in the corpus, from which the features of any cut of its ranking follow."""

    list_name: str
    spans: Spans
    """These are counted in words of the corpus, and not in tokens."""
    positions: Array
    """For each span, the position in the ranking of the best entry that matches it."""

    def features(self, bin_ends: list[int]) -> LexiconFeatures:
        """Return the features of the entries up to the last bin's end: for the list, and for each bin if it has any."""
        is_kept = self.positions < bin_ends[-1]
        spans = self.spans.take(is_kept)
        bins = np.searchsorted(bin_ends, self.positions[is_kept], side="right")

        features: set[tuple[int, str]] = set()
        for start, length, bin_number in zip(spans.start.tolist(), spans.length.tolist(), bins.tolist(), strict=True):
            parts = ("all", bin_number) if len(bin_ends) > 1 else ("all",)
            for word_index, role in enumerate(_roles(length), start):
                features.update((word_index, f"list={self.list_name}/{part}/{role}") for part in parts)
        return frozenset(features)


def _roles(length: int) -> str:
    """Return a letter for each word of a match: the Unit that is all of it, or its Beginning, Inside and Last."""
    if length == 1:
        return "U"
    return "B" + "I" * (length - 2) + "L"


class CorpusMatcher:
    """A matcher of lists in the corpus. The lists stay on disk, and each is searched once for all its rankings."""

    def __init__(self, corpus: LabelledCorpus) -> None:
        self._word_tokens = corpus.word_tokens
        self._batch = TextBatch(pl.Series([sentence.text for sentence in corpus.sentences], dtype=pl.String))
        self._spans_by_list: dict[ListAliases, Spans] = {}

    def find(self, texts: ShippedTexts) -> RankedMatches:
        """Return all the matches of one ranked list, nested ones too, by its names and the aliases that ship."""
        ranked = texts.ranked
        aliases = texts.evidence.aliases[ranked.name]
        if aliases not in self._spans_by_list:
            self._spans_by_list[aliases] = self._in_whole_words(find_spans(self._batch, [texts.key_set]))
        spans = self._spans_by_list[aliases]

        keys, key_of_span = np.unique(spans.phrase, return_inverse=True)
        key_indices, rows = ranked.store.rows_with(keys)
        shipped = texts.aliases_with(keys).filter("ships")
        key_indices = np.concatenate([key_indices, np.searchsorted(keys, shipped["key"].to_numpy())])
        rows = np.concatenate([rows, shipped["row"].to_numpy()])

        positions = np.full(len(keys), ranked.total)
        np.minimum.at(positions, key_indices, ranked.order.position_of(rows))
        positions = positions[key_of_span]
        return RankedMatches(ranked.name, spans, positions)

    def _in_whole_words(self, spans: Spans) -> Spans:
        """Count the spans in words, and drop those that split a word: "new-york" matches New York, but not York.

        No token reaches across a space, so the tokens of the sentences are those of their words, end to end.
        """
        words = self._word_tokens
        ends = spans.start + spans.length
        first_words = words.text_of(spans.start)
        last_words = words.text_of(ends - 1)
        is_whole = (words.offsets[first_words] == spans.start) & (words.offsets[last_words + 1] == ends)
        return Spans.of_whole_words(first_words, last_words - first_words + 1, spans.phrase).take(is_whole)
