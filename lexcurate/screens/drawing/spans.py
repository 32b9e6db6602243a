"""Lines of text in spans, each with a role that the stylesheet colours. Widths are in terminal cells.

Users' text goes through `printable` before it is measured, and is never parsed as markup.
"""

import re
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells
from textual.content import Content

from lexcurate.core.display import printable

ROLES = ("plain", "muted", "faint", "strong", "heading", "accent", "match", "good", "doubt", "bad", "cut")

Span = tuple[str, str]
"""Some text, and its role."""
Line = list[Span]

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")
_LEFT_TO_RIGHT_MARK = "\u200e"
_WIDEST_CHARACTER = 2
_MOST_CHARACTERS_A_CELL = 4
"""A letter and its combining accents seldom come to more."""


def text_width(text: str) -> int:
    return cell_len(printable(text))


def line_width(line: Iterable[Span]) -> int:
    return sum(text_width(text) for text, _ in line)


def spaces(width: int) -> Span:
    return (" " * width, "plain")


def indent(lines: Iterable[Line], width: int) -> list[Line]:
    return [[spaces(width), *line] for line in lines]


def end_direction(text: str) -> str:
    """Return the text, closed off if it runs right to left, so that a terminal does not reorder what follows it."""
    return text + _LEFT_TO_RIGHT_MARK if _RIGHT_TO_LEFT.search(text) else text


def clip(text: str, width: int) -> str:
    """Return the text, with an ellipsis for its end if it is too wide."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""
    return Content(text).truncate(width, ellipsis=True).plain


def clip_left(text: str, width: int) -> str:
    """Return the text, with an ellipsis for its start if it is too wide. Rich and Textual clip only the end."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""

    text = text[-_MOST_CHARACTERS_A_CELL * width :]  # A log line can be huge.
    # Leave a cell for the ellipsis, and do not start with an accent whose letter has gone.
    while text and (cell_len(text) >= width or cell_len(text[0]) == 0):
        text = text[1:]
    return f"…{text}"


def pad(text: str, width: int) -> str:
    """Return the text at exactly this width, clipped or with spaces after it."""
    text = end_direction(clip(text, width))
    return text + " " * (width - cell_len(text))


def clip_line(line: Line, width: int) -> Line:
    """Return the line with each span clipped to the room that those before it leave."""
    clipped_line: Line = []
    room = width
    for text, role in line:
        clipped_text = clip(text, room)
        clipped_line.append((clipped_text, role))
        room -= cell_len(clipped_text)
    return clipped_line


def align(line: Line, width: int, *, right: bool = False) -> Line:
    """Return a line that is no wider than `width`, filled out with spaces after it, or before it if `right`."""
    padding = spaces(width - line_width(line))
    return [padding, *line] if right else [*line, padding]


def spread(left: Line, right: Line, width: int) -> Line:
    """Return one line with a part at each edge. The left part gives way."""
    room = width - line_width(right)
    return [*align(clip_line(left, room - 1), room), *right]


def wrap(text: str, role: str, width: int) -> list[Line]:
    """Return a paragraph as lines. A run of spaces becomes one, and a word wider than a line is broken.

    This stands in for Textual's `Content.wrap`, which took 111 µs against 92 µs for a paragraph of four log lines. That
    also breaks at a no-break space, and can leave a blank line after a broken word, such as a long path in a notice.
    """
    lines = [""]
    for word in printable(text).split(" "):
        for piece in chop_cells(word, max(width, _WIDEST_CHARACTER)):
            if not lines[-1]:
                lines[-1] = piece
            elif cell_len(lines[-1]) + 1 + cell_len(piece) <= width:
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
    return [[(line, role)] for line in lines]


def bar(share: float, width: int, role: str) -> Line:
    """Return a bar that is filled to a share from 0 to 1. Its two parts differ in weight as well as in colour."""
    filled = round(min(max(share, 0), 1) * width)
    return [("━" * filled, role), ("─" * (width - filled), "faint")]
