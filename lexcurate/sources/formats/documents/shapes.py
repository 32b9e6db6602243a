"""Where in a JSON or YAML document its rows are, and whether it has any."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexcurate.core.display import some_of
from lexcurate.core.errors import LexcurateError, error_at, unclear_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import YAML, stem, suffix
from lexcurate.sources.formats.json_files import JsonCursor
from lexcurate.sources.formats.yaml_files import YamlCursor
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder, quoted
from lexcurate.sources.tables.roles import LIST, simplify_name, words_of

Cursor = JsonCursor | YamlCursor

_FIRST_ITEMS = 20
_FIRST_KEYS = 200
_DEEPEST_OUTLINE = 4

_WRAPPERS = (
    "data items results result records rows values value entries list features hits docs documents response payload "
    "queries utterances sentences messages logs clicks"
)
"""The keys under which programs put their rows."""
_ENVELOPE = (
    "description source sources title comment note license author url version language lang locale type kind meta "
    "metadata info links pagination paging page next previous offset limit count total size status success ok"
)
"""The keys under which they say something about the rows."""
_CONFIGURATION_WORDS = {"config", "configuration", "settings", "secrets", "credentials", "params", "compose"}
_CONFIGURATION_KEYS = (
    "compilerOptions dependencies devDependencies scripts plugins extends configurations recommendations repos "
    "pipeline policies spec"
)


@dataclass(frozen=True)
class Document:
    """The part of a file that holds its rows."""

    path: Path
    encoding: str
    syntax: str
    """JSON or YAML."""
    outline: Any
    """The start of the part: the first items of each array, and the first keys of each object."""
    keys: Sequence[str] = ()
    """The keys that lead to the part."""
    is_series: bool = False
    """Whether the file is one value after another, as JSON Lines is. The outline is then an array."""

    def items(self) -> Iterator[tuple[int, Any]]:
        """Yield the line and the value of each item of the array."""
        if self.is_series:
            cursor = _open(self.path, self.encoding, self.syntax)
            while cursor.peek():
                yield cursor.line, cursor.value()
            return
        for cursor in self._find("["):
            for _ in cursor.items():
                yield cursor.line, cursor.value()

    def members(self) -> Iterator[tuple[str, Cursor]]:
        """Yield each key of the object, with a cursor at its value, which the caller must read."""
        for cursor in self._find("{"):
            for key in cursor.members():
                yield key, cursor

    def at(self, key: str) -> "Document":
        """Return the part under a key of the object."""
        return replace(self, outline=self.outline[key], keys=[*self.keys, key])

    def _find(self, opener: str) -> Iterator[Cursor]:
        cursor = _open(self.path, self.encoding, self.syntax)
        for _ in _descend(cursor, self.keys):
            if cursor.peek() != opener:
                raise error_at(self.path, cursor.line, f"has the key {quoted(self.keys[-1])} twice. Remove one.")
            yield cursor
        cursor.require_end()


def open_object(path: Path, options: ReadOptions, report: ReadReport) -> Document:
    """Return the object whose keys the user has given a meaning to, with the setting `read_as`."""
    document = open_document(path, options, report, "YAML" if suffix(path) in YAML else "JSON", only_objects=True)
    if not isinstance(document.outline, dict):
        raise error_at(path, None, f"is not one object, so it cannot be read as {options.read_as}. Drop that setting.")
    return document


def open_document(
    path: Path, options: ReadOptions, report: ReadReport, syntax: str, *, only_objects: bool = False
) -> Document:
    """Return the part that the setting `sheet` names, or else the whole document less whatever only wraps it."""
    document = _read_outline(path, options.encoding, syntax)
    picked = _picked_keys(document.outline, options.sheet or "")
    if picked:
        report.found["sheet"] = options.sheet
    elif not options.read_as:
        _refuse_configuration(document)

    while key := picked.pop(0) if picked else _wrapper_key(document):
        if only_objects and not isinstance(document.outline[key], dict):
            break
        _report_other_keys(document, key, options, report)
        document = document.at(key)
    if document.keys:
        report.note(f"under {quoted('.'.join(document.keys))}")
    return document


def is_container(value: Any) -> bool:
    return isinstance(value, list | dict)


def is_split_frame(outline: dict[str, Any]) -> bool:
    """Return whether an object has the names of its columns apart from its rows, as pandas' orient `split` has."""
    columns, rows = outline.get("columns"), outline.get("data")
    if not (isinstance(columns, list) and isinstance(rows, list)):
        return False
    return all(isinstance(name, str) for name in columns) and all(isinstance(row, list) for row in rows)


def no_rows(document: Document) -> LexcurateError:
    """Return the error for an object that is not a table. It offers the arrays in it, if it has any."""
    arrays = list(itertools.islice(_array_paths(document.outline, document.keys), _FIRST_KEYS))
    keys = some_of([quoted(key) for key in document.outline])
    problem = f"is an object with the keys {keys}, which may be configuration, and is not read as rows."
    advice = "If it is not data, move it away."
    if not arrays:
        return error_at(document.path, None, f"{problem} {advice} Otherwise, save it as an array.")
    choices = some_of([repr(array) for array in arrays])
    return unclear_at(document.path, None, f"{problem} {advice} To read an array ({choices}), name it with --sheet.")


def _open(path: Path, encoding: str, syntax: str) -> Cursor:
    return YamlCursor(path, encoding) if syntax == "YAML" else JsonCursor(path, encoding)


