"""Snips NLU's entities and intents: YAML with a document for each, and the JSON dataset that is made from it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import YAML, suffix
from lexcurate.sources.formats.assistants.fields import (
    Fields,
    array_in,
    as_object,
    as_text,
    document_format,
    find,
    has_keys,
    joined_parts,
    object_in,
    objects_in,
    text_in,
    texts_in,
    warn_of_skipped,
)
from lexcurate.sources.formats.base import ListRow, require_list_name
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.formats.yaml_files import read_documents
from lexcurate.sources.lines import read_start
from lexcurate.sources.read_report import ReadReport

_TYPE = re.compile(r"""type\s*:\s*["']?(?:entity|intent)\b""")
_SLOT = re.compile(r"\[[^\[\]]*\](?:\(([^()]*)\))?")
"""`[slot](text)`, or `[slot]` with no text."""
_FALSE = (False, "false", "False", "no", "No", "off")


def _is_snips(path: Path, options: ReadOptions) -> bool:
    if suffix(path) in YAML:
        return any(map(_TYPE.match, read_start(path, options.encoding)))

    start = document_start(path, options.encoding)
    entities = _values_of(find(start, "entities"))
    is_entity = (has_keys(entity, "data") or has_keys(entity, "use_synonyms") for entity in entities)
    utterances = [find(intent, "utterances", 0) for intent in _values_of(find(start, "intents"))]
    utterances += [find(value, 0) for value in _values_of(start)[:1]]
    return any(is_entity) or any(has_keys(find(utterance, "data", 0), "text") for utterance in utterances)


def _values_of(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else []


def _read_yaml(path: Path, options: ReadOptions, wanted: str) -> Iterator[Fields]:
    """Yield the documents of one type."""
    for line, document in read_documents(path, options.encoding):
        if find(document, "type") not in ("entity", "intent"):
            raise error_at(path, line, "has a document without `type: entity` or `type: intent`. Add one of them.")
        if document["type"] == wanted:
            yield document


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    if suffix(path) in YAML:
        entities = ((text_in(entity, "name"), entity) for entity in _read_yaml(path, options, "entity"))
    else:
        named = object_in(as_object(load_json(path, options.encoding), "the document"), "entities")
        entities = ((label, as_object(entity, label)) for label, entity in named.items())

    empty = []
    for label, entity in entities:
        values = _values_in(entity)
        if not values:
            empty += [] if label.startswith("snips/") else [label]
            continue
        name = require_list_name(path, None, label.removeprefix("snips/"))
        uses_synonyms = entity.get("use_synonyms") not in _FALSE
        for value, *synonyms in values:
            if synonyms and not uses_synonyms:
                report.warn(f"has synonyms in {name!r} that are not used, as its use_synonyms is false.")
            yield ListRow(value, name, synonyms if uses_synonyms else ())
    warn_of_skipped(report, empty, "list", "for having no values")


def _values_in(entity: Fields) -> list[list[str]]:
    """Return each value, followed by its synonyms."""
    values = [[text_in(value, "value"), *texts_in(value, "synonyms")] for value in objects_in(entity, "data")]
    for value in filter(None, array_in(entity, "values")):
        values.append([as_text(text, "values") for text in (value if isinstance(value, list) else [value])])
    return values


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    if suffix(path) in YAML:
        for intent in _read_yaml(path, options, "intent"):
            texts = (_SLOT.sub(r"\1", text) for text in texts_in(intent, "utterances"))
            yield from (" ".join(text.split()) for text in texts if text.strip())
        return

    dataset = as_object(load_json(path, options.encoding), "the document")
    if "intents" in dataset or "entities" in dataset:
        intents = object_in(dataset, "intents").items()
        groups = [objects_in(as_object(intent, name), "utterances") for name, intent in intents]
    else:  # Snips' benchmark has the utterances right under each intent's name.
        groups = [objects_in(dataset, name) for name, value in dataset.items() if isinstance(value, list)]
    yield from (joined_parts(utterance, "data") for group in groups for utterance in group)


SNIPS = document_format("snips", "Snips", {*YAML, ".json"}, _is_snips, _read_rows, _read_utterances)
