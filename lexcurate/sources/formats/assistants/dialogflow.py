"""Dialogflow's entity types and training phrases, as ES and CX export them and as the API gives them."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import stem
from lexcurate.sources.formats.assistants.fields import (
    Fields,
    as_object,
    document_format,
    find,
    has_keys,
    joined_parts,
    objects_in,
    text_in,
    texts_in,
    warn_of_skipped,
)
from lexcurate.sources.formats.base import ListRow, require_list_name
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.read_report import ReadReport

_ENTRIES_FILE = re.compile(r"(?P<name>.+)_entries_[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})?")
_REFERENCE = re.compile(r"(?<!\S)@\w[\w.:-]*")
"""Another entity type, as in `@sys.number:amount`."""
_REFUSED_IN_SYNONYMS = re.compile(r"[\s()]+@*|^@+")
_ENTITY_KEYS = {"value", "synonyms", "languageCode"}
_DEFINITIONS = (
    ("isOverridable", "isEnum"),
    ("name", "auto", "responses"),
    ("defaultTimezone", "language"),
    ("displayName", "defaultLanguageCode"),
    ("displayName", "trainingPhrases"),
)
"""The keys of an entity type, an intent or an agent."""


def _is_dialogflow(path: Path, options: ReadOptions) -> bool:
    start = document_start(path, options.encoding)
    if isinstance(start, list):
        has_entities = not start or _is_entity(start[0])
        return (has_entities and bool(_ENTRIES_FILE.fullmatch(stem(path)))) or _is_user_says(path, start)
    return (
        any(has_keys(start, *keys) for keys in _DEFINITIONS)
        or _is_entity_type(start)
        or _is_entity_type(find(start, "entityTypes", 0))
        or has_keys(find(start, "trainingPhrases", 0), "parts")
        or has_keys(find(start, "intents", 0), "displayName")
    )


def _is_user_says(path: Path, start: list[Any]) -> bool:
    if "_usersays_" in path.name:
        return not start or has_keys(start[0], "data")
    return has_keys(find(start, 0), "data", "isTemplate")


def _is_entity(value: Any) -> bool:
    return has_keys(value, "value") and value.keys() <= _ENTITY_KEYS


def _is_entity_type(start: Any) -> bool:
    kind = find(start, "kind")
    if has_keys(start, "displayName") and isinstance(kind, str) and kind.startswith("KIND_"):
        return True
    entity = find(start, "entities", 0)
    return _is_entity(entity) and "synonyms" in entity


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    document = load_json(path, options.encoding)
    if isinstance(document, list) and _is_user_says(path, document):
        return
    entity_type = _with_definition(path, options, document)
    for fields in objects_in(entity_type, "entityTypes") or [entity_type]:
        yield from _read_entity_type(path, fields, report)

    if has_keys(document, "isEnum"):
        report.is_companion = any(path.parent.glob(f"{glob.escape(stem(path))}_entries_*"))
    elif not has_keys(document, "entities"):
        report.is_companion = has_keys(document, "kind") and path.with_name("entities").is_dir()


def _with_definition(path: Path, options: ReadOptions, document: Any) -> Fields:
    """Return an entity type whole. An export has its name and its kind in one file, and each language in another."""
    if isinstance(document, list):
        entries_file = _ENTRIES_FILE.fullmatch(stem(path))
        name = entries_file["name"] if entries_file else stem(path)
        definition = path.parent / f"{name}.json"
        document = {"entities": document}
    elif path.parent.name == "entities" and path.parent.parent.parent.name == "entityTypes":
        name = path.parent.parent.name
        definition = path.parent.parent / f"{name}.json"
    else:
        return as_object(document, "the document")

    fields = document_start(definition, options.encoding) if definition.is_file() else None
    kind = {"kind": find(fields, "kind"), "isRegexp": find(fields, "isRegexp")}
    return {"displayName": find(fields, "displayName") or name} | kind | as_object(document, "the document")


def _read_entity_type(path: Path, fields: Fields, report: ReadReport) -> Iterator[ListRow]:
    # The first exports had the entries in the definition. Anywhere else, `name` is an id.
    entities = objects_in(fields, "entities") or objects_in(fields, "entries")
    label = find(fields, "displayName") or (fields.get("name") if "entries" in fields else None)
    if not entities:
        return
    name = require_list_name(path, None, label) if label else None
    if fields.get("isRegexp") is True or fields.get("kind") in ("KIND_REGEXP", "3"):
        warn_of_skipped(report, [name or stem(path)], "entity type", "for being made of regular expressions")
        return
    if find(fields, "excludedPhrases"):
        report.warn("has excluded phrases, which are not used.")

    composite = []
    for entity in entities:
        value = text_in(entity, "value")
        texts = texts_in(entity, "synonyms") or [value]
        phrases = [text for text in texts if not _REFERENCE.search(text)]
        composite += [text for text in texts if text not in phrases]
        if phrases:
            yield ListRow(value, name, _without_stand_in(value, phrases))
    warn_of_skipped(report, composite, "text", "for referring to another entity type")


def _without_stand_in(value: str, synonyms: list[str]) -> list[str]:
    """Drop a first synonym that is only the value, less the characters that a synonym may not have."""
    return synonyms[1:] if synonyms[0] == _REFUSED_IN_SYNONYMS.sub(" ", value).strip() else synonyms


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    document = load_json(path, options.encoding)
    if isinstance(document, list):
        document = {} if _ENTRIES_FILE.fullmatch(stem(path)) else {"userSays": document}
    document = as_object(document, "the document")

    for intent in objects_in(document, "intents") or [document]:
        for phrase in objects_in(intent, "userSays") + objects_in(intent, "trainingPhrases"):
            text = joined_parts(phrase, "data" if "data" in phrase else "parts")
            is_template = phrase.get("isTemplate") is True or phrase.get("type") == "TEMPLATE"
            yield " ".join(_REFERENCE.sub("", text).split()) if is_template else text


DIALOGFLOW = document_format("dialogflow", "Dialogflow", {".json"}, _is_dialogflow, _read_rows, _read_utterances)
