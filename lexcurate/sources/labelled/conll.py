"""CoNLL files: a word and its tag on each line, and a blank line after each sentence."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import error_at
from lexcurate.sources.labelled.conll_columns import Columns, find_columns, is_tag
from lexcurate.sources.labelled.sentence import Sentence, bio_tag
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines
from lexcurate.sources.read_report import ReadReport

_CONTINUES_SPAN = "IELM"
_LEAVES_SPAN_OPEN = "BIM"


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Word(NamedTuple):
    line: int
    text: str
    tag: str
    """In the file's own scheme."""


def read_blocks(path: Path, encoding: str) -> Iterator[list[Row]]:
    """Yield the rows between blank lines, without comments."""
    block: list[Row] = []
    for line, written in iter_lines(path, encoding):
        text = written.removeprefix(BYTE_ORDER_MARK)  # Files that were joined end to end keep theirs.
        cells = _split_line(text.strip())
        if cells and not _is_comment(text, cells):
            block.append(Row(line, cells))
        elif block and not cells:
            yield block
            block = []
    if block:
        yield block


def parse_conll(path: Path, blocks: list[list[Row]], report: ReadReport) -> list[Sentence]:
    columns = find_columns([row.cells for block in blocks for row in block], report)
    sentences = [words for block in blocks for words in _sentences_in(path, block, columns)]
    report.read += len(sentences)
    is_bio = any(map(_opens_a_span_with_b, sentences))
    return [_with_bio_tags(path, words, is_bio) for words in sentences]


def as_conll(sentences: list[Sentence]) -> str:
    """Return the text of a file that `read_labelled` reads as these sentences."""
    lines = []
    for sentence in sentences:
        lines += [f"{word}\t{tag}\n" for word, tag in zip(sentence.words, sentence.tags, strict=True)]
        lines.append("\n")
    return "".join(lines)


def _split_line(text: str) -> list[str]:
    if "\t" in text:
        return [cell.strip() for cell in text.split("\t")]
    return text.split()


def _is_comment(text: str, cells: list[str]) -> bool:
    is_metadata = text.startswith("# ") and cells[2:3] == ["="]  # "# text = Plan O" ends as a word's row does.
    return "-DOCSTART-" in cells or is_metadata or (text.startswith("#") and not is_tag(cells[-1]))


def _sentences_in(path: Path, block: list[Row], columns: Columns) -> Iterator[list[_Word]]:
    """Yield a block's words. Where they are numbered, a sentence also ends when the numbers start again."""
    words: list[_Word] = []
    last_number = ""
    for line, cells in block:
        if len(cells) < columns.fewest_cells:
            raise error_at(path, line, "expected a token and its tag, separated by a tab or a space.")
        if not columns.is_word(cells):
            continue
        tag = columns.tag_of(cells)
        if not is_tag(tag):
            raise error_at(path, line, f"{tag!r} is not a tag. A tag is O, B-slot or I-slot.")

        if columns.has_numbered_words and cells[0] == "1" and last_number not in ("", "0", "1"):
            yield words
            words = []
        last_number = cells[0]
        words.append(_Word(line, columns.word_of(cells), tag))
    if words:
        yield words


def _opens_a_span_with_b(words: list[_Word]) -> bool:
    """Return whether a sentence has a B that IOB1 would not, which has one only between two spans of one slot."""
    tags = ["O", *(word.tag for word in words)]
    return any(tag[0] == "B" and before[2:] != tag[2:] for before, tag in itertools.pairwise(tags))


def _with_bio_tags(path: Path, words: list[_Word], is_bio: bool) -> Sentence:
    """Return the sentence. Unless the file opens its spans with B, a tag that continues nothing opens one."""
    tags = []
    open_slot = None
    for line, _, tag in words:
        slot = tag[2:]
        continues = tag[0] in _CONTINUES_SPAN
        if continues and slot != open_slot and is_bio:
            raise error_at(path, line, f"{tag} continues nothing. Start the span with B-{slot}, as the others start.")
        tags.append(bio_tag(slot, continues and slot == open_slot))
        open_slot = slot if tag[0] in _LEAVES_SPAN_OPEN else None
    return Sentence(tuple(word.text for word in words), tuple(tags))
