"""A lexicon as every check sees it: lists, perhaps in bins, read from a folder or taken from a ranking."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.algorithms.arrays import Keys, distinct
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.exports.formats import csv, parquet, txt
from lexcurate.exports.formats.base import phrases_of
from lexcurate.exports.formats.shipment import Shipment, all_spellings
from lexcurate.exports.list_names import split_bin_label, text_file_parts
from lexcurate.exports.manifest import (
    NAME,
    Manifest,
    UnmergedExport,
    folding_settings,
    read_manifest,
    refuse_unmerged_files,
)
from lexcurate.exports.reader import read_phrases, with_side_files
from lexcurate.exports.side_files import SIDE_FILES
from lexcurate.exports.targets.base import READ_SCHEMA
from lexcurate.ranking.selection import Selection
from lexcurate.sources.file_names import stem
from lexcurate.sources.folders import Listing, data_files
from lexcurate.sources.formats.own_exports.rankings import RANKING_CSV
from lexcurate.sources.formats.registry import format_of
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.list_files import ListFile, files_in
from lexcurate.sources.tables.roles import LIST
from lexcurate.text.keys import Folding
from lexcurate.text.matcher import PhraseList, folding_of
from lexcurate.text.tokens import entry_keys, tokenize

_PART_SCHEMA = pl.Schema({"type": pl.String, "list": pl.String, "bin": pl.Int64})


@dataclass(frozen=True)
class Part:
    """One list of a lexicon, or one bin of a list."""

    list: str
    bin: int | None
    folding: Folding
    texts: pl.DataFrame
    """A row for each phrase, in `READ_SCHEMA`: the entries' names, best first, and their synonyms and spellings."""

    @cached_property
    def entries(self) -> pl.DataFrame:
        """`entry`, and the `key` of that name under the folding, best first."""
        return with_keys(self.texts["entry"].unique(maintain_order=True), self.folding)

    def distinct_keys(self) -> Keys:
        return distinct(self.entries["key"].to_numpy())

    def phrases(self) -> PhraseList:
        """Return the part as the matcher takes it. Each phrase stands for an index in `entries`.

        Entries whose names share a key match the same words, so the best of them stands for them all.
        """
        best = self.entries.select("entry", index=pl.int_range(pl.len()), key="key")
        best = best.with_columns(pl.col("index").first().over("key"))
        phrases = self.texts.select("entry", "text").join(best, "entry", maintain_order="left")
        return PhraseList.from_texts(phrases["text"], self.folding, phrases["index"].to_numpy())


Lexicon = list[Part]


def count_entries(lexicon: Lexicon) -> int:
    return sum(len(part.entries) for part in lexicon)


def as_table(lexicon: Lexicon) -> pl.DataFrame:
    """Return every phrase in `READ_SCHEMA`, by list and bin. A list that is not cut is all in bin 1."""
    parts = sorted(lexicon, key=lambda part: (part.list, part.bin or 0))
    phrases = pl.concat([READ_SCHEMA.to_frame(), *(part.texts for part in parts)])
    return phrases.with_columns(pl.col("bin").fill_null(1))


def selected_lexicon(selection: Selection) -> Lexicon:
    """Return what a text export of the selection would hold."""
    shipment = Shipment(selection)
    parts = []
    for name, ranked in selection.lists.items():
        bounds = itertools.pairwise([0, *selection.bin_ends(name)])
        for number, (start, stop) in enumerate(bounds, 1):
            bin = number if selection.settings.is_binned else None
            tables = [READ_SCHEMA.to_frame()]
            for batch in shipment.between(name, start, stop):
                tables.append(phrases_of(batch.with_columns(spellings=all_spellings(), bin=pl.lit(bin, pl.Int64))))
            parts.append(Part(name, bin, ranked.store.folding, pl.concat(tables)))
    return parts


