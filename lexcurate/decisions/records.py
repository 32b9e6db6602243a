"""The records of the decision log, and how its lines are parsed into a table of them.

A record is one action on one entry of one list. It is live until another record names it under `supersedes`. An
edit may also have `after`: the ids of the edits that it builds on, which stay live.
"""

import codecs
import contextlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.decisions.broken_lines import is_start_of_record, split_line
from lexcurate.decisions.whole_batches import WHERE_READ
from lexcurate.text.tokens import entry_keys

FORMAT_VERSION = 3
"""The newest that can be read. Version 2 adds the field `listed`, and version 3 the `LINE_ACTIONS`."""

VERDICTS = ("accept", "reject", "clear")
PLACEMENTS = ("respell", "move", "merge")
"""The edits that send an entry somewhere else: to another spelling or list, or under another entry."""
LIST_EDITS = ("add", *PLACEMENTS)
"""The edits that change which entries a list has, and so must be applied in order."""
UNDO = "undo"
"""An action that says nothing itself. It is there to supersede a record that had replaced nothing."""
RIGHT = "right"
WRONG = "wrong"
UNJUDGE = "unjudge"
LINE_ACTIONS = (RIGHT, WRONG, UNJUDGE)
"""The verdicts on an entry's match in one log line, which is their `value`, and the action that clears one."""
_ACTIONS_WITH_VALUE = (*PLACEMENTS, *LINE_ACTIONS, "note", "synonym", "unsynonym")
_ACTIONS = (*VERDICTS, *_ACTIONS_WITH_VALUE, "add", UNDO)

ADDS_SYNONYM = (pl.col("action") == "synonym") & (pl.col("value") != "")
HIDES_SYNONYM = (pl.col("action") == "unsynonym") & pl.col("listed").fill_null(False)
"""True of a record that removes a synonym which the entry has from its file or from a merge.

An `unsynonym` that is not `listed` only takes back the record that it supersedes.
"""

Record = dict[str, Any]
"""Some or all of the fields of SCHEMA, by name."""

_STORED_SCHEMA = pl.Schema(
    {
        "version": pl.Int64(),
        "id": pl.String(),
        "author": pl.String(),
        "time": pl.String(),
        "batch": pl.String(),
        "origin": pl.String(),
        "list": pl.String(),
        "entry": pl.String(),
        "action": pl.String(),
        "value": pl.String(),
        "supersedes": pl.List(pl.String),
        "after": pl.List(pl.String),
        "listed": pl.Boolean(),
    }
)
SCHEMA = pl.Schema({**_STORED_SCHEMA, "identity": pl.String(), "key": pl.UInt64()})
"""The stored fields, with the entry's identity in its list and its loose match key."""
_REQUIRED_FIELDS = ("version", "id", "list", "entry", "action")

_LINE_TYPE = pl.Struct({**_STORED_SCHEMA, "batch_size": WHERE_READ["batch_size"]})
_NOT_DECODED = (pl.exceptions.PolarsError, ValueError)
_NOT_A_RECORD = "is not a decision record. Correct or delete that line; the others are intact."
_FROM_NEWER_RELEASE = "was written by a newer release. Upgrade lexcurate."


class ParsedLines(NamedTuple):
    """What some lines of a file hold."""

    records: pl.DataFrame
    """With the columns of SCHEMA, and then those of `WHERE_READ`."""
    broken_lines: list[int]
    """The numbers of those that start as a record does, but are cut short or damaged."""


def oldest_version_for(record: Record) -> int:
    """Return the version to write a record in, so that an earlier release refuses only what it would misread."""
    if record["action"] in LINE_ACTIONS:
        return 3
    return 2 if record.get("listed") else 1


def aspect(action: str, value: str | None) -> str:
    """Return what an action settles about an entry. A record supersedes only those that settled the same thing."""
    if action in ("synonym", "unsynonym"):
        return f"synonym {value}"
    if action in LINE_ACTIONS:
        return f"line {value}"
    if action in (*VERDICTS, UNDO):
        return "verdict"
    if action in PLACEMENTS:
        return "placement"
    return action


def disagree(placements: Iterable[Record]) -> bool:
    """Return whether some placements of one entry send it different ways."""
    return len({(record["action"], record["value"]) for record in placements}) > 1


def no_records() -> pl.DataFrame:
    return SCHEMA.to_frame()


