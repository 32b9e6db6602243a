"""The labelled sentences that `--examples` names, as the cache holds them.

The sentences are things that people said, so those that the logs lack become one more `Log`. An entry that only they
mention is then counted and judged like any other. The labels are kept beside that log, for `ranking/outside/`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.core.display import some_of
from lexcurate.core.errors import error_at
from lexcurate.evidence.logs import Shard, build_log
from lexcurate.sources.file_names import suffix
from lexcurate.sources.folders import data_files
from lexcurate.sources.formats.assistants.rasa_files import is_training_data
from lexcurate.sources.labelled import read_labelled
from lexcurate.sources.lists import meant_list
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.running_text import RunningText, as_running_text
from lexcurate.storage.files import read_json, read_table, write_json, write_table
from lexcurate.text.tokens import tokenize

LOG_NAME = "examples/"
"""The name of the examples among the logs. No file can have it."""
_SLOTS = pl.Schema({"sentence": pl.Int64, "start": pl.Int64, "end": pl.Int64, "label": pl.String})
_NOT_SENTENCES = {".csv", ".json", ".xlsx", ".xls", ".ods", ".parquet"}
"""Read as lines, a table's header and other columns would pass for words."""
_STYLES = "Write a sentence on each line, as in: fly to [Paris](city). Or write a token and its tag, such as B-city."


class ExamplesSummary(TypedDict):
    """What the examples hold."""

    sentences: int
    spans: dict[str, int]
    """The number of labelled spans of each list that has any."""
    unused_labels: dict[str, int]
    """The same for the labels that name no list."""


@dataclass(frozen=True)
class Examples:
    """The labelled sentences, read from their cached folder."""

    folder: Path

    @cached_property
    def summary(self) -> ExamplesSummary:
        return read_json(self.folder / "examples.json")

    def sentences(self) -> pl.DataFrame:
        """Return each sentence's `text`, and whether it `is_logged`: whether the user's own logs have it too."""
        return read_table(self.folder / "sentences.parquet")

    def slots(self) -> pl.DataFrame:
        """Return each labelled span's `sentence`, `start` and `end` in characters, and `label`, in reading order.

        A label that names a list is spelled as the list is.
        """
        return read_table(self.folder / "slots.parquet")


def build_examples(
    folder: Path, location: Path, encoding: str, list_names: Sequence[str], shards: list[Shard]
) -> dict[str, ReadReport]:
    """Write the `Examples` of a file or a folder, and their `Log`. Return a report for each file, by its name."""
    reports = {path.name: ReadReport() for path in data_files(location)}
    by_file = {path.name: _read_file(path, encoding, reports[path.name]) for path in data_files(location)}
    sentences = [sentence for of_file in by_file.values() for sentence in of_file]
    list_of = _match_labels(location, _count_labels(sentences), list_names)

    rows = [(number, *slot) for number, sentence in enumerate(sentences) for slot in sentence.slots]
    slots = pl.DataFrame(rows, _SLOTS, orient="row").with_columns(pl.col("label").replace(list_of))
    write_table(slots, folder / "slots.parquet")

    texts = pl.Series([sentence.text for sentence in sentences], dtype=pl.String)
    table = pl.DataFrame({"text": texts, "is_logged": _are_logged(texts, shards)})
    write_table(table, folder / "sentences.parquet")
    build_log(folder, [table.filter(~pl.col("is_logged")).select("text", count=pl.lit(1, pl.Int64))])

    write_json(folder / "examples.json", _summarise(sentences, list_of))
    for name, of_file in by_file.items():
        _note_labels(reports[name], _summarise(of_file, list_of))
    return reports


def _read_file(path: Path, encoding: str, report: ReadReport) -> list[RunningText]:
    if suffix(path) in _NOT_SENTENCES and not is_training_data(path, encoding):
        raise error_at(path, None, f"is not a text file of labelled sentences. {_STYLES}")
    return as_running_text(read_labelled(path, encoding, report))


def _count_labels(sentences: list[RunningText]) -> dict[str, int]:
    """Return the number of spans with each label, the commonest first."""
    return dict(Counter(slot.label for sentence in sentences for slot in sentence.slots).most_common())


def _match_labels(location: Path, labels: Mapping[str, int], list_names: Sequence[str]) -> dict[str, str]:
    """Return the list that each label names, for the labels that name one. At least one must."""
    if not labels:
        raise error_at(location, None, f"marks no slots. {_STYLES}")
    list_of = {label: name for label in labels if (name := meant_list(label, list_names))}
    if not list_of:
        problem = f"has no label that is the name of a list. Its labels: {some_of(list(labels))}."
        raise error_at(location, None, f"{problem} The lists: {some_of(list_names)}. Rename one or the other.")
    return list_of


def _are_logged(texts: pl.Series, shards: list[Shard]) -> Array:
    hashes = tokenize(texts).phrases()
    wanted = distinct(hashes)
    is_logged = np.zeros(len(wanted), bool)
    for shard in shards:
        indices = find(wanted, shard.tokens().phrases())
        is_logged[indices[indices >= 0]] = True
    return is_logged[find(wanted, hashes)]


def _summarise(sentences: list[RunningText], list_of: Mapping[str, str]) -> ExamplesSummary:
    spans: Counter[str] = Counter()
    unused_labels = {}
    for label, count in _count_labels(sentences).items():
        if label in list_of:
            spans[list_of[label]] += count
        else:
            unused_labels[label] = count
    return {"sentences": len(sentences), "spans": dict(sorted(spans.items())), "unused_labels": unused_labels}


def _note_labels(report: ReadReport, summary: ExamplesSummary) -> None:
    if summary["spans"]:
        report.note(f"labels of {some_of(list(summary['spans']))}")
    if summary["unused_labels"]:
        report.note(f"no list for {some_of(list(summary['unused_labels']))}")
