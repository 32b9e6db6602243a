"""A mixture of this model's probabilities with another model's."""

import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.lm.corpus import lines_of
from lexcurate.lm.scores import ScoredText, perplexity, require_words, totals

Scores = str | os.PathLike[str] | Iterable[float | str]
"""A log probability for each token and sentence end, or a file of them, separated by white space."""

_LARGEST_LOG = 1e-4
"""Another program's rounding may leave a log probability this far above zero."""
_BISECTIONS = 24
"""So many halvings find the weight to seven decimal digits."""


def fit_weight(own: ScoredText, other_scores: Scores, base: float) -> float:
    """Return this model's weight in the mixture, given both models' scores of the held-out text."""
    require_words(own.corpus.size, "The held-out text")
    return best_weight(own.logs, natural_logs(other_scores, base, own.corpus.size, "held_out_scores"))


def mixture_totals(own: ScoredText, other_scores: Scores, base: float, weight: float) -> dict[str, Any]:
    """Return what `LanguageModel.interpolate` does, given both models' scores of the text."""
    other_logs = natural_logs(other_scores, base, own.corpus.size, "scores")
    return {
        **totals([ScoredText(own.corpus, mixture_logs(own.logs, other_logs, weight))]),
        "weight": weight,
        "own_perplexity": perplexity(own.logs),
        "other_perplexity": perplexity(other_logs),
    }


def natural_logs(scores: Scores, base: float, tokens: int, argument: str) -> Array:
    """Return another model's scores as natural logs, after checking that there is a log probability for each token.

    `argument` is what the caller named the scores.
    """
    if not 1 < base < math.inf:
        raise LexcurateError("The base of the logarithms must be above 1, such as 10 or 2.")
    if isinstance(scores, str | os.PathLike):
        name = f"{scores}:"
        logs = _read_scores(Path(scores))
    else:
        name = "The other model"
        try:
            logs = np.fromiter(scores, np.float64)
        except (TypeError, ValueError) as error:
            raise LexcurateError(f"Each item of {argument} must be a number.") from error

    if len(logs) != tokens:
        raise LexcurateError(f"{name} has {len(logs):,} scores for {tokens:,} tokens. Count each sentence's end too.")
    if not (logs <= _LARGEST_LOG).all():
        raise LexcurateError(f"{name} has scores that are not log probabilities, which are zero or less.")
    return logs * math.log(base)


def mixture_logs(own_logs: Array, other_logs: Array, weight: float) -> Array:
    """Return the log of weight · P_own + (1 − weight) · P_other for each token."""
    return np.logaddexp(own_logs + math.log(weight), other_logs + math.log1p(-weight))


def best_weight(own_logs: Array, other_logs: Array) -> float:
    """Return the weight of this model under which the mixture finds the tokens likeliest.

    The likelihood is concave in the weight, and rises while P_own / P_mixture averages over one. The bisection stands
    in for `scipy.optimize.bisect`, whose import took 0.7 s.
    """
    low = 0.0
    high = 1.0
    for _ in range(_BISECTIONS):
        weight = (low + high) / 2
        mean_ratio = np.exp(own_logs - mixture_logs(own_logs, other_logs, weight)).mean()
        if mean_ratio > 1:
            low = weight
        else:
            high = weight
    return (low + high) / 2


def _read_scores(path: Path) -> Array:
    scores: list[float] = []
    for number, line in enumerate(lines_of(path, "utf-8"), 1):
        try:
            scores.extend(map(float, line.split()))
        except ValueError:
            raise error_at(path, number, "is not a row of numbers. Give a log probability for each token.") from None
    return np.array(scores)
