"""What RRQR adds to the default method, at small and large budgets.

    python -m benchmarks.rrqr_part DOMAIN...

Each domain is ranked with and without RRQR's picks. The labelled sentences are added to the logs without their labels,
so that the ranking has met what the tagger is tested on.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.rrqr import select_in_rounds
from lexcurate.checks.tagging.conditions import Cutter
from lexcurate.checks.tagging.corpus import read_corpus
from lexcurate.checks.tagging.lexicon_features import CorpusMatcher, LexiconFeatures
from lexcurate.checks.tagging.scores import score
from lexcurate.checks.tagging.tagger import Tagger
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.ranking.order import methods
from lexcurate.sources.folders import data_files
from lexcurate.workspace.jobs.evaluate import _bit_paths
from lexcurate.workspace.session import Session

BUDGETS = (50, 200, 2000)
"""In entries a list."""


class Lexicon(NamedTuple):
    entries: set[tuple[str, int]]
    """The list and the row of each kept entry."""
    features: LexiconFeatures


def pick_nothing(rows: Array, count: int, draws: Array) -> Array:
    return np.empty(0, np.int64)


def lexicons(session: Session, matcher: CorpusMatcher, *, with_rrqr: bool) -> list[Lexicon]:
    """Return the lexicon at each budget, where a band of leading entries is ordered by RRQR, or by prominence alone."""
    select = select_in_rounds if with_rrqr else pick_nothing
    # The cache does not know of the change.
    shutil.rmtree(session.layout.cache / "order", ignore_errors=True)
    with mock.patch.object(methods, "select_in_rounds", select):
        selection = session.select()

    results = []
    for budget in BUDGETS:
        cut = selection.with_budget(size=None, per_list=budget)
        rows = {name: ranked.order.row_at(np.arange(cut.kept[name])) for name, ranked in cut.lists.items()}
        entries = {(name, row) for name in rows for row in rows[name].tolist()}
        results.append(Lexicon(entries, Cutter(cut, matcher).cut_at_the_budget().features))
    return results


def measure(domain: Path, scratch: Path) -> None:
    """Print a row of the table for each budget."""
    corpus = read_corpus(domain / "labelled", "utf-8")
    test_set = next(iter(corpus.tests))
    logs = scratch / "logs"
    logs.mkdir()
    for path in data_files(domain / "logs"):
        shutil.copyfile(path, logs / path.name)
    sentences = [" ".join(sentence.words) for sentence in [*corpus.train, *corpus.tests[test_set]]]
    (logs / "labelled.txt").write_text("\n".join(sentences), encoding="utf-8")

    session = Session(locate(domain, logs=logs, state=scratch), Settings())
    matcher = CorpusMatcher(corpus)
    with_rrqr = lexicons(session, matcher, with_rrqr=True)
    without_rrqr = lexicons(session, matcher, with_rrqr=False)
    tagger = Tagger(corpus, _bit_paths(session, session.evidence(), corpus))
    labels = [sentence.tags for sentence in corpus.tests[test_set]]

    for budget, picked, plain in zip(BUDGETS, with_rrqr, without_rrqr, strict=True):
        changed = len(picked.entries - plain.entries) / len(picked.entries)
        picked_scores = score(labels, tagger.train_and_tag(picked.features)[test_set])
        plain_scores = score(labels, tagger.train_and_tag(plain.features)[test_set])
        low, high = picked_scores.interval_against(plain_scores, seed=0)
        figures = f"{changed:.1%} | {picked_scores.f1:.1f} | {plain_scores.f1:.1f} | {low:+.1f} to {high:+.1f}"
        print(f"| {domain.name} | {budget:,} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domains", nargs="+", type=Path, metavar="DOMAIN")
    domains = parser.parse_args().domains

    print(
        "| Domain | Entries a list | Kept entries that change | F1 with RRQR | F1 without | 95% interval of the gain |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for domain in domains:
        with tempfile.TemporaryDirectory() as scratch:
            measure(domain, Path(scratch))


if __name__ == "__main__":
    main()
