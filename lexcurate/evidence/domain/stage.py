"""The stages of `--mixed-logs`: learn the classifier, copy each log's in-domain lines, and report the rest.

The copy is a `Log` like any other, so the stages that match and count need know nothing of domains.
"""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find
from lexcurate.core.display import printable
from lexcurate.core.evidence_report import Descriptions
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.domain.classifier import DomainClassifier
from lexcurate.evidence.domain.sample import Sample, draw_sample
from lexcurate.evidence.domain.seeds import unmet_need
from lexcurate.evidence.log_matcher import LogMatcher
from lexcurate.evidence.logs import Log, build_log, shards_of
from lexcurate.evidence.set_aside import LineCounts, save_set_aside
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import one_blas_thread
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_json, write_json
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import hash_texts

_TYPICAL_WORDS = 12
_LINES_SHOWN = 5
_DESCRIPTIONS_FILE = "descriptions.json"
_NEED_FILE = "unmet-need.json"


class SplitLogs(NamedTuple):
    report_folder: Path
    """The folder of the `SetAside`."""
    in_domain: dict[str, Path]
    """Each log's in-domain lines, as a `Log`. It is empty if the logs show no other domain."""


def split_logs(
    cache: Cache, log_folders: dict[str, Path], matcher: LogMatcher, lists: Collection[ListAliases], executor: Executor
) -> SplitLogs:
    """Set aside the lines of other domains. The executor classifies the logs."""

    def learn(folder: Path) -> None:
        _build_classifier(folder, draw_sample(shards_of(log_folders), matcher, lists))

    classifier_folder = cache.result("domain", "all", [matcher.index.folder, log_folders], learn)
    descriptions: Descriptions = read_json(classifier_folder / _DESCRIPTIONS_FILE)

    in_domain: dict[str, Path] = {}
    if descriptions["lines_set_aside"]:
        copies = executor(partial(_copy_in_domain, cache, classifier_folder), log_folders.items())
        in_domain = dict(zip(log_folders, copies, strict=True))
    cache.forget_all_but("in-domain-logs", in_domain)

    def report(folder: Path) -> None:
        counts: dict[str, LineCounts] = {}
        for name, log_folder in log_folders.items():
            counts |= _count_lines(name, Log(log_folder), in_domain.get(name))
        save_set_aside(folder, counts, descriptions, read_json(classifier_folder / _NEED_FILE))

    return SplitLogs(cache.result("set-aside", "all", classifier_folder, report), in_domain)


@one_blas_thread()
def _build_classifier(folder: Path, sample: Sample) -> None:
    """Write the classifier if there is one, its `Descriptions`, and what the logs are short of."""
    classifier = DomainClassifier.learn(sample)
    descriptions = Descriptions(words_kept=[], words_set_aside=[], lines_set_aside=[])
    if classifier is not None:
        classifier.save(folder)
        descriptions = _describe(classifier, sample)
    write_json(folder / _DESCRIPTIONS_FILE, descriptions)
    write_json(folder / _NEED_FILE, unmet_need(sample))


def _describe(classifier: DomainClassifier, sample: Sample) -> Descriptions:
    is_aside = classifier.sets_aside(sample.tokens)
    vectors = classifier.vocabulary.vectors(sample.tokens)
    texts = match_key(sample.texts).str.extract_all(r"\S+").explode().drop_nulls().unique().sort()
    word_indices = find(classifier.vocabulary.words, hash_texts(texts))
    texts = texts.filter(word_indices >= 0)
    word_indices = word_indices[word_indices >= 0]

    def typical_words(is_on_side: Array, weights: Array) -> list[str]:
        """Return the words that do the most, over all of a side's lines, to put them there."""
        uses = vectors.T @ is_on_side.astype(np.float64)
        # A function word may pull as hard, but it tells a reader nothing.
        pull = (uses * weights * classifier.vocabulary.rarity**2)[word_indices]
        strongest = np.argsort(-pull, kind="stable")[:_TYPICAL_WORDS]
        return texts.gather(strongest[pull[strongest] > 0]).to_list()

    return Descriptions(
        words_kept=typical_words(~is_aside, -classifier.weights),
        words_set_aside=typical_words(is_aside, classifier.weights),
        lines_set_aside=[printable(text) for text in sample.texts.filter(is_aside).head(_LINES_SHOWN)],
    )


def _copy_in_domain(cache: Cache, classifier_folder: Path, named_log: tuple[str, Path]) -> Path:
    """Write a `Log` of the lines that the classifier keeps, a shard at a time. Any worker can do this."""
    name, log_folder = named_log

    def kept_lines() -> Iterator[pl.DataFrame]:
        classifier = DomainClassifier.load(classifier_folder)
        for shard in Log(log_folder).shards:
            yield shard.lines().filter(~classifier.sets_aside(shard.tokens()))

    return cache.result("in-domain-logs", name, classifier_folder, lambda folder: build_log(folder, kept_lines()))


def _count_lines(name: str, log: Log, in_domain_folder: Path | None) -> dict[str, LineCounts]:
    """Return the counts of each of a log's files, by its name."""
    kept = Log(in_domain_folder) if in_domain_folder else log
    if not log.files:
        lines = _total_lines(log)
        return {name: LineCounts(lines, set_aside=lines - _total_lines(kept))}

    # The files are short, and a line is kept or set aside for its text alone.
    kept_texts = pl.concat([pl.Series(dtype=pl.String), *(shard.lines()["text"] for shard in kept.shards)])
    counts = np.zeros((len(log.files), len(LineCounts._fields)), np.int64)
    for shard in log.shards:
        origins = shard.origins()
        is_aside = ~origins["text"].is_in(kept_texts.implode())
        repeats = origins["count"].to_numpy()
        np.add.at(counts, origins["file"].to_numpy(), np.column_stack([repeats, repeats * is_aside.to_numpy()]))
    return {file: LineCounts(*of_file) for file, of_file in zip(log.files, counts.tolist(), strict=True)}


def _total_lines(log: Log) -> int:
    return sum(int(shard.counts().sum()) for shard in log.shards)
