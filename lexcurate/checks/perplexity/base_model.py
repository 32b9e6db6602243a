"""The language model that knows no lexicon. Its vocabulary is open, since rare words are what lexicons are for."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.core.settings import Settings
from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import RAREST, WordFrequencies, share_of
from lexcurate.lm.model import LanguageModel
from lexcurate.lm.spelling import SpellingModel
from lexcurate.text.tokens import split_at_spaces

_RARE = "RARE"
"""This stands for every unknown word. Folded words are in lower case, so none can be mistaken for it."""
_LINE_END = ""
_SHARE_FROM_THE_LANGUAGE = 0.9
"""The weight of an unknown word's frequency in the language. The rest goes to the probability of its spelling."""
_LEAST_UNKNOWN_SHARE = 0.1
"""However common the known words are, at least this share of the language is taken to be unknown."""
_NEARLY_ZERO = 1e-300


def score_halves(scratch: Path, texts: Texts, word_frequencies: WordFrequencies | None, settings: Settings) -> Array:
    """Return the log probability of each word and line end of the check's text, under a model that has not read it.

    The `settings` give the memory limit and the scheduler.
    """
    lines = texts.check["words"]
    half_of_token = np.repeat(texts.halves, lines.list.len().to_numpy() + 1)
    log_probabilities = np.zeros(len(half_of_token))
    for half, training in enumerate(texts.training_lines()):
        with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
            model = BaseModel(Path(folder), training["words"], word_frequencies, settings)
            log_probabilities[half_of_token == half] = model.log_probabilities(lines.filter(texts.halves == half))
            del model  # Or its mapped pages would count against the next one's memory limit.
    return log_probabilities


class BaseModel:
    """An n-gram model of words, with a second one, of bytes, for the spelling of the words that it does not know."""

    def __init__(
        self, folder: Path, lines: pl.Series, word_frequencies: WordFrequencies | None, settings: Settings
    ) -> None:
        """Train on `lines`, which are lists of words. Words seen once stand in for those that will be unknown."""
        counts = lines.explode().alias("word").value_counts().sort("word")
        self._known = counts.filter(pl.col("count") > 1)["word"]
        self._word_frequencies = word_frequencies
        self._word_model = _train(folder / "words.snm", self._with_unknown_words_replaced(lines), settings)
        self._spelling_model = SpellingModel(counts["word"].to_list(), folder, settings.memory, settings.scheduler)

    def log_probabilities(self, lines: pl.Series) -> Array:
        """Return a value for each word and line end. An unknown word costs being unknown, and then being that word."""
        in_context = self._word_model.token_scores(self._with_unknown_words_replaced(lines))["logprob"]
        words = lines.list.concat(pl.Series([[_LINE_END]])).explode()
        is_unknown = ~words.is_in(self._known.implode()) & (words != _LINE_END)
        unknown = words.filter(is_unknown).unique().sort()
        if unknown.is_empty():
            return in_context.to_numpy()

        given_unknown = self._unknown_word_log_probabilities(unknown)
        of_the_word = words.replace_strict(unknown, given_unknown, default=0.0, return_dtype=pl.Float64)
        return (in_context + of_the_word).to_numpy()

    def _unknown_word_log_probabilities(self, words: pl.Series) -> Array:
        """Return log P(word | the word is unknown)."""
        by_spelling = self._spelling_model.log_probabilities(words.to_list())
        if self._word_frequencies is None:
            return by_spelling

        # Priced by its spelling alone, an ordinary word is so dear that any list of ordinary words would look useful.
        known_share = _shares_of_the_language(self._known, self._word_frequencies).sum()
        unknown_share = max(1 - known_share, _LEAST_UNKNOWN_SHARE)
        shares = _shares_of_the_language(words, self._word_frequencies)
        by_frequency = np.log(np.maximum(_SHARE_FROM_THE_LANGUAGE * shares / unknown_share, _NEARLY_ZERO))
        return np.logaddexp(by_frequency, np.log(1 - _SHARE_FROM_THE_LANGUAGE) + by_spelling)

    def _with_unknown_words_replaced(self, lines: pl.Series) -> pl.Series:
        word = pl.element()
        known_or_rare = pl.when(word.is_in(self._known.implode())).then(word).otherwise(pl.lit(_RARE))
        return lines.list.eval(known_or_rare).list.join(" ")


def _shares_of_the_language(words: pl.Series, word_frequencies: WordFrequencies) -> Array:
    """Return the share of running text that each word makes up, or 0 for one that the table lacks."""
    zipf = word_frequencies.of(word_ids(split_at_spaces(words).words)).astype(np.float64)
    return np.where(zipf > RAREST, share_of(zipf), 0)


def _train(path: Path, lines: Iterable[str], settings: Settings) -> LanguageModel:
    text = path.with_suffix(".txt")
    with text.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return LanguageModel.train(text, path, memory=settings.memory, scheduler=settings.scheduler)
