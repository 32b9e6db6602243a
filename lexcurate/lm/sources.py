"""The training text, and which parts of it each table counts."""

from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.snm.events import Text
from lexcurate.core.errors import LexcurateError
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, Corpus, read_training_text
from lexcurate.lm.matrix import POOLED, Factor, Table
from lexcurate.lm.recipe import SHORTEST_TEXT, Recipe


@dataclass(frozen=True)
class Sources:
    corpus: Corpus
    words: list[str]
    spans: Array  # The range of positions of each file.
    frequencies: Array  # Of each word.
    novel: Array  # The positions of the words that occur once.

    def span(self, source: int) -> tuple[int, int]:
        start, end = (1, len(self.corpus.tokens)) if source == POOLED else self.spans[source]
        return int(start), int(end)

    def sizes(self, tagged: bool) -> dict[int, int]:
        """The number of tokens in all the text and, if they are tagged, in each source."""
        sources = [POOLED, *range(len(self.spans))] if tagged else [POOLED]
        return {source: self.span(source)[1] - self.span(source)[0] for source in sources}

    def texts(self, factor: Factor, table: Table) -> list[Text]:
        return [factor.text(self.corpus, np.array([self.span(table.source)])), *self.novel_texts(factor, table)]

    def novel_texts(self, factor: Factor, table: Table, among: Array | None = None) -> list[Text]:
        """A word seen once would have been unknown without that line, so the empty context counts it as both."""
        if table.source != POOLED or table.keying.remote + table.keying.adjacent:
            return []
        novel = self.novel if among is None else self.novel[find(among, self.novel) >= 0]
        unknown = Factor(*(np.full_like(each, each[UNKNOWN]) for each in (factor.targets, factor.given)))
        return [unknown.text(self.corpus, np.stack([novel, novel + 1], axis=1))]


def read_sources(recipe: Recipe) -> Sources:
    corpus, words, spans = read_training_text(recipe.texts, recipe.encoding, recipe.across_sentences)
    if corpus.size < SHORTEST_TEXT:
        raise LexcurateError(f"The text is too short to train on: {corpus.size} tokens, of at least {SHORTEST_TEXT}.")
    frequencies = np.zeros(FIRST_WORD + len(words), np.int64)
    np.add.at(frequencies, corpus.tokens[1:], 1)
    novel = np.flatnonzero((frequencies == 1)[corpus.tokens] & (corpus.tokens >= FIRST_WORD))
    if not len(novel):
        novel = np.array([1])  # Even so, an unknown word must stay possible.
    frequencies[UNKNOWN] = len(novel)
    return Sources(corpus, words, spans, frequencies, novel)
