"""Amazon Lex V2: for each list, the body of a CreateSlotType request, without the bot's ids."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.exports.targets.base import Caps, Target, TargetLists, read_rows
from lexcurate.exports.targets.json_files import identifiers, read_documents, write_json


def _names(lists: Iterable[str]) -> dict[str, str]:
    return identifiers(lists, "0-9A-Za-z", 100)


def _write(shipment: TargetLists, folder: Path) -> None:
    for name, slot_type in _names(shipment).items():
        # Lex refuses a slot type with no values.
        if values := [_value(*row) for row in shipment[name]["entry", "synonyms"].iter_rows()]:
            # Synonyms resolve to their value only under TopResolution, which also shuts out unlisted values.
            strategy = "TopResolution" if any("synonyms" in value for value in values) else "OriginalValue"
            head = {"slotTypeName": slot_type, "valueSelectionSetting": {"resolutionStrategy": strategy}}
            write_json(folder / f"{slot_type}.json", head | {"slotTypeValues": values})


def _value(entry: str, synonyms: list[str]) -> dict[str, Any]:
    others = {"synonyms": [{"value": synonym} for synonym in synonyms]} if synonyms else {}
    return {"sampleValue": {"value": entry}, **others}


def _read(folder: Path) -> pl.DataFrame:
    return read_rows(
        (name, value["sampleValue"]["value"], None)
        for name, document in read_documents(folder)
        for value in document["slotTypeValues"]
    )


TARGET = Target(
    _write,
    _read,
    Caps(texts=50_000, texts_per_list=10_000, characters_per_entry=140, synonyms_per_entry=9_999, lists=100),
    takes_synonyms=True,
    distinct_in_case=True,
    list_names=_names,
)
