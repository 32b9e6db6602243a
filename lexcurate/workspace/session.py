"""An open workspace. `Session.select` runs the whole flow, from the input files to a selection."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lexcurate.checks.shipped.export import find_shipped, remember_last_export
from lexcurate.checks.shipped.listed import describe_keys, remember_keys
from lexcurate.checks.shipped.owner import refuse_others_export, remember_writing
from lexcurate.core.catalogue import DEFAULT_FORMAT
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.layout import Layout
from lexcurate.core.paths import PathLike, expand_home, require_utf8_name
from lexcurate.core.progress import Progress, progress_between, silent
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.list_edits import list_edits
from lexcurate.decisions.recorder import Recorder
from lexcurate.decisions.source_lists import SourceLists
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.exports.contents import Plan
from lexcurate.exports.folder_lock import folder_lock
from lexcurate.exports.manifest import Manifest, decisions_digest
from lexcurate.exports.registry import check_format, load_format
from lexcurate.exports.writer import export
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.runtime.executor import Executor, executor_at
from lexcurate.sources.folders import input_files
from lexcurate.sources.lists import find_lists
from lexcurate.storage.cache import Cache

if TYPE_CHECKING:
    from lexcurate.ranking.pipeline import RankingPipeline


@dataclass(frozen=True)
class _ScoredLists:
    """The costly part of a ranking, which an acceptance or a rejection does not change."""

    made_by: EvidencePipeline
    evidence: Evidence
    settings: Settings
    """Those of the stores, which have an export's use."""
    stores: dict[str, Store]

    def has_evidence_for(self, pipeline: EvidencePipeline) -> bool:
        """Return whether the inputs are read and edited as they were."""
        if self.made_by.settings.for_evidence() != pipeline.settings.for_evidence():
            return False
        return self.made_by.edits == pipeline.edits

    def is_intact(self) -> bool:
        """Return whether the cache still has the evidence and the stores, undamaged."""
        return self.evidence.is_intact() and all(store.is_intact() for store in self.stores.values())


class PreparedExport(NamedTuple):
    """An export that is ready to be written."""

    plan: Plan
    folder: Path
    format: str
    decisions: str
    """The digest of the decisions that it was ranked under."""


def format_files(settings: Settings) -> dict[str, Path]:
    """Return the files that only an export reads, by their names in a manifest. The settings are `for_format`."""
    return {f"{setting}/{path.name}": path for setting, path in settings.paths(["tokens"]).items()}


