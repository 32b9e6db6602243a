"""Utterances with their slots marked in the line: Rasa's `[Paris](city)`, or MASSIVE's `[city : Paris]`.

Sentences with their slots marked. Only the checks read them; ranking never does.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import suffix
from lexcurate.sources.lines import read_lines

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


_TAG = re.compile(r"O|[BIESLU][-_]\S.*")

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    tags: tuple[str, ...]
    """O, B-slot or I-slot. Every span opens with B."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_labelled(path: Path, encoding: str) -> list[Sentence]:
    """Slots marked in the line, or CoNLL: a token and its tag on each line, and a blank line after each sentence."""
    blocks = list(_blocks(path, encoding))
    rows = [cells for block in blocks for _, cells in block]
    if _is_inline(path, rows):
        return [_from_chunks(chunks) for chunks in read_inline(path, encoding)]
    tag_first = sum(map(_is_tag, (cells[0] for cells in rows))) > sum(map(_is_tag, (cells[-1] for cells in rows)))
    return [_sentence(block, tag_first, path) for block in blocks]


def _is_inline(path: Path, rows: list[list[str]]) -> bool:
    if suffix(path) in (".jsonl", ".ndjson", ".yml", ".yaml", ".md"):
        return True
    tagged = sum(_is_tag(cells[0]) or _is_tag(cells[-1]) for cells in rows)
    return suffix(path) != ".conll" and sum(bool(SLOT.search(" ".join(cells))) for cells in rows) > tagged


def _from_chunks(chunks: list[Chunk]) -> Sentence:
    tags = (f"{'I' if at else 'B'}-{slot}" if slot else "O" for words, slot in chunks for at in range(len(words)))
    return Sentence(tuple(word for words, _ in chunks for word in words), tuple(tags))


def _blocks(path: Path, encoding: str) -> Iterator[list[Row]]:
    block: list[Row] = []
    for batch in read_lines(path, encoding):
        for line, text in batch.iter_rows():
            cells = [cell.strip() for cell in text.strip().split("\t")] if "\t" in text.strip() else text.split()
            if cells and not _is_remark(text, cells):
                block.append((line, cells))
            elif block and not cells:
                yield block
                block = []
    if block:
        yield block


def _is_remark(text: str, cells: list[str]) -> bool:
    return "-DOCSTART-" in cells or (text.startswith("#") and not _is_tag(cells[-1]))


def _is_tag(cell: str) -> bool:
    return _TAG.fullmatch(cell) is not None


def _sentence(block: list[Row], tag_first: bool, path: Path) -> Sentence:
    words, tags, open_slot = [], [], None
    for line, cells in block:
        if len(cells) < 2:
            raise error_at(path, line, "expected a token and its tag, separated by a tab or a space.")
        tag, word = (cells[0], cells[-1]) if tag_first else (cells[-1], cells[0])
        if not _is_tag(tag):
            raise error_at(path, line, f"{tag!r} is not a tag. A tag is O, B-slot or I-slot.")
        slot = tag[2:]
        if tag[0] in "IEL" and slot != open_slot:
            raise error_at(path, line, f"{tag} continues nothing. Start the span with B-{slot}.")
        words.append(word)
        tags.append("O" if tag == "O" else f"{'I' if tag[0] in 'IEL' else 'B'}-{slot}")
        open_slot = slot if tag[0] in "BI" else None
    return Sentence(tuple(words), tuple(tags))
