"""Estimate the weights of fit's signals, and measure them on domains that they were not estimated on.

python -m benchmarks.fit_weights DOMAIN... [--parts] [--write]

The signals, and the sign that each one's weight may have, are in lexcurate/ranking/fit/signals.py.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks import domains
from benchmarks.fit_regression import Rows, regress
from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.ranking.fit.context_signals import ContextSignals
from lexcurate.ranking.fit.matched_keys import describe_matched
from lexcurate.ranking.fit.rounds import ROUNDS, WEIGHTS_FILE, Weights, estimate_fit, signals_after
from lexcurate.ranking.fit.signals import SIGNALS, Question
from lexcurate.ranking.packed_list.writer import pack_lists
from lexcurate.runtime.threads import in_parallel, one_blas_thread
from lexcurate.storage.cache import Cache

AS_IT_IS = "as it is"
VARIANTS: dict[str, Callable[[domains.Domain, Path], domains.Domain | None]] = {
    "short lists": domains.with_short_lists,
    "clean lists": domains.with_clean_lists,
    "a first try": domains.with_a_first_try,
    "short logs": domains.with_short_logs,
    "tiny logs": domains.with_tiny_logs,
    "one list": domains.with_one_list,
    "mined slots": domains.with_mined_slots,
    "plain logs": domains.with_plain_logs,
    "careless logs": domains.with_careless_logs,
}
PARTS = {
    "context": [signal.name for signal in SIGNALS if signal.name.startswith(("nearest", "further", "used like"))],
    "being the whole name": [signal.name for signal in SIGNALS if Question.WHOLE in signal.questions],
    "commonness": ["function word", "common, in a long list", "common, in a noisy list", "words meet by chance"],
    "case and script": ["upper case", "lower case", "written alike", "runs on", "runs on both ways"],
    "the list's own words": ["words like the list's", "words unlike the list's", "beside a name's word"],
    "types and sites": ["types and sites"],
}
"""The groups of signals that `--parts` leaves out in turn."""

# A list counts by the square root of its number of answers, up to a limit. So a long list says more than a short one,
# but not in proportion: the aim is to suit many kinds of list. Within it, an error on a frequent entry costs more.
LIST_WEIGHT = 17
MOST_ANSWERS_COUNTED = 300
MOST_MATCHES_COUNTED = 100
MATCHES_POWER = 0.4
AS_IT_IS_WEIGHT = 3

FEWEST_TRUE = 25
"""A list with fewer true entries than this is not measured, or than the next in a variant."""
FEWEST_TRUE_IN_A_VARIANT = 10
CALIBRATION_BINS = 10


class Answers(NamedTuple):
    """The truth about each of one list's matched keys."""

    true_shares: Array
    weights: Array
    """0 for a key that has no answer."""


class Result(NamedTuple):
    """How well fit did in one case."""

    precision: float
    """The mean of the lists' average precisions."""
    calibration_error: float
    """The mean gap between fit and the true share of matches, in bins of fit."""


class Case:
    """A domain, or a variant of one, with its contexts counted so that many sets of weights can be tried on it."""

    def __init__(self, domain_name: str, variant: str, domain: domains.Domain, state: Path) -> None:
        self.domain_name = domain_name
        self.variant = variant

        evidence = domain.evidence(state)
        self._lists = describe_matched(evidence, pack_lists(Cache(state / "packed"), evidence, in_parallel))
        self._counts = count_views(Path(tempfile.mkdtemp(dir=state)), evidence, in_parallel)
        self._context = ContextSignals(self._counts, self._lists)

        self._answers: dict[str, Answers] = {}
        for name, matched in self._lists.items():
            keys = evidence.mentions.keys[matched.mention_indices]
            table = domain.answers.filter(list=name).sort("key", "matches").unique("key", keep="last").sort("key")
            indices = find(table["key"].to_numpy(), keys)
            true_shares = gather((table["true_matches"] / table["matches"]).to_numpy(), indices)
            matches = np.minimum(gather(table["matches"].to_numpy(), indices), evidence.mentions.total("count", keys))
            self._answers[name] = Answers(true_shares, self._weights(matches))

    def _weights(self, matches: Array) -> Array:
        weights = np.minimum(matches, MOST_MATCHES_COUNTED) ** MATCHES_POWER
        list_weight = LIST_WEIGHT * min(np.count_nonzero(matches), MOST_ANSWERS_COUNTED) ** 0.5
        variant_weight = AS_IT_IS_WEIGHT if self.variant == AS_IT_IS else 1
        return weights / max(weights.sum(), 1) * list_weight * variant_weight

    def rows_after(self, rounds: list[Weights], without: Collection[str]) -> Rows:
        """Return the keys that have an answer in some list, as the round after these would see them."""
        by_list = list(signals_after(rounds, self._context, self._lists).values())
        keys = np.concatenate([matched.mention_indices for matched in self._lists.values()])
        true_shares, weights = map(np.concatenate, zip(*self._answers.values(), strict=True))

        is_useful = np.isin(keys, keys[weights > 0])
        names = [name for name in by_list[0] if name not in without]
        signals = {name: np.concatenate([each[name] for each in by_list])[is_useful] for name in names}
        return Rows(signals, keys[is_useful], true_shares[is_useful], weights[is_useful])

    def measure(self, rounds: list[Weights]) -> Result | None:
        """Return how fit does under these weights, or None if no list has enough true entries to tell."""
        fit, _ = estimate_fit(self._counts, self._lists, rounds)
        fewest_true = FEWEST_TRUE if self.variant == AS_IT_IS else FEWEST_TRUE_IN_A_VARIANT
        precisions = []
        for name, (true_shares, weights) in self._answers.items():
            is_true = true_shares[weights > 0] >= 0.5
            if is_true.sum() >= fewest_true:
                precisions.append(domains.average_precision(fit[name][weights > 0], is_true))

        all_fit = np.concatenate(list(fit.values()))
        true_shares, weights = map(np.concatenate, zip(*self._answers.values(), strict=True))
        errors = np.bincount((all_fit * CALIBRATION_BINS).astype(int), weights * (all_fit - true_shares))
        return Result(mean(precisions), np.abs(errors).sum() / weights.sum()) if precisions else None


