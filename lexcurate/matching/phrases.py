"""An export's phrases, and which entries a match of several of them stands for."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import error_at
from lexcurate.core.files import digests_with_either_line_end, sha256
from lexcurate.core.settings import Settings
from lexcurate.exports.manifest import NAME, Manifest, folding_settings, read_manifest, refuse_unmerged_files
from lexcurate.exports.reader import read_phrases
from lexcurate.text.characters import APOSTROPHE
from lexcurate.text.matcher import PhraseList, PhraseMatcher, folding_of

_EXPORT_AGAIN = "Run `lexcurate export` again."
_MAY_BE_ATTACHED = rf"\w{APOSTROPHE}\w+$|[\p{{Hangul}}\p{{Arabic}}\p{{Hebrew}}]"
_MOST_REMEMBERED = 100_000
"""Each memo is emptied when it holds this many results, so that an endless stream takes bounded memory."""


class Phrase(NamedTuple):
    """One text of an export, and the entry that it stands for."""

    list: str
    entry: str
    ids: tuple[str, ...]
    bin: int | None
    text: str
    entry_number: int


class ExportedPhrases:
    """The phrases of all of an export's lists. A phrase is known by its number, which is its index in `table`."""

    def __init__(self, folder: Path) -> None:
        manifest = _whole_manifest(folder)
        settings = folding_settings(manifest)
        table = read_phrases(folder, manifest, with_homophones=True)
        if settings is None or table is None:
            raise error_at(folder / NAME, None, f"has lost its format or its settings. {_EXPORT_AGAIN}")

        self.warnings = _changed_files(folder, manifest)
        if manifest["settings"].get("bins") in (None, "none"):  # The tables put such a list in bin 1.
            table = table.with_columns(bin=pl.lit(None, pl.Int64))
        table = table.sort("list", "bin", maintain_order=True).with_row_index("entry_number")
        if not table["text"].equals(table["entry"]):
            table = table.with_columns(pl.col("entry_number").first().over("list", "entry"))
        self.table = _without_attached_forms(table.select(Phrase._fields), settings).rechunk()
        self.entry_numbers: Array = self.table["entry_number"].to_numpy()
        """For each phrase, a number that the phrases of its entry share. A better entry of a list has a lower one."""
        self._settings = settings
        self._phrases: dict[int, Phrase] = {}
        self._choices: dict[tuple[int, str], list[int]] = {}

    def phrase_lists(self) -> list[PhraseList]:
        """Return the lists as the matcher takes them, with a phrase's number in place of its entry."""
        return _phrase_lists(self.table, self._settings)

    def phrase(self, number: int) -> Phrase:
        """Return one phrase. Polars takes microseconds to read a row, and most matches are of a few phrases."""
        phrase = self._phrases.get(number)
        if phrase is None:
            if len(self._phrases) >= _MOST_REMEMBERED:
                self._phrases = {}
            list_name, entry, ids, bin, text, entry_number = self.table.row(number)
            phrase = Phrase(list_name, entry, tuple(ids), bin, text, entry_number)
            self._phrases[number] = phrase
        return phrase

    def choose(self, numbers: Sequence[int], written: str) -> list[int]:
        """Return a phrase for each entry that some text is a match of, given all of one list's phrases with its key.

        The spelling that counts is the one that was written, or else the best entry's. Every entry that has that
        spelling is matched, the best first.
        """
        memo_key = (numbers[0], written)
        chosen = self._choices.get(memo_key)
        if chosen is None:
            chosen = self._choose(numbers, written)
            if len(self._choices) >= _MOST_REMEMBERED:
                self._choices = {}
            self._choices[memo_key] = chosen
        return chosen

    def _choose(self, numbers: Sequence[int], written: str) -> list[int]:
        best_first = sorted(numbers, key=lambda number: self.phrase(number).entry_number)
        spellings = [_spelling(self.phrase(number).text) for number in best_first]
        wanted = _spelling(written)
        if wanted not in spellings:
            wanted = spellings[0]

        by_entry: dict[int, int] = {}
        for number, spelling in zip(best_first, spellings, strict=True):
            if spelling == wanted:
                by_entry.setdefault(self.phrase(number).entry_number, number)
        return list(by_entry.values())


def _phrase_lists(table: pl.DataFrame, settings: Settings) -> list[PhraseList]:
    lists = []
    start = 0
    for size, name in table["list"].rle().struct.unnest().iter_rows():
        texts = table["text"].slice(start, size)
        lists.append(PhraseList.from_texts(texts, folding_of(name, settings), np.arange(start, start + size)))
        start += size
    return lists


def _without_attached_forms(table: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Drop each phrase that is another of its entry's with a particle or an ending attached, such as "İzmir'de".

    Those ship for consumers that cannot look inside a word. This matcher can, and then gives the name's own offsets.
    """
    text = pl.col("text")
    suspects = table.filter(text != pl.col("entry")).filter(text.str.contains(_MAY_BE_ATTACHED))
    if suspects.is_empty():
        return table

    of_their_entries = table.join(suspects, "entry_number", "semi", maintain_order="left")
    found = PhraseMatcher(_phrase_lists(of_their_entries, settings), overlaps="all").find(suspects["text"])
    is_attached = (found.spans.lead | found.spans.trail) > 0
    is_attached &= found.length == np.diff(found.batch.offsets)[found.text]
    own_entries = suspects["entry_number"].to_numpy()[found.text]
    is_attached &= of_their_entries["entry_number"].to_numpy()[found.entry] == own_entries
    attached = suspects[found.text[is_attached]]
    return table.join(attached, ["entry_number", text.str.to_lowercase()], "anti", maintain_order="left")


def _spelling(text: str) -> str:
    """Return `text.keys.identity` of one text, for which a call to Polars would take a hundred times as long."""
    return " ".join(unicodedata.normalize("NFD", text).casefold().split())


def _whole_manifest(folder: Path) -> Manifest:
    """Return the manifest of an export whose files are all there, or raise an error."""
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise error_at(folder, None, f"{problem}. Name the folder that `lexcurate export` wrote.")

    manifest = read_manifest(folder)
    if manifest is None:
        if (folder / "gazetteers").is_dir():
            raise error_at(folder, None, "is a workspace, and not an export. Make one with `lexcurate export`.")
        raise error_at(folder, None, f"is not an export, as it has no {NAME}. Make one with `lexcurate export`.")
    if manifest.get("incomplete"):
        raise error_at(folder, None, f"is an export that was interrupted. {_EXPORT_AGAIN}")

    for name in manifest["files"]:
        if not _path_of(folder, name).is_file():
            raise error_at(_path_of(folder, name), None, f"is missing from the export. {_EXPORT_AGAIN}")
    refuse_unmerged_files(folder, manifest)
    return manifest


def _changed_files(folder: Path, manifest: Manifest) -> list[str]:
    """Return a warning for each file that was edited or cut short, which would otherwise lose matches in silence."""
    warnings = []
    for name, digest in manifest["files"].items():
        path = _path_of(folder, name)
        if sha256(path) != digest and digest not in digests_with_either_line_end(path):
            warnings.append(f"{path} has changed since lexcurate wrote it, and is matched as it is now.")
    return warnings


def _path_of(folder: Path, name: str) -> Path:
    return folder / Path(name).name  # An edited manifest must not lead out of the folder.
