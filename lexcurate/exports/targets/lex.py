"""Amazon Lex V2: for each list, the body of a CreateSlotType request, without the bot's ids."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.list_names import identifiers
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Target, TargetLists, phrase_table
from lexcurate.exports.targets.json_files import read_documents, write_document

_FOR_SPEECH = {"advancedRecognitionSetting": {"audioRecognitionStrategy": "UseSlotValuesAsCustomVocabulary"}}


def target(settings: Settings, language: str) -> Target:
    """Return the target, with or without the switch that has Lex listen for the slot values."""
    is_for_speech = settings.use == "bias" if settings.custom_vocabulary is None else settings.custom_vocabulary
    return replace(_FOR_TEXT, write=partial(_write, _FOR_SPEECH)) if is_for_speech else _FOR_TEXT


def _list_names(names: Iterable[str]) -> dict[str, str]:
    return identifiers(names, allowed="0-9A-Za-z", longest=100)


def _write(selection_setting: Mapping[str, object], lists: TargetLists, folder: Path) -> None:
    for name, slot_type in _list_names(lists).items():
        if lists[name].is_empty():  # Lex refuses a slot type with no values.
            continue
        entries = lists[name].select("entry", "synonyms")
        values = [_slot_value(entry, synonyms) for entry, synonyms in entries.iter_rows()]
        # Synonyms resolve to their value only under TopResolution, which also shuts out unlisted values.
        has_synonyms = any("synonyms" in value for value in values)
        resolution = "TopResolution" if has_synonyms else "OriginalValue"
        request = {
            "slotTypeName": slot_type,
            "valueSelectionSetting": {"resolutionStrategy": resolution, **selection_setting},
            "slotTypeValues": values,
        }
        write_document(folder / f"{slot_type}.json", request)


def _slot_value(entry: str, synonyms: list[str]) -> dict[str, object]:
    value: dict[str, object] = {"sampleValue": {"value": entry}}
    if synonyms:
        value["synonyms"] = [{"value": synonym} for synonym in synonyms]
    return value


def _read(folder: Path) -> pl.DataFrame:
    return phrase_table(
        ExportedPhrase(slot_type, None, value["sampleValue"]["value"], text["value"])
        for slot_type, request in read_documents(folder)
        for value in request["slotTypeValues"]
        for text in [value["sampleValue"], *value.get("synonyms", [])]
    )


_FOR_TEXT = Target(
    write=partial(_write, {}),
    read=_read,
    caps=Caps(texts=50_000, texts_per_list=10_000, characters_per_entry=140, synonyms_per_entry=9_999, lists=100),
    takes_synonyms=True,
    takes_unseen_spellings=False,  # One would be enough to shut out the unlisted values.
    distinct_in_case=True,
    list_names=_list_names,
)
