"""The first stage: find a workspace's input files, and read each into a cached folder.

Parsing is done by `sources/`. This module says which files make up an input, and what its cached result depends on.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress
from lexcurate.core.settings import ReadOptions, Settings
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.decisions.source_lists import SourceLists
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.entries import build_entries, save_headers
from lexcurate.evidence.examples import LOG_NAME, build_examples
from lexcurate.evidence.files_report import save_read_reports
from lexcurate.evidence.logs import Log, build_log, shards_of
from lexcurate.evidence.scores import build_scores
from lexcurate.evidence.types_and_sites import build_types
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel
from lexcurate.search.results import read_as_clicks
from lexcurate.sources.folders import data_files, stem
from lexcurate.sources.inputs import read_clicks, read_utterances
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.split_tables import SPLITS
from lexcurate.storage.cache import Cache
from lexcurate.text.matcher import folding_of

Kind = Literal["lists", "logs", "clicks", "searches", "types"]
"""A kind of input, which is also the name of its stage in the cache."""
_LogParser = Callable[[Path, ReadOptions, ReadReport], Iterable[pl.DataFrame]]


class Input(NamedTuple):
    """One task of reading: a list, a log file, a click file, the stored searches, or the whole graph."""

    kind: Kind
    name: str


_SEARCHES = Input("searches", "live search")
_GRAPH = Input("types", "all")


@dataclass(frozen=True)
class InputFolders:
    """The cached result of reading each input."""

    lists: dict[str, Path]
    """The folder of each list's `Entries`, by the list's name."""
    logs: dict[str, Path]
    """The folder of each `Log`, by its file's name, and then that of the `Examples`."""
    clicks: dict[str, Path]
    """The same for the click logs, with the stored search results last."""
    types: Path
    """The folder of the graph's `KeyLabels`."""


