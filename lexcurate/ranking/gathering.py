"""The first half of the flow: read the inputs, match them and count, reusing whatever is cached."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.core.keys import Folding
from lexcurate.core.layout import Layout
from lexcurate.core.parallel import in_parallel, once, side_by_side
from lexcurate.core.progress import Progress, part_of
from lexcurate.core.reading import Reading
from lexcurate.core.settings import Settings
from lexcurate.ranking import general
from lexcurate.ranking.cache import Cache
from lexcurate.ranking.edits import ListEdits
from lexcurate.ranking.entries import Entries, build_entries
from lexcurate.ranking.evidence import Evidence, shards_of
from lexcurate.ranking.files_read import save_tallies
from lexcurate.ranking.links import build_sites, build_types
from lexcurate.ranking.logs import Log, build_log
from lexcurate.ranking.matcher import Matcher
from lexcurate.ranking.mentions import Mentions, find_mentions, merge_mentions
from lexcurate.ranking.tables import read_json, write_json
from lexcurate.ranking.words import WordCounts
from lexcurate.sources.folders import data_files, list_files
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.search.results import read_as_clicks
from lexcurate.sources.tally import Tally

Reader = Callable[[Path, Reading, Tally], Iterator[pl.DataFrame]]


@dataclass(frozen=True)
class Gathering:
    layout: Layout
    settings: Settings
    cache: Cache
    edits: Mapping[str, ListEdits] = field(default_factory=dict)

    def evidence(self, progress: Progress) -> Evidence:
        names, inputs = list(self._list_files), self.inputs()
        for name in sorted({*self.settings.case_sensitive, *self.settings.accent_sensitive} - set(names)):
            raise LexcurateError(
                f"There is no list {name!r} to make case- or accent-sensitive.{suggestion(name, names)}"
            )
        for name in sorted(self.settings.lists.keys() - set(names)):
            raise LexcurateError(f"There is no list {name!r} for [lists.{name}] to set.{suggestion(name, names)}")
        lists = _each(self.entries, names, "Reading lists", part_of(progress, 0, 0.5))
        logs = self._read_all(self.layout.logs, "logs", read_utterances, part_of(progress, 0.5, 0.6))
        clicks = self._read_all(self.layout.clicks, "clicks", read_clicks, part_of(progress, 0.6, 0.65))
        clicks |= self._searches()
        matcher = once(lambda: Matcher([Entries(folder) for folder in lists.values()]))
        mentions = self._mentions(lists, logs, matcher, lambda done: progress("Matching the logs", 0.65 + 0.2 * done))
        progress("Reading the graph", 0.85)
        types, commonness, sites = side_by_side(
            self._types, lambda: self._commonness(mentions), lambda: self._sites(lists, clicks, matcher)
        )
        return Evidence(lists, logs, clicks, mentions, types, sites, commonness, inputs)

    def inputs(self) -> dict[str, str]:
        """The SHA-256 of each input file."""
        places = {kind: getattr(self.layout, kind) for kind in ("gazetteers", "logs", "clicks", "kg")}
        files = {f"{kind}/{path.name}": path for kind, place in places.items() for path in data_files(place)}
        if self.layout.searches.exists():
            files[self.layout.searches.name] = self.layout.searches
        files |= {self._shown(path): path for paths in self._list_files.values() for path in paths}
        return dict(zip(files, in_parallel(self.cache.fingerprint, files.values()), strict=True))

    def entries(self, name: str) -> Path:
        paths, reading = self._list_files[name], self.settings.reading("lists", name)
        edits = self.edits.get(name, ListEdits())
        folding = Folding(name not in self.settings.case_sensitive, name not in self.settings.accent_sensitive)
        inputs = [self._identify(paths, reading), edits.as_json(), vars(folding)]

        def build(to: Path) -> None:
            tallies = {path: Tally() for path in paths}
            batches = (batch for path in paths for batch in read_entries(path, reading, tallies[path], name))
            build_entries(to, batches, edits, folding)
            save_tallies(to, {self._shown(path): tally for path, tally in tallies.items()})

        return self.cache.result("lists", name, inputs, build)

    @cached_property
    def _list_files(self) -> dict[str, list[Path]]:
        return list_files(self.layout.gazetteers, self.settings.encoding)

    def _shown(self, path: Path) -> str:
        """A GATE index can name files in subfolders."""
        return f"gazetteers/{path.relative_to(self.layout.gazetteers).as_posix().removesuffix('.') or path.name}"

    def _read_all(self, place: Path, kind: str, reader: Reader, progress: Progress) -> dict[str, Path]:
        paths = {path.name: path for path in data_files(place)}
        reading = self.settings.reading(kind)

        def build(name: str, to: Path) -> None:
            build_log(to, reader(paths[name], reading, tally := Tally()))
            save_tallies(to, {f"{kind}/{name}": tally})

        def read(name: str) -> Path:
            return self.cache.result(kind, name, self._identify([paths[name]], reading), lambda to: build(name, to))

        return _each(read, list(paths), f"Reading {kind}", progress)

    def _searches(self) -> dict[str, Path]:
        """Stored search results, as one more click log."""
        if not (path := self.layout.searches).exists():
            return {}

        def build(to: Path) -> None:
            build_log(to, read_as_clicks(path))
            read = Log(to).summary["read"]
            save_tallies(to, {path.name: Tally(read, read, ["search results"])})

        return {"live search": self.cache.result("searches", "all", [self.cache.fingerprint(path)], build)}

    def _mentions(
        self,
        lists: dict[str, Path],
        logs: dict[str, Path],
        matcher: Callable[[], Matcher],
        finished: Callable[[float], None],
    ) -> Path:
        shards = [(name, shard) for name, folder in logs.items() for shard in Log(folder).shards]

        def match(number: int) -> Path:
            name, shard = shards[number]
            subject, inputs = f"{name}/{shard.folder.name}", [lists, logs[name]]
            return self.cache.result(
                "matches", subject, inputs, lambda to: find_mentions(shard, matcher().find(shard)).save(to)
            )

        def merge(to: Path) -> None:
            merge_mentions(map(Mentions.load, in_parallel(match, range(len(shards)), finished))).save(to)
            WordCounts.sum(shard.word_counts() for _, shard in shards).save(to)

        return self.cache.result("mentions", "all", [lists, logs], merge)

    def _types(self) -> Path:
        paths, reading = data_files(self.layout.kg), self.settings.reading("kg")

        def build(to: Path) -> None:
            save_tallies(to, {f"kg/{name}": tally for name, tally in build_types(to, paths, reading).items()})

        return self.cache.result("types", "all", self._identify(paths, reading), build)

    def _sites(self, lists: dict[str, Path], clicks: dict[str, Path], matcher: Callable[[], Matcher]) -> Path:
        return self.cache.result(
            "sites",
            "all",
            [lists, clicks],
            lambda to: build_sites(to, shards_of(clicks), lambda shard: matcher().find(shard)),
        )

    def _commonness(self, mentions: Path) -> Path:
        def table(language: str) -> Path:
            return self.cache.result("words", language, [], lambda to: general.build_commonness(to, language))

        def guess(to: Path) -> None:
            usual = general.is_written_in(general.Commonness(table(general.DEFAULT_LANGUAGE)), words)
            write_json(to / "language.json", general.DEFAULT_LANGUAGE if usual else general.guess_language(words))

        words, language = WordCounts.load(mentions), self.settings.language
        if language == "auto":
            language = read_json(self.cache.result("language", "logs", mentions, guess) / "language.json")
        if language != "none":
            return table(language)
        return self.cache.result("words", "logs", mentions, lambda to: general.build_commonness_from_logs(to, words))

    def _identify(self, paths: list[Path], reading: Reading) -> list[object]:
        return [vars(reading), [[path.name, self.cache.fingerprint(path)] for path in paths]]


def _each(work: Callable[[str], Path], names: list[str], stage: str, progress: Progress) -> dict[str, Path]:
    return dict(zip(names, in_parallel(work, names, lambda done: progress(stage, done)), strict=True))