class Session:
    """A workspace's paths and settings, with its cache and its decision log."""

    def __init__(self, layout: Layout, settings: Settings) -> None:
        self.layout = layout
        self.settings = settings
        self.cache = Cache(layout.cache)
        self.file_warnings: dict[str, None] = {}
        """What went unused in the files that have been read so far, in order. Each command shows these."""
        self._scored: _ScoredLists | None = None

    @classmethod
    def open(cls, layout: Layout, flags: Mapping[str, Any]) -> "Session":
        """Return a session under the settings in lexcurate.toml, overridden by the flags that are not None."""
        return cls(layout, load_settings(layout).overridden(flags))

    def with_flags(self, **flags: Any) -> "Session":
        """Return another session on the same workspace, with the flags that are not None over these settings."""
        return self.with_settings(self.settings.overridden(flags))

    def with_settings(self, settings: Settings) -> "Session":
        """Return another session on the same workspace, which adds to the `file_warnings` of this one."""
        other = Session(self.layout, settings)
        other.file_warnings = self.file_warnings
        return other

    def warn_of_files(self, warnings: Iterable[str]) -> None:
        self.file_warnings.update(dict.fromkeys(warnings))

    def select(self, progress: Progress = silent, *, reread: bool = True) -> Selection:
        """Rank every list under the decisions as they are now, and return the ranking under the budget.

        Without `reread`, the input files are taken to be as they were last time. The app re-ranks so after each
        decision.
        """
        return self._select(self.settings, progress, reread)

    def _select(self, settings: Settings, progress: Progress, reread: bool) -> Selection:
        """Rank under settings that are the session's, or those `for_format`."""
        evidence_pipeline = self.evidence_pipeline()
        if self._scored and not self._scored.is_intact():
            self._scored = None  # Its objects may hold maps of the damaged files.
        earlier = self._scored
        if reread or earlier is None or not earlier.has_evidence_for(evidence_pipeline):
            earlier = None

        if earlier and earlier.settings.for_ranking() == settings.for_ranking():
            scored = earlier
        else:
            with self.executor() as executor:
                reading = progress_between(progress, 0, 0.55)
                evidence = earlier.evidence if earlier else evidence_pipeline.evidence(reading, executor)
                scoring = progress_between(progress, 0.55, 0.95)
                stores = self._ranking_pipeline(settings).stores(evidence, executor, scoring)
            scored = _ScoredLists(evidence_pipeline, evidence, settings, self._reuse_unchanged(stores))
            self._scored = scored
            self.warn_of_files(evidence.file_warnings)

        last_step = progress_between(progress, 0.95, 1)
        return self._select_under_decisions(settings, scored.evidence, scored.stores, last_step)

    def _select_under_decisions(
        self, settings: Settings, evidence: Evidence, stores: dict[str, Store], progress: Progress
    ) -> Selection:
        log = self.decisions.log
        log_warnings = log.warnings()
        selection = self._ranking_pipeline(settings).select(evidence, stores, log.live(), progress)
        return replace(selection, notices=(*log_warnings, *selection.notices))

    def recut(self, selection: Selection, settings: Settings, progress: Progress) -> Selection:
        """Return the ranking of a selection's evidence under another cut. Only another use or method takes work."""
        # A use that is not set ranks as that of the default format does.
        ranked_under = selection.settings.for_format(DEFAULT_FORMAT).for_ranking()
        if settings.for_format(DEFAULT_FORMAT).for_ranking() == ranked_under:
            return replace(selection, settings=settings)

        pipeline = self._ranking_pipeline(settings)
        with self.executor() as executor:
            stores = pipeline.stores(selection.evidence, executor, progress_between(progress, 0, 0.7))
        return self._select_under_decisions(settings, selection.evidence, stores, progress_between(progress, 0.7, 0.8))

    def export(self, out: PathLike, format: str, progress: Progress = silent, *, reread: bool = True) -> Manifest:
        """Rank, write the lexicon to the folder `out`, and return its manifest."""
        return self.write_export(self.prepare_export(out, format, progress, reread=reread), progress)

    def prepare_export(self, out: PathLike, format: str, progress: Progress, *, reread: bool) -> PreparedExport:
        """Rank for an export to the folder `out`, and write nothing."""
        check_format(format)
        folder = self._export_folder(out)
        # The digest is taken first: a decision that lands meanwhile then makes the export look stale, never current.
        decisions = decisions_digest(self.decisions.log.live())
        settings = self.settings.for_format(format)
        format_inputs = self.format_inputs(settings)
        selection = self._select(settings, progress_between(progress, 0, 0.9), reread)
        if format_inputs:
            evidence = replace(selection.evidence, inputs=selection.evidence.inputs | format_inputs)
            selection = replace(selection, evidence=evidence)
        selection = replace(selection, settings=settings.for_manifest(self.layout.root))
        record = load_format(format, settings, selection.evidence.language)
        return PreparedExport(Plan(selection, record), folder, format, decisions)

    def format_inputs(self, settings: Settings) -> dict[str, str]:
        """Return the SHA-256 of each file that an export reads and the ranking does not, by its name in a manifest."""
        fingerprints = {}
        for name, path in format_files(settings).items():
            if not path.is_file():
                raise error_at(path, None, "is not a file. Correct the setting tokens.")
            fingerprints[name] = self.cache.fingerprint(path)
        return fingerprints

    def write_export(self, prepared: PreparedExport, progress: Progress) -> Manifest:
        """Write an export, and keep in the cache what the queue `new` will need of it."""
        plan, folder, format, decisions = prepared
        progress("Writing the export", 0.9)
        keys = describe_keys(plan.selection)
        with self.export_lock(), folder_lock(folder):
            refuse_others_export(self.layout, folder, plan.selection, keys)
            manifest = export(plan, folder, format, decisions, keys)
            remember_writing(self.layout, manifest)
            remember_last_export(self.layout, folder)
            shipped = None
            with suppress(LexcurateError):  # A trial export does not depend on the state of the shipped one.
                shipped = find_shipped(self.layout, self.settings.out)
            remember_keys(plan.selection, shipped)
        return manifest

    @cached_property
    def decisions(self) -> Recorder:
        return Recorder(self.layout, self.settings.case_sensitive)

    def list_names(self) -> list[str]:
        return list(find_lists(self.layout, self.settings, self.cache).sources)

    def entries(self, name: str) -> Entries:
        """Return one list as it is read, without matching or ranking it."""
        pipeline = self.evidence_pipeline()
        folder = pipeline.entries(name)
        self.warn_of_files(pipeline.reader.files.warnings([folder]))
        return Entries(folder)

    def evidence(self, progress: Progress = silent) -> Evidence:
        """Read the inputs and match the lists in the logs, without ranking."""
        with self.executor() as executor:
            evidence = self.evidence_pipeline().evidence(progress, executor)
        self.warn_of_files(evidence.file_warnings)
        return evidence

    def evidence_pipeline(self) -> EvidencePipeline:
        """Return the first half of the flow, under the edits that have been recorded so far."""
        log = self.decisions.log
        self.warn_of_files(log.warnings())
        source_lists = SourceLists(self.layout, self.settings, self.cache)
        edits = list_edits(log.live(), self.settings.case_sensitive, log.edit_history(), source_lists.find_listed)
        return EvidencePipeline(self.layout, self.settings, self.cache, edits)

    def _ranking_pipeline(self, settings: Settings) -> "RankingPipeline":
        from lexcurate.ranking.pipeline import RankingPipeline  # It loads SciPy, which a decision does not need.

        return RankingPipeline(settings, self.cache)

    def executor(self) -> AbstractContextManager[Executor]:
        """Return what runs the partitioned stages: this machine's threads, or the Dask cluster in the settings."""
        if self.settings.scheduler:
            # Each Dask worker checks that it sees this folder. One that did not would start a cache of its own.
            self.cache.prepare()
        return executor_at(self.settings.scheduler, self.cache.folder)

    def export_lock(self) -> AbstractContextManager[object]:
        """Return the lock that keeps two processes from writing this workspace's exports at once."""
        from filelock import FileLock  # Slow to import, and most commands do not write.

        self.cache.prepare()
        return FileLock(self.cache.folder / "export.lock")

    def _reuse_unchanged(self, stores: dict[str, Store]) -> dict[str, Store]:
        """Return the stores, keeping the last ranking's object for each unchanged one, so that its memos last."""
        earlier = {store.folder: store for store in self._scored.stores.values()} if self._scored else {}
        return {name: earlier.get(store.folder, store) for name, store in stores.items()}

    def _export_folder(self, out: PathLike) -> Path:
        folder = require_utf8_name(expand_home(out).resolve())
        # Where the workspace's own folder holds the inputs, an export has no other place than a subfolder.
        inputs = [location for location in self.layout.inputs if location != self.layout.root]
        protected = (*inputs, self.layout.decisions, self.layout.cache)
        if any(folder.is_relative_to(path.resolve()) for path in protected):
            raise LexcurateError(f"{out} is among the workspace's own files. Export to another folder.")
        list_files = input_files(self.layout, "lists").files.values()
        if any(path.parent.resolve() == folder for path in list_files):
            raise LexcurateError(f"{out} holds the lists' own files. Export to another folder.")
        return folder