@dataclass(frozen=True)
class InputReader:
    """Reads a workspace's inputs through the cache. A reader is small and pickles, so any worker can be sent one."""

    layout: Layout
    settings: Settings
    cache: Cache
    edits: Mapping[str, ListEdits]

    @cached_property
    def source_lists(self) -> SourceLists:
        return SourceLists(self.layout, self.settings, self.cache)

    @cached_property
    def list_files(self) -> dict[str, list[Path]]:
        """The files of each list, by the list's name."""
        return {name: [source.path for source in sources] for name, sources in self.source_lists.sources.items()}

    @property
    def configurable_names(self) -> set[str]:
        """The names that [lists.NAME] may have: those of the lists, and of the tables that are split into lists."""
        sources = [source for of_list in self.source_lists.sources.values() for source in of_list]
        return {*self.list_files, *(stem(source.path) for source in sources if source.table)}

    @cached_property
    def input_files(self) -> dict[Input, list[Path]]:
        """The files of every input. The graph is always one of the inputs, even when it has no files."""
        files = {Input("lists", name): paths for name, paths in self.list_files.items()}
        for path in data_files(self.layout.logs):
            files[Input("logs", path.name)] = [path]
        for path in data_files(self.layout.clicks):
            files[Input("clicks", path.name)] = [path]
        if self.layout.searches.exists():
            files[_SEARCHES] = [self.layout.searches]
        files[_GRAPH] = data_files(self.layout.kg)
        return files

    def largest_size(self) -> int:
        """Return the size in bytes of the largest input."""
        named_files = [path for location in self.settings.paths().values() for path in data_files(location)]
        return max(*map(self._size_of, self.input_files), *(path.stat().st_size for path in named_files), 0)

    def fingerprints(self) -> dict[str, str]:
        """Return the SHA-256 of each input file, by the name that the manifest gives it, such as "logs/june.txt"."""
        folders = {
            "gazetteers": self.layout.gazetteers,
            "logs": self.layout.logs,
            "clicks": self.layout.clicks,
            "kg": self.layout.kg,
            **self.settings.paths(),
        }
        files: dict[str, Path] = {}
        for folder_name, folder in folders.items():
            for path in data_files(folder):
                files[f"{folder_name}/{path.name}"] = path
        if self.layout.searches.exists():
            files[self.layout.searches.name] = self.layout.searches
        # A GATE index can name files in subfolders, which the listing above does not reach.
        for paths in self.list_files.values():
            for path in paths:
                files[self._list_file_name(path)] = path

        fingerprints = in_parallel(self.cache.fingerprint, files.values())
        return dict(zip(files, fingerprints, strict=True))

    def read_all(self, executor: Executor, progress: Progress) -> InputFolders:
        """Read every input as a task of its own, and let the cache forget the inputs that have gone."""
        self._require_named_inputs()
        # The largest goes first, so that it does not finish alone.
        largest_first = sorted(self.input_files, key=self._size_of, reverse=True)
        results = executor(self.read, largest_first, partial(progress, "Reading the files"))
        folder_of = dict(zip(largest_first, results, strict=True))

        folders: dict[Kind, dict[str, Path]] = {kind: {} for kind in get_args(Kind)}
        for source in self.input_files:
            folders[source.kind][source.name] = folder_of[source]
        for kind, folders_by_name in folders.items():
            self.cache.forget_all_but(kind, folders_by_name)
        self.cache.forget_all_but(SPLITS, {path.name for paths in self.list_files.values() for path in paths})

        return InputFolders(
            lists=folders["lists"],
            logs=folders["logs"] | self._read_examples(folders["logs"]),
            clicks=folders["clicks"] | folders["searches"],
            types=folder_of[_GRAPH],
        )

    def read(self, source: Input) -> Path:
        """Return the folder that holds one input, reading its files unless it is cached."""
        match source.kind:
            case "lists":
                return self.read_list(source.name)
            case "logs":
                return self._read_log(source, read_utterances)
            case "clicks":
                return self._read_log(source, read_clicks)
            case "searches":
                return self._read_searches()
            case "types":
                return self._read_graph()

    def read_list(self, name: str) -> Path:
        """Return the folder of a list's `Entries`: its files as one list, with the reviewers' edits applied."""
        sources = self.source_lists.sources[name]
        edits = self.edits.get(name, ListEdits())
        folding = folding_of(name, self.settings)
        reports = {source.path: ReadReport() for source in sources}
        moved_rows, moved_reports = self._fetch_moved_rows(name, edits)

        def batches() -> Iterator[pl.DataFrame]:
            for source in sources:
                yield from source.read(reports[source.path])

        def build(folder: Path) -> None:
            build_entries(folder, batches(), edits, folding, moved_rows)
            save_headers(folder, [*reports.values(), *moved_reports])
            save_read_reports(folder, {self._list_file_name(path): report for path, report in reports.items()})

        # Of another list's files, only the rows that were moved here matter.
        moved = [[rows.to_dicts() for rows in moved_rows], [report.column_names for report in moved_reports]]
        depends_on = [[source.describe(self.cache) for source in sources], edits.as_json(), vars(folding), moved]
        return self.cache.result("lists", name, depends_on, build)

    def read_scores(self, lists: Mapping[str, ListAliases]) -> dict[str, Path]:
        """Return the folder of the judge's `Scores` for these lists, by the file's name, if there is one."""
        location = self.settings.paths().get("scores")
        if location is None:
            return {}
        options = ReadOptions(self.settings.encoding)

        def build(folder: Path) -> None:
            reports = build_scores(folder, location, options.encoding, lists)
            save_read_reports(folder, {f"scores/{name}": report for name, report in reports.items()})

        alias_folders = [[name, aliases.folder] for name, aliases in lists.items()]
        depends_on = [self._describe(data_files(location), options), alias_folders]
        return {location.name: self.cache.result("scores", "all", depends_on, build)}

    def _read_examples(self, log_folders: dict[str, Path]) -> dict[str, Path]:
        """Return the folder of the `Examples` under their name among the logs, if there are any."""
        location = self.settings.paths().get("examples")
        if location is None:
            return {}
        options = ReadOptions(self.settings.encoding)
        names = list(self.list_files)

        def build(folder: Path) -> None:
            reports = build_examples(folder, location, options.encoding, names, shards_of(log_folders))
            save_read_reports(folder, {f"examples/{name}": report for name, report in reports.items()})

        depends_on = [self._describe(data_files(location), options), names, log_folders]
        return {LOG_NAME: self.cache.result("examples", "all", depends_on, build)}

    def _require_named_inputs(self) -> None:
        for setting, location in self.settings.paths().items():
            if not data_files(location):
                problem = "has no files" if location.exists() else "does not exist"
                raise LexcurateError(f"--{setting}: {location} {problem}.")

    def _fetch_moved_rows(self, name: str, edits: ListEdits) -> tuple[list[pl.DataFrame], list[ReadReport]]:
        """Return the rows that edits have moved into a list, each with its `heir` here, and their files' reports."""
        tables = []
        reports = []
        for source_name, pairs in edits.heirs_of_moved_rows().items():
            heirs = pl.DataFrame(pairs, ["identity", "heir"], orient="row")
            rows, source_reports = self.source_lists.find_rows(source_name, list(heirs["identity"]), f"move to {name}")
            tables.append(rows.join(heirs, "identity", maintain_order="left_right"))
            reports += source_reports
        return tables, reports

    def _read_log(self, source: Input, parse: _LogParser) -> Path:
        """Read one file of utterances or clicks into a `Log`."""
        [path] = self.input_files[source]
        options = self.settings.read_options(source.kind)

        def build(folder: Path) -> None:
            report = ReadReport()
            build_log(folder, parse(path, options, report))
            save_read_reports(folder, {f"{source.kind}/{path.name}": report})

        return self.cache.result(source.kind, source.name, self._describe([path], options), build)

    def _read_searches(self) -> Path:
        """Read the stored search results into one more `Log` of clicks."""
        path = self.layout.searches

        def build(folder: Path) -> None:
            build_log(folder, read_as_clicks(path))
            lines = Log(folder).summary["read"]
            save_read_reports(folder, {path.name: ReadReport(read=lines, used=lines, notes=["search results"])})

        return self.cache.result(_SEARCHES.kind, _SEARCHES.name, [self.cache.fingerprint(path)], build)

    def _read_graph(self) -> Path:
        """Read all the graph's files into one `KeyLabels` of types."""
        paths = self.input_files[_GRAPH]
        options = self.settings.read_options("kg")

        def build(folder: Path) -> None:
            reports = build_types(folder, paths, options)
            save_read_reports(folder, {f"kg/{file_name}": report for file_name, report in reports.items()})

        return self.cache.result(_GRAPH.kind, _GRAPH.name, self._describe(paths, options), build)

    def _describe(self, paths: list[Path], options: ReadOptions) -> list[object]:
        """Return, as JSON, all that decides what is read from some files."""
        files = [[path.name, self.cache.fingerprint(path)] for path in paths]
        return [vars(options), files]

    def _size_of(self, source: Input) -> int:
        return sum(path.stat().st_size for path in self.input_files[source])

    def _list_file_name(self, path: Path) -> str:
        """Return the name that reports and the manifest give to a list's file."""
        # When the workspace is one file, that file stands in for the folder, and its relative path is ".".
        relative = path.relative_to(self.layout.gazetteers).as_posix().removesuffix(".")
        return f"gazetteers/{relative or path.name}"
