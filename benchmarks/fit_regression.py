"""The regression that estimates one round of fit's weights from labelled matches."""

from typing import NamedTuple

import numpy as np
import scipy.optimize

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.ranking.fit.rounds import BIAS, MOST_LOG_ODDS, Weights
from lexcurate.ranking.fit.signals import SIGNALS, Question, Sign, SignalValues

PENALTY = 200.0
"""The L2 penalty on the weights of the standardised signals."""
BIAS_PENALTY = 1.0
LEAST_DEVIATION = 0.15
"""A signal that hardly varies is not scaled up as far as the others, or its weight would rest on a few entries."""
BOUNDS = {signal.name: (0, None) if signal.sign is Sign.FOR else (None, 0) for signal in SIGNALS}
MARGIN = 1e-9


class Rows(NamedTuple):
    """Matched keys, once for each list that holds them."""

    signals: SignalValues
    groups: Array
    """A number from 0 up, which the rows of one key share."""
    true_shares: Array
    weights: Array
    """0 for a row with no answer, which still competes for its key."""


class Design:
    """The standardised signals of one question, after a row of ones."""

    def __init__(self, question: Question, signals: SignalValues) -> None:
        self.names = [signal.name for signal in SIGNALS if question in signal.questions and signal.name in signals]
        size = len(next(iter(signals.values())))
        values = np.array([signals[name] for name in self.names], np.float64).reshape(-1, size)
        self._means = values.mean(axis=1)
        self._scales = np.maximum(values.std(axis=1), LEAST_DEVIATION)
        self.matrix = np.vstack([np.ones(size), (values - self._means[:, None]) / self._scales[:, None]])

    def weights(self, coefficients: Array) -> dict[str, float]:
        """Return the weights of the signals as the product computes them."""
        slopes = coefficients[1:] / self._scales
        weights = {BIAS: coefficients[0] - slopes @ self._means, **dict(zip(self.names, slopes, strict=True))}
        # Adding zero turns -0.0 into 0.0.
        return {name: round(float(weight), 2) + 0.0 for name, weight in weights.items()}


def regress(rows: Rows) -> Weights:
    """Return the weights that minimise the log loss of fit, as `rounds.weigh` computes it."""
    designs = [Design(question, rows.signals) for question in Question]
    names = [name for design in designs for name in (BIAS, *design.names)]
    penalties = np.array([BIAS_PENALTY if name == BIAS else PENALTY for name in names])
    cuts = np.cumsum([len(design.matrix) for design in designs])[:-1]

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        odds = [part @ design.matrix for part, design in zip(np.split(coefficients, cuts), designs, strict=True)]
        loss, slopes = _loss_and_slopes(rows, *odds)
        gradient = np.concatenate([design.matrix @ slope for design, slope in zip(designs, slopes, strict=True)])
        return loss + penalties @ coefficients**2 / 2, gradient + penalties * coefficients

    bounds = [BOUNDS.get(name, (None, None)) for name in names]
    best = scipy.optimize.minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds)
    parts = np.split(best.x, cuts)
    return {question: design.weights(part) for question, design, part in zip(Question, designs, parts, strict=True)}


def _loss_and_slopes(rows: Rows, name_odds: Array, whole_odds: Array, list_odds: Array) -> tuple[float, list[Array]]:
    """Return the log loss, and its derivative by each row's log odds in each question."""

    def group_sums(values: Array) -> Array:
        return np.bincount(rows.groups, values)[rows.groups]

    is_name, is_whole = sigmoid(name_odds), sigmoid(whole_odds)
    claims = np.exp(np.minimum(list_odds, MOST_LOG_ODDS))
    is_of_list = claims / (1 + group_sums(claims))
    fit = np.clip(is_name * is_whole * is_of_list, MARGIN, 1 - MARGIN)

    loss = -rows.weights @ (rows.true_shares * np.log(fit) + (1 - rows.true_shares) * np.log1p(-fit))
    by_log_fit = rows.weights * (fit - rows.true_shares) / (1 - fit)
    by_list_odds = by_log_fit - is_of_list * group_sums(by_log_fit)
    return float(loss), [by_log_fit * (1 - is_name), by_log_fit * (1 - is_whole), by_list_odds]
