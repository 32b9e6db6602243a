"""The regression behind fit's weights has the same model as the product."""

import numpy as np
import pytest

from benchmarks import fit_regression
from lexcurate.ranking.fit.matched_keys import MatchedKeys
from lexcurate.ranking.fit.rounds import weigh
from lexcurate.ranking.fit.signals import Question

WEIGHTS = {
    Question.NAME: {"bias": 0.5, "many letters": 2.0},
    Question.WHOLE: {"bias": 1.0, "runs on": -1.5},
    Question.LIST: {"bias": 0.3, "usual length": 1.0},
}


def test_it_recovers_the_weights_that_the_product_was_given():
    random = np.random.default_rng(0)
    keys = {"film": np.arange(300), "city": np.arange(200, 500)}
    names = ["many letters", "runs on", "usual length"]
    signals = {name: {signal: random.normal(size=300) for signal in names} for name in keys}
    lists = {name: MatchedKeys(keys[name], None, np.ones(300, bool), None, None, signals[name]) for name in keys}
    fit = weigh(signals, WEIGHTS, lists)

    rows = fit_regression.Rows(
        signals={signal: np.concatenate([signals[name][signal] for name in keys]) for signal in names},
        groups=np.concatenate(list(keys.values())),
        true_shares=np.concatenate(list(fit.values())),
        weights=np.full(600, 1e5),
    )
    for question, weights in fit_regression.regress(rows).items():
        assert weights == pytest.approx(WEIGHTS[question], abs=0.02)
