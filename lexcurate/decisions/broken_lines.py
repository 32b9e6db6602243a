"""Lines of the log that are not one whole record: cut short by a kill, or run together by a lost line end."""

import json
import re
from typing import NamedTuple

_START_OF_RECORD = '{"version": '
_BEFORE_A_RECORD = re.compile(r'(?=\{"version":)')
"""No string of a record can hold this, as its quotes would be escaped."""
_FILLING = " \t\r\0\ufeff"
"""A power cut can leave zeros, and joining two files can leave a byte order mark."""


class Pieces(NamedTuple):
    """What one line holds."""

    whole: list[str]
    """Texts that are JSON."""
    broken: list[str]
    """Texts that are not: what a kill left of a record, or what never was one."""


def split_line(text: str) -> Pieces:
    """Return the pieces of a line, which nearly always is one whole record."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return _split_at_records(text)
    return Pieces([text], [])


def is_start_of_record(piece: str) -> bool:
    """Return whether a broken piece may be what a kill left of a record."""
    written = piece.strip(_FILLING)
    return written.startswith(_START_OF_RECORD) or _START_OF_RECORD.startswith(written)


def unfinished_bytes(data: bytes) -> int:
    """Return the length of the start of a record with which some data ends. It may be being written right now."""
    last_line = data[data.rfind(b"\n") + 1 :].decode(errors="surrogateescape")
    if not last_line:
        return 0
    broken = split_line(last_line).broken
    if broken and last_line.endswith(broken[-1]) and is_start_of_record(broken[-1]):
        return len(broken[-1].encode(errors="surrogateescape"))
    return 0


def _split_at_records(text: str) -> Pieces:
    pieces = Pieces([], [])
    decoder = json.JSONDecoder()
    for part in _BEFORE_A_RECORD.split(text):
        try:
            _, end = decoder.raw_decode(part)
        except (ValueError, RecursionError):
            end = 0
        if end:
            pieces.whole.append(part[:end])
        rest = part[end:]
        if rest.strip(_FILLING) or "\0" in rest:
            pieces.broken.append(rest)
    return pieces
