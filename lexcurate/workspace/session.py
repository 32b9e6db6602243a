"""A workspace and its settings, with everything that can be done to it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout, PathLike, expand_home, require_utf8_name
from lexcurate.core.progress import Progress, progress_between, silent
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.list_edits import list_edits
from lexcurate.decisions.recorder import Recorder
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.exports.manifest import Manifest, decisions_digest
from lexcurate.exports.registry import check_format, export
from lexcurate.ranking.pipeline import RankingPipeline
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.new import remember_export
from lexcurate.runtime.executor import Executor, executor_at
from lexcurate.sources.lists import list_files
from lexcurate.storage.cache import Cache


@dataclass(frozen=True)
class _Prepared:
    """The work that a verdict leaves as it is."""

    evidence_pipeline: EvidencePipeline
    evidence: Evidence
    stores: dict[str, Store]

    def serves(self, wanted: EvidencePipeline) -> bool:
        folders = [self.evidence.mentions_folder, *(store.folder for store in self.stores.values())]
        same_settings = self.evidence_pipeline.settings.for_ranking() == wanted.settings.for_ranking()
        return (
            same_settings
            and self.evidence_pipeline.edits == wanted.edits
            and all(folder.is_dir() for folder in folders)
        )


class Session:
    def __init__(self, layout: Layout, settings: Settings) -> None:
        self.layout = layout
        self.settings = settings
        self.cache = Cache(layout.cache)
        self._prepared: _Prepared | None = None

    @classmethod
    def open(cls, layout: Layout, flags: Mapping[str, Any]) -> "Session":
        return cls(layout, load_settings(layout).overridden(flags))

    @cached_property
    def decisions(self) -> Recorder:
        return Recorder(self.layout, self.settings.case_sensitive)

    def list_names(self) -> list[str]:
        return list(list_files(self.layout.gazetteers, self.settings.encoding))

    def evidence_pipeline(self) -> EvidencePipeline:
        return EvidencePipeline(
            self.layout, self.settings, self.cache, list_edits(self.decisions.log.live(), self.settings.case_sensitive)
        )

    def entries(self, name: str) -> Entries:
        """One list as read, which is all that checking a decision needs."""
        return Entries(self.evidence_pipeline().entries(name))

    def evidence(self, progress: Progress = silent) -> Evidence:
        with self.executor() as executor:
            return self.evidence_pipeline().evidence(progress, executor)

    def executor(self) -> AbstractContextManager[Executor]:
        # A worker that cannot see an input says so, but one that cannot see the cache would start its own.
        if self.settings.scheduler:
            self.cache.prepare()
        return executor_at(self.settings.scheduler, self.cache.folder)

    def select(self, progress: Progress = silent, *, reread: bool = True) -> Selection:
        """Rank under the decisions as they are now. Without `reread`, inputs stay as they were last time."""
        evidence_pipeline, pipeline = self.evidence_pipeline(), RankingPipeline(self.settings, self.cache)
        if reread or self._prepared is None or not self._prepared.serves(evidence_pipeline):
            with self.executor() as executor:
                evidence = evidence_pipeline.evidence(progress_between(progress, 0, 0.55), executor)
                stores = pipeline.stores(evidence, executor, progress_between(progress, 0.55, 0.95))
            self._prepared = _Prepared(evidence_pipeline, evidence, stores)
        ready, records = self._prepared, self.decisions.log.live()
        return pipeline.select(ready.evidence, ready.stores, records, progress_between(progress, 0.95, 1))

    def export(self, out: PathLike, format: str, progress: Progress = silent, *, reread: bool = True) -> Manifest:
        check_format(format)
        folder = self._export_folder(out)
        # Taken first: a decision that lands meanwhile then makes the export look stale, and never current.
        decisions = decisions_digest(self.decisions.log.live())
        selection = self.select(progress_between(progress, 0, 0.9), reread=reread)
        progress("Writing the export", 0.9)
        with self.export_lock():
            manifest = export(selection, folder, format, decisions)
            remember_export(selection)
        return manifest

    def export_lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # Slow to import, and most commands do not write.

        self.cache.prepare()
        return FileLock(self.cache.folder / "export.lock")

    def _export_folder(self, out: PathLike) -> Path:
        folder = require_utf8_name(expand_home(out).resolve())
        for place in (*self.layout.inputs, self.layout.decisions, self.layout.cache):
            if folder.is_relative_to(place.resolve()):
                raise LexcurateError(f"{out} is among the workspace's own files. Export to another folder.")
        return folder
