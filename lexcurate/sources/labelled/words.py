"""How a sentence with its slots marked is cut into words.

The cuts depend on the text alone. If they followed the slots, a tagger would be told where each starts and ends.
"""

import bisect

import regex

from lexcurate.sources.formats.markup import MarkedText, Slot
from lexcurate.sources.labelled.sentence import Sentence, bio_tag
from lexcurate.sources.read_report import ReadReport
from lexcurate.text.characters import SPACELESS_SCRIPTS

_JOINERS = r"\u00ad\u200c\u200d"
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}\p{{M}}{_JOINERS}_'’+#$\-]--[{SPACELESS_SCRIPTS}]]+|\S\p{{M}}*", regex.VERSION1
)
"""A run of letters with their marks, or else one character. So a script without spaces is cut by character."""
_SPACES = regex.compile(r"\s+")
_SHARED_WORD = "has slots that overlap or share a word. A word has one tag, that of its outermost or first slot."


def cut_into_words(marked: MarkedText, report: ReadReport) -> Sentence:
    """Return the sentence, in which a slot takes in the whole of each word that it touches."""
    words = list(_WORD.finditer(marked.text))
    starts = [word.start() for word in words]
    ends = [word.end() for word in words]

    tags = ["O"] * len(words)
    tagged_up_to = 0
    slots: list[Slot] = []
    for slot in marked.slots:
        if not marked.text[slot.start : slot.end].strip():
            continue
        if slots and slot.start < slots[-1].end:
            if slot[:3] != slots[-1][:3]:  # Rasa repeats a slot to give it several roles.
                report.warn(_SHARED_WORD)
            continue
        slots.append(slot)

        first = bisect.bisect_right(ends, slot.start)
        end = bisect.bisect_left(starts, slot.end)
        if first < tagged_up_to:
            report.warn(_SHARED_WORD)
            first = tagged_up_to
        for index in range(first, end):
            tags[index] = bio_tag(slot.label, continues=index > first)
        tagged_up_to = max(tagged_up_to, end)
    return Sentence(tuple(word[0] for word in words), tuple(tags), _with_single_spaces(marked.text, slots))


def _with_single_spaces(text: str, slots: list[Slot]) -> MarkedText:
    """Return the text with one space for each run of them, and none at its ends or at those of a slot."""
    tidy = ""
    moved = []
    offset = 0
    for slot in slots:
        span = text[slot.start : slot.end]
        start = slot.end - len(span.lstrip())
        end = slot.start + len(span.rstrip())
        before = _SPACES.sub(" ", text[offset:start])
        tidy += before if tidy else before.lstrip()
        name = _SPACES.sub(" ", text[start:end])
        moved.append(Slot(len(tidy), len(tidy) + len(name), slot.label))
        tidy += name
        offset = end
    return MarkedText((tidy + _SPACES.sub(" ", text[offset:])).strip(), moved)
