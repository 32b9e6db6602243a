"""The page that tries the lexicon on a sentence."""

import asyncio
import re
from functools import partial
from itertools import pairwise

from lexcurate.core.display import printable
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.sentence import Hit, try_sentence
from lexcurate.screens.drawing.spans import Line, text_width, wrap
from lexcurate.screens.pages.query_page import Findings, FindingsPage

_GROUP_TITLES = {"match": "Matches", "nested": "Kept, but inside a longer match", "out": "Would match, but out"}
"""By the outcome of a hit."""
_SPACE_OR_WORD = re.compile(r"\s|\S+")


class SentencePage(FindingsPage):
    """Shows the sentence with its matches in brackets, and under it every entry that occurs in it."""

    HEADING = "Try a sentence"
    PLACEHOLDER = "Type something that a user might say"

    async def work_out(self, selection: Selection, question: str) -> Findings:
        if not question.strip():
            return Findings(question, partial(wrap, "What the lexicon matches is shown as you type.", "muted"))
        hits = await asyncio.to_thread(try_sentence, selection, question)

        groups = {}
        for outcome, title in _GROUP_TITLES.items():
            distinct_findings = dict.fromkeys(hit.finding for hit in hits if hit.outcome == outcome)
            groups[title] = list(distinct_findings)
        matches = [hit for hit in hits if hit.outcome == "match"]
        return Findings(question, partial(_sentence_lines, question, matches), groups)


def _sentence_lines(text: str, matches: list[Hit], width: int) -> list[Line]:
    lines = _break_into_lines(_bracket_matches(printable(text), matches), width)
    if not matches:
        lines += [[], [("The lexicon matches nothing in it.", "muted")]]
    return lines


def _bracket_matches(text: str, matches: list[Hit]) -> Line:
    """Return the text with brackets, which part one match from the next and show a match without colour."""
    starts = {match.start for match in matches}
    ends = {match.end for match in matches}
    offsets = sorted({0, len(text), *starts, *ends})

    line: Line = []
    for start, end in pairwise(offsets):
        is_in_match = any(match.start <= start < match.end for match in matches)
        if start in starts:
            line.append(("[", "muted"))
        line.append((text[start:end], "match" if is_in_match else "plain"))
        if end in ends:
            line.append(("]", "muted"))
    return line


def _break_into_lines(line: Line, width: int) -> list[Line]:
    """Return the line broken between words, or inside a word that is wider than the page.

    Textual's `Content.wrap` drops the spaces at a break. This keeps every character, as the user typed them.
    """
    lines: list[Line] = [[]]
    room = width
    for text, role in line:
        for piece in _unbreakable_pieces(text, width):
            if text_width(piece) > room:
                lines.append([])
                room = width
            lines[-1].append((piece, role))
            room -= text_width(piece)
    return lines


def _unbreakable_pieces(text: str, width: int) -> list[str]:
    pieces = []
    for word in _SPACE_OR_WORD.findall(text):
        if text_width(word) <= width:
            pieces.append(word)
        else:
            pieces += list(word)
    return pieces
