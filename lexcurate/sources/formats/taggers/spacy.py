"""spaCy's patterns, as JSON Lines: a list for each label."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name
from lexcurate.sources.formats.json_lines import as_cell, read_objects
from lexcurate.sources.read_report import ReadReport

_SPACY_TEXT_ATTRIBUTES = {"lower", "orth", "text", "norm"}
"""The attributes by which a token pattern asks for one fixed word."""


def _is_patterns(path: Path, options: ReadOptions) -> bool:
    first_object = next((fields for _, fields in read_objects(path, options.encoding) if fields), {})
    return {"label", "pattern"} <= first_object.keys()


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, _read_rows(path, options.encoding))


def _read_rows(path: Path, encoding: str) -> Iterator[ListRow]:
    for line, fields in read_objects(path, encoding):
        if fields:
            name = require_list_name(path, line, fields.get("label"))
            yield ListRow(
                _fixed_phrase(fields.get("pattern")), name, ids=[as_cell(path, line, fields.get("id"))], line=line
            )


def _fixed_phrase(pattern: Any) -> str | None:
    """Return the one phrase that a spaCy pattern matches, or None if it matches more."""
    if isinstance(pattern, str):
        return pattern
    if not isinstance(pattern, list):
        return None

    words = []
    for token in pattern:
        if not isinstance(token, dict) or len(token) != 1:
            return None
        attribute, word = next(iter(token.items()))
        if attribute.lower() not in _SPACY_TEXT_ATTRIBUTES or not isinstance(word, str):
            return None
        words.append(word)
    return " ".join(words)


SPACY = Format("spacy", "spaCy patterns", JSON_LINES, _is_patterns, read_lists=_read_lists)
