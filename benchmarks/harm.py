"""The share of false matches that 50 decisions remove: python -m benchmarks.harm DOMAIN...

Everything is kept at first. A domain's `answers.tsv` stands in for the reviewer, who rejects an entry if most of its
matches are false. The 50 entries are drawn at once, so no order gains from what the ranking learns on the way.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.domains import read_answers
from lexcurate.core.layout import locate
from lexcurate.review.queues.registry import queue
from lexcurate.workspace.session import Session

DECISIONS = 50
LEAST_ADVANTAGE = 3
"""The run fails unless the `harm` queue removes this many times what random decisions do."""


def count_matches(folder: Path) -> pl.DataFrame:
    """Return `true_matches` and `false_matches` for each `list` and `key` of a domain."""
    false_matches = pl.col("matches") - pl.col("true_matches")
    answers = read_answers(folder).select("list", "key", "true_matches", false_matches=false_matches)
    return answers.group_by("list", "key").sum()


def share_removed(reviewed: pl.DataFrame, matches: pl.DataFrame) -> float:
    """Return the share of false matches that reviewing some entries removes. A key's spellings count as one entry."""
    is_mostly_false = pl.col("false_matches") > pl.col("true_matches")
    rejected = matches.join(reviewed, ["list", "key"], "semi").filter(is_mostly_false)
    return float(rejected["false_matches"].sum()) / float(matches["false_matches"].sum())


def share_removed_at_random(entries: pl.DataFrame, matches: pl.DataFrame) -> float:
    """Return the exact mean over every possible draw from the entries, each of which has the same chance."""
    chance_of_review = min(DECISIONS / len(entries), 1)
    return share_removed(entries, matches) * chance_of_review


def measure(folder: Path) -> dict[str, float]:
    """Return the share of false matches that is removed under each way of choosing the entries to review."""
    matches = count_matches(folder)
    with tempfile.TemporaryDirectory() as state:
        selection = Session.open(locate(folder, state=state), {"size": "100%"}).select()
        harm_queue = queue(selection, "harm", list(selection.lists), DECISIONS)
        entries = pl.concat(
            selection.describe(name, np.arange(ranked.store.best_spellings)) for name, ranked in selection.lists.items()
        )

    return {
        "harm": share_removed(harm_queue, matches),
        "top": share_removed(entries.sort("rank", "list").head(DECISIONS), matches),
        "random": share_removed_at_random(entries, matches),
        "random, of the seen": share_removed_at_random(entries.filter(pl.col("count") > 0), matches),
    }


def main(folders: list[Path]) -> int:
    print("| Domain | `harm` | Top of the ranking | Random | Random, of the seen |\n|---|--:|--:|--:|--:|")
    passed = True
    for folder in folders:
        shares = measure(folder)
        cells = " | ".join(f"{share:.2%}" for share in shares.values())
        print(f"| {folder.name} | {cells} |", flush=True)
        passed &= shares["harm"] >= LEAST_ADVANTAGE * shares["random"]
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
