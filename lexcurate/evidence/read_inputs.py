"""The stages that read the user's files. Each is one task, which any worker can do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lexcurate.core.layout import Layout
from lexcurate.core.settings import ReadOptions, Settings
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.entries import build_entries
from lexcurate.evidence.files_report import save_tallies
from lexcurate.evidence.logs import Log, build_log
from lexcurate.evidence.types_and_sites import build_types
from lexcurate.runtime.threads import in_parallel
from lexcurate.search.results import read_as_clicks
from lexcurate.sources.folders import data_files
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.lists import list_files
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache
from lexcurate.text.keys import Folding

Source = tuple[str, str]
"""A kind of input, and the name of one list or file."""


@dataclass(frozen=True)
class Reader:
    layout: Layout
    settings: Settings
    cache: Cache
    edits: Mapping[str, ListEdits] = field(default_factory=dict)

    @cached_property
    def sources(self) -> dict[Source, list[Path]]:
        found = {("lists", name): paths for name, paths in self.list_files.items()}
        for kind in ("logs", "clicks"):
            found |= {(kind, path.name): [path] for path in data_files(getattr(self.layout, kind))}
        if self.layout.searches.exists():
            found["searches", "live search"] = [self.layout.searches]
        return found | {("types", "all"): data_files(self.layout.kg)}

    @cached_property
    def list_files(self) -> dict[str, list[Path]]:
        return list_files(self.layout.gazetteers, self.settings.encoding)

    def size_of(self, source: Source) -> int:
        return sum(path.stat().st_size for path in self.sources[source])

    def inputs(self) -> dict[str, str]:
        """The SHA-256 of each input file."""
        places = {kind: getattr(self.layout, kind) for kind in ("gazetteers", "logs", "clicks", "kg")}
        files = {f"{kind}/{path.name}": path for kind, place in places.items() for path in data_files(place)}
        if self.layout.searches.exists():
            files[self.layout.searches.name] = self.layout.searches
        files |= {self._shown(path): path for paths in self.list_files.values() for path in paths}
        return dict(zip(files, in_parallel(self.cache.fingerprint, files.values()), strict=True))

    def read(self, source: Source) -> Path:
        kind, name = source
        if kind in ("logs", "clicks"):
            return self._log(kind, *self.sources[source])
        return self.entries(name) if kind == "lists" else self._types() if kind == "types" else self._searches()

    def entries(self, name: str) -> Path:
        paths, reading = self.list_files[name], self.settings.read_options("lists", name)
        edits = self.edits.get(name, ListEdits())
        folding = Folding(name not in self.settings.case_sensitive, name not in self.settings.accent_sensitive)
        inputs = [self._identify(paths, reading), edits.as_json(), vars(folding)]

        def build(to: Path) -> None:
            tallies = {path: ReadReport() for path in paths}
            batches = (batch for path in paths for batch in read_entries(path, reading, tallies[path], name))
            build_entries(to, batches, edits, folding)
            save_tallies(to, {self._shown(path): tally for path, tally in tallies.items()})

        return self.cache.result("lists", name, inputs, build)

    def _shown(self, path: Path) -> str:
        """A GATE index can name files in subfolders."""
        return f"gazetteers/{path.relative_to(self.layout.gazetteers).as_posix().removesuffix('.') or path.name}"

    def _log(self, kind: str, path: Path) -> Path:
        reading, rows = self.settings.read_options(kind), read_utterances if kind == "logs" else read_clicks

        def build(to: Path) -> None:
            build_log(to, rows(path, reading, tally := ReadReport()))
            save_tallies(to, {f"{kind}/{path.name}": tally})

        return self.cache.result(kind, path.name, self._identify([path], reading), build)

    def _searches(self) -> Path:
        """Stored search results, as one more click log."""
        path = self.layout.searches

        def build(to: Path) -> None:
            build_log(to, read_as_clicks(path))
            read = Log(to).summary["read"]
            save_tallies(to, {path.name: ReadReport(read, read, ["search results"])})

        return self.cache.result("searches", "all", [self.cache.fingerprint(path)], build)

    def _types(self) -> Path:
        paths, reading = data_files(self.layout.kg), self.settings.read_options("kg")

        def build(to: Path) -> None:
            save_tallies(to, {f"kg/{name}": tally for name, tally in build_types(to, paths, reading).items()})

        return self.cache.result("types", "all", self._identify(paths, reading), build)

    def _identify(self, paths: list[Path], reading: ReadOptions) -> list[object]:
        return [vars(reading), [[path.name, self.cache.fingerprint(path)] for path in paths]]
