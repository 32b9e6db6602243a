"""Google Speech-to-Text's phrase sets, custom classes and speech contexts, alone or in a request."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
    warn_of_skipped,
)
from lexcurate.sources.formats.base import ListRow, require_list_name
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.read_report import ReadReport

_WRAPPERS = ("config", "adaptation")
_GROUPS = ("phraseSets", "customClasses", "speechContexts")
_HOLDERS = ("inlinePhraseSet", "phraseSet", "customClass")
_NAMES = ("displayName", "customClassId", "phraseSetId", "name")
_CLASS = re.compile(r"(?<!\S)\$[A-Za-z]|\$\{")
"""As in $MONTH or ${my-class}."""


def _is_adaptation(path: Path, options: ReadOptions) -> bool:
    start = _unwrapped(document_start(path, options.encoding))
    if any(has_keys(start, key) for key in (*_GROUPS, *_HOLDERS, "customClassId")):
        return True
    phrase = find(start, "phrases", 0)
    is_phrase_set = has_keys(phrase, "value") and phrase.keys() <= {"value", "boost"}
    name = find(start, "name")
    return is_phrase_set or has_keys(start, "phrases", "boost") or (isinstance(name, str) and "/customClasses/" in name)


def _unwrapped(document: Any) -> Any:
    for key in _WRAPPERS:
        document = find(document, key) or document
    return document


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    document = as_object(_unwrapped(load_json(path, options.encoding)), "the document")
    sets = [fields for key in _GROUPS for fields in objects_in(document, key)] or [document]
    references = []
    with_classes = []
    for fields in sets:
        if isinstance(reference := find(fields, "phraseSet"), str):
            references.append(reference.rpartition("/")[2])
            continue
        for key in _HOLDERS:
            fields = fields | object_in(fields, key)

        name = _list_name(path, fields)
        for item in array_in(fields, "phrases") + array_in(fields, "items"):
            phrase = as_text(find(item, "value") if isinstance(item, dict) else item, "value")
            if _CLASS.search(phrase):
                with_classes.append(phrase)
            else:
                yield ListRow(phrase, name)
            if has_keys(item, "boost") or "boost" in fields:
                report.note("without the boosts, which are no weights")
    warn_of_skipped(report, references, "phrase set", "for being only named here")
    warn_of_skipped(report, with_classes, "phrase", "for referring to a class")


def _list_name(path: Path, fields: Fields) -> str | None:
    """Return the set's own name, which may be the end of one such as projects/1/locations/global/phraseSets/city."""
    for key in _NAMES:
        if label := find(fields, key):
            return require_list_name(path, None, as_text(label, key).rpartition("/")[2])
    return None


GOOGLE_SPEECH = document_format("google-speech", "Google Speech-to-Text", {".json"}, _is_adaptation, _read_rows)