def _descend(cursor: Cursor, keys: Sequence[str]) -> Iterator[None]:
    """Stop at the value that the keys lead to, and then read on to the end, so that a damaged file is noticed."""
    if not keys or cursor.peek() != "{":
        yield
        return
    for key in cursor.members():
        if key == keys[0]:
            yield from _descend(cursor, keys[1:])
        else:
            _outline(cursor, 1)


def _read_outline(path: Path, encoding: str, syntax: str) -> Document:
    cursor = _open(path, encoding, syntax)
    if not cursor.peek():
        return Document(path, encoding, syntax, [], is_series=True)
    if cursor.peek() == "[":
        return Document(path, encoding, syntax, [cursor.value() for _ in itertools.islice(cursor.items(), 1)])
    if cursor.peek() != "{":
        if syntax == "YAML":  # Lines without dashes are folded into one text.
            advice = "Put a dash before each item, or give the file the ending .txt."
            raise error_at(path, cursor.line, f"is one text, and not a sequence. {advice}")
        return Document(path, encoding, syntax, [cursor.value()], is_series=True)

    outline = {key: _outline(cursor, 1) for key in itertools.islice(cursor.members(), _FIRST_KEYS)}
    if len(outline) < _FIRST_KEYS and cursor.peek() == "{":
        return Document(path, encoding, syntax, [outline], is_series=True)
    return Document(path, encoding, syntax, outline)


def _outline(cursor: Cursor, depth: int) -> Any:
    """Read past the next value without holding all of it, and return its start."""
    if cursor.peek() == "[":
        values = (cursor.value() for _ in cursor.items())
        return [value for index, value in enumerate(values) if index < _FIRST_ITEMS]
    if cursor.peek() == "{" and depth < _DEEPEST_OUTLINE:
        members = ((key, _outline(cursor, depth + 1)) for key in cursor.members())
        return dict(member for index, member in enumerate(members) if index < _FIRST_KEYS)
    return cursor.value()


def _picked_keys(outline: Any, sheet: str) -> list[str]:
    """Return the keys of a path such as `hits.hits`. There are none if it is meant for another file."""
    for keys in ([sheet], sheet.split(".")):
        value = outline
        for key in keys:
            value = value.get(key) if key and isinstance(value, dict) else None
        if is_container(value):
            return keys
    return []


def _refuse_configuration(document: Document) -> None:
    outline = document.outline
    first = outline[0] if isinstance(outline, list) and outline else outline
    if not isinstance(first, dict):
        return
    is_a_playbook = document.syntax == "YAML" and ({"hosts", "tasks"} <= first.keys() or "apiVersion" in first)
    if is_a_playbook:
        raise no_rows(replace(document, outline=first))
    if isinstance(outline, dict) and len(outline) < _FIRST_KEYS:
        sections = [key for key in _CONFIGURATION_KEYS.split() if is_container(outline.get(key))]
        has_sections = any(not _is_named_by_file(document.path, key) for key in sections)
        if has_sections or not _CONFIGURATION_WORDS.isdisjoint(words_of(stem(document.path))):
            raise no_rows(document)


def _wrapper_key(document: Document) -> str | None:
    """Return the key of an object's rows, if no other key could have them."""
    outline = document.outline
    if not isinstance(outline, dict) or len(outline) >= _FIRST_KEYS or is_split_frame(outline):
        return None
    contents = {key: value for key, value in outline.items() if not _is_envelope(key, value)}
    containers = {key: value for key, value in contents.items() if is_container(value)}
    for key, value in containers.items():
        has_rival = any(other and type(other) is type(value) for name, other in containers.items() if name != key)
        is_customary = simplify_name(key) in _WRAPPERS.split() or _is_named_by_file(document.path, key)
        # A key such as "Rome" is more likely a value, and its array the synonyms.
        is_alone = len(contents) == 1 and isinstance(value, list) and re.fullmatch(r"[a-z]\w*", key)
        if not has_rival and (is_customary or is_alone):
            return key
    return None


def _is_envelope(key: str, value: Any) -> bool:
    is_about_rows = simplify_name(key) in _ENVELOPE.split() and not isinstance(value, list)
    return is_about_rows and not (isinstance(value, dict) and "0" in value)  # That is a column of pandas'.


def _is_named_by_file(path: Path, key: str) -> bool:
    return simplify_name(key) in ColumnFinder(path, LIST, ReadOptions()).list_names


def _report_other_keys(document: Document, key: str, options: ReadOptions, report: ReadReport) -> None:
    others = {name: value for name, value in document.outline.items() if name != key and name not in options.ignore}
    unused = [
        quoted(name)
        for name, value in others.items()
        if value and is_container(value) and name != "schema" and not _is_envelope(name, value)
    ]
    if unused:
        advice = "If that is meant, set `ignore` for the file in lexcurate.toml."
        report.warn(f"has unused keys: {some_of(unused)}. Only {quoted(key)} is read. {advice}")


def _array_paths(outline: dict[str, Any], keys: Sequence[str]) -> Iterator[str]:
    for key, value in outline.items():
        if isinstance(value, list) and value:
            yield ".".join([*keys, key])
        elif isinstance(value, dict) and len(keys) < _DEEPEST_OUTLINE:
            yield from _array_paths(value, [*keys, key])
