"""Mixing this model's probabilities with another model's."""

import math
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.lm.corpus import lines_of

Scores = str | os.PathLike[str] | Iterable[float]
"""A log probability for each token and sentence end, or a file of them, separated by white space."""

_ROUNDING = 1e-4


def natural_logs(scores: Scores, base: float, tokens: int) -> Array:
    if not 1 < base < math.inf:
        raise LexcurateError("The base of the logarithms must be above 1, such as 10 or 2.")
    if isinstance(scores, str | os.PathLike):
        name, logs = f"{scores}:", _read_scores(Path(scores))
    else:
        name, logs = "The other model", np.fromiter(scores, np.float64)
    if len(logs) != tokens:
        raise LexcurateError(f"{name} has {len(logs):,} scores for {tokens:,} tokens. Count each sentence's end too.")
    if not (logs <= _ROUNDING).all():
        raise LexcurateError(f"{name} has scores that are not log probabilities, which are zero or less.")
    return logs * math.log(base)


def mixed(own: Array, other: Array, weight: float) -> Array:
    """The log of weight · P_own + (1 − weight) · P_other."""
    return np.logaddexp(own + math.log(weight), other + math.log1p(-weight))


def best_weight(own: Array, other: Array) -> float:
    """The likelihood is concave in the weight, and rises while the model's mean responsibility exceeds it."""
    low, high = 0.0, 1.0
    for _ in range(24):
        weight = (low + high) / 2
        rising = np.exp(own - mixed(own, other, weight)).mean() > 1
        low, high = (weight, high) if rising else (low, weight)
    return (low + high) / 2


def _read_scores(path: Path) -> Array:
    scores: list[float] = []
    for number, line in enumerate(lines_of(path, "utf-8"), 1):
        try:
            scores.extend(map(float, line.split()))
        except ValueError:
            raise error_at(path, number, "is not a row of numbers. Give a log probability for each token.") from None
    return np.array(scores)
