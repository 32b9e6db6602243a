"""Patterns for spaCy's entity ruler: a JSON Lines file for each list.

They are strings, so that the user's own tokeniser splits them as it splits the text.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.targets import phrase_files as labelled
from lexcurate.exports.targets.base import Target, TargetLists, safe_names


def write(shipment: TargetLists, folder: Path) -> None:
    for name, safe in safe_names(shipment).items():
        labelled.write_lines(folder / f"{safe}.jsonl", _patterns(safe, shipment[name]))


def _patterns(name: str, entries: pl.DataFrame) -> Iterator[str]:
    for bin, phrases in labelled.phrases_by_bin(entries):
        for text, entry in phrases.iter_rows():
            yield json.dumps({"label": labelled.label(name, bin), "pattern": text, "id": entry}, ensure_ascii=False)


def read(folder: Path) -> pl.DataFrame:
    return labelled.read_files(folder.glob("*.jsonl"), _entries)


def _entries(path: Path) -> Iterator[labelled.Row]:
    for pattern in map(json.loads, labelled.read_lines(path)):
        if pattern["pattern"] == pattern.get("id", pattern["pattern"]):
            yield labelled.labelled_row(pattern["label"], pattern["pattern"])


def refusal(text: pl.Expr) -> pl.Expr:
    # The ruler joins label and id with ||, and splits them at the last one when a pipeline is saved.
    reason = "spaCy takes || in an id, or | at its start, for the end of the label"
    return pl.when(text.str.contains(r"^\||\|\|")).then(pl.lit(reason)).otherwise(labelled.unprintable(text))


TARGET = Target(
    write,
    read,
    refusal=refusal,
    synonym_refusal=labelled.unprintable,
    takes_synonyms=True,
    drops_clashes=True,
    list_names=safe_names,
)
