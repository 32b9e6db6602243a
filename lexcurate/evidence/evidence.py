"""Everything that is known about the entries before anything is judged."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from lexcurate.evidence.entries import Entries
from lexcurate.evidence.key_index import KeyIndex
from lexcurate.evidence.logs import Log, Shard
from lexcurate.evidence.mentions import Mentions
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.evidence.word_frequencies import WordFrequencies


@dataclass(frozen=True)
class Evidence:
    """The cached results of the reading and counting stages. They are opened when first used."""

    list_folders: dict[str, Path]
    log_folders: dict[str, Path]
    click_folders: dict[str, Path]
    index_folder: Path
    mentions_folder: Path
    types_folder: Path
    sites_folder: Path
    word_frequencies_folder: Path
    inputs: dict[str, str]
    """The SHA-256 of each file that was read, by its kind and name, such as "logs/june.txt"."""

    def folders(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "inputs"}

    def to_json(self) -> dict[str, Any]:
        return {"folders": _converted(self.folders(), str), "inputs": self.inputs}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Evidence":
        return cls(**_converted(value["folders"], Path), inputs=value["inputs"])

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the names of the results, and not what has been loaded from them."""
        return Evidence.from_json, (self.to_json(),)

    @cached_property
    def lists(self) -> dict[str, Entries]:
        return {name: Entries(folder) for name, folder in self.list_folders.items()}

    @property
    def index(self) -> KeyIndex:
        return KeyIndex(self.index_folder)

    @cached_property
    def shards(self) -> list[Shard]:
        return shards_of(self.log_folders)

    @property
    def mentions(self) -> Mentions:
        """Mapped afresh each time, so that what has been looked at does not stay in memory."""
        return Mentions.load(self.mentions_folder)

    @cached_property
    def log_words(self) -> WordCounts:
        return WordCounts.load(self.mentions_folder)

    @cached_property
    def types(self) -> KeyLabels:
        return KeyLabels(self.types_folder)

    @cached_property
    def sites(self) -> KeyLabels:
        return KeyLabels(self.sites_folder)

    @cached_property
    def word_frequencies(self) -> WordFrequencies:
        return WordFrequencies(self.word_frequencies_folder)


def shards_of(logs: dict[str, Path]) -> list[Shard]:
    return [shard for folder in logs.values() for shard in Log(folder).shards]


def _converted(tree: Any, convert: type) -> Any:
    return {name: _converted(each, convert) for name, each in tree.items()} if isinstance(tree, dict) else convert(tree)
