"""spaCy's patterns, as JSON Lines: a list for each label."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, stem
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name
from lexcurate.sources.formats.json_lines import as_cell, read_objects
from lexcurate.sources.formats.own_exports.manifest import without_bin
from lexcurate.sources.read_report import ReadReport

_EXPORTED_KEYS = (["label", "pattern", "id"], ["label", "pattern", "id", "entry", "ids"])
"""As `exports/targets/spacy.py` writes them. Without `entry`, the id is the entry's name."""
_FIRST_PATTERNS = 20

_Fields = dict[str, Any]


def _first_objects(path: Path, options: ReadOptions, count: int) -> list[_Fields]:
    return list(itertools.islice((fields for _, fields in read_objects(path, options.encoding) if fields), count))


def _is_patterns(path: Path, options: ReadOptions) -> bool:
    return any({"label", "pattern"} <= fields.keys() for fields in _first_objects(path, options, 1))


def _is_exported(path: Path, options: ReadOptions) -> bool:
    """Return whether the file starts as an export does: named for its label, and with each name before its synonyms."""
    if not _is_patterns(path, options):
        return False
    phrases = set()
    for fields in _first_objects(path, options, _FIRST_PATTERNS):
        if not _has_exported_keys(fields) or without_bin(fields["label"]) != stem(path):
            return False
        phrases.add(fields["pattern"])
        if "entry" not in fields and fields["id"] not in phrases:
            return False
    return True


def _has_exported_keys(fields: _Fields) -> bool:
    return list(fields) in _EXPORTED_KEYS and all(isinstance(fields[key], str) for key in fields if key != "ids")


def _read_patterns(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, (row for row, _ in _read_rows(path, options, report)))


def _read_exported_patterns(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, _as_synonyms(path, _read_rows(path, options, report)))


def _read_rows(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[tuple[ListRow, _Fields]]:
    """Yield each pattern as an entry, and as it is in the file."""
    from lexcurate.sources.formats.taggers.spacy_tokens import fixed_phrase  # Its patterns are slow to compile.

    skipped = 0
    for line, fields in read_objects(path, options.encoding):
        if not fields:
            continue
        name = require_list_name(path, line, fields.get("label"))
        phrase = fixed_phrase(fields.get("pattern"))
        skipped += phrase is None
        yield ListRow(phrase, name, ids=[as_cell(path, line, fields.get("id"))], line=line), fields
    if skipped:
        report.warn(f"has {counted(skipped, 'pattern')} skipped, for matching more than one fixed phrase.")


def _as_synonyms(path: Path, rows: Iterator[tuple[ListRow, _Fields]]) -> Iterator[ListRow]:
    """Yield each phrase as a synonym of its entry, unless it is a pattern of another shape, which somebody has added.

    An export repeats some of an entry's phrases in other cases, for spaCy's tokeniser. Those are left out.
    """
    previous_entry = None
    phrases: set[str] = set()
    for row, fields in rows:
        if not _has_exported_keys(fields):
            yield row
            continue
        entry = fields["entry" if "entry" in fields else "id"]
        if entry != previous_entry:
            previous_entry = entry
            phrases = {entry.casefold()}

        phrase = fields["pattern"]
        synonyms = [] if phrase.casefold() in phrases else [phrase]
        phrases.add(phrase.casefold())
        yield row._replace(entry=entry, synonyms=synonyms, ids=[as_cell(path, row.line or 0, fields.get("ids"))])


SPACY = Format("spacy", "spaCy patterns", JSON_LINES, _is_patterns, read_lists=_read_patterns)
EXPORTED_SPACY = Format(
    "exported-spacy", "lexcurate's spaCy patterns", JSON_LINES, _is_exported, read_lists=_read_exported_patterns
)