def estimate(cases: list[Case], without: Collection[str] = ()) -> list[Weights]:
    """Return the weights of each round. A round is estimated on the signals that the rounds before it lead to."""
    rounds: list[Weights] = []
    for _ in range(ROUNDS):
        rounds.append(regress(_join([case.rows_after(rounds, without) for case in cases])))
    return rounds


def _join(parts: list[Rows]) -> Rows:
    first_groups = np.cumsum([0] + [part.groups.max(initial=0) + 1 for part in parts[:-1]])
    return Rows(
        signals={name: np.concatenate([part.signals[name] for part in parts]) for name in parts[0].signals},
        groups=np.concatenate([part.groups + first for part, first in zip(parts, first_groups, strict=True)]),
        true_shares=np.concatenate([part.true_shares for part in parts]),
        weights=np.concatenate([part.weights for part in parts]),
    )


def load_cases(folders: list[Path], scratch: Path) -> list[Case]:
    """Return each domain as it is, and in each of the `VARIANTS` that can be made of it."""
    cases = []
    for folder in folders:
        domain = domains.load_domain(folder)
        state = scratch / folder.name / "state"
        cases.append(Case(folder.name, AS_IT_IS, domain, state))
        for variant, make_variant in VARIANTS.items():
            if changed := make_variant(domain, scratch / folder.name / variant):
                cases.append(Case(folder.name, variant, changed, state))
    return cases


def cross_validate(cases: list[Case], without: Collection[str] = ()) -> None:
    """Measure every domain under weights from the others. Print its figures, and then each variant's mean."""
    by_variant = defaultdict(list)
    for left_out in dict.fromkeys(case.domain_name for case in cases):
        rounds = estimate([case for case in cases if case.domain_name != left_out], without)
        for case in cases:
            if case.domain_name != left_out or not (result := case.measure(rounds)):
                continue
            by_variant[case.variant].append(result.precision)
            if case.variant == AS_IT_IS:
                print(f"  {left_out}: precision {result.precision:.3f}, calibration {result.calibration_error:.3f}")
    print("  mean:", ", ".join(f"{name} {mean(values):.3f}" for name, values in by_variant.items()), flush=True)


def write_weights(rounds: list[Weights]) -> None:
    """Replace the weights that lexcurate ships, with a line for each signal of each question."""

    def line(question: Question, name: str) -> str:
        return f"    {json.dumps(name)}: {json.dumps([weights[question].get(name, 0.0) for weights in rounds])}"

    def block(question: Question) -> str:
        lines = ",\n".join(line(question, name) for name in rounds[-1][question])
        return f"  {json.dumps(question)}: {{\n{lines}\n  }}"

    WEIGHTS_FILE.write_text("{\n" + ",\n".join(map(block, Question)) + "\n}\n", encoding="utf-8")


@one_blas_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    parser.add_argument("--parts", action="store_true", help="measure again without each group of signals")
    parser.add_argument("--write", action="store_true", help="estimate on all the domains, and update the product")
    arguments = parser.parse_args()
    if len({folder.name for folder in arguments.domains}) < 2:
        parser.error("give at least two domains, as each is measured under weights from the others")

    with tempfile.TemporaryDirectory() as scratch:
        cases = load_cases(arguments.domains, Path(scratch))
        if arguments.write:
            write_weights(estimate(cases))
        print("Each domain left out in turn:")
        cross_validate(cases)
        for part, signals in PARTS.items() if arguments.parts else ():
            print(f"Without {part}:")
            cross_validate(cases, without=signals)


if __name__ == "__main__":
    main()
