"""Which style a file of labelled sentences is in."""

from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.file_names import JSON_LINES, YAML, suffix
from lexcurate.sources.formats.assistants.rasa_files import is_training_data
from lexcurate.sources.labelled.conll import Row, parse_conll, read_blocks
from lexcurate.sources.labelled.conll_columns import is_tag
from lexcurate.sources.labelled.inline import has_slot, read_inline
from lexcurate.sources.labelled.sentence import Sentence
from lexcurate.sources.limits import LONGEST_ENTRY
from lexcurate.sources.lines import read_start
from lexcurate.sources.read_report import ReadReport

MOST_WORDS = 100_000
"""In a sentence. A tagger is trained on whole sentences, so one without end would take any amount of time."""

_INLINE = {*JSON_LINES, *YAML, ".md"}
_CONLL = {".conll", ".conllu"}


def read_labelled(path: Path, encoding: str, report: ReadReport | None = None) -> list[Sentence]:
    """Return the sentences of a file in any style. The report counts in sentences."""
    report = report or ReadReport()
    report.note("labelled sentences")
    if suffix(path) in _INLINE or is_training_data(path, encoding):
        sentences = read_inline(path, encoding, report)
    else:
        blocks = list(read_blocks(path, encoding))
        is_conll = suffix(path) in _CONLL or _has_more_tags_than_slots(blocks)
        sentences = parse_conll(path, blocks, report) if is_conll else read_inline(path, encoding, report)
    _refuse_long_sentences(path, sentences)
    report.used += len(sentences)
    return sentences


def is_plain_text(path: Path, encoding: str) -> bool:
    """Return whether a .txt file starts with no tags and no slots, as one does that only the perplexity check reads."""
    try:
        lines = read_start(path, encoding) if suffix(path) == ".txt" else None
    except LexcurateError:
        return False
    if lines is None or any(map(has_slot, lines)):
        return False
    lines_with_tags = sum(any(map(is_tag, text.split())) for text in lines)
    return 4 * lines_with_tags < len(lines)


def _refuse_long_sentences(path: Path, sentences: list[Sentence]) -> None:
    for number, sentence in enumerate(sentences, 1):
        if len(sentence.words) > MOST_WORDS:
            problem = f"sentence {number:,} has more than the limit of {MOST_WORDS:,} words."
            raise error_at(path, None, f"{problem} Split it. In CoNLL, a blank line ends a sentence.")
        if max(map(len, sentence.words), default=0) > LONGEST_ENTRY:
            problem = f"sentence {number:,} has a word that is longer than the limit of {LONGEST_ENTRY:,} characters."
            raise error_at(path, None, f"{problem} Remove it.")


def _has_more_tags_than_slots(blocks: list[list[Row]]) -> bool:
    """Return whether at least as many lines have a tag at one end as have a slot marked in them."""
    rows = [row.cells for block in blocks for row in block]
    lines_with_tags = sum(is_tag(cells[0]) or is_tag(cells[-1]) for cells in rows)
    lines_with_slots = sum(has_slot(" ".join(cells)) for cells in rows)
    return lines_with_tags >= lines_with_slots
