"""The `perplexity` job: judge a lexicon with the language model, whose scores of the text are cached."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.checks.lexicon import Lexicon, read_export, selected_lexicon
from lexcurate.checks.perplexity.base_model import score_halves
from lexcurate.checks.perplexity.baseline import random_gains
from lexcurate.checks.perplexity.mixture import Mixture
from lexcurate.checks.perplexity.report import (
    CurvePoint,
    PerplexityReport,
    PreviousExport,
    has_enough_text,
    judge,
    too_little_text,
)
from lexcurate.checks.perplexity.texts import Texts, choose_texts
from lexcurate.core.errors import LexcurateError
from lexcurate.core.files import write_atomically
from lexcurate.core.progress import Progress, progress_between
from lexcurate.evidence.evidence import Evidence
from lexcurate.exports.folder_lock import folder_lock
from lexcurate.exports.manifest import Manifest, PerplexityNote, read_manifest, write_manifest
from lexcurate.ranking.selection import Selection
from lexcurate.storage.cache import digest
from lexcurate.storage.files import read_array, read_json, write_arrays
from lexcurate.workspace.session import Session

_BUDGET_FACTORS = (0.1, 0.25, 0.5, 1, 2, 4)
"""The curve has a point at each of these multiples of the budget."""
_MOST_ENTRIES_ON_THE_CURVE = 2_000_000
"""A point above the budget is left out if it would hold more entries than this, as a lexicon is held in memory."""


def check_folder(
    session: Session, folder: Path, text: Path | None, base: Path | None, progress: Progress
) -> PerplexityReport:
    """Judge an export, or any folder of lists. `text` is judged on, and `base` is what the base model learns from."""
    lexicon = read_export(folder, session.settings.encoding, session.settings)
    session, warnings = _with_examples_of_export(session, folder)
    evidence = session.evidence(progress_between(progress, 0, 0.5))
    report = PerplexityCheck(session, evidence, text, base).run(lexicon, progress_between(progress, 0.5, 1))
    report["warnings"] += warnings
    return report


def _with_examples_of_export(session: Session, folder: Path) -> tuple[Session, list[str]]:
    """Return a session with the examples that an export learned from, or else a warning that they cannot be found."""
    try:
        manifest = read_manifest(folder)
    except LexcurateError:  # Any folder of lists can be judged, whatever other manifest.json it holds.
        return session, []
    inputs = manifest.get("inputs") if manifest else None
    if session.settings.examples or not manifest or not isinstance(inputs, dict):
        return session, []
    if not any(name.startswith("examples/") for name in inputs):
        return session, []

    settings = manifest.get("settings")
    stored = settings.get("examples") if isinstance(settings, dict) else None
    if isinstance(stored, str) and (session.layout.root / stored).exists():
        return session.with_flags(examples=session.layout.root / stored), []
    return session, ["This export learned from examples. Pass them with --examples, to keep them out of the text."]


def check_for_the_app(session: Session, progress: Progress, out: str | None) -> PerplexityReport:
    """Judge the export just made in `out`, or else the selection as it stands, and chart other budgets."""
    selection = session.select(progress_between(progress, 0, 0.1))
    folder = Path(out) if out else None
    manifest = read_manifest(folder) if folder else None
    lexicon = read_export(folder, "utf-8", session.settings) if folder and manifest else selected_lexicon(selection)

    check = PerplexityCheck(session, selection.evidence)
    report = check.run(lexicon, progress_between(progress, 0.1, 0.7), remember=out is not None)
    if folder and manifest:
        _note_in_manifest(session, folder, manifest, report)

    progress("Trying other budgets", 0.7)
    if report["grade"]:
        report["curve"] = check.curve(selection)
    return report


@dataclass(frozen=True)
class PerplexityCheck:
    """One text and one base model, on which any number of lexicons can be judged."""

    session: Session
    evidence: Evidence
    text: Path | None = None
    base: Path | None = None

    def run(self, lexicon: Lexicon, progress: Progress, *, remember: bool = True) -> PerplexityReport:
        """Judge a lexicon. With `remember`, it becomes the previous export that the next one is compared with."""
        progress("Reading the text", 0)
        if not has_enough_text(self._texts):
            return too_little_text(self._texts, lexicon)

        progress("Training the base model", 0.1)
        mixture = self._mixture
        progress("Scoring the lexicon", 0.7)
        report = judge(mixture, self._texts, lexicon, self.evidence, self.session.settings.seed)
        report["previous"] = self._compare_with_previous(lexicon, report, remember)
        return report

    def curve(self, selection: Selection) -> list[CurvePoint]:
        """Return the ratios for budgets on either side of the selection's."""
        points: dict[int, CurvePoint] = {}
        for scaled in _scaled_selections(selection):
            entries = sum(scaled.kept.values())
            if entries in points:
                continue
            lexicon = selected_lexicon(scaled)
            gains = self._mixture.score([part.phrases() for part in lexicon]).gains
            gains_by_chance = random_gains(self._mixture, lexicon, self.evidence, selection.settings.seed)
            points[entries] = {
                "entries": entries,
                "ratio": self._mixture.ratio(gains),
                "random_ratio": self._mixture.ratio(gains_by_chance),
            }
        return list(points.values())

    @cached_property
    def _texts(self) -> Texts:
        return choose_texts(self.session.layout, self.evidence, self.session.settings, self.text, self.base)

    @cached_property
    def _scores_folder(self) -> Path:
        """The cached result that holds the base model's scores of the text."""
        # A table that was made from the logs would tell the base model what it is meant not to know.
        word_frequencies = None if self.evidence.word_frequencies.is_from_the_logs else self.evidence.word_frequencies

        def build(folder: Path) -> None:
            write_arrays(folder, scores=score_halves(folder, self._texts, word_frequencies, self.session.settings))

        text_digests = [_digest_hashes(lines["draw"]) for lines in (self._texts.check, *self._texts.training_lines())]
        inputs = [text_digests, self.evidence.word_frequencies_folder]
        return self.session.cache.result("base", "scores", inputs, build)

    @cached_property
    def _mixture(self) -> Mixture:
        return Mixture(self._texts, read_array(self._scores_folder, "scores"))

    def _compare_with_previous(
        self, lexicon: Lexicon, report: PerplexityReport, remember: bool
    ) -> PreviousExport | None:
        """Return the last other export that was judged here. Ratios compare only under one base model and text."""
        history_file = self._scores_folder / "exports.json"
        history = read_json(history_file) if history_file.exists() else []
        lexicon_digest = digest([_digest_hashes(pl.Series(part.phrases().keys)) for part in lexicon])
        others = [export for export in history if export["lexicon"] != lexicon_digest]

        if remember:
            latest = {"lexicon": lexicon_digest, "ratio": report["ratio"], "entries": report["entries"]}
            write_atomically(history_file, json.dumps([*others[-1:], latest]))
        if not others:
            return None
        return {"ratio": others[-1]["ratio"], "entries": others[-1]["entries"]}


