"""The search for all the lists' entries and aliases in a shard of a log.

Some spellings are found only by rewriting the log, as `text/rewritten_search.py` explains. Each of those leaves a
*link*, from the key that it was counted under to the key that it reached.
"""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.hashing import mix
from lexcurate.algorithms.phrases import Spans, in_reading_order
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.key_index import KeyIndex
from lexcurate.evidence.match_allowance import MatchAllowance
from lexcurate.storage.files import compact, read_table, write_table
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.languages import ENGLISH
from lexcurate.text.rewritten_search import Reached, find_inflected, find_respelled
from lexcurate.text.spans import KeySet, find_spans

LINKS = pl.Schema({"key": pl.UInt64, "reached": pl.UInt64, "text": pl.String})
"""`text` is one of the ways in which the logs write the key."""
_LINKS_FILE = "links.parquet"


class LogMatches(NamedTuple):
    spans: Spans
    """Every match in reading order, including those that lie inside longer ones."""
    links: pl.DataFrame


class LogMatcher:
    """Finds the entries and aliases of all the lists in some lines, each list under its own folding.

    The keys stay on disk, so a matcher is small enough to send to a worker.
    """

    def __init__(self, lists: Collection[ListAliases], index: KeyIndex) -> None:
        self.index = index
        self.language = next((aliases.language for aliases in lists), ENGLISH)
        self._inflected = {aliases.entries.folding for aliases in lists if aliases.inflected}
        # The lines are searched once for each folding, for phrases no longer than that folding's longest key.
        self._longest_key: dict[Folding, int] = {}
        for aliases in lists:
            folding = aliases.entries.folding
            self._longest_key[folding] = max(self._longest_key.get(folding, 0), aliases.longest)

    def find(self, batch: TextBatch) -> LogMatches:
        allowance = MatchAllowance(batch.offsets[-1])
        key_sets = [
            KeySet(folding, self.index.holds, allowance.counting(self.index.sieve(longest)))
            for folding, longest in self._longest_key.items()
        ]
        as_written = find_spans(batch, key_sets)

        groups = list(find_respelled(batch, key_sets, self.language))
        groups += [find_inflected(batch, keys, self.language) for keys in key_sets if keys.folding in self._inflected]
        allowance.check()

        groups = [group for group in groups if len(group.keys)]
        if not groups:
            return LogMatches(as_written, LINKS.to_frame())

        spans = in_reading_order([as_written, *(group.spans for group in groups)])
        links = pl.concat([_links_of(batch, group) for group in groups])
        return LogMatches(_once_each(spans, groups), _distinct_links(links))


def _once_each(spans: Spans, groups: list[Reached]) -> Spans:
    """Return the spans without repeats: one that was reached in several ways is still one match."""
    is_reached_start = np.zeros(spans.start[-1] + 1, bool)
    for group in groups:
        is_reached_start[group.spans.start] = True
    suspects = np.flatnonzero(is_reached_start[spans.start])

    _, firsts = np.unique(mix(spans.phrase[suspects]) + spans.start[suspects].astype(np.uint64), return_index=True)
    is_kept = np.ones(len(spans.start), bool)
    is_kept[np.delete(suspects, firsts)] = False
    return spans.take(is_kept)


def _links_of(batch: TextBatch, reached: Reached) -> pl.DataFrame:
    _, firsts = np.unique(reached.spans.phrase ^ (reached.keys << np.uint64(1)), return_index=True)
    spans = reached.spans.take(firsts)
    return pl.DataFrame({"key": spans.phrase, "reached": reached.keys[firsts], "text": batch.written(spans)}, LINKS)


def _distinct_links(links: pl.DataFrame) -> pl.DataFrame:
    return links.group_by("key", "reached").agg(pl.col("text").min()).sort("key", "reached")


def save_links(folder: Path, links: pl.DataFrame) -> None:
    write_table(links, folder / _LINKS_FILE)


def read_links(folder: Path) -> pl.DataFrame:
    return read_table(folder / _LINKS_FILE)


def merge_links(folder: Path, shard_folders: Iterable[Path]) -> None:
    """Save the links of all the shards, once each."""
    merged = LINKS.to_frame()
    waiting = []
    for shard_folder in shard_folders:
        waiting.append(read_links(shard_folder))
        # Merging whenever the table would double keeps both the time and the memory in step with the result.
        if sum(map(len, waiting)) > len(merged):
            merged = compact(_distinct_links(pl.concat([merged, *waiting])))
            waiting = []
    save_links(folder, _distinct_links(pl.concat([merged, *waiting])))
