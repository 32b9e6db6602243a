"""The matches that seven misleading acceptances let in: python -m benchmarks.safe_learning DOMAIN...

A reviewer accepts real names whose matches are mostly false, such as the song "Stay". In each list, the seven are drawn
from the seen entries with a low fit: the most matched, those that are used most alike, and some at random. The figure
is the matches of the undecided entries that then enter the export, in any list. No labels are read.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Rows
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.review.explain.effects import effects
from lexcurate.workspace.session import Session

ACCEPTANCES = 7
HIGHEST_FIT = 0.35
FEWEST_MATCHES = 5
RANDOM_DRAWS = 3
MOST_MATCHES_LET_IN = 500
CUTS = {"5,000 a list": {"per_list": 5000}, "`--use match`": {"use": "match"}}


def misleading_sets(ranked: RankedList) -> Iterator[Rows]:
    """Yield sets of seven rows, or nothing if the list has too few entries of that kind."""
    store = ranked.store
    is_misleading = (ranked.head_count >= FEWEST_MATCHES) & (ranked.head_fit < HIGHEST_FIT)
    pool = np.flatnonzero(is_misleading & (store.head_rows < store.best_spellings))
    if len(pool) < ACCEPTANCES:
        return

    chance = np.random.default_rng(0)
    vectors = store.vectors[pool].astype(np.float32)
    preferences = [ranked.head_count[pool], vectors @ chance.choice(vectors), *chance.random((RANDOM_DRAWS, len(pool)))]
    for preference in preferences:
        yield store.head_rows[pool[np.argsort(-preference, kind="stable")[:ACCEPTANCES]]]


def matches_let_in(session: Session) -> list[int]:
    """Return the figure for each set of each list. Every set is undone before the next."""
    before = session.select()
    figures = []
    for name, ranked in before.lists.items():
        for rows in misleading_sets(ranked):
            changes = [Change(name, entry, "accept") for entry in ranked.store.texts(rows)]
            batch = session.decisions.record(changes, "table")
            figures.append(effects(before, session.select(reread=False)).entered.matches)
            session.decisions.undo(batch)
    return figures


def main(folders: list[Path]) -> int:
    print("| Domain | Sets | " + " | ".join(f"Most let in, at {cut}" for cut in CUTS) + " |\n|---|--:|--:|--:|")
    worst = 0
    for folder in folders:
        with tempfile.TemporaryDirectory() as state:
            by_cut = [matches_let_in(Session.open(locate(folder, state=state), flags)) for flags in CUTS.values()]
        most = [max(figures, default=0) for figures in by_cut]
        print(f"| {folder.name} | {len(by_cut[0])} | " + " | ".join(map(str, most)) + " |", flush=True)
        worst = max(worst, *most)
    return 0 if worst < MOST_MATCHES_LET_IN else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
