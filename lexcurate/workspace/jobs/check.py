"""The `check` job: tell whether an export is current and valid.

It works from hashes and from the decision log, and ranks only to settle a doubt, so a sound export passes quickly.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.checks import problems, staleness
from lexcurate.checks.lexicon import Lexicon, as_table, read_export
from lexcurate.checks.problems import CheckReport, Problem, problem
from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.progress import Progress
from lexcurate.decisions.conflicts import opinions
from lexcurate.exports.manifest import (
    NAME,
    Manifest,
    UnmergedExport,
    decisions_digest,
    read_manifest,
    refuse_unmerged_files,
)
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_totals
from lexcurate.review.queues import registry
from lexcurate.text.keys import identity_in
from lexcurate.text.matcher import folding_of
from lexcurate.text.tokens import entry_keys, keys_under
from lexcurate.workspace.session import Session, format_files

_NEEDED_FIELDS = {"format": str, "settings": dict, "inputs": dict, "lists": dict}
_DECISIONS_CHANGED = "Decisions or edits have changed since the export."
_NO_DIGEST = "This manifest has no digest of the decisions, so only their numbers were compared. Export again."


def check_export(session: Session, folder: Path, text: Path | None, progress: Progress) -> CheckReport:
    """Return all that is wrong with an export. `text` is what its perplexity is measured on.

    Of the session's settings only the paths and the threshold for perplexity count. The others are the manifest's.
    """
    threshold = session.settings.max_perplexity
    if not folder.is_dir():
        raise error_at(folder, None, "is not a folder. Name the folder of an export.")
    if text is not None and threshold is None:
        raise LexcurateError("--text needs a threshold: pass --max-perplexity, or set max_perplexity.")

    try:
        manifest = _read_whole_manifest(folder)
        settings = session.settings.as_exported(manifest["settings"], session.layout.root)
    except UnmergedExport as error:
        unmerged = problem("manifest" if error.path.name == NAME else "edited", error.cause, error.remedy)
        return {"ok": False, "problems": [unmerged], "ratio": None, "warnings": []}
    except LexcurateError as error:
        return {"ok": False, "problems": [problem("manifest", str(error))], "ratio": None, "warnings": []}

    inspection = _Inspection(session.with_settings(settings), folder, manifest, progress)
    all_problems = list(inspection.find_problems())
    if threshold is not None:
        all_problems += inspection.measure_perplexity(text, threshold)
    return {
        "ok": not all_problems,
        "problems": all_problems,
        "ratio": inspection.ratio,
        "warnings": inspection.warnings,
    }


def _read_whole_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if manifest is None:
        raise LexcurateError(f"{folder} has no {NAME}, so nothing says what it was made from.")
    for name, expected_type in _NEEDED_FIELDS.items():
        if not isinstance(manifest.get(name), expected_type):
            raise error_at(folder / NAME, None, f"has lost its {name!r}.")
    refuse_unmerged_files(folder, manifest)
    return manifest


@dataclass
class _Inspection:
    """One export beside its workspace. What the checks share is worked out when it is first needed."""

    session: Session
    folder: Path
    manifest: Manifest
    progress: Progress
    ratio: float | None = None
    warnings: list[str] = field(default_factory=list)

    def find_problems(self) -> Iterator[Problem]:
        """Yield the problems of every kind but perplexity."""
        yield from self._edited_files
        changed_inputs = self._changed_inputs()
        yield from changed_inputs
        if self._decisions_changed():
            yield problem("stale", _DECISIONS_CHANGED)
        elif not changed_inputs and not self._edited_files:  # Or the export would differ for those reasons too.
            yield from self._changes_outside_the_digest()

        if self._lexicon is not None:
            phrases = as_table(self._lexicon)
            entries = phrases.unique(["list", "entry"], maintain_order=True)
            yield from problems.rejected_entries(self._rejected_among(entries))
            yield from problems.rejected_aliases(self._rejected_aliases_among(phrases))
            yield from problems.exceeded_caps(self.folder, self.manifest, entries)

        if self._opinions["conflict"].any():
            # A dispute over an entry that has left its list is in nobody's queue, and holds nothing up.
            disputed = registry.queue(self._selection, "conflicts", list(self._selection.lists), sys.maxsize)
            yield from problems.conflicts(disputed)

    def measure_perplexity(self, text: Path | None, threshold: float) -> list[Problem]:
        """Set `ratio`, and return a problem if it is too high."""
        if self._lexicon is None:
            return []
        from lexcurate.workspace.jobs.perplexity import PerplexityCheck  # Needs Numba, which is slow to import.

        check = PerplexityCheck(self.session, self.session.evidence(self.progress), text)
        report = check.run(self._lexicon, self.progress, remember=False)
        self.ratio = report["ratio"]
        self.warnings += report["warnings"]
        return list(problems.high_perplexity(self.ratio, report["verdict"], threshold))

    def _changed_inputs(self) -> list[Problem]:
        files = self.session.evidence_pipeline().reader.files
        paths = files.by_name()
        fingerprints = files.fingerprints()
        if self.manifest["format"] in FORMATS:
            for name, path in format_files(self.session.settings.for_format(self.manifest["format"])).items():
                if path.is_file():
                    paths[name] = path
                    fingerprints[name] = self.session.cache.fingerprint(path)
        return list(problems.changed_inputs(self.manifest["inputs"], fingerprints, paths))

    def _decisions_changed(self) -> bool:
        if "decisions" in self.manifest:
            return bool(self.manifest["decisions"] != decisions_digest(self._live_records))
        self.warnings.append(_NO_DIGEST)
        return self._decided_counts_changed()

    def _changes_outside_the_digest(self) -> Iterator[Problem]:
        if staleness.has_rival_verdicts(self._live_records) and self._decided_counts_changed():
            yield problem("stale", _DECISIONS_CHANGED)
        if self._notes_changed():
            yield problem("stale", "Notes have changed since the export, which holds them.")

    def _notes_changed(self) -> bool:
        exported = staleness.exported_notes(self.folder, self.manifest)
        if exported is None:
            return False
        if staleness.notes_are_as_recorded(exported, self._live_records, self.session.settings.case_sensitive):
            return False

        current: set[tuple[str, ...]] = set()
        for name, ranked in self._selection.lists.items():
            rows = ranked.annotations.drop_nulls("note")["row"].to_numpy()
            current.update(self._selection.describe(name, rows).select(staleness.NOTE_COLUMNS).iter_rows())
        return current != set(exported.iter_rows())

    def _decided_counts_changed(self) -> bool:
        """Rank, and return whether some list has more or fewer accepted or rejected entries than it had."""
        for name in self._selection.lists.keys() & self.manifest["lists"].keys():
            then = self.manifest["lists"][name]
            now = list_totals(self._selection, name)
            if then.get("accepted") != now["accepted"] or then.get("rejected") != now["rejected"]:
                return True
        return False

    def _rejected_among(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return those of the exported entries that are rejected."""
        rejections = self._opinions.filter(decision="reject").rename({"key": "loose_key"})
        entries = entries.with_columns(loose_key=entry_keys(entries["entry"]))
        suspects = entries.join(rejections, ["list", "loose_key"], "semi")
        identities = identity_in(suspects["list"], suspects["entry"], self.session.settings.case_sensitive)
        suspects = suspects.with_columns(identity=identities)
        rejected_by_name = suspects.join(rejections, ["list", "identity"], "semi")
        if len(rejected_by_name) == len(suspects):
            return rejected_by_name

        # Whether a rejection passes to another spelling depends on what else the list holds.
        return pl.concat([rejected_by_name, suspects.join(self._rejected_in_the_ranking(), ["list", "entry"], "semi")])

    def _rejected_in_the_ranking(self) -> pl.DataFrame:
        """Rank, and return the `list` and `entry` of the rejected entries."""
        tables = []
        for name, ranked in self._selection.lists.items():
            rows = ranked.verdicts.filter(decision="reject")["row"].to_numpy()
            tables.append(self._selection.describe(name, rows).select("list", "entry"))
        return pl.concat(tables)

    def _rejected_aliases_among(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """Return those of the exported phrases that are rejected synonyms or spellings."""
        aliases = phrases.filter(pl.col("text") != pl.col("entry"))
        aliases = aliases.with_columns(key=entry_keys(aliases["text"]))
        suspects = aliases.join(self._opinions.filter(decision="reject"), ["list", "key"], "semi")

        tables = [aliases.clear()]
        for (name,), of_list in suspects.group_by("list"):
            folding = folding_of(name, self.session.settings)
            of_list = of_list.with_columns(key=keys_under(folding, of_list["text"]))
            # A spelling with its entry's own key, such as "spider man" for "Spider-Man", is judged with the entry.
            of_list = of_list.filter(of_list["key"].to_numpy() != keys_under(folding, of_list["entry"]))
            if len(of_list) and name in self._selection.lists:
                rejections = self._selection.lists[name].alias_verdicts.filter(decision="reject")
                tables.append(of_list.join(rejections, "key", "semi"))
        return pl.concat(tables)

    @cached_property
    def _edited_files(self) -> list[Problem]:
        return list(problems.edited_files(self.folder, self.manifest))

    @cached_property
    def _lexicon(self) -> Lexicon | None:
        """The export read back, or None if an edit, which is reported as such, has made it unreadable."""
        try:
            return read_export(self.folder, "utf-8", self.session.settings)
        except LexcurateError:
            if self._edited_files:
                return None
            raise

    @cached_property
    def _live_records(self) -> pl.DataFrame:
        return self.session.decisions.log.live()

    @cached_property
    def _opinions(self) -> pl.DataFrame:
        return opinions(self._live_records)

    @cached_property
    def _selection(self) -> Selection:
        return self.session.select(self.progress)
