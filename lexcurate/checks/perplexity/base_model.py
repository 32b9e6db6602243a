"""The frozen base model. Its vocabulary is open, since rare words are exactly what lexicons are for."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.core.settings import Settings
from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import RAREST, WordFrequencies
from lexcurate.lm.model import LanguageModel
from lexcurate.text.tokens import split_at_spaces

_RARE = "RARE"  # Matched words are in lower case, so none can be this.
_FROM_THE_LANGUAGE = 0.9


def score_halves(
    scratch: Path, texts: Texts, word_frequencies: WordFrequencies | None, settings: Settings | None = None
) -> Array:
    """The log probability of each word and line end of the check's text, under a model that has not read it.

    The `settings` give the memory budget and the scheduler.
    """
    lines = texts.check["words"]
    halves = np.repeat(texts.halves, lines.list.len().to_numpy() + 1)
    scores = np.zeros(len(halves))
    for half, lesson in enumerate(texts.lessons()):
        with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
            model = BaseModel(Path(folder), lesson["words"], word_frequencies, settings or Settings())
            scores[halves == half] = model.log_probabilities(lines.filter(texts.halves == half))
            del model  # Or its mapped pages would count against the next one's budget.
    return scores


class BaseModel:
    def __init__(
        self, folder: Path, lines: pl.Series, word_frequencies: WordFrequencies | None, settings: Settings
    ) -> None:
        """`lines` are lists of words. Those seen once stand in for the words that the model will not know."""
        counts = lines.explode().alias("word").value_counts().sort("word")
        self._known, self._commonness = counts.filter(pl.col("count") > 1)["word"], word_frequencies
        self._words = _train(folder / "words.snm", _with_rare_words(lines, self._known), settings)
        self._spelling = _train(folder / "spelling.snm", _spelled(counts["word"]), settings)

    def log_probabilities(self, lines: pl.Series) -> Array:
        """An unknown word costs being unknown, and then being that word."""
        scores = self._words.token_scores(_with_rare_words(lines, self._known))["logprob"]
        words = lines.list.concat(pl.Series([[""]])).explode()
        unknown = words.filter(~words.is_in(self._known.implode()) & (words != "")).unique().sort()
        if not len(unknown):
            return scores.to_numpy()
        letters = self._spelling.token_scores(_spelled(unknown))["logprob"].to_numpy()
        costs = reduce_segments(np.add, letters, offsets_of(unknown.str.len_bytes().to_numpy() + 1))
        if self._commonness is not None:
            costs = _with_word_frequencies(costs, unknown, self._known, self._commonness)
        return (scores + words.replace_strict(unknown, costs, default=0.0, return_dtype=pl.Float64)).to_numpy()


def _with_word_frequencies(
    spelling: Array, words: pl.Series, known: pl.Series, word_frequencies: WordFrequencies
) -> Array:
    """Priced by its spelling alone, an ordinary word is so dear that any list of ordinary words would look useful."""

    def frequencies(of: pl.Series) -> Array:
        zipf = word_frequencies.of(word_ids(split_at_spaces(of).words)).astype(np.float64)
        return np.where(zipf > RAREST, 10 ** (zipf - 9), 0)

    left_over = max(1 - frequencies(known).sum(), 0.1)
    general = np.log(np.maximum(_FROM_THE_LANGUAGE * frequencies(words) / left_over, 1e-300))
    return np.logaddexp(general, np.log(1 - _FROM_THE_LANGUAGE) + spelling)


def _with_rare_words(lines: pl.Series, known: pl.Series) -> pl.Series:
    word = pl.element()
    return lines.list.eval(pl.when(word.is_in(known.implode())).then(word).otherwise(pl.lit(_RARE))).list.join(" ")


def _spelled(words: pl.Series) -> list[str]:
    return [word.encode().hex(" ") for word in words]


def _train(path: Path, lines: Iterable[str], settings: Settings) -> LanguageModel:
    text = path.with_suffix(".txt")
    with text.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return LanguageModel.train(text, path, memory=settings.memory, scheduler=settings.scheduler)
