"""Dialogflow: for each list, an EntityType as the REST API takes it."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.exports.targets.base import Caps, Target, TargetLists, read_rows
from lexcurate.exports.targets.json_files import identifiers, read_documents, write_json


def _names(lists: Iterable[str]) -> dict[str, str]:
    return identifiers(lists, "0-9A-Za-z", 30)


def _write(shipment: TargetLists, folder: Path) -> None:
    for name, entity_type in _names(shipment).items():
        # Only synonyms are matched, so each value is also its own first synonym.
        rows = shipment[name]["entry", "synonyms"].iter_rows()
        if entities := [{"value": entry, "synonyms": [entry, *synonyms]} for entry, synonyms in rows]:
            document = {"displayName": entity_type, "kind": "KIND_MAP", "entities": entities}
            write_json(folder / f"{entity_type}.json", document)


def _read(folder: Path) -> pl.DataFrame:
    documents = read_documents(folder)
    return read_rows((name, entity["value"], None) for name, document in documents for entity in document["entities"])


def _refusal(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(r"[()]"))
        .then(pl.lit("has parentheses, which Dialogflow refuses in a synonym"))
        .when(text.str.contains(r"(^|\s)@\w"))
        .then(pl.lit("has a word that starts with @, which Dialogflow reads as another entity type"))
    )


TARGET = Target(
    _write,
    _read,
    # An agent takes 1,000,000 values and synonyms, and an entry 200 synonyms. Each value is both.
    Caps(entries_per_list=30_000, texts=500_000, characters_per_entry=512, synonyms_per_entry=199),
    refusal=_refusal,
    takes_synonyms=True,
    list_names=_names,
)