def read_export(folder: Path, encoding: str, workspace_settings: Settings | None = None) -> Lexicon:
    """Read back an export of any format, or any folder of lists.

    Each list gets the folding that it was ranked under, which the export's manifest tells. For a folder that has no
    manifest, `workspace_settings` say which lists mind case or accents.
    """
    if not folder.is_dir():
        raise error_at(folder, None, "is not a folder. Name a folder of lists, such as an export.")
    manifest = _our_manifest(folder)
    # `check` reports a manifest whose settings are damaged. The other commands can do without them.
    settings = (folding_settings(manifest) if manifest else None) or workspace_settings or Settings()

    phrases, empty_parts = _read_folder(folder, manifest, encoding)
    tables = dict.fromkeys(empty_parts, READ_SCHEMA.to_frame()) | phrases.partition_by("list", "bin", as_dict=True)
    parts = [Part(name, bin, folding_of(name, settings), table) for (name, bin), table in tables.items()]
    return sorted(parts, key=lambda part: (part.list, part.bin or 0))


def with_keys(entries: pl.Series, folding: Folding) -> pl.DataFrame:
    """Return `entry`, and its `key` under the folding."""
    return pl.DataFrame({"entry": entries, "key": entry_keys(entries, tokenize(entries, folding))})


def _our_manifest(folder: Path) -> Manifest | None:
    try:
        manifest = read_manifest(folder)
    except UnmergedExport:
        raise
    except LexcurateError:  # A folder of lists may hold someone else's manifest.
        return None
    if manifest:
        refuse_unmerged_files(folder, manifest)
    return manifest


def _read_folder(
    folder: Path, manifest: Manifest | None, encoding: str
) -> tuple[pl.DataFrame, list[tuple[str, int | None]]]:
    """Return a folder's phrases, and the list and bin of each of its files that is empty."""
    is_text_export = manifest is not None and manifest.get("format") == "txt"
    if manifest and not is_text_export and (phrases := read_phrases(folder, manifest)) is not None:
        return phrases, []
    if not is_text_export and (folder / parquet.NAME).is_file():
        return parquet.read(folder), []
    if not is_text_export and _is_ranking(folder / csv.NAME):
        return csv.read(folder), []

    side_files = [side_file.name for side_file in SIDE_FILES if side_file.is_in(folder)]
    paths = [path for path in data_files(folder) if path.name not in side_files]
    if not paths:
        raise error_at(folder, None, "holds no lists.")
    if (folder / NAME).exists():
        encoding = "utf-8"  # An export is in UTF-8, whatever the inputs were in.
    parts = {path.name: split_bin_label(stem(path)) for path in paths}
    empty_files = [path.name for path in paths if not path.stat().st_size]

    tables = [READ_SCHEMA.to_frame()]
    if manifest and is_text_export and isinstance(manifest.get("lists"), dict):
        # People add lists of their own to a text export, and take lists out.
        tables.append(txt.read(folder))
        parts |= text_file_parts(manifest)
        paths = [path for path in paths if path.name not in manifest["files"]]
    listing = Listing({path.name: path for path in paths})
    for file in files_in(listing, Settings(encoding=encoding), folder):
        tables += _read_list_file(file)
    return with_side_files(pl.concat(tables), folder, side_files), [parts[name] for name in empty_files]


def _is_ranking(path: Path) -> bool:
    """Return whether a file is a whole ranking, of which only the kept entries are the lexicon."""
    return path.is_file() and format_of(path, LIST, ReadOptions()) is RANKING_CSV


def _read_list_file(file: ListFile) -> Iterator[pl.DataFrame]:
    """Yield a file's phrases. Its rows name their lists and bins, or else its own name does, as in city.bin2.txt."""
    _, own_bin = split_bin_label(stem(file.path))
    own_name, _ = split_bin_label(file.list_name)
    for batch in read_entries(file.path, file.options, whole_rows=True):
        labels = batch.get_column("type", default=pl.repeat(None, len(batch), dtype=pl.String, eager=True))
        parts = [(label, *split_bin_label(label)) for label in labels.drop_nulls().unique()]
        parts_by_label = pl.DataFrame([*parts, (None, own_name, own_bin)], _PART_SCHEMA, orient="row")

        entries = batch.with_columns(type=labels).join(parts_by_label, "type", nulls_equal=True, maintain_order="left")
        lines = [column for column in ("ids", "synonyms") if column in batch.columns]
        yield phrases_of(entries.with_columns(pl.col(lines).str.extract_all(r"[^\n]+")))
