"""A workspace and its settings, with everything that can be done to it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout, PathLike, expanded, well_named
from lexcurate.core.progress import Progress, part_of, silent
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.list_edits import list_edits
from lexcurate.decisions.recorder import Decisions
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import Gathering
from lexcurate.exports.manifest import Manifest, decisions_digest
from lexcurate.exports.registry import check_format, export
from lexcurate.ranking.pipeline import Pipeline
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.new import remember_export
from lexcurate.runtime.executor import Executor, executor_at
from lexcurate.sources.lists import list_files
from lexcurate.storage.cache import Cache


@dataclass(frozen=True)
class _Prepared:
    """The work that a verdict leaves as it is."""

    gathering: Gathering
    evidence: Evidence
    stores: dict[str, Store]

    def serves(self, wanted: Gathering) -> bool:
        folders = [self.evidence.mentions_folder, *(store.folder for store in self.stores.values())]
        same_settings = self.gathering.settings.for_ranking() == wanted.settings.for_ranking()
        return same_settings and self.gathering.edits == wanted.edits and all(folder.is_dir() for folder in folders)


class Curation:
    def __init__(self, layout: Layout, settings: Settings) -> None:
        self.layout = layout
        self.settings = settings
        self.cache = Cache(layout.cache)
        self._prepared: _Prepared | None = None

    @classmethod
    def open(cls, layout: Layout, flags: Mapping[str, Any]) -> "Curation":
        return cls(layout, load_settings(layout).overridden(flags))

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.layout, self.settings.case_sensitive)

    def list_names(self) -> list[str]:
        return list(list_files(self.layout.gazetteers, self.settings.encoding))

    def gathering(self) -> Gathering:
        return Gathering(
            self.layout, self.settings, self.cache, list_edits(self.decisions.log.live(), self.settings.case_sensitive)
        )

    def entries(self, name: str) -> Entries:
        """One list as read, which is all that checking a decision needs."""
        return Entries(self.gathering().entries(name))

    def evidence(self, progress: Progress = silent) -> Evidence:
        with self.executor() as executor:
            return self.gathering().evidence(progress, executor)

    def executor(self) -> AbstractContextManager[Executor]:
        # A worker that cannot see an input says so, but one that cannot see the cache would start its own.
        if self.settings.scheduler:
            self.cache.prepare()
        return executor_at(self.settings.scheduler, self.cache.folder)

    def select(self, progress: Progress = silent, *, reread: bool = True) -> Selection:
        """Rank under the decisions as they are now. Without `reread`, inputs stay as they were last time."""
        gathering, pipeline = self.gathering(), Pipeline(self.settings, self.cache)
        if reread or self._prepared is None or not self._prepared.serves(gathering):
            with self.executor() as executor:
                evidence = gathering.evidence(part_of(progress, 0, 0.55), executor)
                stores = pipeline.stores(evidence, executor, part_of(progress, 0.55, 0.95))
            self._prepared = _Prepared(gathering, evidence, stores)
        ready, records = self._prepared, self.decisions.log.live()
        return pipeline.select(ready.evidence, ready.stores, records, part_of(progress, 0.95, 1))

    def export(self, out: PathLike, format: str, progress: Progress = silent, *, reread: bool = True) -> Manifest:
        check_format(format)
        folder = self._export_folder(out)
        # Taken first: a decision that lands meanwhile then makes the export look stale, and never current.
        decisions = decisions_digest(self.decisions.log.live())
        selection = self.select(part_of(progress, 0, 0.9), reread=reread)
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
        folder = well_named(expanded(out).resolve())
        for place in (*self.layout.inputs, self.layout.decisions, self.layout.cache):
            if folder.is_relative_to(place.resolve()):
                raise LexcurateError(f"{out} is among the workspace's own files. Export to another folder.")
        return folder
