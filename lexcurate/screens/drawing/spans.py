"""Text in spans, each with a role that the stylesheet colours. Widths are in terminal cells."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size

from lexcurate.core.display import printable

ROLES = ("plain", "muted", "faint", "strong", "heading", "accent", "match", "good", "doubt", "bad", "cut")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")

Span = tuple[str, str]
Line = list[Span]


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(printable(text)) for text, _ in line)


def fenced(text: str) -> str:
    """A terminal that reorders right-to-left text would take the figures after it along, but for this mark."""
    return f"{text}\u200e" if _RIGHT_TO_LEFT.search(text) else text


def clipped(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…" * (width > 0)


def clipped_left(text: str, width: int) -> str:
    text = printable(text)
    if cell_len(text) <= width:
        return text
    text = text[-4 * width :] if width > 0 else ""  # A cell seldom takes more characters, and a line can be huge.
    while text and (cell_len(text) >= width or not cell_len(text[0])):
        text = text[1:]
    return "…" * (width > 0) + text


def padded(text: str, width: int) -> str:
    text = fenced(clipped(text, max(width, 0)))
    return text + " " * (width - cell_len(text))


def clipped_line(line: Line, width: int) -> Line:
    fitted: Line = []
    for text, role in line:
        fitted.append((clipped(text, max(width - width_of(fitted), 0)), role))
    return fitted


def spread(left: Line, right: Line, width: int) -> Line:
    """One line with a part at each edge. The left gives way."""
    left = clipped_line(left, width - width_of(right) - 1)
    return [*left, (" " * (width - width_of(left) - width_of(right)), "plain"), *right]


def wrapped(text: str, role: str, width: int) -> list[Line]:
    lines = [""]
    for word in printable(text).split(" "):
        for piece in chop_cells(word, max(width, 2)):
            if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(piece) > width:
                lines.append("")
            lines[-1] += f" {piece}" if lines[-1] else piece
    return [[(line, role)] for line in lines]


def bar(share: float, width: int, role: str) -> Line:
    """The two parts differ in weight as well as colour."""
    filled = round(min(max(share, 0), 1) * width)
    return [("━" * filled, role), ("─" * (width - filled), "faint")]
