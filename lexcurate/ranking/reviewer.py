"""What a reviewer's answers say about a text's matches.

An acceptance says "this is a real member, so keep it". That is weaker than "its matches are right": "Stay" is a real
song, and nearly all its matches are the verb. A rejection is plainer, and a line verdict is about the matches alone.
"""

from typing import TypeVar

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array

ACCEPTED_ANYWAY = 0.1
"""The share of the texts with mostly false matches that a reviewer is assumed to accept, as real names or by a slip."""
ACCEPTED_AT_WORST = 0.2
"""The same for advice and forecasts, in which trusting the reviewer too much would do harm."""
REJECTED_ANYWAY = 0.05
"""The share of those with mostly true matches that a reviewer is assumed to reject."""

_Numbers = TypeVar("_Numbers", Array, pl.Expr)


def fit_given_verdicts(fit: Array, is_accepted: Array, accepted_anyway: float = ACCEPTED_ANYWAY) -> Array:
    """Return the chance that each text's matches are true, by Bayes' rule, given its fit and its verdict."""
    if_true = np.where(is_accepted, 1 - REJECTED_ANYWAY, REJECTED_ANYWAY)
    if_false = np.where(is_accepted, accepted_anyway, 1 - accepted_anyway)
    return fit * if_true / (fit * if_true + (1 - fit) * if_false)


def fit_given_lines(fit: _Numbers, count: _Numbers, right: _Numbers, wrong: _Numbers) -> _Numbers:
    """Return the fit of texts that have had some of their log lines judged right or wrong.

    The earlier fit counts as √count lines. So one line says much of a rare text, and little of one with thousands.
    """
    earlier_lines = (count + (count == 0)) ** 0.5
    return (fit * earlier_lines + right) / (earlier_lines + right + wrong)
