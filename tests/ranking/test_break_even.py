"""The break-even fit and the greedy share of a budget, each against trying every choice."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.algorithms.apportion import take_greatest
from lexcurate.ranking.break_even import LEAST_F, LISTED_SHARE, best_expected_f, break_even_fit

KEYS = st.lists(st.tuples(st.floats(0.01, 1), st.integers(1, 1000)), min_size=1, max_size=7)


def expected_f(fit, count, is_kept, beta):
    true_matches = (fit * count)[is_kept].sum()
    if not true_matches:
        return 0
    precision = true_matches / count[is_kept].sum()
    recall = LISTED_SHARE * true_matches / (fit * count).sum()
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


@given(KEYS, st.sampled_from([0.5, 1, 2]))
def test_no_set_of_keys_beats_those_that_break_even(keys, beta):
    fit, count = map(np.array, zip(*keys, strict=True))
    subsets = itertools.product([False, True], repeat=len(keys))
    best = max(expected_f(fit, count, np.array(subset), beta) for subset in subsets)

    assert best_expected_f(fit, count, beta) == pytest.approx(best)
    if best >= LEAST_F:
        breaks_even = fit >= break_even_fit(fit, count, beta) - 1e-12
        assert expected_f(fit, count, breaks_even, beta) == pytest.approx(best)


def test_junk_does_not_break_even_for_want_of_anything_better():
    assert break_even_fit(np.array([0.1]), np.array([5000]), beta=1) > 0.1


STEPS = st.lists(st.tuples(st.integers(1, 3), st.integers(0, 5)), max_size=3)


@given(st.lists(STEPS, min_size=1, max_size=3), st.integers(0, 12))
def test_no_other_shares_are_worth_more_than_the_greatest(offers, amount):
    steps = [np.array(sorted(offer, key=lambda step: -step[1]), np.int64).reshape(-1, 2).T for offer in offers]
    units = [np.repeat(values, sizes) for sizes, values in steps]

    def worth(shares):
        return sum(values[:share].sum() for values, share in zip(units, shares, strict=True))

    all_shares = itertools.product(*(range(len(values) + 1) for values in units))
    shares = take_greatest(amount, [tuple(of_one) for of_one in steps])
    assert shares.sum() == min(amount, sum(map(len, units)))
    assert worth(shares) == max(worth(other) for other in all_shares if sum(other) <= amount)
