"""sherpa-onnx: one file of hot words for all the lists, with a phrase and its boost on each line."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.manifest import read_manifest
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists, phrase_table
from lexcurate.exports.targets.boosts import bin_of, boost_of

_FILE_NAME = "hotwords.txt"
_TOP_BOOST = 2.0


def _write(lists: TargetLists, folder: Path) -> None:
    with (folder / _FILE_NAME).open("x", encoding="utf-8", newline="") as file:
        for name in sorted(lists):
            entries = lists[name].select("entry", "bin")
            file.writelines(f"{entry} :{boost_of(bin, _TOP_BOOST)}\n" for entry, bin in entries.iter_rows())


def _read(folder: Path) -> pl.DataFrame:
    lines = (folder / _FILE_NAME).read_bytes().splitlines()
    entries = []
    for name, line in zip(_list_of_each_line(folder), lines, strict=True):
        entry, _, boost = line.decode().rpartition(" :")
        entries.append(ExportedPhrase(name, bin_of(float(boost), _TOP_BOOST), entry, entry))
    return phrase_table(entries)


def _list_of_each_line(folder: Path) -> Iterator[str]:
    """Yield a list's name for each line. The file has no room for them, so they follow from the manifest's counts."""
    manifest = read_manifest(folder)
    if manifest is None:
        raise FileNotFoundError(f"{folder} has no manifest.")

    for name in sorted(manifest["lists"]):
        yield from itertools.repeat(name, manifest["lists"][name]["kept"])


def _refusal(text: pl.Expr) -> pl.Expr:
    # These are refused anywhere in a word, as sherpa-onnx looks for them again after it has cut the words into tokens.
    return (
        pl.when(text.str.contains("[:#@]"))
        .then(pl.lit("has :, # or @, which sherpa-onnx reads as a boost, a threshold or a label"))
        .when(text.str.contains(r"[\r\n]"))
        .then(pl.lit("has a line break"))
    )


TARGET = Target(write=_write, read=_read, refusal=_refusal)
