"""The first half of the flow: read the inputs, find the entries in the logs, and count them.

    lists  ->  entries  ->  aliases  ->  index of keys
                               |               |
    logs   ->  shards   ->  language        matches in each shard  ->  mentions  ->  seen aliases
                                               |
    clicks ->  shards   ----------------->  sites of each key
    graph  ->  types of each key

The sentences of `--examples` are read as one more log. The judge's `--scores` are looked up in the entries and aliases.

With `--mixed-logs`, the in-domain lines are copied into logs of their own, which go through the same stages again.

Every stage writes a folder through `Cache.result`, which names it by a digest of what the stage depends on. So a stage
passes on a path and not its data, and a rerun skips the stages whose inputs are unchanged. `ranking/pipeline.py` is the
second half.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.setting_values import CUT_SETTINGS
from lexcurate.core.settings import Settings
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.alias_stage import find_aliases
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.examples import LOG_NAME
from lexcurate.evidence.key_index import KeyIndex, build_index
from lexcurate.evidence.log_matcher import LogMatcher, merge_links, save_links
from lexcurate.evidence.logs import Log, Shard, shards_of
from lexcurate.evidence.memory_plan import read_within
from lexcurate.evidence.mention_merge import merge_mentions
from lexcurate.evidence.mentions import count_mentions
from lexcurate.evidence.read_inputs import InputReader
from lexcurate.evidence.seen_aliases import MentionedKeys, build_seen_aliases
from lexcurate.evidence.types_and_sites import build_sites
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.evidence.word_frequencies import NO_LANGUAGE, choose_language, choose_word_frequencies, language_table
from lexcurate.evidence.written_forms import merge_written_forms, save_written_forms
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel, once, run_together
from lexcurate.storage.cache import Cache
from lexcurate.text.batch import TextBatch
from lexcurate.text.languages import ENGLISH, stemmer_of

# The names under which the cache holds what is counted of all the lines, and of those in the lists' domain.
_ALL = "all"
_IN_DOMAIN = "in-domain"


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
        work = partial(self._run_stages, progress, executor)
        return read_within(self.settings.memory, self.reader.files.largest_size, work)

    def _run_stages(self, progress: Progress, executor: Executor) -> Evidence:
        fingerprints = self.reader.files.fingerprints()
        with ThreadPoolExecutor(1) as background:
            # Telling the language starts with this table. If building it fails here, that fails again and is reported.
            if self.settings.language == "auto" and self.settings.memory is None:
                background.submit(language_table, self.cache, ENGLISH)
            folders = self.reader.read_all(executor, progress_between(progress, 0, 0.7))

        progress("Matching the logs", 0.7)
        log_words = self._count_log_words(folders.logs)
        set_aside, in_domain_logs = self._split_logs(folders.lists, folders.logs, log_words, executor)
        in_domain_words = self._count_log_words(in_domain_logs, _IN_DOMAIN) if in_domain_logs else log_words
        language = choose_language(self.cache, self.settings.language, in_domain_words)
        aliases = self._find_aliases(folders.lists, language)
        scores = self.reader.read_scores(aliases)
        matcher = self._index_lists(aliases)
        mentions = self._match_logs(folders.logs, matcher, executor, progress_between(progress, 0.72, 0.95))
        seen_aliases = self._find_seen_aliases(aliases, mentions)

        last_step = progress_between(progress, 0.95, 0.95)
        in_domain = self._match_in_domain(in_domain_logs, in_domain_words, aliases, matcher, executor, last_step)

        progress("Matching the clicks", 0.95)
        word_frequencies, sites = run_together(
            lambda: choose_word_frequencies(self.cache, language, in_domain_words),
            lambda: self._match_clicks(folders.clicks, matcher),
        )

        return Evidence(
            list_folders=folders.lists,
            log_folders=folders.logs,
            click_folders=folders.clicks,
            log_words_folder=log_words,
            alias_folders={name: of_list.folder for name, of_list in aliases.items()},
            index_folder=matcher.index.folder,
            mentions_folder=mentions,
            seen_alias_folders=seen_aliases,
            types_folder=folders.types,
            sites_folder=sites,
            word_frequencies_folder=word_frequencies,
            score_folders=scores,
            inputs=fingerprints,
            file_warnings=self.reader.files.warnings([*folders.all(), *scores.values()]),
            set_aside_folders=set_aside,
            in_domain_folders=in_domain,
        )

    def entries(self, name: str) -> Path:
        """Read one list and nothing else, and return the folder of its `Entries`."""
        return self.reader.read_list(name)

    def _check_list_names(self) -> None:
        """Refuse settings that name a list which does not exist."""
        if self.layout.is_partial:
            return  # The settings may name the lists of the other files.
        names = list(self.reader.files.by_list)

        strict_lists = {*self.settings.case_sensitive, *self.settings.accent_sensitive}
        uses = [
            (strict_lists, names, "to make case- or accent-sensitive"),
            (set(self.settings.inflected), names, "to match in inflected forms"),
            (set(self.settings.lists), self.reader.files.configurable_names, "for [lists.{name}] to set"),
        ]
        for named, existing, purpose in uses:
            if unknown := named.difference(existing):
                name = min(unknown)
                problem = f"There is no list {name!r} {purpose.format(name=name)}."
                raise LexcurateError(problem + suggestion(name, names))

        # A table that is split into lists of other names has settings for reading it, but nothing to keep.
        for name in sorted(self.settings.lists.keys() - set(names)):
            if misplaced := [setting for setting in self.settings.lists[name] if setting in CUT_SETTINGS]:
                problem = f"There is no list {name!r} for [lists.{name}] to set {', '.join(misplaced)} of."
                raise LexcurateError(problem + suggestion(name, names))

    def _split_logs(
        self, list_folders: dict[str, Path], log_folders: dict[str, Path], log_words: Path, executor: Executor
    ) -> tuple[dict[str, Path], dict[str, Path]]:
        """Return `Evidence.set_aside_folders`, and the logs of in-domain lines unless those are all the lines."""
        if not self.settings.mixed_logs:
            return {}, {}
        # Imported here because it loads SciPy, which a command that only reads does not need.
        from lexcurate.evidence.domain.stage import split_logs

        # The language of all the lines may be another domain's, but it only decides a few derived spellings here.
        language = choose_language(self.cache, self.settings.language, log_words)
        aliases = self._find_aliases(list_folders, language)
        # The user's labelled sentences are in the domain, whatever a classifier thinks.
        files = {name: folder for name, folder in log_folders.items() if name != LOG_NAME}
        split = split_logs(self.cache, files, self._index_lists(aliases), aliases.values(), executor)
        return {"logs": split.report_folder}, log_folders | split.in_domain if split.in_domain else {}

    def _match_in_domain(
        self,
        log_folders: dict[str, Path],
        log_words: Path,
        aliases: dict[str, ListAliases],
        matcher: LogMatcher,
        executor: Executor,
        progress: Progress,
    ) -> dict[str, Any]:
        """Return `Evidence.in_domain_folders`, given the logs of in-domain lines that `_split_logs` returned."""
        if not log_folders:
            return {}
        mentions = self._match_logs(log_folders, matcher, executor, progress, _IN_DOMAIN)
        return {
            "log_folders": log_folders,
            "log_words_folder": log_words,
            "mentions_folder": mentions,
            "seen_alias_folders": self._find_seen_aliases(aliases, mentions, _IN_DOMAIN),
        }

    def _count_log_words(self, log_folders: dict[str, Path], lines: str = _ALL) -> Path:
        """Return the folder of the `WordCounts` of all the logs."""

        def build(folder: Path) -> None:
            WordCounts.sum(shard.word_counts() for shard in shards_of(log_folders)).save(folder)

        return self.cache.result("log-words", lines, log_folders, build)

    def _find_aliases(self, list_folders: dict[str, Path], language: str) -> dict[str, ListAliases]:
        """Return the keys of each list's synonyms and derived spellings."""
        if self.settings.inflected and stemmer_of(language) is None:
            problem = f"Inflected forms need a stemmer, and there is none for the language {language!r}."
            raise LexcurateError(f"{problem} Give the logs' language with --language, or leave out --inflected.")
        language = ENGLISH if language == NO_LANGUAGE else language
        lists = {name: Entries(folder) for name, folder in list_folders.items()}
        return find_aliases(self.cache, lists, language, self.settings.inflected)

    def _index_lists(self, aliases: dict[str, ListAliases]) -> LogMatcher:
        """Put the keys of all the lists in one index, so that a log is searched once however many lists there are."""
        folders = {name: of_list.folder for name, of_list in aliases.items()}
        index_folder = self.cache.result("index", "all", folders, lambda folder: build_index(folder, aliases.values()))
        return LogMatcher(aliases.values(), KeyIndex(index_folder))

    def _find_seen_aliases(
        self, aliases: dict[str, ListAliases], mentions_folder: Path, lines: str = _ALL
    ) -> dict[str, Path]:
        """Return the folder of each list's aliases that the logs mention."""
        stage = _stage_name("seen-aliases", lines)
        mentioned = once(partial(MentionedKeys, mentions_folder))

        def seen_of(name: str) -> Path:
            def build(folder: Path) -> None:
                build_seen_aliases(folder, aliases[name], mentioned())

            return self.cache.result(stage, name, [aliases[name].folder, mentions_folder], build)

        self.cache.forget_all_but(stage, aliases)
        return dict(zip(aliases, in_parallel(seen_of, aliases), strict=True))

    def _match_logs(
        self,
        log_folders: dict[str, Path],
        matcher: LogMatcher,
        executor: Executor,
        progress: Progress,
        lines: str = _ALL,
    ) -> Path:
        """Count the matches in each shard, and add the shards up. Return the folder of the `Mentions`."""
        stage = _stage_name("matches", lines)
        shards: dict[str, Shard] = {}
        for log_name, log_folder in log_folders.items():
            for number, shard in enumerate(Log(log_folder).shards):
                shards[f"{log_name}/{number}"] = shard

        def build(folder: Path) -> None:
            match_shard = partial(_match_shard, self.cache, stage, matcher)
            shard_mentions = executor(match_shard, shards.items(), partial(progress, "Matching the logs"))
            merge_mentions(folder, shard_mentions)
            merge_written_forms(folder, shard_mentions)
            merge_links(folder, shard_mentions)

        self.cache.forget_all_but(stage, shards)
        return self.cache.result("mentions", lines, [matcher.index.folder, log_folders], build)

    def _match_clicks(self, click_folders: dict[str, Path], matcher: LogMatcher) -> Path:
        """Credit each click's site to the entries in its query. Return the folder of the `KeyLabels`."""

        def build(folder: Path) -> None:
            build_sites(folder, shards_of(click_folders), matcher)

        return self.cache.result("sites", "all", [matcher.index.folder, click_folders], build)


def _stage_name(stage: str, lines: str) -> str:
    return stage if lines == _ALL else f"{lines}-{stage}"


def _match_shard(cache: Cache, stage: str, matcher: LogMatcher, named_shard: tuple[str, Shard]) -> Path:
    """Find and count the entries in one shard, and return the folder of its `Mentions`. Any worker can do this.

    The result depends on the shard's own lines and not on its whole log, so a log that grew is matched only at its end.
    """
    name, shard = named_shard

    def build(folder: Path) -> None:
        batch = TextBatch(shard.lines()["text"])
        matches = matcher.find(batch)
        count_mentions(batch, shard.counts(), matches.spans).save(folder)
        save_written_forms(folder, batch, shard.counts(), matches.spans, matcher.language)
        save_links(folder, matches.links)

    return cache.result(stage, name, [matcher.index.folder, shard.digest], build)
