"""Sentences with labelled slots. The checks read those in labelled/, and the ranking those of `--examples`.

There are two styles of file:

CoNLL    a word and its tag on each line, and a blank line after each sentence
inline   a sentence on each line, with slots as Rasa's `[Paris](city)` or MASSIVE's `[city : Paris]`
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import error_at
from lexcurate.sources.file_names import JSON_LINES, YAML, suffix
from lexcurate.sources.formats.base import require_text
from lexcurate.sources.lines import iter_lines

_TAG = re.compile(r"O|[BIESLU][-_]\S.*")
"""A tag in any of the schemes BIO, BIOES and BILOU."""
_CONTINUES_SPAN = "IEL"
_LEAVES_SPAN_OPEN = "BI"

_INLINE_SLOT = re.compile(
    r"""
      \[ (?P<rasa_text> [^\[\]]+ ) \]
      (?: \( (?P<rasa_slot> [^():]+ ) (?: :[^()]* )? \)                         # [Paris](city) or [NYC](city:New York)
        | (?P<rasa_json> \{ [^{}]* \} ) )                                       # [Paris]{"entity": "city"}
    | \[ (?P<massive_slot> [^\[\]\s:]+ ) \s:\s (?P<massive_text> [^\[\]]+ ) \]    # [city : Paris]
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[\w'’+#$-]+|\S")
_RASA_SECTION = re.compile(r"(?:-\s*|#+\s*)(intent|synonym|regex|lookup|rule|story)\s*:|(responses|rules|stories):")
_YAML_FIELD = re.compile(r"-\s+[a-z_]+:(?:\s|$)")


@dataclass(frozen=True)
class Sentence:
    """A sentence's words, and a tag for each."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    """O, B-slot or I-slot. Every span opens with B."""
    attached: tuple[bool, ...] = field(default=(), compare=False)
    """Whether each word follows the one before it with no space. This is empty if the file does not tell."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


class _ConllRow(NamedTuple):
    line: int
    cells: list[str]


class _Span(NamedTuple):
    text: str
    slot: str | None
    """None for the text between slots."""


def read_labelled(path: Path, encoding: str) -> list[Sentence]:
    """Return the sentences of a file in either style."""
    blocks = list(_read_conll_blocks(path, encoding))
    rows = [row for block in blocks for row in block]
    if _is_inline(path, rows):
        sentences = [_parse_inline(text, path, line) for line, text in _read_inline_examples(path, encoding)]
        return [sentence for sentence in sentences if sentence.words]

    tags_in_first_column = sum(_is_tag(row.cells[0]) for row in rows)
    tags_in_last_column = sum(_is_tag(row.cells[-1]) for row in rows)
    tag_is_first = tags_in_first_column > tags_in_last_column
    return [_parse_conll(block, tag_is_first, path) for block in blocks]


def as_conll(sentences: list[Sentence]) -> str:
    """Return the text of a file that `read_labelled` reads as these sentences."""
    lines = []
    for sentence in sentences:
        lines += [f"{word}\t{tag}\n" for word, tag in zip(sentence.words, sentence.tags, strict=True)]
        lines.append("\n")
    return "".join(lines)


def _is_inline(path: Path, rows: list[_ConllRow]) -> bool:
    """Return whether the file has inline slots. If its suffix does not say, the style with more lines wins."""
    if suffix(path) in {*JSON_LINES, *YAML, ".md"}:
        return True
    if suffix(path) == ".conll":
        return False

    lines_with_tags = sum(_is_tag(row.cells[0]) or _is_tag(row.cells[-1]) for row in rows)
    lines_with_slots = sum(bool(_INLINE_SLOT.search(" ".join(row.cells))) for row in rows)
    return lines_with_slots > lines_with_tags


def _is_tag(cell: str) -> bool:
    return _TAG.fullmatch(cell) is not None


def _read_conll_blocks(path: Path, encoding: str) -> Iterator[list[_ConllRow]]:
    """Yield the rows between blank lines, without comments."""
    block: list[_ConllRow] = []
    for line, text in iter_lines(path, encoding):
        cells = _split_conll_line(text.strip())
        if cells and not _is_comment(text, cells):
            block.append(_ConllRow(line, cells))
        elif block and not cells:
            yield block
            block = []
    if block:
        yield block


def _split_conll_line(text: str) -> list[str]:
    if "\t" in text:
        return [cell.strip() for cell in text.split("\t")]
    return text.split()


def _is_comment(text: str, cells: list[str]) -> bool:
    return "-DOCSTART-" in cells or (text.startswith("#") and not _is_tag(cells[-1]))


def _parse_conll(block: list[_ConllRow], tag_is_first: bool, path: Path) -> Sentence:
    words = []
    tags = []
    open_slot = None
    for line, cells in block:
        if len(cells) < 2:
            raise error_at(path, line, "expected a token and its tag, separated by a tab or a space.")
        tag = cells[0] if tag_is_first else cells[-1]
        word = cells[-1] if tag_is_first else cells[0]
        if not _is_tag(tag):
            raise error_at(path, line, f"{tag!r} is not a tag. A tag is O, B-slot or I-slot.")

        prefix = tag[0]
        slot = tag[2:]
        continues = prefix in _CONTINUES_SPAN
        if continues and slot != open_slot:
            raise error_at(path, line, f"{tag} continues nothing. Start the span with B-{slot}.")

        words.append(word)
        tags.append(_bio_tag(slot, continues))
        open_slot = slot if prefix in _LEAVES_SPAN_OPEN else None
    return Sentence(tuple(words), tuple(tags))


def _bio_tag(slot: str | None, continues: bool) -> str:
    if not slot:
        return "O"
    return f"I-{slot}" if continues else f"B-{slot}"


def _read_inline_examples(path: Path, encoding: str) -> list[tuple[int, str]]:
    """Return each sentence's line and its text, with the slots still in it."""
    lines = [(line, text.strip()) for line, text in iter_lines(path, encoding) if text.strip()]
    if suffix(path) in JSON_LINES:
        return [(line, _text_of_json_line(text, path, line)) for line, text in lines]
    if any(_RASA_SECTION.match(text) for _, text in lines):
        return list(_rasa_intent_examples(lines))
    return lines


def _text_of_json_line(text: str, path: Path, line: int) -> str:
    try:
        record = json.loads(text)
        value = record["annot_utt"] if "annot_utt" in record else record["text"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise error_at(path, line, "expected a JSON object with `annot_utt` or `text`.") from None
    return "" if value is None else require_text(path, line, str(value))


def _rasa_intent_examples(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the examples under each intent.

    Going line by line, and not through a YAML parser, serves Rasa's Markdown too and keeps the line numbers.
    """
    section = None
    for line, text in lines:
        if heading := _RASA_SECTION.match(text):
            section = heading[1]
        elif section == "intent" and text.startswith("- ") and not _YAML_FIELD.match(text):
            yield line, text.removeprefix("- ")


def _parse_inline(text: str, path: Path, line: int) -> Sentence:
    spans = _split_at_slots(text, path, line)
    words_between_slots = {word for span in spans if span.slot is None for word in _WORD.findall(span.text)}
    if words_between_slots & {"[", "]"}:
        raise error_at(path, line, "has a broken slot. Write [text](slot) or [slot : text].")

    words = []
    tags = []
    attached = []
    text_so_far = " "
    for span in spans:
        offset = len(text_so_far)
        text_so_far += span.text
        for index, word in enumerate(_WORD.finditer(span.text)):
            words.append(word[0])
            tags.append(_bio_tag(span.slot, continues=index > 0))
            attached.append(not text_so_far[offset + word.start() - 1].isspace())
    return Sentence(tuple(words), tuple(tags), tuple(attached))


def _split_at_slots(text: str, path: Path, line: int) -> list[_Span]:
    spans = []
    offset = 0
    for match in _INLINE_SLOT.finditer(text):
        text_before = text[offset : match.start()]
        slot_text = match["rasa_text"] or match["massive_text"]
        spans.append(_Span(text_before, None))
        spans.append(_Span(slot_text, _slot_name(match, path, line)))
        offset = match.end()
    spans.append(_Span(text[offset:], None))
    return spans


def _slot_name(match: re.Match[str], path: Path, line: int) -> str:
    try:
        name = match["rasa_slot"] or match["massive_slot"] or json.loads(match["rasa_json"])["entity"]
    except (ValueError, LookupError):
        name = None
    if name is None or not str(name).strip():
        raise error_at(path, line, 'has a slot with no name. Write [text](slot) or [text]{"entity": "slot"}.')
    return require_text(path, line, str(name).strip())
