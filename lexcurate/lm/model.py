"""The language model's public face."""

import functools
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.progress import Progress, silent
from lexcurate.core.settings import Settings
from lexcurate.lm import interpolation
from lexcurate.lm.corpus import UNKNOWN, Corpus, encode, lines_of, vocabulary_of
from lexcurate.lm.model_file import ModelFile, open_model
from lexcurate.lm.options import DEFAULT_PENALTY, DEFAULT_TABLE_SIZE, Recipe
from lexcurate.lm.templates import parse_templates

PathLike = str | os.PathLike[str]
Lines = Iterable[str] | os.PathLike[str]
"""Sentences, or the `Path` of a file of them. A blank one is not scored, and ends a document."""


class LanguageModel:
    """A Sparse Non-negative Matrix language model, read from its file by memory map."""

    def __init__(self, file: ModelFile) -> None:
        self._file = file

    @classmethod
    def train(
        cls,
        texts: PathLike | Sequence[PathLike],
        path: PathLike,
        *,
        features: str = "snm5",
        held_out: PathLike | None = None,
        across_sentences: bool = False,
        corpus_tags: bool = False,
        classes: int | None = None,
        table_size: int = DEFAULT_TABLE_SIZE,
        penalty: float = DEFAULT_PENALTY,
        memory: int | None = None,
        scheduler: str | None = None,
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> "LanguageModel":
        """Train on files with a sentence on each line, write the model to `path`, and load it.

        The adjustment is fitted on `held_out` if it is given, and else by leaving one out. `corpus_tags` also counts
        each file apart, `classes` makes the model hierarchical, and `memory` is the most that the process may hold, in
        bytes: by default 2 GiB more than it holds now. `scheduler` is the address of a Dask scheduler to count on.
        """
        recipe = Recipe(
            texts=[Path(texts)] if isinstance(texts, str | os.PathLike) else [Path(text) for text in texts],
            held_out=None if held_out is None else Path(held_out),
            features=features,
            templates=parse_templates(features),
            across_sentences=across_sentences,
            corpus_tags=corpus_tags,
            classes=classes,
            table_size=table_size,
            penalty=penalty,
            memory=memory,
            scheduler=scheduler,
            encoding=_checked_encoding(encoding),
        )
        recipe.check(Path(path))
        from lexcurate.lm.training import train

        with system_errors_explained():
            train(recipe, Path(path), progress)
        return cls.load(path)

    @classmethod
    def load(cls, path: PathLike) -> "LanguageModel":
        with system_errors_explained():
            return cls(open_model(Path(path)))

    @property
    def summary(self) -> dict[str, Any]:
        """How the model was trained, and its size."""
        return dict(self._file.description["summary"])

    @property
    def words(self) -> list[str]:
        """The vocabulary, without the sentence end and the unknown word."""
        return list(self._vocabulary)

    def token_scores(self, lines: Lines, *, encoding: str = "utf-8", progress: Progress = silent) -> pl.DataFrame:
        """A row for each token and sentence end: `line` (from 1), `token` (null at an end), `logprob` and `oov`."""
        texts = list(_lines(lines, encoding))
        corpus, logs = self._scored(texts, progress)
        tokens = [token for text in texts if (words := text.split()) for token in (*words, None)]
        columns = {
            "line": np.repeat(corpus.lines, corpus.lengths),
            "token": pl.Series(tokens, dtype=pl.String),
            "logprob": logs,
            "oov": corpus.tokens[1:] == UNKNOWN,
        }
        return pl.DataFrame(columns)

    def sentence_scores(self, lines: Lines, *, encoding: str = "utf-8", progress: Progress = silent) -> pl.DataFrame:
        """A row for each sentence: `line`, `tokens`, `oov`, `logprob` and `perplexity`."""
        corpus, logs = self._scored(_lines(lines, encoding), progress)
        offsets, unknown = offsets_of(corpus.lengths), (corpus.tokens[1:] == UNKNOWN).astype(np.int64)
        totals = reduce_segments(np.add, logs, offsets)
        columns = {
            "line": corpus.lines,
            "tokens": corpus.lengths.astype(np.int64),
            "oov": reduce_segments(np.add, unknown, offsets),
            "logprob": totals,
            "perplexity": np.exp(-totals / corpus.lengths),
        }
        return pl.DataFrame(columns)

    def score(self, lines: Lines, *, encoding: str = "utf-8", progress: Progress = silent) -> dict[str, Any]:
        """`perplexity`, `perplexity_without_oov`, `logprob`, `tokens`, `oov` and `sentences`."""
        return _totals(*self._scored(_lines(lines, encoding), progress))

    def interpolate(
        self,
        lines: Lines,
        scores: interpolation.Scores,
        *,
        held_out: Lines,
        held_out_scores: interpolation.Scores,
        base: float = math.e,
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """What `score` gives, for a mixture with the model that gave `scores`: log probabilities in `base`.

        Adds this model's `weight`, fitted on `held_out`, and `own_perplexity` and `other_perplexity`.
        """
        corpus, own = self._scored(_lines(held_out, encoding), progress)
        _require_words(corpus, "The held-out text")
        weight = interpolation.best_weight(own, interpolation.natural_logs(held_out_scores, base, len(own)))
        corpus, own = self._scored(_lines(lines, encoding), progress)
        other = interpolation.natural_logs(scores, base, len(own))
        totals = _totals(corpus, interpolation.mixed(own, other, weight))
        return totals | {"weight": weight, "own_perplexity": _perplexity(own), "other_perplexity": _perplexity(other)}

    @functools.cached_property
    def _vocabulary(self) -> dict[str, int]:
        return vocabulary_of(self._file.array(self._file.description["words"], "u1").tobytes().decode().split("\n"))

    def _scored(self, lines: Iterable[str], progress: Progress) -> tuple[Corpus, Array]:
        from lexcurate.lm.scoring import log_probabilities

        corpus = encode(lines, self._vocabulary, self.summary["across_sentences"])
        return corpus, log_probabilities(self._file, corpus, progress)


def _lines(lines: Lines, encoding: str) -> Iterable[str]:
    if isinstance(lines, str):
        raise LexcurateError("Give a list of sentences, or a pathlib.Path to a file of them, not one string.")
    if isinstance(lines, os.PathLike):
        with system_errors_explained():
            yield from lines_of(Path(lines), _checked_encoding(encoding))
    else:
        yield from lines


def _checked_encoding(encoding: str) -> str:
    return Settings().updated({"encoding": encoding}).encoding


def _require_words(corpus: Corpus, name: str) -> None:
    if not corpus.size:
        raise LexcurateError(f"{name} has no words. Give text with one sentence on each line.")


def _totals(corpus: Corpus, logs: Array) -> dict[str, Any]:
    _require_words(corpus, "The text to score")
    known = corpus.tokens[1:] != UNKNOWN
    return {
        "perplexity": _perplexity(logs),
        "perplexity_without_oov": _perplexity(logs[known]),
        "logprob": float(logs.sum()),
        "tokens": corpus.size,
        "oov": int((~known).sum()),
        "sentences": len(corpus.lengths),
    }


def _perplexity(logs: Array) -> float | None:
    """None where it is infinite, as when another model rules out a token, which JSON could not say."""
    entropy = -float(logs.mean())
    return math.exp(entropy) if entropy < 700 else None
