"""The text that the base model learns from, and the text that a lexicon is judged on."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.algorithms.hashing import salted
from lexcurate.core.errors import error_at
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.sources.file_names import suffix
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import data_files, find_files
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.labelled import read_labelled
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.running_text import sentence_keys
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder
from lexcurate.sources.tables.roles import LOG, simplify_name
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import Tokens, tokenize

BASE_LINES = 2000
"""Enough log lines to know how people talk, and too few to have met many entities. More make the check less
sensitive."""
GIVEN_BASE_LINES = 200_000
"""The most lines that are sampled from a base text of the user's own."""
CHECK_LINES = 10_000
"""The most lines that a lexicon is judged on."""
_LOG_LINES = BASE_LINES + CHECK_LINES
_LINES_TO_ADAPT_ON = 500
"""How much of one half of the check's text is read by the model that scores the other."""
_MOST_TOKENS_IN_A_LINE = 200
_TOKENS_IN_A_DISTINCTIVE_LINE = 5
_CONLL_SUFFIXES = (".conll", ".bio", ".iob")


@dataclass(frozen=True)
class Texts:
    """The two texts of a check, which have no line in common.

    Each table has `text` as written, its folded `words`, and `draw`, a seeded hash of the words. It is sorted by
    `draw`, so any number of its first lines are a random sample.
    """

    base: pl.DataFrame
    check: pl.DataFrame
    source: str
    """Where `check` came from, in words for the user."""
    optimistic: bool
    """Whether the ranking has read `check`, which flatters the lexicon."""
    base_is_given: bool
    warnings: list[str]
    """What went unused in the files, and what was left out because the ranking learned from it."""

    @property
    def halves(self) -> Array:
        """The half that each line of `check` is in: 0 or 1."""
        return (self.check["draw"].to_numpy() % 2).astype(np.int64)

    def training_lines(self) -> list[pl.DataFrame]:
        """Return what the model that scores each half learns from: the base text, and some of the other half.

        Without the latter, a list of stock phrases would gain whenever the text is phrased unlike the logs.
        """
        lines_to_adapt_on = 0 if self.base_is_given else _LINES_TO_ADAPT_ON
        other_halves = [self.check.filter(self.halves != half) for half in (0, 1)]
        return [pl.concat([self.base, other_half[:lines_to_adapt_on]]) for other_half in other_halves]


