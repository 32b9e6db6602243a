"""The rounds that estimate fit without labels.

The first round guesses which entries are members, from each entry by itself. Each later round compares every entry's
contexts, types and sites with those of the members so far, and guesses again.
"""

import json
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.ranking.fit.context_counts import ContextCounts
from lexcurate.ranking.fit.context_signals import ContextSignals
from lexcurate.ranking.fit.entry_signals import MatchedKeys
from lexcurate.ranking.fit.signals import BIAS, SignalValues

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""For each signal, its weight in each round. `benchmarks/fit_weights.py` estimates them."""

Weights = dict[str, float]
"""The weights of one round, by the name of the signal."""


def estimate_fit(
    counts: ContextCounts, lists: dict[str, MatchedKeys]
) -> tuple[dict[str, Array], dict[str, SignalValues]]:
    """Return, by list, the log odds that each matched key is a member, and the signals that they were summed from."""
    first_weights, *later_weights = load_weights_by_round()
    signals = {name: matched.signals for name, matched in lists.items()}
    odds = {name: weigh(signals[name], first_weights) for name in lists}

    context = ContextSignals(counts, lists)
    for weights in later_weights:
        del signals  # Or those of two rounds would be in memory at once.
        signals = context.signals(odds)
        odds = {name: weigh(signals[name], weights) for name in lists}
    return odds, signals


def load_weights_by_round() -> list[Weights]:
    by_signal = json.loads(WEIGHTS_FILE.read_bytes())
    round_count = len(by_signal[BIAS.name])
    return [{name: weights[number] for name, weights in by_signal.items()} for number in range(round_count)]


def weigh(signals: SignalValues, weights: Weights) -> Array:
    """Return each entry's log odds: the bias, plus the weighted signals in the order in which they are given."""
    terms = (weights[name] * values for name, values in signals.items())
    return np.asarray(sum(terms, np.float32(weights[BIAS.name])))
