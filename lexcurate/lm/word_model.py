"""A model whose tokens are the words of the text, which is any model that was trained without a lexicon."""

import functools
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, Corpus, encode, ids_by_word
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.scorer import log_probabilities
from lexcurate.lm.scores import ScoredText, unknown_words_of
from lexcurate.lm.spelling import UnknownWords
from lexcurate.lm.token_model import TokenModel


class WordModel:
    """What `LanguageModel` asks of a model file, once the arguments are checked."""

    def __init__(self, file: ModelFile, folder: Path | None = None) -> None:
        """`folder` is where to train the model of spelling, if not in the system's temporary folder."""
        self._folder = folder
        self._file = file
        self._tokens = TokenModel(file)
        self.words = file.words()
        """The vocabulary, in order of id."""

    @functools.cached_property
    def word_ids(self) -> dict[str, int]:
        return ids_by_word(self.words)

    def score(self, lines: Iterable[str], progress: Progress) -> ScoredText:
        """Score a text in which all unknown words are one outcome."""
        corpus = self._encode(lines)
        return ScoredText(corpus, log_probabilities(self._file, corpus, progress))

    def score_with_spelling(self, lines: list[str], progress: Progress) -> ScoredText:
        """Score a text in which an unknown word costs being unknown, and then being that word."""
        scored = self.score(lines, progress)
        is_unknown = scored.corpus.is_unknown
        if is_unknown.any():
            scored.logs[is_unknown] += self._unknown_words.log_probabilities(unknown_words_of(lines, scored.corpus))
        return scored

    def next_word(self, earlier_lines: list[str], words: list[str]) -> Array:
        """Return the probability of each word id after the first `words` of a sentence."""
        # With a word more, even a sentence that has none yet is no blank line. That word's history is the one wanted.
        corpus = self._encode([*earlier_lines, " ".join([*words, "next"])])
        return self._tokens.distribution(self._tokens.history_at(corpus, len(corpus.tokens) - 2))

    def sample(self, count: int, most_words: int, random: np.random.RandomState) -> list[str]:
        """Return sentences of known words, each with at least one."""
        sentences = self._tokens.draw_sentences(count, most_words, random)
        return [" ".join(self.words[token - FIRST_WORD] for token in tokens) for tokens in sentences]

    def _encode(self, lines: Iterable[str]) -> Corpus:
        return encode(lines, self.word_ids, self._file.description["summary"]["across_sentences"])

    @functools.cached_property
    def _unknown_words(self) -> UnknownWords:
        """Model files hold no model of spelling, since their words are all that it needs."""
        return UnknownWords(self._file.words(), self._folder)
