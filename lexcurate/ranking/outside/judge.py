"""The weight of an outside judge's scores in each list, and the log odds that they add.

Only the order of the scores counts, so any scale will do: each is *standardised* to the normal deviate of its rank.
Suppose that the true entries' standard scores have a mean that is d higher than the false ones', with a variance of v
about either. Then a score z is evidence of (d / v) · (z - midpoint) in log odds.

No labels are needed to find d. Fit is the probability of being true, so the expected score rises by d from a fit of 0
to a fit of 1, and d is the slope of a regression of scores on fit. A judge gets no weight unless that slope is clearly
above 0. So a random judge changes nothing, and nor does one that is upside down.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, find, logit, sigmoid
from lexcurate.ranking.outside.token_features import MatchedOdds

_KNOTS = 400
_FEWEST_COMPARED = 5
_STANDARD_ERRORS = 2.5
"""A slope within so many of 0 may be chance."""
_SPREAD_OF_SLOPES = 0.5
"""How much one judge's slope is expected to differ from list to list. A short list leans on the others within this."""
_LEAST_VARIANCE_OF_FIT = 0.03
"""Where the other evidence hardly tells the entries apart, it cannot show that a judge tells them apart perfectly."""
_MOST_EXPLAINED = 0.6
"""At most this share of the scores' variance is put down to truth."""
_INDEPENDENCE = 0.7
"""A judge knows some of what fit has counted already, such as that a word is common. This much is taken to be new."""
_MOST_SHIFT = 5
_MOST_LIFT = 1.0
"""The most log odds that all the scored entries gain where fit looks too low. A judge that only repeats fit, by turning
down common words and passing all the rest, makes it look so too."""
_SUREST_FIT = 1e-6


@dataclass(frozen=True)
class Judge:
    """How to read the scores of one list. The fields are plain values, for JSON."""

    knots: list[float]
    """Some of the scores, ascending."""
    deviates: list[float]
    """The standard score of each."""
    compared: int
    """How many entries had both a score and a fit to compare it with."""
    agreement: float
    """The correlation of the two."""
    is_upside_down: bool
    """Whether they clearly disagree."""
    weight: float
    """The log odds that one standard deviation adds."""
    midpoint: float

    def standardise(self, scores: Array) -> Array:
        """Return the standard scores, with 0 for NaN, which is no score."""
        return np.nan_to_num(np.interp(scores, self.knots, self.deviates)) * ~np.isnan(scores)

    def shift(self, scores: Array) -> Array:
        """Return the log odds that each score adds."""
        shifts = self.weight * (self.standardise(scores) - self.midpoint) * ~np.isnan(scores)
        return np.clip(shifts, -_MOST_SHIFT, _MOST_SHIFT).astype(np.float32)


class _Estimate(NamedTuple):
    value: float
    variance: float

    @property
    def is_clear(self) -> bool:
        return self.value**2 > _STANDARD_ERRORS**2 * self.variance


