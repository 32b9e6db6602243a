"""What the SVD's short cuts cost in average precision: python -m benchmarks.approximations DOMAIN...

The domains are too small to need them, so they are also forced, harder than 62 million entries force them.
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

VARIANTS = {
    "exact": {
        "cca_vectors.MOST_FEATURES": 10**9,
        "cca_vectors.SAMPLED_BLOCKS": 10**9,
        "cca_vectors.LINKED_PER_LIST": 10**9,
    },
    "as shipped": {},
    "forced": {"cca_vectors.MOST_FEATURES": 2000, "cca_vectors.LINKED_PER_LIST": 200},
}
FORCED_BLOCKS = 48
ROUNDS, BATCH = 5, 10


def with_answers(table: pl.DataFrame, domain: Domain) -> pl.DataFrame:
    table = table.with_columns(key=entry_keys(table["entry"])).unique(
        ["list", "key"], keep="first", maintain_order=True
    )
    return table.join(domain.answers.unique(["list", "key"]), ["list", "key"], maintain_order="left")


def precision(ranking: pl.DataFrame, domain: Domain, score: pl.Expr) -> float:
    lists = with_answers(ranking, domain).with_columns(score=score).partition_by("list")
    return mean(average_precision(each["score"].to_numpy(), each["true"].to_numpy()) for each in lists)


def review(workspace: Workspace, domain: Domain) -> None:
    for _ in range(ROUNDS):
        queues = (workspace.queue("unsure", list=name, limit=1000) for name in domain.answers["list"].unique())
        asked = pl.concat(with_answers(queue, domain).head(BATCH) for queue in queues)
        workspace.decide_many(
            asked.with_columns(decision=pl.col("true").replace_strict({True: "accept", False: "reject"}))
        )


def measure(domain: Domain, variant: str) -> list[float]:
    """By rank, by fit, and by fit after a review."""
    with contextlib.ExitStack() as stack:
        state = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        constants = dict(VARIANTS[variant])
        if variant == "forced":
            mentions = domain.evidence(state).mentions
            constants["features._ROWS_PER_BLOCK"] = math.ceil(
                (len(mentions.keys) + len(mentions.draws)) / FORCED_BLOCKS
            )
        for name, value in constants.items():
            stack.enter_context(mock.patch(f"lexcurate.ranking.{name}", value))
        before = (workspace := Workspace(domain.folder, state=state)).ranking()
        review(workspace, domain)
        scores = [(before, -pl.col("rank")), (before, pl.col("fit")), (workspace.ranking(), pl.col("fit"))]
        return [precision(ranking, domain, score) for ranking, score in scores]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    domains = list(map(load_domain, parser.parse_args().domains))
    print("variant: by rank; by fit; by fit after review. Each is the mean, and then each domain.")
    for name in VARIANTS:
        columns = zip(*(measure(domain, name) for domain in domains), strict=True)
        print(f"{name}:", "; ".join(" ".join(f"{each:.3f}" for each in (mean(column), *column)) for column in columns))
