"""Alexa's interaction models, slot types and catalogs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.assistants.fields import (
    Fields,
    as_object,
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

_WRAPPERS = ("interactionModel", "languageModel", "slotType", "definition")


def _is_alexa(path: Path, options: ReadOptions) -> bool:
    start = document_start(path, options.encoding)
    if has_keys(start, "interactionModel") or has_keys(start, "languageModel"):
        return True
    model = _model_in(start)
    if model == {"types": []} or has_keys(find(model, "intents", 0), "name", "samples"):
        return True
    return any(map(_is_slot_type, [model, find(model, "types", 0)]))


def _is_slot_type(start: Any) -> bool:
    return has_keys(start, "valueSupplier") or has_keys(find(start, "values", 0, "name"), "value")


def _model_in(document: Any) -> Any:
    """Return the object that has the slot types, or that is the only one."""
    if isinstance(document, list):
        return {"types" if _is_slot_type(find(document, 0)) else "values": _if_not_a_table(document)}
    for key in _WRAPPERS:
        document = find(document, key) or document
    return document


def _if_not_a_table(items: list[Any]) -> list[Any]:
    """Return no items if they are rows that only happen to have a `name` with a `value`, as SPARQL's results do."""
    first = find(items, 0)
    return items if isinstance(first, dict) and first.keys() <= {"id", "name", "values", "valueSupplier"} else []


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    model = as_object(_model_in(load_json(path, options.encoding)), "the document")
    in_catalogs = []
    for slot_type in objects_in(model, "types") or [model]:
        name = require_list_name(path, None, slot_type["name"]) if "name" in slot_type else None
        supplier = object_in(slot_type, "valueSupplier")
        if "valueCatalog" in supplier:
            in_catalogs.append(name or path.name)
        for value in objects_in(slot_type, "values") + objects_in(supplier, "values"):
            yield _as_row(value, name)
    warn_of_skipped(report, in_catalogs, "slot type", "as the values are in a catalog, whose file can be read instead")


def _as_row(value: Fields, list_name: str | None) -> ListRow:
    names = object_in(value, "name")
    # A value has one id, so lexcurate's export joins several with a bar.
    ids = text_in(value, "id").split("|") if value.get("id") else []
    return ListRow(text_in(names, "value"), list_name, texts_in(names, "synonyms"), ids)


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    model = as_object(_model_in(load_json(path, options.encoding)), "the document")
    for intent in objects_in(model, "intents"):
        for holder in [intent, *objects_in(intent, "slots")]:
            yield from filter(None, map(without_slots, texts_in(holder, "samples")))


ALEXA = document_format("alexa", "Alexa", {".json"}, _is_alexa, _read_rows, _read_utterances)
