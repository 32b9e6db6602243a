"""The lines of the decision log, as a table."""

import codecs
import contextlib
import json
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.text.tokens import entry_keys

FORMAT_VERSION = 1
VERDICTS = ("accept", "reject", "clear")
PLACEMENTS = ("respell", "move", "merge")
"""Each takes an entry out of its place, so an entry can have only one."""
_WITH_A_VALUE = (*PLACEMENTS, "note", "synonym", "unsynonym")
UNDO = "undo"
"""Says nothing itself. It is there to supersede a record that had replaced nothing."""

Record = dict[str, Any]

_TEXTS = ("id", "author", "time", "batch", "origin", "list", "entry", "action", "value")
STORED = pl.Schema(
    [
        ("version", pl.Int64),
        *((name, pl.String) for name in _TEXTS),
        ("supersedes", pl.List(pl.String)),
    ]
)
SCHEMA = pl.Schema([*STORED.items(), ("identity", pl.String), ("key", pl.UInt64)])
_REQUIRED = ("version", "id", "list", "entry", "action")


def aspect(action: str, value: str | None) -> str:
    """What about an entry an action settles. A record supersedes only those that settled the same thing."""
    if action in ("synonym", "unsynonym"):
        return f"synonym {value}"
    return "verdict" if action in (*VERDICTS, UNDO) else "placement" if action in PLACEMENTS else action


def no_records() -> pl.DataFrame:
    return SCHEMA.to_frame()


def parse_records(data: bytes, path: Path, first_line: int) -> tuple[pl.DataFrame, list[int]]:
    """The records in some lines of a file, and the numbers of the lines that a kill or a full disk cut short."""
    text = pl.Series("text", [_as_text(data, path, first_line)]).str.split("\n").explode().str.strip_chars()
    lines = text.to_frame().with_row_index("line", first_line).filter(pl.col("text") != "")
    torn: list[int] = []
    try:
        records = _decoded(lines)
    except pl.exceptions.PolarsError:
        torn = [line for line, text in lines.iter_rows() if _is_torn(text, path, line)]
        lines = lines.filter(~pl.col("line").is_in(torn))
        records = _decoded_or_explained(lines, path)
    _check(records.with_columns(lines["line"]), path)
    return records.with_columns(identity=records["entry"], key=entry_keys(records["entry"])), torn


def _as_text(data: bytes, path: Path, first_line: int) -> str:
    """Only a torn line may end in half a character. Anywhere else, a guess would change whom a decision is about."""
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    for number, line in enumerate(data.split(b"\n"), first_line):
        try:
            codecs.utf_8_decode(line.rstrip(b"\0\r"), "strict", False)
        except UnicodeDecodeError:
            raise error_at(path, number, "is not UTF-8 text. Save the file again as UTF-8.") from None
    return data.decode("utf-8-sig", "replace")


def _decoded(lines: pl.DataFrame) -> pl.DataFrame:
    return lines["text"].str.json_decode(pl.Struct(STORED)).struct.unnest()


def _decoded_or_explained(lines: pl.DataFrame, path: Path) -> pl.DataFrame:
    try:
        return _decoded(lines)
    except pl.exceptions.PolarsError:
        if len(lines) == 1:
            raise error_at(path, lines["line"][0], _NEWER if _is_newer(lines["text"][0]) else _NOT_A_RECORD) from None
    return pl.concat(_decoded_or_explained(half, path) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]))


_NOT_A_RECORD = "is not a decision record. Correct or delete that line; the others are intact."
_NEWER = "was written by a newer release. Upgrade lexcurate."
_OPENING = '{"version": '


def _is_newer(text: str) -> bool:
    """A later format may give a field another type, so its version is read on its own."""
    record = json.loads(text)
    version = record.get("version") if isinstance(record, dict) else None
    return isinstance(version, int) and version > FORMAT_VERSION


def _is_torn(text: str, path: Path, line: int) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        start = text.strip("\0")  # A power cut can leave zeros.
        if start[: len(_OPENING)] != _OPENING[: len(start)]:
            raise error_at(path, line, _NOT_A_RECORD) from None
        return True
    return False


def _check(records: pl.DataFrame, path: Path) -> None:
    if len(newer := records.filter(pl.col("version") > FORMAT_VERSION)):
        raise error_at(path, newer["line"][0], _NEWER)
    unknown = ~pl.col("action").is_in([*VERDICTS, *_WITH_A_VALUE, "add", UNDO])
    unknown |= pl.col("action").is_in(_WITH_A_VALUE) & pl.col("value").is_null()
    if len(broken := records.filter(pl.any_horizontal(pl.col(_REQUIRED).is_null()) | unknown)):
        raise error_at(path, broken["line"][0], _NOT_A_RECORD)
