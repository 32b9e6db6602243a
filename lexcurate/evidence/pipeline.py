"""The first half of the flow: read the inputs, match them and count, reusing whatever is cached."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.core.progress import Progress, progress_between
from lexcurate.evidence import word_frequencies as general
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence, shards_of
from lexcurate.evidence.key_index import KeyIndex, LogMatcher, build_index
from lexcurate.evidence.logs import Log, Shard
from lexcurate.evidence.memory_plan import threads_for_reading
from lexcurate.evidence.mentions import find_mentions, merge_mentions
from lexcurate.evidence.read_inputs import Reader
from lexcurate.evidence.types_and_sites import build_sites
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel, run_together
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_json, write_json


@dataclass(frozen=True)
class EvidencePipeline(Reader):
    def evidence(self, progress: Progress, executor: Executor = in_parallel) -> Evidence:
        self._check_list_names()
        with threads_for_reading(self.settings.memory, max(map(self.size_of, self.sources))):
            progress("Reading the files", 0)
            inputs, read = self.inputs(), self._read_all(executor, progress_between(progress, 0, 0.7))
            lists, logs, clicks = read["lists"], read["logs"], read["clicks"] | read["searches"]
            progress("Matching the logs", 0.7)
            entries = [Entries(folder) for folder in lists.values()]
            index = self.cache.result("index", "all", lists, lambda to: build_index(to, entries))
            matcher = LogMatcher(entries, KeyIndex(index))
            mentions = self._mentions(logs, matcher, executor, progress_between(progress, 0.72, 0.95))
            progress("Matching the clicks", 0.95)
            word_frequencies, sites = run_together(
                lambda: self._commonness(mentions), lambda: self._sites(clicks, matcher)
            )
        return Evidence(lists, logs, clicks, index, mentions, read["types"]["all"], sites, word_frequencies, inputs)

    def _check_list_names(self) -> None:
        names = list(self.list_files)
        for name in sorted({*self.settings.case_sensitive, *self.settings.accent_sensitive} - set(names)):
            raise LexcurateError(
                f"There is no list {name!r} to make case- or accent-sensitive.{suggestion(name, names)}"
            )
        for name in sorted(self.settings.lists.keys() - set(names)):
            raise LexcurateError(f"There is no list {name!r} for [lists.{name}] to set.{suggestion(name, names)}")

    def _read_all(self, executor: Executor, progress: Progress) -> dict[str, dict[str, Path]]:
        """By kind and name."""
        # The largest first, so that it does not finish alone.
        order = sorted(self.sources, key=self.size_of, reverse=True)
        folders = dict(zip(order, executor(self.read, order, partial(progress, "Reading the files")), strict=True))
        read: dict[str, dict[str, Path]] = {kind: {} for kind in ("lists", "logs", "clicks", "searches", "types")}
        for kind, name in self.sources:
            read[kind][name] = folders[kind, name]
        for kind, found in read.items():
            self.cache.forget_all_but(kind, {*found, "all"})
        return read

    def _mentions(self, logs: dict[str, Path], matcher: LogMatcher, executor: Executor, progress: Progress) -> Path:
        shards = {f"{name}/{shard.folder.name}": shard for name, folder in logs.items() for shard in Log(folder).shards}

        def merge(to: Path) -> None:
            match = partial(_match, self.cache, matcher)
            merge_mentions(to, executor(match, shards.items(), partial(progress, "Matching the logs")))
            WordCounts.sum(shard.word_counts() for shard in shards.values()).save(to)

        self.cache.forget_all_but("matches", shards)
        return self.cache.result("mentions", "all", [matcher.index.folder, logs], merge)

    def _sites(self, clicks: dict[str, Path], matcher: LogMatcher) -> Path:
        inputs = [matcher.index.folder, clicks]
        return self.cache.result("sites", "all", inputs, lambda to: build_sites(to, shards_of(clicks), matcher.find))

    def _commonness(self, mentions: Path) -> Path:
        def table(language: str) -> Path:
            return self.cache.result("words", language, [], lambda to: general.build_word_frequencies(to, language))

        def guess(to: Path) -> None:
            usual = general.is_written_in(general.WordFrequencies(table(general.DEFAULT_LANGUAGE)), words)
            write_json(to / "language.json", general.DEFAULT_LANGUAGE if usual else general.guess_language(words))

        words, language = WordCounts.load(mentions), self.settings.language
        if language == "auto":
            language = read_json(self.cache.result("language", "logs", mentions, guess) / "language.json")
        if language != "none":
            return table(language)
        return self.cache.result("words", "logs", mentions, lambda to: general.build_commonness_from_logs(to, words))


def _match(cache: Cache, matcher: LogMatcher, named: tuple[str, Shard]) -> Path:
    name, shard = named
    inputs = [matcher.index.folder, shard.digest]
    return cache.result("matches", name, inputs, lambda to: find_mentions(shard, matcher.find(shard)).save(to))