def choose_texts(layout: Layout, evidence: Evidence, settings: Settings, text: Path | None, base: Path | None) -> Texts:
    """Sample the two texts.

    The lexicon is judged on `text`, or else on the labelled text, or else on the logs. The base model learns from
    `base`, or else from the logs, or else from other lines of the text that is judged on. Neither has any sentence that
    the ranking learned from as an example.
    """
    seed = settings.seed
    reports: dict[str, ReadReport] = {}
    learned = _LearnedSentences(evidence)
    logs = _sample(learned.left_out_of(_log_lines(evidence, seed)), _LOG_LINES, seed)

    if text is not None:
        lines = _given_lines(text, settings, reports)
        source = text.name
    else:
        lines = (_labelled_lines(path, settings.encoding) for path in data_files(layout.labelled))
        source = "the labelled text"
    check = _sample(learned.left_out_of(lines, source), CHECK_LINES, seed)
    if text is None and check.is_empty():
        check = logs
        source = "a part of the logs"
    optimistic = check is logs or _is_mostly_in_the_logs(check, evidence, seed)

    if base is not None:
        base_lines = _sample(
            learned.left_out_of(_given_lines(base, settings, reports), base.name), GIVEN_BASE_LINES, seed
        )
    elif len(logs) and not optimistic:
        base_lines = logs[:BASE_LINES]
    else:
        # One text must serve both ends, so at least half of it is left to judge on.
        shared = logs if len(logs) else check
        base_lines = shared[: min(BASE_LINES, len(shared) // 2)]

    unread = check.filter(~pl.col("draw").is_in(base_lines["draw"].implode()))
    warnings = warnings_of(reports.items(), {}) + learned.warnings
    return Texts(base_lines, unread[:CHECK_LINES], source, optimistic, base is not None, warnings)


class _LearnedSentences:
    """The examples that the ranking learned from, by their letters, so that a copy in any file is known."""

    def __init__(self, evidence: Evidence) -> None:
        self._keys = distinct(sentence_keys(evidence.examples.sentences()["text"])) if evidence.examples else None
        self.warnings: list[str] = []

    def left_out_of(self, batches: Iterable[pl.Series], source: str | None = None) -> Iterator[pl.Series]:
        """Yield the other lines. If their source is named, note how many were left out of it."""
        if self._keys is None:
            yield from batches
            return

        total = left_out = 0
        for texts in batches:
            is_learned = find(self._keys, sentence_keys(texts)) >= 0
            total += len(texts)
            left_out += int(is_learned.sum())
            yield texts.filter(~is_learned)
        if source and left_out:
            share = f"{left_out:,} of the {total:,} lines" if left_out < total else "all"
            self.warnings.append(f"Left out {share} of {source}, which the ranking learned from.")


def _given_lines(location: Path, settings: Settings, reports: dict[str, ReadReport]) -> Iterator[pl.Series]:
    """Read a file or a folder as the logs are read, and add each file's report."""
    if not location.exists():
        raise error_at(location, None, "does not exist.")
    for name, path in find_files((location,)).files.items():
        options = settings.read_options("logs", file_name=name)
        if suffix(path) in _CONLL_SUFFIXES:
            yield _labelled_lines(path, options.encoding)
            continue

        # Only distinct lines matter, so the file needs no count column, and one that it has is not missed.
        count_names = set(itertools.chain(*ColumnFinder(path, LOG, options).names_for(LOG.roles[1])))
        options = replace(options, columns={**options.columns, "count_column": LEAVE_OUT})
        report = reports[name] = ReadReport()
        for batch in read_utterances(path, options, report):
            yield batch["text"]
        report.unused_columns = [column for column in report.unused_columns if simplify_name(column) not in count_names]


def _labelled_lines(path: Path, encoding: str) -> pl.Series:
    return pl.Series([sentence.text for sentence in read_labelled(path, encoding)], dtype=pl.String)


def _log_lines(evidence: Evidence, seed: int) -> Iterator[pl.Series]:
    """Read only the lines that could be sampled, which the stored tokens tell without reading the others."""
    for shard in evidence.shards:
        by_draw = np.argsort(_draws(shard.tokens(), seed))
        # Twice as many as are wanted, since `_sample` drops those that are empty, too long or alike when folded.
        yield shard.lines(by_draw[: 2 * _LOG_LINES])["text"]


def _sample(batches: Iterable[pl.Series], size: int, seed: int) -> pl.DataFrame:
    """Return the distinct lines with the smallest draws, so that a small change to the text changes few of them."""
    sample = pl.DataFrame(schema={"text": pl.String, "draw": pl.UInt64})
    for texts in batches:
        tokens = tokenize(texts)
        is_usable = (tokens.lengths > 0) & (tokens.lengths <= _MOST_TOKENS_IN_A_LINE)
        lines = pl.DataFrame({"text": texts, "draw": _draws(tokens, seed)}).filter(is_usable)
        candidates = pl.concat([sample, lines]).sort("draw", "text")
        sample = candidates.unique("draw", keep="first", maintain_order=True)[:size]
    return sample.with_columns(words=match_key(sample["text"]).str.extract_all(r"[^ ]+"))


def _draws(lines: Tokens, seed: int) -> Array:
    return salted(lines.phrases(), seed)


def _is_mostly_in_the_logs(check: pl.DataFrame, evidence: Evidence, seed: int) -> bool:
    # Short lines recur by nature, so only longer ones show that the ranking has read this text.
    distinctive = check.filter(pl.col("words").list.len() >= _TOKENS_IN_A_DISTINCTIVE_LINE)
    draws = distinctive["draw"].to_numpy()
    is_logged = np.zeros(len(draws), bool)
    for shard in evidence.shards:
        is_logged |= np.isin(draws, _draws(shard.tokens(), seed))
    return bool(is_logged.sum() > len(draws) / 2)
