"""Sentences with their slots marked. Only the checks read them; ranking never does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import suffix
from lexcurate.sources.inline_slots import SLOT, Chunk, read_inline
from lexcurate.sources.text import read_lines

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
