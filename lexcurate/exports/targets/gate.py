"""A GATE gazetteer: a .lst file for each list or bin, and lists.def, which gives each file its types."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import bin_label, safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists

_INDEX_NAME = "lists.def"


def _write(lists: TargetLists, folder: Path) -> None:
    index_lines = []
    for name, safe_name in safe_names(lists).items():
        for bin, phrases in phrase_files.phrases_by_bin(lists[name]):
            file_name = f"{bin_label(safe_name, bin)}.lst"
            lines = (_phrase_line(text, entry) for text, entry in phrases.select("text", "entry").iter_rows())
            phrase_files.write_lines(folder / file_name, lines)

            # The list is the major type, and the bin is the minor type.
            types = safe_name if bin is None else f"{safe_name}:bin{bin}"
            index_lines.append(f"{file_name}:{types}")
    phrase_files.write_lines(folder / _INDEX_NAME, index_lines)


def _phrase_line(text: str, entry: str) -> str:
    """Return an entry as it is, or a synonym with its entry as a feature."""
    if text == entry:
        return text
    # The format has no escapes, and gatenlp fails on a feature with a second equals sign.
    return f"{text}\tentry={entry.replace('=', '%3D')}"


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files([folder / _INDEX_NAME], _read_gazetteer)


def _read_gazetteer(index: Path) -> Iterator[ExportedPhrase]:
    for index_line in phrase_files.read_lines(index):
        file_name, *types = index_line.split(":")
        leads_out_of_folder = Path(file_name).name != file_name
        if leads_out_of_folder or not types:
            raise ValueError(index_line)

        label = ".".join(types)
        for line in phrase_files.read_lines(index.parent / file_name):
            text, *fields = line.split("\t")
            features = dict(field.split("=") for field in fields)
            entry = features["entry"].replace("%3D", "=") if "entry" in features else text
            yield phrase_files.labelled_phrase(label, entry, text)


TARGET = Target(
    write=_write,
    read=_read,
    refusal=phrase_files.refuse_unprintable,
    takes_synonyms=True,
    drops_clashes=True,
    list_names=safe_names,
)
