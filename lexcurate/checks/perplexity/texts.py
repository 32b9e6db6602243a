"""The text that the base model learns from, and the text that a lexicon is judged on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import salted
from lexcurate.core.errors import error_at
from lexcurate.core.layout import Layout
from lexcurate.core.settings import ReadOptions
from lexcurate.evidence.evidence import Evidence
from lexcurate.sources.folders import data_files, suffix
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.labelled import read_labelled
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import tokenize

BASE_LINES = 2000
"""Enough to know how people talk, and too few to have met many entities. More makes the check less sensitive."""
GIVEN_BASE_LINES = 200_000
CHECK_LINES = 10_000
_LINES_TO_ADAPT_ON = 500
_LONGEST_LINE = 200
_DISTINCTIVE = 5


@dataclass(frozen=True)
class Texts:
    """Each table has `text` as written, `words` as matched, and `draw`, a hash of the words; by `draw`."""

    base: pl.DataFrame
    check: pl.DataFrame
    source: str
    optimistic: bool
    base_is_given: bool

    @property
    def halves(self) -> Array:
        """0 or 1 for each line of `check`."""
        return (self.check["draw"].to_numpy() % 2).astype(np.int64)

    def lessons(self) -> list[pl.DataFrame]:
        """What the model that scores each half learns from: the base text, and some of the other half.

        Without the latter, a list of stock phrases would gain whenever the text is phrased unlike the logs.
        """
        other_lines = 0 if self.base_is_given else _LINES_TO_ADAPT_ON
        return [pl.concat([self.base, self.check.filter(self.halves != half)[:other_lines]]) for half in (0, 1)]


def choose_texts(
    layout: Layout, evidence: Evidence, reading: ReadOptions, seed: int, text: Path | None, base: Path | None
) -> Texts:
    logs = _sample(_log_lines(evidence, seed), BASE_LINES + CHECK_LINES, seed)
    if text is not None:
        check, source = _sample(_lines(text, reading), CHECK_LINES, seed), text.name
    else:
        labelled = (_sentences(path, reading.encoding) for path in data_files(layout.labelled))
        check, source = _sample(labelled, CHECK_LINES, seed), "the labelled text"
    if text is None and not len(check):
        check, source = logs, "a part of the logs"
    optimistic = check is logs or _mostly_logged(check, evidence, seed)
    if base is not None:
        learned = _sample(_lines(base, reading), GIVEN_BASE_LINES, seed)
    elif len(logs) and not optimistic:
        learned = logs[:BASE_LINES]
    else:
        pool = logs if len(logs) else check
        learned = pool[: min(BASE_LINES, len(pool) // 2)]
    unread = check.filter(~pl.col("draw").is_in(learned["draw"].implode()))
    return Texts(learned, unread[:CHECK_LINES], source, optimistic, base is not None)


def _lines(place: Path, reading: ReadOptions) -> Iterator[pl.Series]:
    """Read as the logs are. Only distinct lines matter here, so the file need not have the logs' count column."""
    reading = replace(reading, columns={**reading.columns, "count_column": "none"})
    if not place.exists():
        raise error_at(place, None, "does not exist.")
    for path in data_files(place):
        if suffix(path) in (".conll", ".bio", ".iob"):
            yield _sentences(path, reading.encoding)
        else:
            yield from (batch["text"] for batch in read_utterances(path, reading))


def _sentences(path: Path, encoding: str) -> pl.Series:
    return pl.Series([sentence.text for sentence in read_labelled(path, encoding)], dtype=pl.String)


def _log_lines(evidence: Evidence, seed: int) -> Iterator[pl.Series]:
    """Only the lines that could be sampled, which the stored tokens tell without reading the others."""
    for shard in evidence.shards:
        tokens = shard.tokens()
        yield shard.lines(np.argsort(salted(tokens.phrases(), seed))[: 2 * (BASE_LINES + CHECK_LINES)])["text"]


def _sample(batches: Iterable[pl.Series], size: int, seed: int) -> pl.DataFrame:
    """The distinct lines with the smallest hashes, so that a small change to the text changes few of them."""
    kept = pl.DataFrame(schema={"text": pl.String, "draw": pl.UInt64})
    for texts in batches:
        tokens = tokenize(texts)
        usable = (tokens.lengths > 0) & (tokens.lengths <= _LONGEST_LINE)
        drawn = pl.DataFrame({"text": texts, "draw": salted(tokens.phrases(), seed)}).filter(usable)
        kept = pl.concat([kept, drawn]).sort("draw", "text").unique("draw", keep="first", maintain_order=True)[:size]
    return kept.with_columns(words=match_key(kept["text"]).str.extract_all(r"[^ ]+"))


def _mostly_logged(check: pl.DataFrame, evidence: Evidence, seed: int) -> bool:
    """Short lines recur by nature, so only longer ones show that the ranking has read this text."""
    draws = check.filter(pl.col("words").list.len() >= _DISTINCTIVE)["draw"].to_numpy()
    logged = np.zeros(len(draws), bool)
    for shard in evidence.shards:
        logged |= np.isin(draws, salted(shard.tokens().phrases(), seed))
    return bool(logged.sum() > len(draws) / 2)
