"""A lexicon as every check sees it: lists, perhaps in bins, read from a folder or taken from a ranking."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Keys, distinct
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.settings import ReadOptions, Settings
from lexcurate.exports import registry
from lexcurate.exports.formats import parquet
from lexcurate.exports.list_names import split_bin_label
from lexcurate.exports.manifest import NAME, Manifest, read_manifest
from lexcurate.ranking.selection import Selection
from lexcurate.sources.folders import data_files, stem
from lexcurate.sources.inputs import read_entries
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.matcher import PhraseList, folding_of
from lexcurate.text.tokens import entry_keys, tokenize

_PART_SCHEMA = pl.Schema({"entry": pl.String, "key": pl.UInt64})
_TABLE_SCHEMA = pl.Schema({"entry": pl.String, "loose_key": pl.UInt64, "list": pl.String, "bin": pl.Int64})
_FOLDING_SETTINGS = ("case_sensitive", "accent_sensitive")


@dataclass(frozen=True)
class Part:
    """One list of a lexicon, or one bin of a list."""

    list: str
    bin: int | None
    folding: Folding
    entries: pl.DataFrame
    """`entry`, and its `key` under the folding, best first."""

    def distinct_keys(self) -> Keys:
        return distinct(self.entries["key"].to_numpy())

    def phrases(self) -> PhraseList:
        """Return the part as the matcher takes it, with one phrase for all the spellings that share a key."""
        return PhraseList.from_keys(self.distinct_keys(), self.folding)


Lexicon = list[Part]


def count_entries(lexicon: Lexicon) -> int:
    return sum(len(part.entries) for part in lexicon)


def as_table(lexicon: Lexicon) -> pl.DataFrame:
    """Return `entry`, `loose_key`, `list` and `bin`, by list and bin. A list that is not cut is all in bin 1.

    The loose key is the one by which decisions find their entries, whatever the list's folding.
    """
    tables = [_TABLE_SCHEMA.to_frame()]
    for part in sorted(lexicon, key=lambda part: (part.list, part.bin or 0)):
        entries = part.entries["entry"]
        table = part.entries.select(
            "entry",
            loose_key=part.entries["key"] if part.folding == LOOSE else entry_keys(entries),
            list=pl.repeat(part.list, pl.len(), dtype=pl.String),
            bin=pl.repeat(1 if part.bin is None else part.bin, pl.len(), dtype=pl.Int64),
        )
        tables.append(table)
    return pl.concat(tables)


def selected_lexicon(selection: Selection) -> Lexicon:
    """Return what a text export of the selection would hold."""
    parts = []
    for name, ranked in selection.lists.items():
        bounds = itertools.pairwise([0, *selection.bin_ends(name)])
        for number, (start, stop) in enumerate(bounds, 1):
            rows = ranked.order.row_at(np.arange(start, stop))
            entries = ranked.store.take(rows, _PART_SCHEMA.names())
            parts.append(Part(name, number if selection.settings.is_binned else None, ranked.store.folding, entries))
    return parts


def read_export(folder: Path, encoding: str, workspace_settings: Settings | None = None) -> Lexicon:
    """Read back an export of any format, or any folder of lists.

    Each list gets the folding that it was ranked under, which the export's manifest tells. For a folder that has no
    manifest, `workspace_settings` say which lists mind case or accents.
    """
    manifest = _our_manifest(folder)
    settings = _folding_settings(manifest) or workspace_settings or Settings()

    kept = registry.read_kept(folder, manifest) if manifest else None
    if kept is None and (folder / parquet.NAME).is_file():
        kept = parquet.read_kept(folder)
    if kept is None:
        return _read_list_files(folder, encoding, settings)

    parts = []
    kept = kept.sort("list", "bin", maintain_order=True)
    for (name, number), table in kept.group_by("list", "bin", maintain_order=True):
        folding = folding_of(name, settings)
        parts.append(Part(name, number, folding, with_keys(table["entry"], folding)))
    return parts


def with_keys(entries: pl.Series, folding: Folding) -> pl.DataFrame:
    """Return `entry`, and its `key` under the folding."""
    return pl.DataFrame({"entry": entries, "key": entry_keys(entries, tokenize(entries, folding))})


def _our_manifest(folder: Path) -> Manifest | None:
    try:
        return read_manifest(folder)
    except LexcurateError:  # A folder of lists may hold someone else's manifest.
        return None


def _folding_settings(manifest: Manifest | None) -> Settings | None:
    """Return which lists minded case or accents when the export was made, or None if the manifest cannot tell."""
    if manifest is None or not isinstance(manifest.get("settings"), dict):
        return None
    try:
        return Settings().updated({name: manifest["settings"].get(name) for name in _FOLDING_SETTINGS})
    except LexcurateError:  # `check` reports a damaged manifest. The other commands can do without it.
        return None


def _read_list_files(folder: Path, encoding: str, settings: Settings) -> Lexicon:
    """Read a part from each file, which is named for its list and perhaps its bin, as in city.bin2.txt."""
    if not folder.is_dir():
        raise error_at(folder, None, "is not a folder. Name a folder of lists, such as an export.")
    paths = data_files(folder)
    if not paths:
        raise error_at(folder, None, "holds no lists.")
    if (folder / NAME).exists():
        encoding = "utf-8"  # An export is in UTF-8, whatever the inputs were in.

    parts = []
    for path in paths:
        name, number = split_bin_label(stem(path))
        folding = folding_of(name, settings)
        batches = [with_keys(batch["entry"], folding) for batch in read_entries(path, ReadOptions(encoding))]
        parts.append(Part(name, number, folding, pl.concat([_PART_SCHEMA.to_frame(), *batches])))
    return parts
