"""A few decisions cannot overturn the evidence of the logs, whatever the regression makes of them."""

import numpy as np
import pytest

from lexcurate.algorithms.arrays import logit, sigmoid
from lexcurate.ranking.order.restraint import restrained
from lexcurate.ranking.reviewer import fit_given_lines, fit_given_verdicts

CHANCE = np.random.default_rng(0)
COUNT = (20_000 / np.arange(1, 10_001)).astype(int)
ODDS = logit(CHANCE.uniform(0.01, 0.99, len(COUNT)))


def matches_crossing(cut, corrections):
    return COUNT[(sigmoid(ODDS) >= cut) != (sigmoid(ODDS + corrections) >= cut)].sum()


@pytest.mark.parametrize("cut", [0.15, 0.37, 0.7])
@pytest.mark.parametrize("size", [-6, -1, 1, 6])
def test_seven_decisions_carry_few_matches_across_any_cut(cut, size):
    corrections = size * np.ones(len(COUNT))
    assert matches_crossing(cut, corrections) > 3000
    assert 0 < matches_crossing(cut, restrained(corrections, ODDS, COUNT, 7, 7)) < 500


def test_a_much_matched_entry_moves_only_for_many_decisions():
    count, odds, correction = np.array([500]), np.array([-2.0]), np.array([3.0])
    moves = [restrained(correction, odds, count, decisions, 0)[0] for decisions in (7, 100, 1000)]
    assert moves == pytest.approx([0, 1.5, 2.85], abs=0.01)


def test_rejections_lend_no_weight_to_an_acceptance():
    corrections = CHANCE.normal(size=len(COUNT))
    alone = restrained(corrections, ODDS, COUNT, 1, 0)
    among_rejections = restrained(corrections, ODDS, COUNT, 1, 300)
    assert alone.min() == 0 > among_rejections.min()
    assert np.maximum(among_rejections, 0).tolist() == alone.tolist()


def test_an_acceptance_leaves_a_low_fit_in_doubt_and_a_rejection_a_middling_one_not():
    after = fit_given_verdicts(np.array([0.05, 0.5]), np.array([True, False]))
    assert after == pytest.approx([0.0475 / (0.0475 + 0.095), 0.025 / (0.025 + 0.45)])


def test_a_line_says_more_of_a_rare_text_than_of_a_common_one():
    after = fit_given_lines(np.full(3, 0.1), np.array([0, 1, 10_000]), np.ones(3), np.zeros(3))
    assert after == pytest.approx([0.55, 0.55, 11 / 101])
