"""A GATE gazetteer: lists.def, and a .lst file for each list or bin."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.targets import phrase_files as labelled
from lexcurate.exports.targets.base import Target, TargetLists, safe_names

INDEX = "lists.def"


def write(shipment: TargetLists, folder: Path) -> None:
    index = []
    for name, safe in safe_names(shipment).items():
        for bin, phrases in labelled.phrases_by_bin(shipment[name]):
            file = f"{labelled.label(safe, bin)}.lst"
            labelled.write_lines(folder / file, (_line(text, entry) for text, entry in phrases.iter_rows()))
            index.append(f"{file}:{safe}" if bin is None else f"{file}:{safe}:bin{bin}")
    labelled.write_lines(folder / INDEX, index)


def _line(text: str, entry: str) -> str:
    # The format has no escapes, and gatenlp fails on a feature with a second equals sign.
    return text if text == entry else f"{text}\tentry={entry.replace('=', '%3D')}"


def read(folder: Path) -> pl.DataFrame:
    return labelled.read_files([folder / INDEX], _entries)


def _entries(index: Path) -> Iterator[labelled.Row]:
    for line in labelled.read_lines(index):
        file, *types = line.split(":")
        if Path(file).name != file or not types:
            raise ValueError(line)
        for text in labelled.read_lines(index.parent / file):
            if "\t" not in text:
                yield labelled.labelled_row(".".join(types), text)


TARGET = Target(
    write, read, refusal=labelled.unprintable, takes_synonyms=True, drops_clashes=True, list_names=safe_names
)
