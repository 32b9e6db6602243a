"""A text file for each list, or for each bin of it, with the kept entries' names best first.

Whatever else ships with an entry is in the side files.
"""

import itertools
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.exports.formats.base import PlainFormat, phrases_of
from lexcurate.exports.formats.shipment import Shipment, all_spellings
from lexcurate.exports.list_names import bin_label, file_stems, text_file_parts
from lexcurate.exports.manifest import require_manifest
from lexcurate.exports.side_files import IDS, SPELLINGS
from lexcurate.sources.lines import read_lines
from lexcurate.text.keys import Folding
from lexcurate.text.tokens import keys_under

_ENTRY_SCHEMA = pl.Schema({"list": pl.String, "bin": pl.Int64, "entry": pl.String})


def write(shipment: Shipment, folder: Path) -> None:
    """Write LIST.txt, or LIST.bin1.txt and so on. A list that keeps nothing gets an empty file."""
    selection = shipment.selection
    stems = file_stems(selection.lists)
    needed_texts = 0
    for name in selection.lists:
        folding = selection.lists[name].store.folding
        bin_ranges = itertools.pairwise([0, *selection.bin_ends(name)])
        for bin, (start, stop) in enumerate(bin_ranges, start=1):
            label = bin_label(stems[name], bin if selection.settings.is_binned else None)
            needed_texts += _write_file(folder / f"{label}.txt", name, folding, shipment.between(name, start, stop))

    if needed_texts:
        texts = counted(needed_texts, "synonym or spelling is", "synonyms and spellings are")
        shipment.warnings.append(f"The txt format has one name on a line, so {texts} in {SPELLINGS.name}.")


def _write_file(path: Path, name: str, folding: Folding, batches: Iterable[pl.DataFrame]) -> int:
    """Write some entries of a list, and return how many texts they lack in this file, less the unseen spellings."""
    needed_texts = 0
    with path.open("x", encoding="utf-8", newline="") as file:
        for batch in batches:
            file.write(batch["entry"].str.join("\n").item() + "\n")

            other_texts = _other_texts(batch, folding)
            SPELLINGS.append(path.parent, name, batch["entry"], other_texts)
            IDS.append(path.parent, name, batch["entry"], batch["ids"])
            needed_texts += int(batch["synonyms"].list.len().sum()) + int(batch["spellings"].list.len().sum())
    return needed_texts


def _other_texts(entries: pl.DataFrame, folding: Folding) -> pl.Series:
    """Return the texts that go in the side file. An unseen spelling with its entry's own key is not worth a line."""
    unseen = entries.select("key", "unseen_spellings").with_row_index("index")
    unseen = unseen.explode("unseen_spellings", empty_as_null=False)
    unseen = unseen.filter(keys_under(folding, unseen["unseen_spellings"]) != unseen["key"].to_numpy())
    by_entry = unseen.group_by("index").agg("unseen_spellings")
    texts = entries.select("synonyms", "spellings").with_row_index("index")
    texts = texts.join(by_entry, "index", "left", maintain_order="left").with_columns(
        pl.col("unseen_spellings").fill_null([])
    )
    return texts.select(pl.concat_list("synonyms", all_spellings())).to_series()


def read(folder: Path) -> pl.DataFrame:
    """Return a phrase for each line of those text files of the manifest that are still there."""
    parts = text_file_parts(require_manifest(folder))
    paths = [path for path in sorted(folder.glob("*.txt")) if path.name in parts]

    tables = [_ENTRY_SCHEMA.to_frame()]
    for path in paths:
        name, bin = parts[path.name]
        for lines in read_lines(path, "utf-8"):
            entries = lines.select(entry=pl.col("text").str.strip_chars()).filter(pl.col("entry") != "")
            entries = entries.with_columns(list=pl.lit(name), bin=pl.lit(bin, pl.Int64))
            tables.append(entries.select(_ENTRY_SCHEMA.names()))
    return phrases_of(pl.concat(tables))


FORMAT = PlainFormat(write, read, file_stems)
