"""Estimate the weights of fit's signals, and measure them on domains that they were not estimated on.

python -m benchmarks.fit_weights DOMAIN... [--without SIGNAL]... [--write]

The signals, and the sign that each one's weight may have, are in lexcurate/ranking/fit/signals.py.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import scipy.optimize

from benchmarks import domains
from lexcurate.algorithms.arrays import Array, find, sigmoid
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.ranking.fit.context_signals import ContextSignals
from lexcurate.ranking.fit.entry_signals import describe_matched
from lexcurate.ranking.fit.rounds import WEIGHTS_FILE, Weights, weigh
from lexcurate.ranking.fit.signals import BIAS, SIGNALS, Sign, SignalValues
from lexcurate.runtime.threads import in_parallel, one_blas_thread

ROUNDS = 3
PENALTY = 5.0
"""The L2 penalty on the weights of the standardised signals."""
FEWEST_TRUE = 10
"""A list with fewer true entries than this is not measured."""

# A list counts by the square root of its number of answers, up to a limit. So a long list says more than a short one,
# but not in proportion: the aim is to suit many kinds of list.
LIST_WEIGHT = 17
MOST_ANSWERS_COUNTED = 300

VARIANTS = {
    "short lists": domains.with_short_lists,
    "short logs": domains.with_short_logs,
    "mined slots": domains.with_mined_slots,
}

Bounds = tuple[float | None, float | None]
BOUNDS_BY_SIGN: dict[Sign, Bounds] = {Sign.FOR: (0, None), Sign.AGAINST: (None, 0), Sign.EITHER: (None, None)}
BOUNDS = {signal.name: BOUNDS_BY_SIGN[signal.sign] for signal in (BIAS, *SIGNALS)}


class Answers(NamedTuple):
    """The truth about one list's matched keys."""

    is_known: Array
    """Whether each matched key has an answer."""
    is_true: Array
    """The answers of those that have."""


class Case:
    """A domain, or a variant of one, with its contexts counted so that many sets of weights can be tried on it."""

    def __init__(self, domain_name: str, variant: str, domain: domains.Domain, state: Path) -> None:
        self.domain_name = domain_name
        self.variant = variant

        evidence = domain.evidence(state)
        self._lists = describe_matched(evidence)
        counts = count_views(Path(tempfile.mkdtemp(dir=state)), evidence, in_parallel)
        self._context = ContextSignals(counts, self._lists)

        self.answers: dict[str, Answers] = {}
        for name, matched in self._lists.items():
            table = domain.answers.filter(list=name).unique("key").sort("key")
            indices = find(table["key"].to_numpy(), evidence.mentions.keys[matched.mention_indices])
            is_known = indices >= 0
            self.answers[name] = Answers(is_known, table["true"].to_numpy()[indices[is_known]])

    def signals_after(self, rounds: Sequence[Weights]) -> dict[str, SignalValues]:
        """Return each list's signals as the round after these would see them."""
        signals = {name: matched.signals for name, matched in self._lists.items()}
        for weights in rounds:
            odds = {name: weigh(values, weights) for name, values in signals.items()}
            signals = self._context.signals(odds)
        return signals

    def precisions(self, rounds: Sequence[Weights]) -> dict[str, float]:
        """Return each list's average precision by fit, under these weights."""
        *earlier_rounds, last_round = rounds
        signals = self.signals_after(earlier_rounds)
        return {
            name: domains.average_precision(weigh(signals[name], last_round)[answers.is_known], answers.is_true)
            for name, answers in self.answers.items()
            if answers.is_true.sum() >= FEWEST_TRUE
        }


def estimate(cases: list[Case], without: Sequence[str] = ()) -> list[Weights]:
    """Return the weights of each round. A round is estimated on the signals that the rounds before it lead to."""
    rounds: list[Weights] = []
    for _ in range(ROUNDS):
        rounds.append(_estimate_next_round(cases, rounds, without))
    return rounds