def no_parsed_records() -> pl.DataFrame:
    return pl.Schema({**SCHEMA, **WHERE_READ}).to_frame()


def shown_name(path: Path) -> str:
    """Return a log file's name in warnings. Manifests store those, and hold no path of the machine."""
    return f"{path.parent.name}/{path.name}".encode(errors="replace").decode()


def parse_records(data: bytes, path: Path, first_line: int) -> ParsedLines:
    """Return the records in some lines of a file. A line that never was a record is an error.

    `identity` is left as the entry's text, for a caller that knows which lists mind case to replace.
    """
    texts = pl.Series("text", [_decode_utf8(data, path, first_line)]).str.split("\n").explode().str.strip_chars()
    lines = texts.to_frame().with_row_index("line", first_line).filter(pl.col("text") != "")

    try:
        records = _decode_json(lines)
        broken_lines: list[int] = []
    except _NOT_DECODED:
        lines, broken_lines = _whole_pieces(lines, path)
        records = _decode_json_or_name_line(lines, path)

    records = records.with_columns(lines["line"].cast(pl.Int64), file=pl.lit(shown_name(path)))
    _refuse_invalid(records, path)
    records = records.with_columns(identity=records["entry"], key=entry_keys(records["entry"]))
    return ParsedLines(records.select(*SCHEMA, *WHERE_READ), broken_lines)


def _decode_utf8(data: bytes, path: Path, first_line: int) -> str:
    """Return the text, in which only a torn line may end in half a character.

    Any other fault is an error, because a guess would change which entry a decision is about.
    """
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")

    for line, line_data in enumerate(data.split(b"\n"), first_line):
        try:
            codecs.getincrementaldecoder("utf-8")().decode(line_data.rstrip(b"\0\r"), final=False)
        except UnicodeDecodeError:
            raise error_at(path, line, "is not UTF-8 text. Save the file again as UTF-8.") from None
    return data.decode("utf-8-sig", "replace")


def _decode_json(lines: pl.DataFrame) -> pl.DataFrame:
    records = lines["text"].str.json_decode(_LINE_TYPE).struct.unnest()
    if len(records) != len(lines):
        raise ValueError("A line holds several values.")
    return records


def _decode_json_or_name_line(lines: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Decode the lines, or raise an error at the first that fails. Polars does not say which, so they are halved."""
    try:
        return _decode_json(lines)
    except _NOT_DECODED:
        if len(lines) == 1:
            line, text = lines.row(0)
            raise error_at(path, line, _FROM_NEWER_RELEASE if _has_newer_version(text) else _NOT_A_RECORD) from None

    middle = len(lines) // 2
    first_half = _decode_json_or_name_line(lines[:middle], path)
    second_half = _decode_json_or_name_line(lines[middle:], path)
    return pl.concat([first_half, second_half])


def _has_newer_version(text: str) -> bool:
    """Read a line's version on its own, as a later format may give another field another type."""
    record = json.loads(text)
    version = record.get("version") if isinstance(record, dict) else None
    return isinstance(version, int) and version > FORMAT_VERSION


def _whole_pieces(lines: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, list[int]]:
    """Return a row for each piece of the lines that is JSON, and the numbers of the lines with a broken record."""
    rows = []
    broken_lines = []
    for line, text in lines.iter_rows():
        pieces = split_line(text)
        if not all(map(is_start_of_record, pieces.broken)):
            raise error_at(path, line, _NOT_A_RECORD)
        if pieces.broken:
            broken_lines.append(line)
        rows += [(line, piece) for piece in pieces.whole]
    return pl.DataFrame(rows, lines.schema, orient="row"), broken_lines


def _refuse_invalid(records: pl.DataFrame, path: Path) -> None:
    newer = records.filter(pl.col("version") > FORMAT_VERSION)
    if len(newer):
        raise error_at(path, newer["line"][0], _FROM_NEWER_RELEASE)

    lacks_field = pl.any_horizontal(pl.col(_REQUIRED_FIELDS).is_null())
    has_unknown_action = ~pl.col("action").is_in(_ACTIONS)
    lacks_value = pl.col("action").is_in(_ACTIONS_WITH_VALUE) & pl.col("value").is_null()
    invalid = records.filter(lacks_field | has_unknown_action | lacks_value)
    if len(invalid):
        raise error_at(path, invalid["line"][0], _NOT_A_RECORD)
