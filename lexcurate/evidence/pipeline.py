"""The first half of the flow: read the inputs, find the entries in the logs, and count them.

    lists  ->  entries  ->  index of keys
                                 |
    logs   ->  shards   ->  matches in each shard  ->  mentions  ->  word frequencies
                                 |
    clicks ->  shards   ->  sites of each key
    graph  ->  types of each key

Every stage writes a folder through `Cache.result`, which names it by a digest of what the stage depends on. So a stage
passes on a path and not its data, and a rerun skips the stages whose inputs are unchanged. `ranking/pipeline.py` is the
second half.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.key_index import KeyIndex, LogMatcher, build_index
from lexcurate.evidence.logs import Log, Shard, shards_of
from lexcurate.evidence.memory_plan import threads_for_reading
from lexcurate.evidence.mention_merge import merge_mentions
from lexcurate.evidence.mentions import count_mentions
from lexcurate.evidence.read_inputs import InputReader
from lexcurate.evidence.types_and_sites import build_sites
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.evidence.word_frequencies import choose_word_frequencies
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel, run_together
from lexcurate.storage.cache import Cache


@dataclass(frozen=True)
class EvidencePipeline:
    """The stages that turn one workspace's files into `Evidence`."""

    layout: Layout
    settings: Settings
    cache: Cache
    edits: Mapping[str, ListEdits] = field(default_factory=dict)
    """What reviewers have added, respelled or moved, by list. Acceptances and rejections play no part here."""

    @cached_property
    def reader(self) -> InputReader:
        return InputReader(self.layout, self.settings, self.cache, self.edits)

    def evidence(self, progress: Progress, executor: Executor = in_parallel) -> Evidence:
        """Run every stage that is not cached. The executor reads the files, and matches the shards of the logs."""
        progress("Reading the files", 0)
        self._check_list_names()

        with threads_for_reading(self.settings.memory, self.reader.largest_size()):
            fingerprints = self.reader.fingerprints()
            folders = self.reader.read_all(executor, progress_between(progress, 0, 0.7))

            progress("Matching the logs", 0.7)
            matcher = self._index_lists(folders.lists)
            mentions = self._match_logs(folders.logs, matcher, executor, progress_between(progress, 0.72, 0.95))

            progress("Matching the clicks", 0.95)
            word_frequencies, sites = run_together(
                lambda: choose_word_frequencies(self.cache, self.settings.language, mentions),
                lambda: self._match_clicks(folders.clicks, matcher),
            )

        return Evidence(
            list_folders=folders.lists,
            log_folders=folders.logs,
            click_folders=folders.clicks,
            index_folder=matcher.index.folder,
            mentions_folder=mentions,
            types_folder=folders.types,
            sites_folder=sites,
            word_frequencies_folder=word_frequencies,
            inputs=fingerprints,
        )

    def entries(self, name: str) -> Path:
        """Read one list and nothing else, and return the folder of its `Entries`."""
        return self.reader.read_list(name)

    def inputs(self) -> dict[str, str]:
        """Return what `Evidence.inputs` would be, without running any stage."""
        return self.reader.fingerprints()

    def _check_list_names(self) -> None:
        """Refuse settings that name a list which does not exist."""
        names = list(self.reader.list_files)

        strict_lists = {*self.settings.case_sensitive, *self.settings.accent_sensitive}
        if unknown := strict_lists.difference(names):
            name = min(unknown)
            problem = f"There is no list {name!r} to make case- or accent-sensitive."
            raise LexcurateError(problem + suggestion(name, names))

        if unknown := set(self.settings.lists).difference(self.reader.configurable_names):
            name = min(unknown)
            problem = f"There is no list {name!r} for [lists.{name}] to set."
            raise LexcurateError(problem + suggestion(name, names))

    def _index_lists(self, list_folders: dict[str, Path]) -> LogMatcher:
        """Put the keys of all the lists in one index, so that a log is searched once however many lists there are."""
        lists = [Entries(folder) for folder in list_folders.values()]
        index_folder = self.cache.result("index", "all", list_folders, lambda folder: build_index(folder, lists))
        return LogMatcher(lists, KeyIndex(index_folder))

    def _match_logs(
        self, log_folders: dict[str, Path], matcher: LogMatcher, executor: Executor, progress: Progress
    ) -> Path:
        """Count the matches in each shard, and add the shards up. Return the folder of the `Mentions`."""
        shards: dict[str, Shard] = {}
        for log_name, log_folder in log_folders.items():
            for number, shard in enumerate(Log(log_folder).shards):
                shards[f"{log_name}/{number}"] = shard

        def build(folder: Path) -> None:
            match_shard = partial(_match_shard, self.cache, matcher)
            shard_mentions = executor(match_shard, shards.items(), partial(progress, "Matching the logs"))
            merge_mentions(folder, shard_mentions)

            log_words = WordCounts.sum(shard.word_counts() for shard in shards.values())
            log_words.save(folder)

        self.cache.forget_all_but("matches", shards)
        return self.cache.result("mentions", "all", [matcher.index.folder, log_folders], build)

    def _match_clicks(self, click_folders: dict[str, Path], matcher: LogMatcher) -> Path:
        """Credit each click's site to the entries in its query. Return the folder of the `KeyLabels`."""

        def build(folder: Path) -> None:
            build_sites(folder, shards_of(click_folders), matcher)

        return self.cache.result("sites", "all", [matcher.index.folder, click_folders], build)


def _match_shard(cache: Cache, matcher: LogMatcher, named_shard: tuple[str, Shard]) -> Path:
    """Find and count the entries in one shard, and return the folder of its `Mentions`. Any worker can do this.

    The result depends on the shard's own lines and not on its whole log, so a log that grew is matched only at its end.
    """
    name, shard = named_shard

    def build(folder: Path) -> None:
        mentions = count_mentions(shard, matcher.find(shard))
        mentions.save(folder)

    return cache.result("matches", name, [matcher.index.folder, shard.digest], build)
