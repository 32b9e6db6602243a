"""The result of the evidence pipeline: everything that is known about the entries before any is ranked."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.evidence_report import SetAside
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.examples import LOG_NAME, Examples
from lexcurate.evidence.key_index import KeyIndex
from lexcurate.evidence.logs import Shard, shards_of
from lexcurate.evidence.mentions import Mentions
from lexcurate.evidence.scores import Scores
from lexcurate.evidence.seen_aliases import read_seen_aliases
from lexcurate.evidence.set_aside import read_set_aside
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.evidence.word_frequencies import WordFrequencies
from lexcurate.evidence.written_forms import WrittenForms
from lexcurate.storage.seal import is_intact

_LARGEST_KEPT = 8 << 20
"""Mentions of up to this many bytes stay open, as each list asks for them a dozen times."""


@dataclass(frozen=True)
class Evidence:
    """A handle on the cached results of reading and counting. Each result is opened when it is first used."""

    list_folders: dict[str, Path]
    log_folders: dict[str, Path]
    """With `--examples`, the last is that of the labelled sentences."""
    click_folders: dict[str, Path]
    log_words_folder: Path
    alias_folders: dict[str, Path]
    index_folder: Path
    mentions_folder: Path
    seen_alias_folders: dict[str, Path]
    types_folder: Path
    sites_folder: Path
    word_frequencies_folder: Path
    score_folders: dict[str, Path]
    """The folder of the `Scores`, by their file's name. It is empty without `--scores`."""
    inputs: dict[str, str]
    """The SHA-256 of each file that was read, by its kind and name, such as "logs/june.txt"."""
    file_warnings: list[str] = field(default_factory=list)
    """What went unused in the files, or was taken for granted."""
    set_aside_folders: dict[str, Path] = field(default_factory=dict)
    """The folder of the `SetAside`. It is empty without `--mixed-logs`."""
    in_domain_folders: dict[str, Any] = field(default_factory=dict)
    """The fields that `in_domain` has other values for. It is empty unless some lines were set aside."""

    @property
    def in_domain(self) -> "Evidence":
        """The evidence of the lines in the lists' domain alone. If none were set aside, it is this very object."""
        if not self.in_domain_folders:
            return self
        return replace(self, **self.in_domain_folders, set_aside_folders={}, in_domain_folders={})

    @cached_property
    def set_aside(self) -> SetAside | None:
        """The record of the lines that are of other domains, or None without `--mixed-logs`."""
        return next(map(read_set_aside, self.set_aside_folders.values()), None)

    @cached_property
    def lists(self) -> dict[str, Entries]:
        """The entries of each list, by the list's name."""
        return {name: Entries(folder) for name, folder in self.list_folders.items()}

    @cached_property
    def aliases(self) -> dict[str, ListAliases]:
        """The synonyms and derived spellings of each list's entries, by the list's name."""
        return {name: ListAliases(folder, self.lists[name]) for name, folder in self.alias_folders.items()}

    @property
    def language(self) -> str:
        """The language that spellings were derived in."""
        return next(iter(self.aliases.values())).language

    def seen_aliases(self, name: str) -> pl.DataFrame:
        """Return the aliases of one list that the logs mention, as `seen_aliases.SEEN_ALIASES`."""
        return read_seen_aliases(self.seen_alias_folders[name])

    @property
    def written_forms(self) -> WrittenForms:
        """How the logs write each key that they mention."""
        return self._kept_forms or WrittenForms(self.mentions_folder)

    @cached_property
    def _kept_forms(self) -> WrittenForms | None:
        return WrittenForms(self.mentions_folder) if self._kept_mentions else None

    @property
    def index(self) -> KeyIndex:
        """The keys of all the lists together."""
        return KeyIndex(self.index_folder)

    @cached_property
    def shards(self) -> list[Shard]:
        """The shards of all the logs, in the order that `Mentions.locations` numbers them. Clicks are not included."""
        return shards_of(self.log_folders)

    @property
    def mentions(self) -> Mentions:
        """The mentions in all the logs. Large files are mapped afresh each time, so that no pages stay in memory."""
        return self._kept_mentions or Mentions.load(self.mentions_folder)

    @cached_property
    def _kept_mentions(self) -> Mentions | None:
        mentions = Mentions.load(self.mentions_folder)
        return mentions if sum(array.nbytes for array in vars(mentions).values()) <= _LARGEST_KEPT else None

    @cached_property
    def log_words(self) -> WordCounts:
        """How often each word occurs in the logs."""
        return WordCounts.load(self.log_words_folder)

    @cached_property
    def types(self) -> KeyLabels:
        """Each key's types in the graph. These keys are folded loosely, whatever a list's own folding."""
        return KeyLabels(self.types_folder)

    @cached_property
    def sites(self) -> KeyLabels:
        """The sites that were clicked for each key, weighted by the number of clicks."""
        return KeyLabels(self.sites_folder)

    @cached_property
    def word_frequencies(self) -> WordFrequencies:
        """How common each word is in the language of the logs."""
        return WordFrequencies(self.word_frequencies_folder)

    @cached_property
    def examples(self) -> Examples | None:
        """The labelled sentences to learn from, if there are any."""
        folder = self.log_folders.get(LOG_NAME)
        return Examples(folder) if folder else None

    @cached_property
    def scores(self) -> Scores | None:
        """The outside judge's scores, if there are any."""
        return next(map(Scores, self.score_folders.values()), None)

    def lines_at(self, locations: Array) -> pl.Series:
        """Return the text of the log line at each of some `Mentions.locations`."""
        shard_numbers = locations[:, 0]
        line_indices = locations[:, 1].astype(np.int64)

        texts = pl.Series([""] * len(locations), dtype=pl.String)
        for number in np.unique(shard_numbers):
            in_shard = np.flatnonzero(shard_numbers == number)
            lines = self.shards[number].lines(line_indices[in_shard])
            texts.scatter(in_shard, lines["text"])
        return texts

    def folders(self) -> dict[str, Any]:
        """Return every field that holds folders, by name. A later stage's cached result depends on these."""
        fields = asdict(self)
        del fields["inputs"], fields["file_warnings"]
        return fields

    def is_intact(self) -> bool:
        """Return whether the cache still has all of this evidence, undamaged."""
        return all(map(is_intact, set(_leaves(self.folders()))))

    def to_json(self) -> dict[str, Any]:
        return {"folders": _map_leaves(str, self.folders()), "inputs": self.inputs, "file_warnings": self.file_warnings}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Evidence":
        folders = _map_leaves(Path, value["folders"])
        return cls(**folders, inputs=value["inputs"], file_warnings=value["file_warnings"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the folders' names for a worker, and not what has been loaded from them."""
        return Evidence.from_json, (self.to_json(),)


def _leaves(tree: Any) -> Iterator[Any]:
    """Yield the values of nested dictionaries."""
    if isinstance(tree, dict):
        for branch in tree.values():
            yield from _leaves(branch)
    else:
        yield tree


def _map_leaves(convert: Callable[[Any], Any], tree: Any) -> Any:
    """Return nested dictionaries with each of their other values converted."""
    if isinstance(tree, dict):
        return {name: _map_leaves(convert, branch) for name, branch in tree.items()}
    return convert(tree)
