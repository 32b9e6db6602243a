"""The first stage: read each of a workspace's inputs into a cached folder.

Parsing is done by `sources/`. This module says what each cached result depends on.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import cast, get_args

import polars as pl

from lexcurate.core.errors import LexcurateError, combined
from lexcurate.core.layout import LISTS_FOLDER, Layout
from lexcurate.core.progress import Progress
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.entries import build_entries, save_headers
from lexcurate.evidence.examples import LOG_NAME, build_examples
from lexcurate.evidence.files_report import save_read_reports
from lexcurate.evidence.input_files import GRAPH, SEARCHES, Input, InputFiles, Kind, list_file_name
from lexcurate.evidence.logs import Log, build_log, shards_of
from lexcurate.evidence.scores import build_scores
from lexcurate.evidence.types_and_sites import build_types
from lexcurate.runtime.executor import Executor
from lexcurate.search.results import read_as_clicks
from lexcurate.sources.folders import data_files
from lexcurate.sources.inputs import read_clicks, read_utterances
from lexcurate.sources.like_tables import LogFile, LogParser
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.short_logs import read_short_logs
from lexcurate.sources.split_tables import SPLITS
from lexcurate.storage.cache import Cache
from lexcurate.text.matcher import folding_of


@dataclass(frozen=True)
class InputFolders:
    """The cached result of reading each input."""

    lists: dict[str, Path]
    """The folder of each list's `Entries`, by the list's name."""
    logs: dict[str, Path]
    """The folder of each `Log`, by its first file's name, and then that of the `Examples`."""
    clicks: dict[str, Path]
    """The same for the click logs, with the stored search results last."""
    types: Path
    """The folder of the graph's `KeyLabels`."""

    def all(self) -> list[Path]:
        return [*self.lists.values(), *self.logs.values(), *self.clicks.values(), self.types]


@dataclass(frozen=True)
class InputReader:
    """Reads a workspace's inputs through the cache. A reader is small and pickles, so any worker can be sent one."""

    layout: Layout
    settings: Settings
    cache: Cache
    edits: Mapping[str, ListEdits]

    @cached_property
    def files(self) -> InputFiles:
        return InputFiles(self.layout, self.settings, self.cache)

    def read_all(self, executor: Executor, progress: Progress) -> InputFolders:
        """Read every input as a task of its own, and let the cache forget the inputs that have gone."""
        self._require_named_inputs()
        # The largest goes first, so that it does not finish alone.
        largest_first = sorted(self.files.by_input, key=self.files.size_of, reverse=True)
        results = executor(self._read_or_fail, largest_first, partial(progress, "Reading the files"))
        result_of = dict(zip(largest_first, results, strict=True))
        failures = [result for source in self.files.by_input if isinstance(result := result_of[source], list)]
        if errors := [error for failure in failures for error in failure]:
            raise combined(errors)
        folder_of = {source: result for source, result in result_of.items() if isinstance(result, Path)}

        folders: dict[Kind, dict[str, Path]] = {kind: {} for kind in get_args(Kind)}
        for source in self.files.by_input:
            folders[source.kind][source.name] = folder_of[source]
        for kind, folders_by_name in folders.items():
            self.cache.forget_all_but(kind, folders_by_name)
        self.cache.forget_all_but(SPLITS, self.files.listings[LISTS_FOLDER].files)

        return InputFolders(
            lists=folders["lists"],
            logs=folders["logs"] | self._read_examples(folders["logs"]),
            clicks=folders["clicks"] | folders["searches"],
            types=folder_of[GRAPH],
        )

    def _read_or_fail(self, source: Input) -> Path | list[LexcurateError]:
        """Return errors instead of raising them, so that one run tells the user of every file that is wrong."""
        try:
            return self.read(source)
        except LexcurateError as error:
            return [error]
        except ExceptionGroup as group:
            return cast(list[LexcurateError], list(group.exceptions))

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
        sources = self.files.source_lists.sources[name]
        edits = self.edits.get(name, ListEdits())
        folding = folding_of(name, self.settings)
        reports = {list_file_name(source): ReadReport() for source in sources}
        moved_rows, moved_reports = self._fetch_moved_rows(name, edits)

        def batches() -> Iterator[pl.DataFrame]:
            for source in sources:
                yield from source.read(reports[list_file_name(source)])

        def build(folder: Path) -> None:
            build_entries(folder, batches(), edits, folding, moved_rows)
            save_headers(folder, [*reports.values(), *moved_reports])
            save_read_reports(folder, reports)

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
        names = list(self.files.by_list)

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
            rows, source_reports = self.files.source_lists.find_rows(
                source_name, list(heirs["identity"]), f"move to {name}"
            )
            tables.append(rows.join(heirs, "identity", maintain_order="left_right"))
            reports += source_reports
        return tables, reports

    def _read_log(self, source: Input, parse: LogParser) -> Path:
        """Read one file of utterances or clicks into a `Log`, or a group of short ones."""
        files = {
            name: LogFile(path, self.settings.read_options(source.kind, file_name=name), ReadReport())
            for name, path in self.files.log_groups[source].items()
        }

        def build(folder: Path) -> None:
            if len(files) == 1:
                build_log(folder, parse(*files[source.name]))
            else:
                build_log(folder, read_short_logs(list(files.values()), parse), list(files))
            save_read_reports(folder, {f"{source.kind}/{name}": file.report for name, file in files.items()})

        depends_on = [[name, self._describe([file.path], file.options)] for name, file in files.items()]
        return self.cache.result(source.kind, source.name, depends_on, build)

    def _read_searches(self) -> Path:
        """Read the stored search results into one more `Log` of clicks."""
        path = self.layout.searches

        def build(folder: Path) -> None:
            build_log(folder, read_as_clicks(path))
            lines = Log(folder).summary["read"]
            save_read_reports(folder, {path.name: ReadReport(read=lines, used=lines, notes=["search results"])})

        return self.cache.result(SEARCHES.kind, SEARCHES.name, [self.cache.fingerprint(path)], build)

    def _read_graph(self) -> Path:
        """Read all the graph's files into one `KeyLabels` of types."""
        paths = self.files.listings["kg"].files
        files = {name: (path, self.settings.read_options("kg", file_name=name)) for name, path in paths.items()}

        def build(folder: Path) -> None:
            reports = build_types(folder, files)
            save_read_reports(folder, {f"kg/{file_name}": report for file_name, report in reports.items()})

        depends_on = [[name, self._describe([path], options)] for name, (path, options) in files.items()]
        return self.cache.result(GRAPH.kind, GRAPH.name, depends_on, build)

    def _describe(self, paths: list[Path], options: ReadOptions) -> list[object]:
        """Return, as JSON, all that decides what is read from some files."""
        files = [[path.name, self.cache.fingerprint(path)] for path in paths]
        return [vars(options), files]
