"""Blocks of lines, and ways to arrange them on a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from lexcurate.screens.drawing.spans import Line, clipped_line, width_of, wrapped

Block = Callable[[int], list[Line]]
"""Draws itself at a width."""

_COLUMN_GAP = 2
_BLOCK_GAP = 4


@dataclass(frozen=True)
class Column:
    heading: str
    figures: bool = False
    """Figures align to the right, and are never cut short."""


def table(columns: Sequence[Column], rows: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """It fills the width: the first column takes what is spare, and the widest text gives way."""
    cells = [[[(column.heading, "muted")] for column in columns], *rows]
    widths = [max(width_of(row[n]) for row in cells) for n in range(len(columns))]
    widths = _fitted(widths, columns, width - _COLUMN_GAP * (len(columns) - 1))
    return [_joined([_aligned(*each) for each in zip(row, widths, columns, strict=True)], _COLUMN_GAP) for row in cells]


def section(title: str, body: Block) -> Block:
    return lambda width: [clipped_line([(f"{title} ", "heading")], width) + _rule(title, width), *body(width)]


def stacked(*blocks: Block) -> Block:
    """A blank line parts them, and an empty block takes no room."""
    return lambda width: [line for block in blocks if (lines := block(width)) for line in [[], *lines]][1:]


def side_by_side(*blocks: Block, least: int) -> Block:
    """In equal columns, or stacked if those would be narrower than `least`."""

    def draw(width: int) -> list[Line]:
        each = (width - _BLOCK_GAP * (len(blocks) - 1)) // len(blocks)
        if each < least:
            return stacked(*blocks)(width)
        blank: Line = []
        rows = zip_longest(*(block(each) for block in blocks), fillvalue=blank)
        return [_joined([_aligned(part, each, Column("")) for part in row], _BLOCK_GAP) for row in rows]

    return draw


def marked(mark: str, role: str, text: str, width: int) -> list[Line]:
    """A paragraph that hangs from a mark."""
    lines = wrapped(text, role, width - len(mark) - 1)
    return [[(f"{' ' * len(mark) if n else mark} ", role), *line] for n, line in enumerate(lines)]


def _rule(title: str, width: int) -> Line:
    return [("─" * (width - width_of([(title, "")]) - 1), "faint")]


def _fitted(widths: list[int], columns: Sequence[Column], room: int) -> list[int]:
    widths = [min(each, max(room, 0)) for each in widths]
    texts = [n for n, column in enumerate(columns) if not column.figures]
    while sum(widths) > room and any(widths[n] for n in texts):
        widths[max(texts, key=widths.__getitem__)] -= 1
    widths[0] += max(room - sum(widths), 0)
    return widths


def _aligned(cell: Line, width: int, column: Column) -> Line:
    cell = cell if width_of(cell) <= width else clipped_line(cell, width)
    space = (" " * (width - width_of(cell)), "plain")
    return [space, *cell] if column.figures else [*cell, space]


def _joined(parts: list[Line], gap: int) -> Line:
    return [span for part in parts for span in [(" " * gap, "plain"), *part]][1:]
