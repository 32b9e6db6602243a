"""A model whose tokens are the words of the text, which is any model that was trained without a lexicon."""

import functools
from collections.abc import Iterable

from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import encode, ids_by_word
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.scorer import log_probabilities
from lexcurate.lm.scores import ScoredText, unknown_words_of
from lexcurate.lm.spelling import UnknownWords


class WordModel:
    """What `LanguageModel` asks of a model file, once the arguments are checked."""

    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self.word_ids = ids_by_word(file.words())

    def score(self, lines: Iterable[str], progress: Progress) -> ScoredText:
        """Score a text in which all unknown words are one outcome."""
        corpus = encode(lines, self.word_ids, self._file.description["summary"]["across_sentences"])
        return ScoredText(corpus, log_probabilities(self._file, corpus, progress))

    def score_with_spelling(self, lines: list[str], progress: Progress) -> ScoredText:
        """Score a text in which an unknown word costs being unknown, and then being that word."""
        scored = self.score(lines, progress)
        is_unknown = scored.corpus.is_unknown
        if is_unknown.any():
            scored.logs[is_unknown] += self._unknown_words.log_probabilities(unknown_words_of(lines, scored.corpus))
        return scored

    @functools.cached_property
    def _unknown_words(self) -> UnknownWords:
        """Model files hold no model of spelling, since their words are all that it needs."""
        return UnknownWords(self._file.words())
