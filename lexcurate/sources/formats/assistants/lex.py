"""Amazon Lex's slot types and sample utterances, in V2 and V1, as they are exported and as the API has them."""

from collections.abc import Iterator
from pathlib import Path

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.assistants.fields import (
    Fields,
    array_in,
    as_object,
    as_text,
    document_format,
    find,
    has_keys,
    object_in,
    objects_in,
    text_in,
    texts_in,
    warn_of_skipped,
    without_slots,
)
from lexcurate.sources.formats.base import ListRow, require_list_name
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.read_report import ReadReport

_OF_SLOT_TYPES = ("slotTypeValues", "valueSelectionSetting", "enumerationValues")
_OF_OTHER_FILES = ("sampleUtterances", "valueElicitationSetting", "nluConfidenceThreshold", "dataPrivacy")
"""A key of an intent, a slot, a locale and a bot, each of which has its own file in an export of V2."""


def _is_lex(path: Path, options: ReadOptions) -> bool:
    start = document_start(path, options.encoding)
    is_v1_export = find(start, "metadata", "importType") == "LEX"
    return is_v1_export or any(has_keys(start, key) for key in (*_OF_SLOT_TYPES, *_OF_OTHER_FILES))


def _load_resource(path: Path, options: ReadOptions) -> Fields:
    document = as_object(load_json(path, options.encoding), "the document")
    return object_in(document, "resource") or document


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    resource = _load_resource(path, options)
    slot_types = objects_in(resource, "slotTypes")
    if any(has_keys(resource, key) for key in _OF_SLOT_TYPES):
        slot_types.append(resource)
    report.is_companion = not slot_types and any(has_keys(resource, key) for key in _OF_OTHER_FILES[1:])

    without_values = []
    for slot_type in slot_types:
        label = find(slot_type, "slotTypeName") or slot_type.get("name")
        name = require_list_name(path, None, label) if label else None
        rows = list(_read_values(slot_type, name))
        if not rows:
            without_values.append(name or path.name)
        yield from rows
    warn_of_skipped(report, without_values, "slot type", "for having no values, or only a pattern")


def _read_values(slot_type: Fields, name: str | None) -> Iterator[ListRow]:
    for value in objects_in(slot_type, "slotTypeValues"):
        synonyms = [text_in(synonym, "value") for synonym in objects_in(value, "synonyms")]
        yield ListRow(text_in(object_in(value, "sampleValue"), "value"), name, synonyms)
    for value in objects_in(slot_type, "enumerationValues"):
        yield ListRow(text_in(value, "value"), name, texts_in(value, "synonyms"))


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    resource = _load_resource(path, options)
    for intent in objects_in(resource, "intents") or [resource]:
        for holder in [intent, *objects_in(intent, "slots")]:
            for sample in array_in(holder, "sampleUtterances"):
                text = as_text(find(sample, "utterance") or sample, "sampleUtterances")
                yield from filter(None, [without_slots(text)])


LEX = document_format("lex", "Amazon Lex", {".json"}, _is_lex, _read_rows, _read_utterances)
