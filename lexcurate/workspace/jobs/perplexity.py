"""Run the perplexity check on a workspace, with its base model cached."""

import contextlib
import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.checks.lexicon import Lexicon, read_export, selected_lexicon
from lexcurate.checks.perplexity import report
from lexcurate.checks.perplexity.base_model import score_halves
from lexcurate.checks.perplexity.mixture import Mixture
from lexcurate.checks.perplexity.report import Report
from lexcurate.checks.perplexity.texts import Texts, choose_texts
from lexcurate.core.files import write_atomically
from lexcurate.core.progress import Progress, progress_between
from lexcurate.evidence.evidence import Evidence
from lexcurate.exports.manifest import read_manifest, write_manifest
from lexcurate.ranking.selection import Selection
from lexcurate.storage.cache import digest
from lexcurate.storage.files import read_array, read_json, write_arrays
from lexcurate.workspace.session import Session

_BUDGET_STEPS = (0.1, 0.25, 0.5, 1, 2, 4)
_LARGEST_ON_THE_CURVE = 2_000_000
_IN_THE_MANIFEST = ("verdict", "grade", "ratio", "low", "high", "random_ratio", "coverage", "optimistic", "text")


@dataclass(frozen=True)
class PerplexityCheck:
    session: Session
    evidence: Evidence
    text: Path | None = None
    base: Path | None = None

    @cached_property
    def texts(self) -> Texts:
        layout, settings = self.session.layout, self.session.settings
        return choose_texts(layout, self.evidence, settings.read_options("logs"), settings.seed, self.text, self.base)

    def run(self, lexicon: Lexicon, progress: Progress, *, exported: bool = True) -> Report:
        progress("Reading the text", 0)
        if not report.has_enough(self.texts):
            return report.no_verdict(self.texts, lexicon)
        progress("Training the base model", 0.1)
        mixture = self._mixture
        progress("Scoring the lexicon", 0.7)
        found = report.judge(mixture, self.texts, lexicon, self.evidence.lists, self.session.settings.seed)
        return found | {"previous": self._previous(lexicon, found, exported)}

    def curve(self, selection: Selection) -> list[Report]:
        """The ratio for budgets on either side of the selection's."""
        kept, points, settings = sum(selection.kept.values()), {}, selection.settings
        for step in (step for step in _BUDGET_STEPS if step <= 1 or kept * step <= _LARGEST_ON_THE_CURVE):
            size = settings.total_budget(sum(each.total for each in selection.lists.values()))
            per_list = settings.per_list and max(int(settings.per_list * step), 1)
            lexicon = selected_lexicon(selection.with_budget(size=max(int(size * step), 1), per_list=per_list))
            if (entries := sum(len(part.entries) for part in lexicon)) not in points:
                gains = self._mixture.score([part.keys for part in lexicon]).gains
                random = report.random_gains(self._mixture, lexicon, self.evidence.lists, settings.seed)
                points[entries] = {"ratio": self._mixture.ratio(gains), "random_ratio": self._mixture.ratio(random)}
        return [{"entries": entries} | point for entries, point in points.items()]

    @cached_property
    def _scores(self) -> Path:
        # A table that was made from the logs would tell the base model what it is meant not to know.
        word_frequencies = None if self.evidence.word_frequencies.is_from_the_logs else self.evidence.word_frequencies
        lessons = self.texts.lessons()
        hashes = [_digest(lines["draw"]) for lines in (self.texts.check, *lessons)]

        def score(to: Path) -> None:
            write_arrays(to, scores=score_halves(to, self.texts, word_frequencies, self.session.settings))

        return self.session.cache.result("base", "scores", [hashes, self.evidence.word_frequencies_folder], score)

    @cached_property
    def _mixture(self) -> Mixture:
        return Mixture(self.texts, read_array(self._scores, "scores"))

    def _previous(self, lexicon: Lexicon, found: Report, exported: bool) -> Report | None:
        """The last other export that was scored under this base model and text. Ratios compare under nothing else."""
        note, this = self._scores / "exports.json", digest([_digest(part.entries["key"]) for part in lexicon])
        others = [each for each in (read_json(note) if note.exists() else []) if each["lexicon"] != this][-1:]
        if exported:
            latest = {"lexicon": this, "ratio": found["ratio"], "entries": found["entries"]}
            write_atomically(note, json.dumps([*others, latest]))
        return {name: others[0][name] for name in ("ratio", "entries")} if others else None


def check_folder(session: Session, folder: Path, text: Path | None, base: Path | None, progress: Progress) -> Report:
    lexicon = read_export(folder, session.settings.encoding)
    evidence = session.evidence(progress_between(progress, 0, 0.5))
    return PerplexityCheck(session, evidence, text, base).run(lexicon, progress_between(progress, 0.5, 1))


def check_for_the_app(session: Session, progress: Progress, out: str | None) -> Report:
    """Check the export just made in `out`, or else the selection as it stands, and chart other budgets."""
    selection = session.select(progress_between(progress, 0, 0.1))
    manifest = read_manifest(Path(out)) if out else None
    lexicon = read_export(Path(out), "utf-8") if out and manifest else selected_lexicon(selection)
    check = PerplexityCheck(session, selection.evidence)
    found = check.run(lexicon, progress_between(progress, 0.1, 0.7), exported=out is not None)
    if out and manifest:
        _note_in_manifest(session, Path(out), manifest["files"], found)
    progress("Trying other budgets", 0.7)
    return found | {"curve": check.curve(selection) if found["grade"] else []}


def _note_in_manifest(session: Session, folder: Path, files: dict[str, str], found: Report) -> None:
    with session.export_lock(), contextlib.suppress(OSError):
        if (manifest := read_manifest(folder)) and manifest["files"] == files:  # Or a newer export is there by now.
            write_manifest(folder, manifest | {"perplexity": {name: found[name] for name in _IN_THE_MANIFEST}})


def _digest(hashes: pl.Series) -> str:
    return hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()
