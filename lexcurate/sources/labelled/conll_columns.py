"""Which columns of a CoNLL file are the words and the tags.

CoNLL-2003   word, part of speech, chunk, tag
MIT          tag, word
GermEval     index, word, tag, nested tag
UNER         index, word, tag, and two more
CoNLL-U      index, word, and eight more, of which the last holds the tag, as in name=B-city|SpaceAfter=No
WikiANN      en:word, tag
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lexcurate.sources.read_report import ReadReport

_TAG = re.compile(r"O|[BIESLUM][-_]\S.*")
"""A tag in any of the schemes IOB1, BIO, IOE, BIOES, BILOU and BMES."""
_INDEX = re.compile(r"(?:0|[1-9][0-9]*)(?:[-.][0-9]+)?")
_CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"}
_CONLLU_WIDTH = 10
_TAG_IN_CONLLU = re.compile(r"(?:^|\|)(?i:name|ner?|entity)=([^|]+)")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*:(?=.)")

Cells = Sequence[str]


@dataclass(frozen=True)
class Columns:
    """How to take a word and its tag from a row. An index of -1 is the last cell, however many a row has."""

    word: int = 0
    tag: int = -1
    is_conllu: bool = False
    has_numbered_words: bool = False
    language: str = ""
    """What every word starts with."""

    @cached_property
    def fewest_cells(self) -> int:
        return max(self.word + 1, self.tag, 1) + 1

    def is_word(self, cells: Cells) -> bool:
        """Return False for CoNLL-U's rows 1-2 and 1.1, which stand for a contraction and for a word left unsaid."""
        return not self.has_numbered_words or cells[0].isdecimal()

    def word_of(self, cells: Cells) -> str:
        return cells[self.word].removeprefix(self.language)

    def tag_of(self, cells: Cells) -> str:
        if not self.is_conllu:
            return cells[self.tag]
        found = _TAG_IN_CONLLU.search(cells[-1])
        return found[1] if found else "O"


def is_tag(cell: str) -> bool:
    return _TAG.fullmatch(cell) is not None


def find_columns(all_rows: Sequence[Cells], report: ReadReport) -> Columns:
    """Return the columns, as the rows of the commonest width show them."""
    if not all_rows:
        return Columns()
    [(width, _)] = Counter(map(len, all_rows)).most_common(1)
    columns = list(zip(*(cells for cells in all_rows if len(cells) == width), strict=True))
    tag_counts = [sum(count for cell, count in Counter(column).items() if is_tag(cell)) for column in columns]
    has_tags = [2 * count > len(columns[0]) for count in tag_counts]
    if has_tags[0] and tag_counts[0] > tag_counts[-1]:
        return Columns(word=-1, tag=0)

    word = 0
    while word < width - 2 and all(map(_INDEX.fullmatch, columns[word])) and not has_tags[word + 1]:
        word += 1
    is_numbered = word == 1 and "1" in columns[0] and all(_INDEX.fullmatch(cells[0]) for cells in all_rows)
    with_tags = [index for index in range(word + 1, width) if has_tags[index]]
    if not with_tags and word == 1 and width == _CONLLU_WIDTH:
        return Columns(word, is_conllu=True, has_numbered_words=is_numbered)

    tag = _choose_tags(columns, with_tags, report) if len(with_tags) > 1 else max(with_tags, default=width - 1)
    language = _language_of(columns[word])
    return Columns(word, -1 if tag == width - 1 else tag, has_numbered_words=is_numbered, language=language)


def _choose_tags(columns: Sequence[Cells], candidates: list[int], report: ReadReport) -> int:
    """Return the last column of tags, or the one that it is nested in. A column of chunks is the last resort."""
    labels = {index: {tag[2:] for tag in columns[index] if is_tag(tag) and tag != "O"} for index in candidates}
    of_names = [index for index in candidates if not labels[index] or not labels[index] <= _CHUNKS] or candidates
    if not any(labels[index] for index in of_names):
        return of_names[-1]

    tagged_rows = {index: {row for row, tag in enumerate(columns[index]) if tag != "O"} for index in of_names}
    chosen = of_names[-1]
    for index in reversed(of_names[:-1]):
        if tagged_rows[chosen] < tagged_rows[index] or _is_nested_but_for_slips(
            tagged_rows[chosen], tagged_rows[index]
        ):
            chosen = index
    if unused := [str(index + 1) for index in of_names if index != chosen and labels[index]]:
        report.warn(f"has unused tags in column {' and '.join(unused)}. Only those in column {chosen + 1} are read.")
    return chosen


def _is_nested_but_for_slips(inner: set[int], outer: set[int]) -> bool:
    """Return whether a column is much sparser than another, and nearly all within it. Large corpora have mistakes."""
    return 2 * len(inner) < len(outer) and 10 * len(inner - outer) < len(inner)


def _language_of(words: Cells) -> str:
    found = _LANGUAGE.match(words[0])
    is_shared = found and len(set(words)) > 1 and all(word.startswith(found[0]) for word in words)
    return found[0] if found and is_shared else ""
