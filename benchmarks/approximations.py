"""What the short cuts of the CCA cost in average precision: python -m benchmarks.approximations DOMAIN...

The domains are too small to need the short cuts, so one variant forces them, harder than 62 million entries do.
"""

import argparse
import contextlib
import math
import tempfile
from pathlib import Path
from statistics import mean
from unittest import mock

import polars as pl

from benchmarks.domains import Domain, average_precision, load_domain
from lexcurate import Workspace
from lexcurate.text.tokens import entry_keys

NO_LIMIT = 10**9
VARIANTS = {
    "exact": {
        "cca_vectors.MOST_FEATURES": NO_LIMIT,
        "cca_vectors.SAMPLED_BLOCKS": NO_LIMIT,
        "cca_vectors.LINKED_PER_LIST": NO_LIMIT,
    },
    "as shipped": {},
    "forced": {"cca_vectors.MOST_FEATURES": 2000, "cca_vectors.LINKED_PER_LIST": 200},
}
"""The constants that each variant changes, by their names under `lexcurate.ranking`."""
FORCED_BLOCKS = 48
REVIEW_ROUNDS = 5
DECISIONS_PER_ROUND = 10
"""For each list."""


def with_answers(entries: pl.DataFrame, domain: Domain) -> pl.DataFrame:
    """Return the first spelling of each key that has an answer, with `true`, in the order given."""
    with_keys = entries.with_columns(key=entry_keys(entries["entry"]))
    first_spellings = with_keys.unique(["list", "key"], keep="first", maintain_order=True)
    return first_spellings.join(domain.answers.unique(["list", "key"]), ["list", "key"], maintain_order="left")


def mean_precision(ranking: pl.DataFrame, domain: Domain, score: pl.Expr) -> float:
    """Return the mean over the lists of the average precision by a score."""
    lists = with_answers(ranking, domain).with_columns(score=score).partition_by("list")
    return mean(average_precision(table["score"].to_numpy(), table["true"].to_numpy()) for table in lists)


def review(workspace: Workspace, domain: Domain) -> None:
    """Decide the top of each list's `unsure` queue from the domain's answers, several times over."""
    decision = pl.col("true").replace_strict({True: "accept", False: "reject"})
    for _ in range(REVIEW_ROUNDS):
        queues = [workspace.queue("unsure", list=name, limit=1000) for name in domain.answers["list"].unique()]
        asked = pl.concat(with_answers(queue, domain).head(DECISIONS_PER_ROUND) for queue in queues)
        workspace.decide_many(asked.with_columns(decision=decision))


def measure(domain: Domain, variant: str) -> list[float]:
    """Return the mean average precision by rank, by fit, and by fit after a review."""
    with tempfile.TemporaryDirectory() as state, contextlib.ExitStack() as patches:
        constants = dict(VARIANTS[variant])
        if variant == "forced":
            mentions = domain.evidence(Path(state)).mentions
            size = len(mentions.keys) + len(mentions.draws)
            constants["features._ROWS_PER_BLOCK"] = math.ceil(size / FORCED_BLOCKS)
        for name, value in constants.items():
            patches.enter_context(mock.patch(f"lexcurate.ranking.{name}", value))

        workspace = Workspace(domain.folder, state=state)
        before = workspace.ranking()
        review(workspace, domain)
        after = workspace.ranking()

    return [
        mean_precision(before, domain, -pl.col("rank")),
        mean_precision(before, domain, pl.col("fit")),
        mean_precision(after, domain, pl.col("fit")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    domains = [load_domain(folder) for folder in parser.parse_args().domains]

    print("variant: by rank; by fit; by fit after review. Each is the mean, and then each domain.")
    for variant in VARIANTS:
        by_domain = [measure(domain, variant) for domain in domains]
        cells = []
        for precisions in zip(*by_domain, strict=True):
            cells.append(" ".join(f"{value:.3f}" for value in (mean(precisions), *precisions)))
        print(f"{variant}:", "; ".join(cells))


if __name__ == "__main__":
    main()
