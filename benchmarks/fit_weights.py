"""Estimate the weights of fit's signals, and measure them on domains that they were not estimated on.

python -m benchmarks.fit_weights DOMAIN... [--without SIGNAL]... [--write]
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np
import scipy.optimize

from benchmarks import domains
from lexcurate.algorithms.arrays import Array, find, sigmoid
from lexcurate.ranking.fit import rounds as fit
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.ranking.fit.entry_signals import Signals, describe_matched
from lexcurate.runtime.threads import in_parallel, one_blas_thread

ROUNDS = 3
PENALTY = 5.0
FEWEST_TRUE = 10
VARIANTS = {
    "short lists": domains.with_short_lists,
    "short logs": domains.with_short_logs,
    "mined slots": domains.with_mined_slots,
}

# Each signal may only count the way that it stands to reason, so a quirk of three domains cannot turn it round.
AGAINST = {
    *("inside longer entries", "lower case", "straddles a match", "beside a rare word", "only everyday words"),
    *("common, in a trawled list", "count, in a trawled list", "function word", "no more frequent than anywhere"),
    *("lists that hold it", "suits another list better", "member of another list"),
}
EITHER_WAY = {"bias", "count", "one word", "common"}

Weights = dict[str, float]


class Case:
    """One domain, or a variant of it, ready to be judged again and again."""

    def __init__(self, name: str, variant: str, domain: domains.Domain, state: Path) -> None:
        self.name, self.variant = name, variant
        evidence = domain.evidence(state)
        self.lists = describe_matched(evidence)
        self.company = fit.ContextSignals(
            count_views(Path(tempfile.mkdtemp(dir=state)), evidence, in_parallel), self.lists
        )
        self.judged: dict[str, tuple[Array, Array]] = {}
        for list_name, matched in self.lists.items():
            answers = domain.answers.filter(list=list_name).unique("key").sort("key")
            places = find(answers["key"].to_numpy(), evidence.mentions.keys[matched.rows])
            self.judged[list_name] = (places >= 0, answers["true"].to_numpy()[places[places >= 0]])

    def signals(self, rounds: Sequence[Weights]) -> dict[str, Signals]:
        """What the round after these sees."""
        signals = {name: matched.signals for name, matched in self.lists.items()}
        for weights in rounds:
            signals = self.company.signals({name: fit.weigh(each, weights) for name, each in signals.items()})
        return signals

    def precisions(self, rounds: Sequence[Weights]) -> dict[str, float]:
        signals = self.signals(rounds[:-1])
        return {
            name: domains.average_precision(fit.weigh(signals[name], rounds[-1])[known], true)
            for name, (known, true) in self.judged.items()
            if true.sum() >= FEWEST_TRUE
        }


def estimate(cases: list[Case], without: Sequence[str] = ()) -> list[Weights]:
    rounds: list[Weights] = []
    for _ in range(ROUNDS):
        blocks = [(signals, *case.judged[name]) for case in cases for name, signals in case.signals(rounds).items()]
        names = ["bias", *blocks[0][0]]
        features = np.vstack(
            [np.column_stack([np.ones(len(known)), *each.values()])[known] for each, known, _ in blocks]
        )
        # A long list says more than a short one, but not in proportion: the aim is to suit many kinds of list.
        weights = np.concatenate(
            [np.full(len(true), 17 * min(len(true), 300) ** 0.5 / max(len(true), 1)) for *_, true in blocks]
        )
        bounds = [_bounds(name, without) for name in names]
        solved = _solve(features, np.concatenate([true for *_, true in blocks]), weights, bounds)
        rounds.append({name: round(float(weight), 2) + 0.0 for name, weight in zip(names, solved, strict=True)})
    return rounds


def _bounds(name: str, without: Sequence[str]) -> tuple[float | None, float | None]:
    if name in without:
        return 0, 0
    return (None, None) if name in EITHER_WAY else (None, 0) if name in AGAINST else (0, None)


def _solve(features: Array, true: Array, weights: Array, bounds: list[tuple[float | None, float | None]]) -> Array:
    scale = np.concatenate([[1], features[:, 1:].std(axis=0) + 1e-3])
    scaled = features / scale

    def loss(at: Array) -> tuple[float, Array]:
        odds = scaled @ at
        value = weights @ (np.logaddexp(0, odds) - true * odds) + PENALTY / 2 * at @ at
        return value, scaled.T @ (weights * (sigmoid(odds) - true)) + PENALTY * at

    return scipy.optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=bounds).x / scale


def load_cases(folders: list[Path], scratch: Path) -> list[Case]:
    cases = []
    for folder in folders:
        domain, place = domains.load_domain(folder), scratch / folder.name
        cases.append(Case(folder.name, "as it is", domain, place / "as it is"))
        cases += [Case(folder.name, name, vary(domain, place / name), place / name) for name, vary in VARIANTS.items()]
    return cases


def left_out(cases: list[Case], without: Sequence[str] = (), verbose: bool = False) -> dict[str, float]:
    """Mean average precision for each variant, with every domain judged by weights from the others."""
    results: dict[str, list[float]] = {}
    for name in dict.fromkeys(case.name for case in cases):
        rounds = estimate([case for case in cases if case.name != name], without)
        for case in (case for case in cases if case.name == name):
            each = case.precisions(rounds)
            results.setdefault(case.variant, []).append(mean(each.values()))
            if verbose:
                print(f"{name}, {case.variant}:", *(f"{list_name} {value:.2f}" for list_name, value in each.items()))
    return {variant: round(mean(values), 3) for variant, values in results.items()}


@one_blas_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    parser.add_argument("--without", action="append", default=[], help="hold a signal's weight at zero")
    parser.add_argument("--write", action="store_true", help="estimate on all the domains, and update the product")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = load_cases(arguments.domains, Path(scratch))
        print("left out:", left_out(cases, arguments.without, verbose=True))
        if arguments.write:
            rounds = estimate(cases, arguments.without)
            table = {name: [weights.get(name, 0.0) for weights in rounds] for name in rounds[-1]}
            lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(weights)}" for name, weights in table.items())
            fit.WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
