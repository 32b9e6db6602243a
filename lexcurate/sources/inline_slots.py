"""Utterances with their slots marked in the line: Rasa's `[Paris](city)`, or MASSIVE's `[city : Paris]`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import suffix
from lexcurate.sources.text import read_lines

SLOT = re.compile(
    r"\[(?P<rasa>[^\[\]]+)\](?:\((?P<short>[^():]+)(?::[^()]*)?\)|(?P<long>\{[^{}]*\}))"
    r"|\[(?P<slot>[^\[\]\s:]+) : (?P<massive>[^\[\]]+)\]"
)
_WORD = re.compile(r"[\w'’+#$-]+|\S")
_SECTION = re.compile(r"(?:-\s*|#+\s*)(intent|synonym|regex|lookup|rule|story)\s*:|(responses|rules|stories):")
_NOT_AN_EXAMPLE = re.compile(r"-\s+[a-z_]+:(?:\s|$)")

Chunk = tuple[list[str], str | None]
"""Some words, and the slot that they fill."""


def read_inline(path: Path, encoding: str) -> Iterator[list[Chunk]]:
    lines = [
        (line, text.strip()) for batch in read_lines(path, encoding) for line, text in batch.iter_rows() if text.strip()
    ]
    if suffix(path) in (".jsonl", ".ndjson"):
        lines = [(line, _annotated(text, path, line)) for line, text in lines]
    elif any(_SECTION.match(text) for _, text in lines):
        lines = list(_intent_examples(lines))
    return (_chunks(text, path, line) for line, text in lines)


def _intent_examples(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Line by line rather than through a YAML parser, which serves Rasa's Markdown too and keeps line numbers."""
    section = None
    for line, text in lines:
        if opening := _SECTION.match(text):
            section = opening[1]
        elif section == "intent" and text.startswith("- ") and not _NOT_AN_EXAMPLE.match(text):
            yield line, text[2:]


def _annotated(text: str, path: Path, line: int) -> str:
    try:
        record = json.loads(text)
        return str(record["annot_utt"] if "annot_utt" in record else record["text"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise error_at(path, line, "expected a JSON object with `annot_utt` or `text`.") from None


def _chunks(text: str, path: Path, line: int) -> list[Chunk]:
    chunks: list[Chunk] = []
    end = 0
    for found in SLOT.finditer(text):
        chunks.append((_WORD.findall(text[end : found.start()]), None))
        chunks.append((_WORD.findall(found["rasa"] or found["massive"]), _slot(found, path, line)))
        end = found.end()
    chunks.append((_WORD.findall(text[end:]), None))
    if any(word in "[]" for words, slot in chunks if slot is None for word in words):
        raise error_at(path, line, "has a broken slot. Write [text](slot) or [slot : text].")
    return chunks


def _slot(found: re.Match[str], path: Path, line: int) -> str:
    try:
        return str(found["short"] or found["slot"] or json.loads(found["long"])["entity"]).strip()
    except (ValueError, LookupError):
        raise error_at(path, line, 'has a slot with no name. Write [text]{"entity": "slot"}.') from None
