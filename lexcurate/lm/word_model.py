"""A model whose tokens are the words of the text, which is any model that was trained without a lexicon."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, Corpus, encode, ids_by_word
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.sampling import Prefixes, draw_sentences
from lexcurate.lm.scorer import log_probabilities
from lexcurate.lm.scores import ScoredText, unknown_words_of
from lexcurate.lm.spelling import UnknownWords
from lexcurate.lm.token_model import Histories, TokenModel


class WordModel:
    """What `LanguageModel` asks of a model file, once the arguments are checked."""

    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._matrix = TokenModel(file)
        self.words = file.words()
        """The vocabulary, in order of id."""
        self.reads_across_sentences = file.description["summary"]["across_sentences"]

    @functools.cached_property
    def word_ids(self) -> dict[str, int]:
        return ids_by_word(self.words)

    def score(self, lines: Iterable[str], progress: Progress, first_line: int = 1) -> ScoredText:
        """Score a text in which all unknown words are one outcome. Its lines are numbered from `first_line`."""
        corpus = self._encode(lines, first_line)
        return ScoredText(corpus, log_probabilities(self._file, corpus, progress))

    def score_with_spelling(self, lines: list[str], progress: Progress, first_line: int = 1) -> ScoredText:
        """Score a text in which an unknown word costs being unknown, and then being that word."""
        scored = self.score(lines, progress, first_line)
        is_unknown = scored.corpus.is_unknown
        if is_unknown.any():
            scored.logs[is_unknown] += self._unknown_words.log_probabilities(unknown_words_of(lines, scored.corpus))
        return scored

    def next_word(self, earlier_lines: list[str], words: list[str]) -> Array:
        """Return the probability of each word id after the first `words` of a sentence."""
        # With a word more, even a sentence that has none yet is no blank line. That word's history is the one wanted.
        corpus = self._encode([*earlier_lines, " ".join([*words, "next"])])
        return self._matrix.distribution(self._matrix.history_at(corpus, len(corpus.tokens) - 2))

    def sample(self, count: int, most_words: int, random: np.random.RandomState) -> list[str]:
        """Return sentences of known words, each with at least one."""
        sentences = draw_sentences(self._prefix_starter(random), count, most_words)
        return [" ".join(self.words[word - FIRST_WORD] for word in words) for words in sentences]

    def _prefix_starter(self, random: np.random.RandomState) -> Callable[[int], Prefixes]:
        draw_tokens = self._matrix.drawer(random)
        return lambda count: _WordPrefixes(self._matrix.sentence_starts(count), draw_tokens)

    def _encode(self, lines: Iterable[str], first_line: int = 1) -> Corpus:
        corpus = encode(lines, self.word_ids, self.reads_across_sentences)
        return replace(corpus, lines=corpus.lines + (first_line - 1))

    @functools.cached_property
    def _unknown_words(self) -> UnknownWords:
        """Model files hold no model of spelling, since their words are all that it needs."""
        return UnknownWords(self._file.words())


@dataclass(frozen=True)
class _WordPrefixes:
    """`Prefixes` that are simply histories."""

    histories: Histories
    draw_tokens: Callable[[Histories], Array]

    def draw(self, sentences: Array) -> Array:
        return self.draw_tokens(self.histories[sentences])

    def extended(self, sentences: Array, words: Array) -> "_WordPrefixes":
        return _WordPrefixes(self.histories[sentences].followed_by(words), self.draw_tokens)
