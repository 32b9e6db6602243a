"""JSON Lines, with every value kept as it was typed."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.sources.lines import read_lines
from lexcurate.sources.tables.grid import Grid, Row, batched

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def read_objects(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's object. A bare value counts as its `text`, and a blank line as an empty object."""
    for batch in read_lines(path, encoding):
        for line, text in batch.iter_rows():
            try:
                value = _DECODER.decode(text.removeprefix("\ufeff")) if text.strip() else {}
            except (ValueError, RecursionError):
                value = []
            if isinstance(value, list):
                raise error_at(path, line, "is not a JSON object. JSON Lines has a whole one on each line.")
            yield line, value if isinstance(value, dict) else {"text": value}


def read_json_lines(path: Path, encoding: str) -> Grid:
    names: list[str] = []

    def rows() -> Iterator[Row]:
        for line, value in read_objects(path, encoding):
            names.extend([name for name in value if name not in names])
            if len(names) > 1000:
                raise error_at(path, line, "has over 1,000 different keys. Each key must name a column.")
            yield line, [checked_text(path, line, _cell(value.get(name))) for name in names]

    return Grid("JSON Lines", batched(rows()), names=names)


def checked_text(path: Path, line: int | None, text: str) -> str:
    """Escapes can spell what no text file could hold."""
    if "\0" in text or not is_unicode(text):
        raise error_at(path, line, "has an escape for a zero or for half a character. Remove it.")
    return text


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "".join(f"{each}\n" for each in value if each is not None)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
