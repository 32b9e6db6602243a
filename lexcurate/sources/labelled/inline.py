"""Sentences with their slots marked in them: as plain lines, as JSON Lines, or in Rasa's training data."""

import json
import re
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.file_names import JSON_LINES, YAML, suffix
from lexcurate.sources.formats.assistants.mindmeld import query_of
from lexcurate.sources.formats.assistants.rasa_files import Example, read_training_data
from lexcurate.sources.formats.base import require_text
from lexcurate.sources.formats.markup import (
    MINDMELD_SLOT,
    RASA_OR_MASSIVE_SLOT,
    MarkedText,
    parse_brackets,
    parse_mindmeld,
)
from lexcurate.sources.labelled.sentence import Sentence
from lexcurate.sources.labelled.words import cut_into_words
from lexcurate.sources.lines import iter_lines
from lexcurate.sources.read_report import ReadReport

_RASA_SECTION = re.compile(
    r"(?:-\s*|##+\s*)(?:intent|synonym|regex|lookup|rule|story)\s*:|(?:responses|rules|stories):"
)
_NO_NAME = 'has a slot with no name, or one that is outside its text. Write [text](slot) or [text]{"entity": "slot"}.'


def has_slot(text: str) -> bool:
    return bool(RASA_OR_MASSIVE_SLOT.search(text) or MINDMELD_SLOT.search(text))


def read_inline(path: Path, encoding: str, report: ReadReport) -> list[Sentence]:
    """Return the sentences that have any words."""
    examples = _read_examples(path, encoding, report)
    report.read += len(examples)
    texts = [example for _, example in examples if isinstance(example, str)]
    # Brackets decide, since Rasa's text may have {this|that} in it, and a query of MindMeld's cannot have Rasa's slots.
    has_brackets = any(RASA_OR_MASSIVE_SLOT.search(text) and not parse_mindmeld(text) for text in texts)
    is_mindmeld = not has_brackets and any(map(MINDMELD_SLOT.search, texts))

    sentences = []
    for line, example in examples:
        marked = _parse(example, is_mindmeld)
        if marked is None:
            advice = "Write {text|slot}." if is_mindmeld else "Write [text](slot) or [slot : text]."
            raise _error_in(path, encoding, (line, example), f"has a broken slot. {advice}")
        if not all(slot.label for slot in marked.slots):
            raise _error_in(path, encoding, (line, example), _NO_NAME)
        sentences.append(cut_into_words(marked, report))
    return [sentence for sentence in sentences if sentence.words]


def _read_examples(path: Path, encoding: str, report: ReadReport) -> list[Example]:
    if suffix(path) != ".json":
        lines = [(line, text.strip()) for line, text in iter_lines(path, encoding) if text.strip()]
        if suffix(path) in JSON_LINES:
            return [(line, _text_of_json_line(text, path, line)) for line, text in lines]
        is_rasa = any(
            _RASA_SECTION.match(text) or (suffix(path) in YAML and text.startswith("nlu:")) for _, text in lines
        )
        if not is_rasa:
            return list(lines)

    data = read_training_data(path, encoding)
    report.note("the examples under Rasa's intents")
    report.read += sum(map(len, data.tables.values())) + data.unknown_blocks
    return data.examples


def _text_of_json_line(text: str, path: Path, line: int) -> str:
    try:
        record = json.loads(text)
        value = record["annot_utt"] if "annot_utt" in record else record["text"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise error_at(path, line, "expected a JSON object with `annot_utt` or `text`.") from None
    return "" if value is None else require_text(path, line, str(value))


def _parse(example: str | MarkedText, is_mindmeld: bool) -> MarkedText | None:
    """Return None for a sentence whose markup is broken."""
    if not isinstance(example, str):
        return example
    if is_mindmeld:
        return parse_mindmeld(query_of(example) or "")
    marked = parse_brackets(example, RASA_OR_MASSIVE_SLOT)
    return None if "[" in marked.text or "]" in marked.text else marked


def _error_in(path: Path, encoding: str, example: Example, problem: str) -> LexcurateError:
    """Return an error at an example's line. A document's parser does not keep that, so it is looked for."""
    line, content = example
    if line:
        return error_at(path, line, problem)
    text = content if isinstance(content, str) else content.text
    if suffix(path) != ".json":
        line = next((number for number, written in iter_lines(path, encoding) if written.rstrip().endswith(text)), None)
    return error_at(path, line, problem if line else f"the example {text[:60]!r} {problem}")
