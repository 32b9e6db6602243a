"""sherpa-onnx: one file of hot words, a phrase and its boost on each line."""

import itertools
from pathlib import Path

import polars as pl

from lexcurate.exports.manifest import read_manifest
from lexcurate.exports.targets.base import Target, TargetLists, read_rows
from lexcurate.exports.targets.json_files import bin_of, boost_of

_NAME = "hotwords.txt"
_TOP_BOOST = 2.0


def _write(shipment: TargetLists, folder: Path) -> None:
    with (folder / _NAME).open("x", encoding="utf-8", newline="") as file:
        for name in sorted(shipment):
            rows = shipment[name]["entry", "bin"].iter_rows()
            file.writelines(f"{entry} :{boost_of(bin, _TOP_BOOST)}\n" for entry, bin in rows)


def _read(folder: Path) -> pl.DataFrame:
    """The file has no room for the lists' names, so the manifest's counts say where each one ends."""
    lists = (read_manifest(folder) or {})["lists"]
    names = itertools.chain.from_iterable(itertools.repeat(name, lists[name]["kept"]) for name in sorted(lists))
    lines = (line.decode().rpartition(" :") for line in (folder / _NAME).read_bytes().splitlines())
    rows = zip(names, lines, strict=True)
    return read_rows((name, entry, bin_of(float(boost), _TOP_BOOST)) for name, (entry, _, boost) in rows)


def _refusal(text: pl.Expr) -> pl.Expr:
    # Anywhere in a word: sherpa-onnx looks for these marks again after it has cut the words into tokens.
    return (
        pl.when(text.str.contains("[:#@]"))
        .then(pl.lit("has :, # or @, which sherpa-onnx reads as a boost, a threshold or a label"))
        .when(text.str.contains(r"[\r\n]"))
        .then(pl.lit("has a line break"))
    )


TARGET = Target(_write, _read, refusal=_refusal)
