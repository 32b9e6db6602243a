"""A text file for each list, or for each bin of it, with the kept entries best first."""

import itertools
from pathlib import Path

import polars as pl

from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.list_names import bin_label, split_bin_label
from lexcurate.ranking.selection import Selection

_READ_SCHEMA = pl.Schema({"list": pl.String, "bin": pl.Int64, "entry": pl.String})


def write(selection: Selection, folder: Path) -> None:
    """Write LIST.txt, or LIST.bin1.txt and so on. A list that keeps nothing gets an empty file."""
    for name, ranked in selection.lists.items():
        bin_ranges = itertools.pairwise([0, *selection.bin_ends(name)])
        for bin, (start, stop) in enumerate(bin_ranges, start=1):
            label = bin_label(name, bin if selection.settings.is_binned else None)
            with (folder / f"{label}.txt").open("x", encoding="utf-8", newline="") as file:
                for batch in ranked.between(start, stop):
                    file.write(batch["entry"].str.join("\n").item() + "\n")


def read_kept(folder: Path) -> pl.DataFrame:
    """Return the `list`, `bin` and `entry` of each line of the folder's text files. Without bins, `bin` is null."""
    tables = [_READ_SCHEMA.to_frame()]
    for path in folder.glob("*.txt"):
        name, bin = split_bin_label(path.stem)
        entries = [line for line in path.read_text(encoding="utf-8").split("\n") if line]
        columns = {"list": [name] * len(entries), "bin": [bin] * len(entries), "entry": entries}
        tables.append(pl.DataFrame(columns, _READ_SCHEMA))
    return pl.concat(tables).sort("list", "bin", maintain_order=True)


FORMAT = PlainFormat(write, read_kept, readable_without_manifest=True)