class _Comparison:
    """The scores of some of a list's entries, beside their fit."""

    def __init__(self, scores: Array, fit: Array) -> None:
        self.knots, self.deviates = _normal_scale(scores)
        standard = np.interp(scores, self.knots, self.deviates)
        self.count = len(scores)
        self.mean = standard.mean()
        self.variance = standard.var()
        self.share_true = np.clip(fit.mean(), 0.01, 0.99)

        covariance = np.mean((standard - self.mean) * fit)
        self.correlation = covariance / max(np.sqrt(self.variance * fit.var()), 1e-12)
        spread = max(fit.var(), _LEAST_VARIANCE_OF_FIT)
        # The variance is the one under chance, which a few lucky entries cannot make small.
        by_chance = max(self.variance * fit.var(), 1e-12) / (self.count - 1)
        self.slope = _Estimate(covariance / spread, by_chance / spread**2)
        self.is_telling = bool(np.ptp(standard) > 0 and np.ptp(fit) > 1e-4)

    def judge(self, of_other_lists: list[_Estimate]) -> Judge:
        """Return the list's judge, given the slopes that the same judge has in the other lists."""
        slope = self.slope
        if of_other_lists:
            usual = _pool(of_other_lists)
            slope = _pool([slope, _Estimate(usual.value, usual.variance + _SPREAD_OF_SLOPES**2)])

        gap = 0.0
        if self.is_telling and self.slope.value > 0 and slope.value > 0 and slope.is_clear:
            gap = slope.value - _STANDARD_ERRORS**2 * slope.variance / slope.value
        variance_of_truth = self.share_true * (1 - self.share_true)
        gap = min(gap, np.sqrt(_MOST_EXPLAINED * self.variance / variance_of_truth))
        noise = self.variance - gap**2 * variance_of_truth
        weight = float(_INDEPENDENCE * gap / noise) if gap else 0.0
        return Judge(
            knots=self.knots.tolist(),
            deviates=self.deviates.tolist(),
            compared=self.count,
            agreement=float(self.correlation) if self.is_telling else 0.0,
            is_upside_down=bool(self.is_telling and self.slope.value < 0 and self.slope.is_clear),
            weight=weight,
            midpoint=self._midpoint(gap, weight),
        )

    def _midpoint(self, gap: float, weight: float) -> float:
        """Return the standard score that is halfway between the false entries' mean and the true ones'.

        Fit says what share of the entries is true, and so where the two means lie. If it is too low throughout, it puts
        the true entries' mean above the highest score, and even that score would hardly count for an entry. So both
        means are moved down, as far as the false entries' can go.
        """
        mean_of_false = self.mean - gap * self.share_true
        mean_of_true = mean_of_false + gap
        excess = min(mean_of_true - self.deviates[-1], mean_of_false - self.deviates[0])
        lowering = np.clip(excess, 0, _MOST_LIFT / weight) if weight else 0
        return float(mean_of_false + gap / 2 - lowering)


def weigh_judge(scores: Mapping[str, Array], odds: Mapping[str, Array]) -> dict[str, Judge]:
    """Return the judge of each list that has enough scores, given some entries' scores (or NaN) and log odds."""
    comparisons = {}
    for name, own_scores in scores.items():
        is_scored = ~np.isnan(own_scores)
        if is_scored.sum() >= _FEWEST_COMPARED:
            comparisons[name] = _Comparison(own_scores[is_scored], sigmoid(odds[name][is_scored].astype(np.float64)))

    slopes = {name: each.slope for name, each in comparisons.items() if each.is_telling}
    return {
        name: each.judge([slope for other, slope in slopes.items() if other != name])
        for name, each in comparisons.items()
    }


def add_shifts(lists: Mapping[str, MatchedOdds], shifts: Mapping[str, Array]) -> dict[str, Array]:
    """Return each list's log odds after some lists' shifts.

    A match is of one list at most. So by Bayes' rule, what a key gains in one list it loses in the others that hold it.
    """
    all_keys = distinct(np.concatenate([matched.keys for matched in lists.values()]))
    indices = {name: find(all_keys, matched.keys) for name, matched in lists.items()}
    total_before = np.zeros(len(all_keys))
    total_after = np.zeros(len(all_keys))
    is_shifted = np.zeros(len(all_keys), bool)
    raised = {}
    for name, matched in lists.items():
        chances = sigmoid(matched.odds.astype(np.float64))
        shift = shifts.get(name, np.zeros(len(chances)))
        raised[name] = chances * np.exp(shift)
        total_before[indices[name]] += chances
        total_after[indices[name]] += raised[name]
        is_shifted[indices[name]] |= shift != 0

    total_after += np.maximum(1 - total_before, _SUREST_FIT)
    odds = {}
    for name, matched in lists.items():
        shifted = logit(raised[name] / total_after[indices[name]], _SUREST_FIT)
        odds[name] = np.where(is_shifted[indices[name]], shifted, matched.odds).astype(np.float32)
    return odds


def _normal_scale(scores: Array) -> tuple[Array, Array]:
    """Return some of the scores and the normal deviate of each one's rank. Equal scores share their middle rank."""
    ordered = np.sort(scores)
    knots = distinct(ordered[np.linspace(0, len(ordered) - 1, _KNOTS).round().astype(np.int64)])
    shares_below = (np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, "right")) / (2 * len(ordered))
    return knots, np.array([NormalDist().inv_cdf(share) for share in shares_below])


def _pool(estimates: list[_Estimate]) -> _Estimate:
    """Return the mean of independent estimates, each weighted by its precision."""
    values, variances = np.array(estimates).T
    return _Estimate(float(np.average(values, weights=1 / variances)), float(1 / np.sum(1 / variances)))
