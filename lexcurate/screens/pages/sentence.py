"""Try the lexicon on a sentence."""

import asyncio
import re
from functools import partial
from itertools import pairwise

from rich.cells import cell_len

from lexcurate.core.display import printable
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.sentence import Hit, try_sentence
from lexcurate.screens.drawing.spans import Line, wrapped
from lexcurate.screens.pages.query_page import FindingScreen, Found

_GROUPS = {"match": "Matches", "nested": "Kept, but inside a longer match", "out": "Would match, but out"}


class SentenceScreen(FindingScreen):
    HEADING = "Try a sentence"
    PLACEHOLDER = "Type something that a user might say"

    async def work_out(self, selection: Selection, question: str) -> Found:
        if not question.strip():
            return Found(question, partial(wrapped, "What the lexicon matches is shown as you type.", "muted"))
        hits = await asyncio.to_thread(try_sentence, selection, question)
        groups = {
            title: list(dict.fromkeys(hit.finding for hit in hits if hit.outcome == outcome))
            for outcome, title in _GROUPS.items()
        }
        return Found(question, partial(_sentence, question, [hit for hit in hits if hit.outcome == "match"]), groups)


def _sentence(text: str, matches: list[Hit], width: int) -> list[Line]:
    lines = _folded(_marked(printable(text), matches), width)
    return lines if matches else [*lines, [], [("The lexicon matches nothing in it.", "muted")]]


def _marked(text: str, matches: list[Hit]) -> Line:
    """Brackets part one match from the next, and show it without colour."""
    starts, ends = {hit.start for hit in matches}, {hit.end for hit in matches}
    edges = sorted({0, len(text), *starts, *ends})
    line: Line = []
    for start, end in pairwise(edges):
        role = "match" if any(hit.start <= start < hit.end for hit in matches) else "plain"
        line += [("[" * (start in starts), "muted"), (text[start:end], role), ("]" * (end in ends), "muted")]
    return line


def _folded(line: Line, width: int) -> list[Line]:
    lines: list[Line] = [[]]
    used = 0
    for text, role in line:
        for word in re.findall(r"\s|\S+", text):
            for piece in [word] if cell_len(word) <= width else word:
                if used + cell_len(piece) > width:
                    lines.append([])
                    used = 0
                lines[-1].append((piece, role))
                used += cell_len(piece)
    return lines
