"""The `evaluate` job: run the tagging experiment on a workspace, with its word clusters cached."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from lexcurate.checks.tagging.brown import bit_paths, build_clusters
from lexcurate.checks.tagging.conditions import BASELINE_METHODS, Condition, Cutter, curated_conditions
from lexcurate.checks.tagging.corpus import LabelledCorpus, read_corpus, unused_in
from lexcurate.checks.tagging.held_out import hold_out
from lexcurate.checks.tagging.lexicon_features import CorpusMatcher, LexiconFeatures
from lexcurate.checks.tagging.report import EvaluationReport, describe_test_set
from lexcurate.checks.tagging.scores import Scores, score
from lexcurate.checks.tagging.tagger import Tagger
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.sources.folders import data_files
from lexcurate.sources.labelled import as_conll, read_labelled
from lexcurate.sources.read_report import ReadReport
from lexcurate.workspace.session import Session

_DEFAULT_SWEEP_POINTS = 5
_DEFAULT_SMALLEST_SIZE = 100

Budgets = str | Sequence[int | str]
"""Sizes such as 1000 or "5%", in a sequence or in one text with commas between them."""
_Label = TypeVar("_Label", str, int)
"""A lexicon is known by its condition's name, or in the sweep by its number of entries."""


def evaluate(
    session: Session,
    progress: Progress,
    *,
    sweep: bool = True,
    budgets: Budgets | None = None,
    tolerance: float = 0.5,
) -> EvaluationReport:
    """Train a tagger with each condition's lexicon, and with `sweep` at other budgets too, and score them all.

    A budget is enough if its F1 is at most `tolerance` points below that of the whole lists.
    """
    if not 0 <= tolerance < math.inf:
        raise LexcurateError(f"tolerance must be a number of F1 points, at least 0, not {tolerance!r}.")
    sizes = _parse_budgets(budgets)

    progress("Reading the labels", 0)
    corpus, unused = _read_labels(session)
    session, corpus, left_out = _keep_examples_apart(session, corpus)
    conditions, curated = _rank_and_cut(session, corpus, progress_between(progress, 0, 0.3))
    sweep_lexicons = _sweep_lexicons(curated, conditions, sizes) if sweep else {}
    evidence = curated.selection.evidence

    progress("Clustering words", 0.3)
    tagger = Tagger(corpus, _bit_paths(session, evidence, corpus))
    lexicons = {name: condition.features for name, condition in conditions.items()}
    scores = _train_and_score(tagger, corpus, lexicons, progress_between(progress, 0.35, 0.75))
    sweep_scores = _train_and_score(tagger, corpus, sweep_lexicons, progress_between(progress, 0.75, 1))

    seed = session.settings.seed
    tests = [
        describe_test_set(name, conditions, scores[name], sweep_scores[name], tolerance, seed) for name in corpus.tests
    ]
    return {
        "train": {"file": corpus.train_file, "sentences": len(corpus.train)},
        "tolerance": tolerance,
        "tests": tests,
        "warnings": unused + left_out + corpus.warnings() + _warnings(evidence, conditions),
    }


def _parse_budgets(budgets: Budgets | None) -> list[int | str]:
    if budgets is None:
        return []
    sizes: Sequence[int | str] = budgets.split(",") if isinstance(budgets, str) else budgets
    try:
        for size in sizes:
            Settings().updated({"size": size})
    except LexcurateError:
        raise LexcurateError(f"budgets must be sizes such as 1000,10000,5%, not {budgets!r}.") from None
    return list(sizes)


def _read_labels(session: Session) -> tuple[LabelledCorpus, list[str]]:
    """Return the corpus, and a warning for whatever goes unused in its folder."""
    folder = session.layout.labelled
    encoding = session.settings.encoding
    reports: dict[Path, ReadReport] = {}
    corpus = read_corpus(folder, encoding, reports)
    location = session.settings.paths().get("examples")
    examples = [location, *data_files(location)] if location else []
    return corpus, unused_in(folder, encoding, reports, examples)


def _keep_examples_apart(session: Session, corpus: LabelledCorpus) -> tuple[Session, LabelledCorpus, list[str]]:
    """Return a session whose examples share no sentence with the corpus that is returned, and what was left out."""
    if session.settings.examples is None:
        return session, corpus, []
    session.evidence()  # Any fault of the examples is reported now, under the name of the user's own file.
    paths = data_files(Path(session.settings.examples))
    examples = [sentence for path in paths for sentence in read_labelled(path, session.settings.encoding)]
    held_out = hold_out(corpus, examples)

    if len(held_out.examples) < len(examples):
        text = as_conll(held_out.examples)

        def build(folder: Path) -> None:
            # The byte order mark overrides the workspace's encoding.
            (folder / "examples.conll").write_text(text, encoding="utf-8-sig")

        session = session.with_flags(examples=session.cache.result("divided-examples", "all", text, build))
    return session, held_out.corpus, held_out.warnings