def _scaled_selections(selection: Selection) -> Iterator[Selection]:
    """Yield the selection under each of the curve's budgets."""
    settings = selection.settings
    kept = sum(selection.kept.values())
    budget = settings.total_budget(sum(ranked.total for ranked in selection.lists.values()))
    for factor in _BUDGET_FACTORS:
        if factor > 1 and kept * factor > _MOST_ENTRIES_ON_THE_CURVE:
            continue
        per_list = max(int(settings.per_list * factor), 1) if settings.per_list else None
        yield selection.with_budget(size=max(int(budget * factor), 1), per_list=per_list)


def _note_in_manifest(session: Session, folder: Path, judged: Manifest, report: PerplexityReport) -> None:
    """Add the verdict to the export's manifest, unless a newer export is there by now or the folder is read-only."""
    note: PerplexityNote = {
        "verdict": report["verdict"],
        "grade": report["grade"],
        "ratio": report["ratio"],
        "low": report["low"],
        "high": report["high"],
        "random_ratio": report["random_ratio"],
        "coverage": report["coverage"],
        "optimistic": report["optimistic"],
        "text": report["text"],
    }
    with session.export_lock(), contextlib.suppress(OSError), folder_lock(folder.resolve()):
        manifest = read_manifest(folder)
        if manifest and manifest["files"] == judged["files"]:
            manifest["perplexity"] = note
            write_manifest(folder, manifest)


def _digest_hashes(hashes: pl.Series) -> str:
    return hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()
