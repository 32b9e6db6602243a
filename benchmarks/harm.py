"""The share of false matches that 50 decisions remove: python -m benchmarks.harm DOMAIN...

Everything is kept at first. A domain's `answers.tsv` stands in for the reviewer, who rejects an entry if most of its
matches are false. The 50 entries are drawn at once, so no order gains from what the ranking learns on the way.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.domains import lines_of
from lexcurate.core.layout import locate
from lexcurate.review.queues.registry import queue
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session

DECISIONS = 50
LEAST_ADVANTAGE = 3


def read_answers(folder: Path) -> pl.DataFrame:
    """`list`, `key`, `right` and `false`."""
    rows = pl.Series(lines_of([folder / "answers.tsv"])[1:]).str.split_exact("\t", 3).struct.unnest()
    name, entry, right, matches = rows.get_columns()
    right, matches = right.cast(pl.Int64), matches.cast(pl.Int64)
    table = pl.DataFrame({"list": name, "key": entry_keys(entry), "right": right, "false": matches - right})
    return table.group_by("list", "key").sum()


def removed(chosen: pl.DataFrame, answers: pl.DataFrame) -> float:
    """A key counts as one decision, however many spellings it has."""
    rejected = answers.join(chosen, ["list", "key"], "semi").filter(pl.col("false") > pl.col("right"))
    return float(rejected["false"].sum()) / float(answers["false"].sum())


def at_random(entries: pl.DataFrame, answers: pl.DataFrame) -> float:
    """The mean over every possible draw, exactly: each entry is drawn with the same chance."""
    return removed(entries, answers) * min(DECISIONS / len(entries), 1)


def measure(folder: Path) -> dict[str, float]:
    answers = read_answers(folder)
    with tempfile.TemporaryDirectory() as state:
        selection = Session.open(locate(folder, state=state), {"size": "100%"}).select()
        names = list(selection.lists)
        entries = pl.concat(
            selection.describe(name, np.arange(selection.lists[name].store.best_spellings)) for name in names
        )
        return {
            "harm": removed(queue(selection, "harm", names, DECISIONS), answers),
            "top": removed(entries.sort("rank", "list").head(DECISIONS), answers),
            "random": at_random(entries, answers),
            "random, of the seen": at_random(entries.filter(pl.col("count") > 0), answers),
        }


def main(folders: list[Path]) -> int:
    print("| Domain | `harm` | Top of the ranking | Random | Random, of the seen |\n|---|--:|--:|--:|--:|")
    passed = True
    for folder in folders:
        shares = measure(folder)
        print(f"| {folder.name} | {' | '.join(f'{share:.2%}' for share in shares.values())} |", flush=True)
        passed &= shares["harm"] >= LEAST_ADVANTAGE * shares["random"]
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