def _rank_and_cut(session: Session, corpus: LabelledCorpus, progress: Progress) -> tuple[dict[str, Condition], Cutter]:
    """Return all the conditions, and the curated ranking for cutting at other sizes.

    Each baseline is cut before the next ranking is made, since the cache keeps only the last few.
    """
    matcher = CorpusMatcher(corpus)
    ranking_count = len(BASELINE_METHODS) + 2

    def rank(method: str, number: int) -> Cutter:
        own_session = session.with_settings(session.settings.updated({"method": method}))
        own_progress = progress_between(progress, number / ranking_count, (number + 1) / ranking_count)
        return Cutter(own_session.select(own_progress), matcher)

    kept = _kept_by_fit(session, progress_between(progress, 0, 1 / ranking_count))
    baselines = {}
    for number, (name, method) in enumerate(BASELINE_METHODS.items(), 1):
        baselines[name] = rank(method, number).cut_like(kept)
    curated = rank("curated", ranking_count - 1)
    return baselines | curated_conditions(curated), curated


def _kept_by_fit(session: Session, progress: Progress) -> dict[str, int]:
    """Return how many entries each list keeps whose size its use decides. The baselines must keep as many."""
    settings = session.settings.updated({"method": "curated"})
    names = [name for name in session.list_names() if settings.cut_of(name) != "feature"]
    if not names:
        return {}
    kept = session.with_settings(settings).select(progress).kept
    return {name: kept[name] for name in names}


def _sweep_lexicons(
    curated: Cutter, conditions: dict[str, Condition], sizes: list[int | str]
) -> dict[int, LexiconFeatures]:
    """Return the curated lexicon at each size, by its number of entries. The default sizes take in the run's own."""
    if sizes:
        return dict(curated.cut_at_size(size) for size in sizes)
    lexicons = dict(curated.cut_at_size(size) for size in _default_sizes(conditions["AllG"].entries))
    at_the_budget = conditions["Curated"]
    return lexicons | {at_the_budget.entries: at_the_budget.features}


def _default_sizes(total: int) -> list[int]:
    """Return sizes at even steps on a log scale, up to half of all the entries, rounded to two significant digits."""
    largest = max(total // 2, 1)
    smallest = min(_DEFAULT_SMALLEST_SIZE, max(largest // 10, 1))
    return [int(float(f"{size:.2g}")) for size in np.geomspace(smallest, largest, _DEFAULT_SWEEP_POINTS)]


def _bit_paths(session: Session, evidence: Evidence, corpus: LabelledCorpus) -> list[str]:
    """Return the Brown bit path of each word of the corpus. Without logs, all are empty."""
    if not evidence.shards:
        return [""] * int(corpus.offsets[-1])
    seed = session.settings.seed
    inputs = [list(evidence.log_folders.values()), seed]
    folder = session.cache.result("clusters", "brown", inputs, lambda to: build_clusters(to, evidence.shards, seed))
    return bit_paths(folder, corpus.word_tokens)


def _train_and_score(
    tagger: Tagger, corpus: LabelledCorpus, lexicons: Mapping[_Label, LexiconFeatures], progress: Progress
) -> dict[str, dict[_Label, Scores]]:
    """Return the scores by test set, and then by lexicon."""
    scores: dict[str, dict[_Label, Scores]] = {test_set: {} for test_set in corpus.tests}
    for done, (label, features) in enumerate(lexicons.items()):
        stage = f"Training {label}" if isinstance(label, str) else f"Trying {label:,} entries"
        progress(stage, done / len(lexicons))
        for test_set, predicted in tagger.train_and_tag(features).items():
            labelled = [sentence.tags for sentence in corpus.tests[test_set]]
            scores[test_set][label] = score(labelled, predicted)
    return scores


def _warnings(evidence: Evidence, conditions: dict[str, Condition]) -> list[str]:
    warnings = []
    if not evidence.shards:
        warnings.append("There are no logs, so the tagger has no word clusters.")
    if not conditions["AllG"].features:
        warnings.append("No entry of any list occurs in the labelled text.")
    if conditions["Curated"].entries == conditions["AllG"].entries:
        warnings.append("The budget keeps every entry. Pass a smaller --size to compare selections.")
    return warnings
