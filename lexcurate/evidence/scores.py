"""The outside judge's scores that `--scores` names, as the cache holds them.

They are three arrays in the order of keys, which stay on disk: `keys`, the number of each one's list in `lists`, and
`scores`. Rows that give one key several scores have been averaged.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find_all
from lexcurate.core.display import counted
from lexcurate.core.errors import error_at, no_such_list
from lexcurate.core.evidence_report import UnmatchedRow
from lexcurate.evidence.aliases import ListAliases
from lexcurate.sources.folders import data_files
from lexcurate.sources.lists import meant_list
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.scores import read_scores
from lexcurate.storage.external_sort import bundle, sorted_parts
from lexcurate.storage.files import ArrayWriter, key_chunks, read_array, read_json, write_json

_BATCH_BYTES = 3 << 20
_UNMATCHED_ROWS_KEPT = 5
_UNKNOWN_LISTS_KEPT = 50
_LARGEST_SCORE = 1e300
"""Infinite scores are cut to this, so that two of them have a mean."""


class ScoresSummary(TypedDict):
    """What became of the rows that have a score."""

    scored: dict[str, int]
    """The number of entries and synonyms with a score, in every list."""
    unmatched: int
    first_unmatched: list[UnmatchedRow]
    unknown_lists: list[str]


@dataclass(frozen=True)
class Scores:
    """The judge's scores of the entries of all the lists."""

    folder: Path

    @cached_property
    def summary(self) -> ScoresSummary:
        return read_json(self.folder / "summary.json")

    def of(self, name: str, keys: Keys) -> Array:
        """Return the score of each of a list's sorted keys, or NaN where it has none."""
        scores = np.full(len(keys), np.nan)
        list_number = list(self.summary["scored"]).index(name)
        for chunk in key_chunks(keys, 2 * read_array(self.folder, "keys").nbytes):
            hits, indices = find_all(read_array(self.folder, "keys"), keys[chunk])
            is_own = read_array(self.folder, "lists")[indices] == list_number
            scores[chunk.start + hits[is_own]] = read_array(self.folder, "scores")[indices[is_own]]
        return scores

    def first_keys(self, name: str, count: int) -> Keys:
        """Return the least of a list's scored keys, which are a random sample because they are hashes."""
        list_number = list(self.summary["scored"]).index(name)
        indices = np.flatnonzero(read_array(self.folder, "lists") == list_number)[:count]
        return read_array(self.folder, "keys")[indices]


def build_scores(
    folder: Path, location: Path, encoding: str, lists: Mapping[str, ListAliases]
) -> dict[str, ReadReport]:
    """Write the `Scores` of a file or a folder. Return a report for each file, by its name."""
    reports = {path: ReadReport() for path in data_files(location)}
    summary = ScoresSummary(scored={}, unmatched=0, first_unmatched=[], unknown_lists=[])
    batches = (
        batch for path, report in reports.items() for batch in _matched_rows(path, encoding, lists, report, summary)
    )

    scored = np.zeros(len(lists), np.int64)
    with ArrayWriter(folder, keys=np.uint64, lists=np.uint32, scores=np.float64) as writer:
        for part in sorted_parts(batches, "key", folder, _average_repeats):
            list_numbers = part["number"].to_numpy()
            writer.append(keys=part["key"].to_numpy(), lists=list_numbers, scores=part["score"].to_numpy())
            scored += np.bincount(list_numbers, minlength=len(lists))

    if not scored.any():
        _refuse_without_a_match(location, summary, list(lists))
    summary["scored"] = dict(zip(lists, scored.tolist(), strict=True))
    write_json(folder / "summary.json", summary)
    return {path.name: report for path, report in reports.items()}


def _matched_rows(
    path: Path, encoding: str, lists: Mapping[str, ListAliases], report: ReadReport, summary: ScoresSummary
) -> Iterator[pl.DataFrame]:
    """Yield the `key`, list `number` and `score` of the rows that match an entry, and count the others."""
    unmatched = 0
    for batch in bundle(read_scores(path, encoding, report), _BATCH_BYTES):
        rows = _with_keys(batch, lists)
        matched = rows.drop_nulls("key").select("key", "number", "score")
        report.used += len(matched)
        unmatched += len(rows) - len(matched)

        _note_unmatched(rows.filter(pl.col("key").is_null()).sort("line"), path, summary)
        if len(matched):
            yield matched

    if unmatched:
        report.note(f"{counted(unmatched, 'row matches', 'rows match')} no entry")


def _note_unmatched(rows: pl.DataFrame, path: Path, summary: ScoresSummary) -> None:
    """Add some rows that match no entry to the summary."""
    summary["unmatched"] += len(rows)
    room = _UNMATCHED_ROWS_KEPT - len(summary["first_unmatched"])
    for line, name, entry in rows.head(room).select("line", "list", "entry").iter_rows():
        summary["first_unmatched"].append({"file": path.name, "line": line, "list": name, "entry": entry})

    unknown = rows.filter(pl.col("number").is_null(), pl.col("list") != "")["list"].unique(maintain_order=True)
    names = dict.fromkeys([*summary["unknown_lists"], *unknown.head(_UNKNOWN_LISTS_KEPT)])
    summary["unknown_lists"] = list(names)[:_UNKNOWN_LISTS_KEPT]


def _with_keys(batch: pl.DataFrame, lists: Mapping[str, ListAliases]) -> pl.DataFrame:
    """Return the rows with their list's `number` and their `key`, which is null unless an entry or alias has it."""
    names = list(lists)
    meant = {typed: meant_list(typed, names) for typed in batch["list"].drop_nulls().unique()}
    numbers = {typed: names.index(name) for typed, name in meant.items() if name is not None}
    batch = batch.with_columns(
        pl.col("list").fill_null(""),
        number=pl.col("list").replace_strict(numbers, default=None, return_dtype=pl.UInt32),
        key=pl.lit(None, pl.UInt64),
    )

    tables = [batch.filter(pl.col("number").is_null())]
    for (number,), rows in batch.drop_nulls("number").group_by("number"):
        aliases = lists[names[number]]
        rows = rows.with_columns(key=aliases.entries.keys_of(rows["entry"])).sort("key")
        keys = rows["key"].to_numpy()
        is_listed = pl.Series(aliases.entries.holds(keys) | aliases.holds(keys))
        tables.append(rows.with_columns(key=pl.when(is_listed).then("key")))
    return pl.concat(tables)


def _average_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    score = pl.col("score").clip(-_LARGEST_SCORE, _LARGEST_SCORE)
    return rows.group_by("key", "number").agg(score.mean()).sort("key", "number")


def _refuse_without_a_match(location: Path, summary: ScoresSummary, names: list[str]) -> None:
    if not summary["first_unmatched"]:
        raise error_at(location, None, "has no scores. It needs a row of list, entry and score for each.")
    row = summary["first_unmatched"][0]
    if name := meant_list(row["list"], names):
        cause = f"The list {name} has no entry {row['entry']!r}."
    else:
        cause = str(no_such_list(row["list"], names))
    raise error_at(location, None, f"has no row that matches an entry. On line {row['line']}: {cause}")
