"""`LanguageModel`: the public API for training an SNM language model, and for scoring text with one."""

import functools
import inspect
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.core.arguments import Parameters, Result, checks_arguments
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.progress import Progress, silent
from lexcurate.core.settings import Settings
from lexcurate.lm.corpus import Corpus, encode, ids_by_word, lines_of
from lexcurate.lm.interpolation import Scores, best_weight, mixture_logs, natural_logs
from lexcurate.lm.model_file import ModelFile, open_model
from lexcurate.lm.options import DEFAULT_PENALTY, DEFAULT_TABLE_SIZE, TrainingOptions
from lexcurate.lm.templates import parse_templates

PathLike = str | os.PathLike[str]
Lines = Iterable[str] | os.PathLike[str]
"""Sentences, or the `Path` of a file of them. A blank one is not scored, and ends a document."""

_LARGEST_ENTROPY = 700
"""A little above this, in nats, the perplexity overflows a float."""


def _checks_scoring_arguments(method: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Apply `checks_arguments`, with a message of its own for a string as `Lines`, which is the likeliest mistake."""
    signature = inspect.signature(method)
    checked_method = checks_arguments(method)

    @functools.wraps(method)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            if isinstance(value, str) and signature.parameters[name].annotation == Lines:
                raise LexcurateError("Give a list of sentences, or a pathlib.Path to a file of them, not one string.")
        return checked_method(*args, **kwargs)

    return checked


class LanguageModel:
    """A Sparse Non-negative Matrix language model, read from its file by memory map. Get one by `train` or `load`."""

    @checks_arguments
    def __init__(self, file: ModelFile) -> None:
        self._file = file

    @classmethod
    @checks_arguments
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
        memory: float | None = None,
        scheduler: str | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> "LanguageModel":
        """Train on files with a sentence on each line, write the model to `path`, and load it.

        - `features` names presets and templates, separated by commas.
        - `held_out` is a text to fit the adjustment on. Without it, the fit leaves one out.
        - `across_sentences` lets features reach back to the start of the document.
        - `corpus_tags` also counts each file apart, and learns how to weigh them.
        - `classes` makes the model hierarchical: it predicts one of so many word clusters first.
        - `table_size` is the number of hashed weights, and `penalty` the L2 penalty of held-out training.
        - `memory` is the most that the process may hold, in bytes: by default 2 GiB more than it holds already.
        - `scheduler` is the address of a Dask scheduler to count on.
        """
        # NumPy's scalars become plain ones, since the options go into JSON and into the kernels.
        options = TrainingOptions(
            texts=_text_paths([texts] if isinstance(texts, str | os.PathLike) else list(texts)),
            held_out=None if held_out is None else Path(held_out),
            features=features,
            templates=parse_templates(features),
            across_sentences=bool(across_sentences),
            corpus_tags=bool(corpus_tags),
            classes=None if classes is None else int(classes),
            table_size=int(table_size),
            penalty=float(penalty),
            memory_limit=memory,
            scheduler=scheduler,
            encoding=_check_encoding(encoding),
        )
        options.check(Path(path))
        from lexcurate.lm.training.pipeline import train_model  # Needs Numba, which is slow to load.

        with system_errors_explained():
            train_model(options, Path(path), progress)
        return cls.load(path)

    @classmethod
    @checks_arguments
    def load(cls, path: PathLike) -> "LanguageModel":
        """Open a model file that `train` wrote."""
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

    @_checks_scoring_arguments
    def token_scores(
        self, lines: Lines, *, encoding: str | None = "utf-8", progress: Progress = silent
    ) -> pl.DataFrame:
        """Return a row for each token and sentence end: `line` (from 1), `token` (null at an end), `logprob`, `oov`."""
        sentences = list(_read_lines(lines, encoding))
        corpus, logs = self._score_tokens(sentences, progress)

        tokens: list[str | None] = []
        for sentence in sentences:
            if words := sentence.split():
                tokens.extend(words)
                tokens.append(None)
        columns = {
            "line": np.repeat(corpus.lines, corpus.lengths),
            "token": pl.Series(tokens, dtype=pl.String),
            "logprob": logs,
            "oov": corpus.is_unknown,
        }
        return pl.DataFrame(columns)

    @_checks_scoring_arguments
    def sentence_scores(
        self, lines: Lines, *, encoding: str | None = "utf-8", progress: Progress = silent
    ) -> pl.DataFrame:
        """Return a row for each sentence: `line`, `tokens`, `oov`, `logprob` and `perplexity`."""
        corpus, logs = self._score_tokens(_read_lines(lines, encoding), progress)
        offsets = offsets_of(corpus.lengths)
        sentence_logs = reduce_segments(np.add, logs, offsets)
        columns = {
            "line": corpus.lines,
            "tokens": corpus.lengths.astype(np.int64),
            "oov": reduce_segments(np.add, corpus.is_unknown.astype(np.int64), offsets),
            "logprob": sentence_logs,
            "perplexity": np.exp(-sentence_logs / corpus.lengths),
        }
        return pl.DataFrame(columns)

    @_checks_scoring_arguments
    def score(self, lines: Lines, *, encoding: str | None = "utf-8", progress: Progress = silent) -> dict[str, Any]:
        """Return the whole text's `perplexity`, `perplexity_without_oov`, `logprob`, `tokens`, `oov`, `sentences`."""
        corpus, logs = self._score_tokens(_read_lines(lines, encoding), progress)
        return _totals(corpus, logs)

    @_checks_scoring_arguments
    def interpolate(
        self,
        lines: Lines,
        scores: Scores,
        *,
        held_out: Lines,
        held_out_scores: Scores,
        base: float = math.e,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """Return what `score` does, for a mixture with the model that gave `scores`: log probabilities in `base`.

        The result also has this model's `weight`, fitted on `held_out`, and `own_perplexity` and `other_perplexity`.
        """
        corpus, own_logs = self._score_tokens(_read_lines(held_out, encoding, "held_out"), progress)
        _require_words(corpus, "The held-out text")
        other_logs = natural_logs(held_out_scores, base, corpus.size, "held_out_scores")
        weight = best_weight(own_logs, other_logs)

        corpus, own_logs = self._score_tokens(_read_lines(lines, encoding), progress)
        other_logs = natural_logs(scores, base, corpus.size, "scores")
        return {
            **_totals(corpus, mixture_logs(own_logs, other_logs, weight)),
            "weight": weight,
            "own_perplexity": _perplexity(own_logs),
            "other_perplexity": _perplexity(other_logs),
        }

    @functools.cached_property
    def _vocabulary(self) -> dict[str, int]:
        return ids_by_word(self._file.words())

    def _score_tokens(self, lines: Iterable[str], progress: Progress) -> tuple[Corpus, Array]:
        """Return the lines as a corpus, and the natural log probability of each of its predictions."""
        from lexcurate.lm.scorer import log_probabilities  # Needs Numba, which is slow to load.

        corpus = encode(lines, self._vocabulary, self.summary["across_sentences"])
        return corpus, log_probabilities(self._file, corpus, progress)


@checks_arguments
def _text_paths(texts: Sequence[PathLike]) -> list[Path]:
    """Return the paths. What a generator yields can be checked only here, once it is a list."""
    return [Path(text) for text in texts]


def _read_lines(lines: Lines, encoding: str | None, argument: str = "lines") -> Iterator[str]:
    """Yield the lines of a file, or those given, which are checked one by one since they may come from a generator."""
    if isinstance(lines, os.PathLike):
        with system_errors_explained():
            yield from lines_of(Path(lines), _check_encoding(encoding))
        return

    for line in lines:
        if not isinstance(line, str):
            given = "None" if line is None else type(line).__name__
            raise LexcurateError(f"Each item of {argument} must be a string, not {given}.")
        yield line


def _check_encoding(encoding: str | None) -> str:
    """Return the encoding, or refuse it, as the workspace's setting of that name would."""
    return Settings().updated({"encoding": encoding}).encoding


def _require_words(corpus: Corpus, name: str) -> None:
    if not corpus.size:
        raise LexcurateError(f"{name} has no words. Give text with one sentence on each line.")


def _totals(corpus: Corpus, logs: Array) -> dict[str, Any]:
    _require_words(corpus, "The text to score")
    is_unknown = corpus.is_unknown
    return {
        "perplexity": _perplexity(logs),
        "perplexity_without_oov": _perplexity(logs[~is_unknown]),
        "logprob": float(logs.sum()),
        "tokens": corpus.size,
        "oov": int(is_unknown.sum()),
        "sentences": len(corpus.lengths),
    }


def _perplexity(logs: Array) -> float | None:
    """Return the perplexity, or None for infinity, which JSON cannot say. Another model may rule a token out."""
    entropy = -float(logs.mean())
    return math.exp(entropy) if entropy < _LARGEST_ENTROPY else None
