"""The rounds that estimate fit without labels.

Fit is the product of the answers to three `Question`s, and each answer is a weighted sum of signals, in log odds:

    fit = P(it is a name) × P(it is the whole name) × P(it is of this list)

So no amount of evidence on one question makes up for a plain "no" to another. The lists that hold a key compete for the
last, with each other and with "none of them", so a key's fits add up to at most 1.

The first round answers from each entry by itself. Each later round compares every entry with the members so far.
"""

import json
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.ranking.fit.calibration import adapt_to_each_list, add_matches_to_come
from lexcurate.ranking.fit.context_counts import ContextCounts
from lexcurate.ranking.fit.context_signals import LABELS, ContextSignals
from lexcurate.ranking.fit.matched_keys import MatchedKeys, sum_over_lists
from lexcurate.ranking.fit.signals import ByList, Question, SignalValues

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""For each question and each of its signals, the weight in each round. `benchmarks/fit_weights.py` estimates them."""
BIAS = "bias"
"""Among the weights, the log odds before any signal is counted."""
ROUNDS = 3
MOST_LOG_ODDS = 30

Weights = dict[Question, dict[str, float]]
"""The weights of one round, by the question and the name of the signal."""


def estimate_fit(
    counts: ContextCounts, lists: dict[str, MatchedKeys], rounds: list[Weights]
) -> tuple[ByList, dict[str, SignalValues]]:
    """Return, by list, the fit of each matched key, and the signals that it came from."""
    signals = signals_after(rounds[:-1], ContextSignals(counts, lists), lists)
    fit = weigh(signals, rounds[-1], lists)
    fit = adapt_to_each_list(fit, lists)
    return add_matches_to_come(fit, {name: signals[name][LABELS] for name in lists}, lists), signals


def signals_after(
    rounds: list[Weights], context: ContextSignals, lists: dict[str, MatchedKeys]
) -> dict[str, SignalValues]:
    """Return each list's signals as the round after these sees them."""
    signals = {name: matched.signals for name, matched in lists.items()}
    for next_round, weights in enumerate(rounds, start=2):
        fit = weigh(signals, weights, lists)
        del signals  # Or those of two rounds would be in memory at once.
        signals = context.signals(fit, with_labels=next_round == ROUNDS)
    return signals


def load_weights_by_round() -> list[Weights]:
    saved = json.loads(WEIGHTS_FILE.read_bytes())

    def of_round(number: int) -> Weights:
        return {Question(text): {name: each[number] for name, each in saved[text].items()} for text in saved}

    return [of_round(number) for number in range(ROUNDS)]


def weigh(signals: dict[str, SignalValues], weights: Weights, lists: dict[str, MatchedKeys]) -> ByList:
    """Return the fit of each list's matched keys."""

    def log_odds(name: str, question: Question) -> Array:
        by_signal = weights[question]
        total = np.full(len(lists[name].is_entry), by_signal[BIAS])
        for signal, values in signals[name].items():
            if signal in by_signal:
                total += by_signal[signal] * values
        return np.clip(total, -MOST_LOG_ODDS, MOST_LOG_ODDS)

    claims = {name: np.exp(log_odds(name, Question.LIST)) for name in lists}
    all_claims = 1 + sum_over_lists(lists, claims)

    fit = {}
    for name, matched in lists.items():
        is_whole_name = sigmoid(log_odds(name, Question.NAME)) * sigmoid(log_odds(name, Question.WHOLE))
        fit[name] = is_whole_name * claims[name] / all_claims[matched.mention_indices]
    return fit
