"""Run the tagging experiment on a workspace, with its word clusters cached."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from lexcurate.algorithms.phrases import Spans
from lexcurate.checks.tagging import report
from lexcurate.checks.tagging.brown import bit_paths, build_clusters
from lexcurate.checks.tagging.conditions import BASELINES, Condition, Cutter, curated_conditions
from lexcurate.checks.tagging.corpus import Corpus, read_corpus
from lexcurate.checks.tagging.matching import Marks, word_runs
from lexcurate.checks.tagging.report import Report
from lexcurate.checks.tagging.scores import Scores, score
from lexcurate.checks.tagging.tagger import Tagger
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.workspace.session import Session

_SWEPT_BUDGETS = 5
_SMALLEST_SWEPT = 100

Budgets = str | Sequence[int | str]
Name = TypeVar("Name", str, int)


def evaluate(
    session: Session,
    progress: Progress,
    *,
    sweep: bool = True,
    budgets: Budgets | None = None,
    tolerance: float = 0.5,
) -> Report:
    sizes = _checked_sweep(budgets, tolerance)
    progress("Reading the labels", 0)
    corpus = read_corpus(session.layout.labelled, session.settings.encoding)
    conditions, cutter = _conditions(session, word_runs(corpus), progress_between(progress, 0, 0.3))
    points = _sweep_points(cutter, conditions, sizes) if sweep else {}
    progress("Clustering words", 0.3)
    tagger = Tagger(corpus, _bit_paths(session, cutter.selection.evidence, corpus))
    lexicons = {name: condition.marks for name, condition in conditions.items()}
    scores = _train(tagger, corpus, lexicons, progress_between(progress, 0.35, 0.75))
    swept = _train(tagger, corpus, points, progress_between(progress, 0.75, 1))
    tests = [
        {"name": name, "sentences": len(sentences)}
        | report.compare(conditions, scores[name], session.settings.seed)
        | report.sweep(swept[name], scores[name]["AllG"], tolerance)
        for name, sentences in corpus.tests.items()
    ]
    train = {"file": corpus.train_file, "sentences": len(corpus.train)}
    warnings = corpus.warnings() + _warnings(cutter.selection.evidence, conditions)
    return {"train": train, "tolerance": tolerance, "tests": tests, "warnings": warnings}


def _checked_sweep(budgets: Budgets | None, tolerance: float) -> list[int | str]:
    if not 0 <= tolerance < math.inf:
        raise LexcurateError(f"tolerance must be a number of F1 points, at least 0, not {tolerance!r}.")
    sizes: list[int | str] = [*(budgets.split(",") if isinstance(budgets, str) else budgets or [])]
    try:
        for size in sizes:
            Settings().updated({"size": size})
    except LexcurateError:
        raise LexcurateError(f"budgets must be sizes such as 1000,10000,5%, not {budgets!r}.") from None
    return sizes


def _conditions(session: Session, runs: Spans, progress: Progress) -> tuple[dict[str, Condition], Cutter]:
    """Each ranking is used up before the next is made, since the cache keeps only the last few."""

    def cutter(method: str, turn: int) -> Cutter:
        other, turns = Session(session.layout, session.settings.updated({"method": method})), len(BASELINES) + 1
        return Cutter(other.select(progress_between(progress, turn / turns, (turn + 1) / turns)), runs)

    baselines = {name: cutter(method, turn).kept() for turn, (name, method) in enumerate(BASELINES.items())}
    curated = cutter("curated", len(BASELINES))
    return baselines | curated_conditions(curated), curated


def _sweep_points(cutter: Cutter, conditions: dict[str, Condition], sizes: list[int | str]) -> dict[int, Marks]:
    if sizes:
        return dict(map(cutter.at, sizes))
    largest, own = max(conditions["AllG"].entries // 2, 1), conditions["Curated"]
    steps = np.geomspace(min(_SMALLEST_SWEPT, max(largest // 10, 1)), largest, _SWEPT_BUDGETS)
    return dict(cutter.at(int(float(f"{step:.2g}"))) for step in steps) | {own.entries: own.marks}


def _bit_paths(session: Session, evidence: Evidence, corpus: Corpus) -> list[str]:
    if not evidence.shards:
        return [""] * int(corpus.offsets[-1])
    seed = session.settings.seed
    inputs = [list(evidence.log_folders.values()), seed]
    folder = session.cache.result("clusters", "brown", inputs, lambda to: build_clusters(to, evidence.shards, seed))
    return bit_paths(folder, corpus.tokens)


def _train(
    tagger: Tagger, corpus: Corpus, lexicons: Mapping[Name, Marks], progress: Progress
) -> dict[str, dict[Name, Scores]]:
    """By test set, and then by lexicon."""
    scores: dict[str, dict[Name, Scores]] = {test: {} for test in corpus.tests}
    for done, (name, marks) in enumerate(lexicons.items()):
        progress(f"Training {name}" if isinstance(name, str) else f"Trying {name:,} entries", done / len(lexicons))
        for test, given in tagger.tag(marks).items():
            scores[test][name] = score([sentence.tags for sentence in corpus.tests[test]], given)
    return scores


def _warnings(evidence: Evidence, conditions: dict[str, Condition]) -> list[str]:
    problems = {
        "There are no logs, so the tagger has no word clusters.": not evidence.shards,
        "No entry of any list occurs in the labelled text.": not conditions["AllG"].marks,
        "The budget keeps every entry. Pass a smaller --size to compare selections.": (
            conditions["Curated"].entries == conditions["AllG"].entries
        ),
    }
    return [warning for warning, applies in problems.items() if applies]
