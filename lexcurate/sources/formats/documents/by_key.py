"""An object with an array of texts for each key. Nothing in it says what the keys are, so the user does."""

from collections.abc import Iterator
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name
from lexcurate.sources.formats.documents.shapes import Cursor, is_container, open_object
from lexcurate.sources.formats.json_lines import as_cell
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import quoted


def _read_texts(key: str, cursor: Cursor) -> Iterator[tuple[int, str]]:
    """Yield the line and the text of each item of the array that is next. A lone text is an array of one."""
    for _ in cursor.items() if cursor.peek() == "[" else [None]:
        line = cursor.line
        value = cursor.value()
        if is_container(value):
            raise error_at(cursor.path, line, f"has an object or an array under {quoted(key)}. Put only texts there.")
        yield line, as_cell(cursor.path, line, value)


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    def read_rows() -> Iterator[ListRow]:
        for key, cursor in open_object(path, options, report).members():
            name = require_list_name(path, cursor.line, key)
            yield from (ListRow(text, name, line=line) for line, text in _read_texts(key, cursor))

    return batches_of(path, read_rows())


def _read_utterances(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    for key, cursor in open_object(path, options, report).members():
        yield from (str(text) for _, text in _read_texts(key, cursor))


def _read_synonyms(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    def read_rows() -> Iterator[ListRow]:
        for key, cursor in open_object(path, options, report).members():
            line = cursor.line
            yield ListRow(key, synonyms=[text for _, text in _read_texts(key, cursor)], line=line)

    return batches_of(path, read_rows())


LISTS_BY_KEY = Format(
    "lists-by-key", "a list for each key", (), read_lists=_read_lists, read_utterances=_read_utterances
)
SYNONYMS_BY_KEY = Format("synonyms-by-key", "synonyms for each key", (), read_lists=_read_synonyms, names_lists=False)
