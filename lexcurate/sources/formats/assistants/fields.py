"""Take texts, arrays and objects from an assistant's document, and refuse anything else in their place."""

import functools
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import quoted

Fields = dict[str, Any]
_Item = TypeVar("_Item")
_Reader = Callable[[Path, ReadOptions, ReadReport], Iterator[_Item]]

_KINDS = {str: "a text", list: "an array", dict: "an object", bool: "true or false", type(None): "nothing"}


class _WrongKind(Exception):
    """A field that is not as its format has it. `document_format` adds the file to the message."""


def document_format(
    name: str,
    title: str,
    endings: Collection[str],
    is_declared_by: Callable[[Path, ReadOptions], bool],
    read_rows: _Reader[ListRow],
    read_utterances: _Reader[str] | None = None,
) -> Format:
    """Return a format whose readers use the functions of this module."""

    def checked(read: _Reader[_Item], path: Path, options: ReadOptions, report: ReadReport) -> Iterator[_Item]:
        try:
            yield from read(path, options, report)
        except _WrongKind as error:
            raise error_at(path, None, f"is read as {title}, but has {error}. Correct that.") from None

    def read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
        return batches_of(path, checked(read_rows, path, options, report))

    def read_texts(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
        assert read_utterances
        is_empty = True
        for text in checked(read_utterances, path, options, report):
            is_empty = False
            yield text
        if is_empty:
            report.warn(f"is read as {title}, and holds no utterances.")

    texts = read_texts if read_utterances else None
    return Format(name, title, endings, is_declared_by, read_lists=read_lists, read_utterances=texts)


def find(value: Any, *steps: str | int) -> Any:
    """Return what some keys and indices lead to, or None. A key in camel case also finds its form in snake case."""
    for step in steps:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        elif isinstance(value, dict):
            value = value[step] if step in value else value.get(_in_snake_case(step))
        else:
            return None
    return value


def has_keys(value: Any, *keys: str) -> bool:
    """Return whether a value is an object with all of some keys."""
    return isinstance(value, dict) and all(key in value or _in_snake_case(key) in value for key in keys)


def as_text(value: Any, place: str) -> str:
    return str(_require(value, str, place))


def as_object(value: Any, place: str) -> Fields:
    return _require(value, dict, place)


def text_in(fields: Fields, key: str) -> str:
    return as_text(find(fields, key), key)


def object_in(fields: Fields, key: str) -> Fields:
    """Return the object under a key, or an empty one if there is none."""
    return as_object(find(fields, key) or {}, key)


def array_in(fields: Fields, key: str) -> list[Any]:
    """Return the array under a key, or an empty one if there is none."""
    return _require(find(fields, key) or [], list, key)


def objects_in(fields: Fields, key: str) -> list[Fields]:
    return [as_object(item, key) for item in array_in(fields, key)]


def texts_in(fields: Fields, key: str) -> list[str]:
    return [as_text(item, key) for item in array_in(fields, key) if item is not None]


def joined_parts(fields: Fields, key: str) -> str:
    """Return an utterance that is saved as an array of parts, each with its `text`."""
    return "".join(as_text(part.get("text") or "", "text") for part in objects_in(fields, key))


def without_slots(sample: str) -> str:
    """Return one of Amazon's samples without each `{slot}`. Of the older `{text|slot}`, the text stays."""
    return " ".join(re.sub(r"\{(?:([^{}|]*)\|)?[^{}|]*\}", r"\1", sample).split())


def warn_of_skipped(report: ReadReport, names: list[str], noun: str, reason: str) -> None:
    """Say that some lists or values are skipped, if any are."""
    if names:
        report.warn(f"has {counted(len(names), noun)} skipped, {reason}: {some_of([quoted(name) for name in names])}.")


def _require(value: Any, kind: type, place: str) -> Any:
    if not isinstance(value, kind):
        found = _KINDS.get(type(value), "a number")
        raise _WrongKind(f"{found} in {quoted(place)}, where {_KINDS[kind]} belongs")
    return value


@functools.lru_cache(maxsize=100)
def _in_snake_case(key: str) -> str:
    """Return a key as Google's Python clients save it."""
    return re.sub("[A-Z]", r"_\g<0>", key).lower()