def _estimate_next_round(cases: list[Case], rounds: list[Weights], without: Sequence[str]) -> Weights:
    examples = []
    targets = []
    example_weights = []
    for case in cases:
        for name, signals in case.signals_after(rounds).items():
            is_known, is_true = case.answers[name]
            examples.append(np.column_stack([np.ones(len(is_known)), *signals.values()])[is_known])
            targets.append(is_true)
            list_weight = LIST_WEIGHT * min(len(is_true), MOST_ANSWERS_COUNTED) ** 0.5
            example_weights.append(np.full(len(is_true), list_weight / max(len(is_true), 1)))

    names = [BIAS.name, *signals]  # Every list has the same signals.
    bounds = [(0, 0) if name in without else BOUNDS[name] for name in names]
    solution = _fit_within_bounds(np.vstack(examples), np.concatenate(targets), np.concatenate(example_weights), bounds)
    # Adding zero turns -0.0 into 0.0.
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(names, solution, strict=True)}


def _fit_within_bounds(examples: Array, targets: Array, example_weights: Array, bounds: list[Bounds]) -> Array:
    """Return the coefficients of a logistic regression. The first column of `examples` is the bias."""
    scale = np.concatenate([[1], examples[:, 1:].std(axis=0) + 1e-3])
    standardised = examples / scale

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        odds = standardised @ coefficients
        log_loss = example_weights @ (np.logaddexp(0, odds) - targets * odds)
        gradient = standardised.T @ (example_weights * (sigmoid(odds) - targets))
        return log_loss + PENALTY / 2 * coefficients @ coefficients, gradient + PENALTY * coefficients

    start = np.zeros(len(scale))
    result = scipy.optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds)
    return result.x / scale


def load_cases(folders: list[Path], scratch: Path) -> list[Case]:
    """Return each domain as it is, and in each of `VARIANTS`."""
    cases = []
    for folder in folders:
        domain = domains.load_domain(folder)
        cases.append(Case(folder.name, "as it is", domain, scratch / folder.name / "as it is"))
        for variant, make_variant in VARIANTS.items():
            variant_folder = scratch / folder.name / variant
            cases.append(Case(folder.name, variant, make_variant(domain, variant_folder), variant_folder))
    return cases


def cross_validate(cases: list[Case], without: Sequence[str] = ()) -> dict[str, float]:
    """Measure every domain under weights from the others. Print each case, and return each variant's mean."""
    by_variant = defaultdict(list)
    for left_out in dict.fromkeys(case.domain_name for case in cases):
        training_cases = [case for case in cases if case.domain_name != left_out]
        test_cases = [case for case in cases if case.domain_name == left_out]
        rounds = estimate(training_cases, without)
        for case in test_cases:
            precisions = case.precisions(rounds)
            by_variant[case.variant].append(mean(precisions.values()))
            print(f"{left_out}, {case.variant}:", *(f"{name} {value:.2f}" for name, value in precisions.items()))
    return {variant: round(mean(values), 3) for variant, values in by_variant.items()}


def write_weights(rounds: list[Weights]) -> None:
    """Replace the weights that lexcurate ships, with a line for each signal."""
    lines = []
    for name in rounds[-1]:
        by_round = [weights.get(name, 0.0) for weights in rounds]
        lines.append(f"  {json.dumps(name)}: {json.dumps(by_round)}")
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@one_blas_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    parser.add_argument(
        "--without", action="append", default=[], choices=BOUNDS, metavar="SIGNAL", help="hold a weight at zero"
    )
    parser.add_argument("--write", action="store_true", help="estimate on all the domains, and update the product")
    arguments = parser.parse_args()
    if len({folder.name for folder in arguments.domains}) < 2:
        parser.error("give at least two domains, as each is measured under weights from the others")

    with tempfile.TemporaryDirectory() as scratch:
        cases = load_cases(arguments.domains, Path(scratch))
        print("left out:", cross_validate(cases, arguments.without))
        if arguments.write:
            write_weights(estimate(cases, arguments.without))


if __name__ == "__main__":
    main()
