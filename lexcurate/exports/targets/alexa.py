"""Alexa: the `types` of an interaction model's `languageModel`, with a custom slot type for each list."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.exports.targets.base import Caps, Target, TargetLists, read_rows
from lexcurate.exports.targets.json_files import identifiers, read_documents, write_json


def _names(lists: Iterable[str]) -> dict[str, str]:
    return identifiers(lists, "A-Za-z", 100)


def _write(shipment: TargetLists, folder: Path) -> None:
    types = [
        {"name": slot_type, "values": [_value(*row) for row in shipment[name]["entry", "synonyms"].iter_rows()]}
        for name, slot_type in _names(shipment).items()
        if len(shipment[name])
    ]
    write_json(folder / "types.json", {"types": types}, compact=True)


def _value(entry: str, synonyms: list[str]) -> dict[str, Any]:
    return {"name": {"value": entry, "synonyms": synonyms} if synonyms else {"value": entry}}


def _read(folder: Path) -> pl.DataFrame:
    return read_rows(
        (slot_type["name"], value["name"]["value"], None)
        for _, document in read_documents(folder)
        for slot_type in document["types"]
        for value in slot_type["values"]
    )


TARGET = Target(
    _write,
    _read,
    Caps(texts=50_000, characters_per_entry=140, bytes_per_file=1_000_000),
    takes_synonyms=True,
    distinct_in_case=True,
    list_names=_names,
)
