"""spaCy's patterns, as JSON Lines: a list for each label."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, stem
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name
from lexcurate.sources.formats.json_lines import as_cell, read_objects
from lexcurate.sources.formats.own_exports.manifest import original_list
from lexcurate.sources.read_report import ReadReport

_EXPORTED_KEYS = (["label", "pattern", "id"], ["label", "pattern", "id", "entry", "ids"])
"""As `exports/targets/spacy.py` writes them. Without `entry`, the id is the entry's name."""
_FIRST_PATTERNS = 20

_Fields = dict[str, Any]
_RowMaker = Callable[[Path, int, _Fields, str | None], ListRow]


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
        if not _has_exported_keys(fields) or original_list(fields["label"], None) != stem(path):
            return False
        phrases.add(fields["pattern"])
        if "entry" not in fields and fields["id"] not in phrases:
            return False
    return True


def _has_exported_keys(fields: _Fields) -> bool:
    return list(fields) in _EXPORTED_KEYS and all(isinstance(fields[key], str) for key in fields if key != "ids")


def _read_lists(make_row: _RowMaker, path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, _read_rows(make_row, path, options, report))


def _read_rows(make_row: _RowMaker, path: Path, options: ReadOptions, report: ReadReport) -> Iterator[ListRow]:
    from lexcurate.sources.formats.taggers.spacy_tokens import fixed_phrase  # Its patterns are slow to compile.

    skipped = 0
    for line, fields in read_objects(path, options.encoding):
        if fields:
            phrase = fixed_phrase(fields.get("pattern"))
            skipped += phrase is None
            yield make_row(path, line, fields, phrase)
    if skipped:
        report.warn(f"has {counted(skipped, 'pattern')} skipped, for matching more than one fixed phrase.")


def _pattern_row(path: Path, line: int, fields: _Fields, phrase: str | None) -> ListRow:
    name = require_list_name(path, line, fields.get("label"))
    return ListRow(phrase, name, ids=[as_cell(path, line, fields.get("id"))], line=line)


def _exported_row(path: Path, line: int, fields: _Fields, phrase: str | None) -> ListRow:
    """Return a phrase as a synonym of its entry, unless it is a pattern of another shape, which somebody has added."""
    row = _pattern_row(path, line, fields, phrase)
    if not _has_exported_keys(fields):
        return row
    entry = fields["entry" if "entry" in fields else "id"]
    # An export repeats a name in other cases, for spaCy's tokeniser.
    synonyms = [] if fields["pattern"] in (entry.lower(), entry.upper()) else [fields["pattern"]]
    return row._replace(entry=entry, synonyms=synonyms, ids=[as_cell(path, line, fields.get("ids"))])


SPACY = Format("spacy", "spaCy patterns", JSON_LINES, _is_patterns, read_lists=partial(_read_lists, _pattern_row))
EXPORTED_SPACY = Format(
    "exported-spacy",
    "lexcurate's spaCy patterns",
    JSON_LINES,
    _is_exported,
    read_lists=partial(_read_lists, _exported_row),
)
