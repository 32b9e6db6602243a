"""Blocks of lines, and ways to arrange them on a page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from lexcurate.screens.drawing.spans import Line, align, clip_line, line_width, spaces, wrap

Block = Callable[[int], list[Line]]
"""A function that draws something at a width."""

_COLUMN_GAP = 2
BLOCK_GAP = 4
"""The cells between blocks that stand side by side."""


@dataclass(frozen=True)
class Column:
    """A column of a `table`."""

    heading: str
    figures: bool = False
    """Figures align to the right, and are never cut short."""


def table(columns: Sequence[Column], body: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """Return a table that fills the width. The first column takes what is spare, and the widest text gives way.

    `body` has a cell for each column on each line. This stands in for `rich.table.Table`, which took 5.8 ms against
    0.4 ms for ten lines of four columns. The overview draws its table again whenever an arrow key is pressed.
    """
    headings: list[Line] = [[(column.heading, "muted")] for column in columns]
    grid = [headings, *body]
    natural_widths = [max(map(line_width, column_cells)) for column_cells in zip(*grid, strict=True)]
    widths = _fit_widths(natural_widths, columns, width - _COLUMN_GAP * (len(columns) - 1))

    lines = []
    for cells in grid:
        fitted_cells = [
            _fit_cell(cell, column_width, right=column.figures)
            for cell, column_width, column in zip(cells, widths, columns, strict=True)
        ]
        lines.append(join_cells(fitted_cells, _COLUMN_GAP))
    return lines


def join_cells(cells: Iterable[Line], gap: int) -> Line:
    """Return the cells as one line, with `gap` spaces between them."""
    line: Line = []
    for index, cell in enumerate(cells):
        if index:
            line.append(spaces(gap))
        line += cell
    return line


def section_heading(title: str, width: int) -> Line:
    """Return a title with a rule to the edge."""
    heading = clip_line([(f"{title} ", "heading")], width)
    return [*heading, ("─" * (width - line_width(heading)), "faint")]


def section(title: str, body: Block) -> Block:
    return lambda width: [section_heading(title, width), *body(width)]


def stack(*blocks: Block) -> Block:
    """Return the blocks one under another, with a blank line between them. An empty block takes no room."""

    def draw(width: int) -> list[Line]:
        lines: list[Line] = []
        for block in blocks:
            block_lines = block(width)
            if lines and block_lines:
                lines.append([])
            lines += block_lines
        return lines

    return draw


def side_by_side(*blocks: Block, narrowest: int) -> Block:
    """Return the blocks in equal columns, or stacked if those would be narrower than `narrowest`."""

    def draw(width: int) -> list[Line]:
        column_width = (width - BLOCK_GAP * (len(blocks) - 1)) // len(blocks)
        if column_width < narrowest:
            return stack(*blocks)(width)

        columns = [block(column_width) for block in blocks]
        blank: Line = []
        lines = []
        for cells in zip_longest(*columns, fillvalue=blank):
            fitted_cells = [_fit_cell(cell, column_width) for cell in cells]
            lines.append(join_cells(fitted_cells, BLOCK_GAP))
        return lines

    return draw


def hang(symbol: str, role: str, lines: Iterable[Line]) -> list[Line]:
    """Return the lines indented, with a symbol in the margin of the first."""
    hanging = []
    for index, line in enumerate(lines):
        margin = " " * len(symbol) if index else symbol
        hanging.append([(f"{margin} ", role), *line])
    return hanging


def notice(symbol: str, role: str, text: str, width: int) -> list[Line]:
    """Return a paragraph that hangs from a symbol."""
    return hang(symbol, role, wrap(text, role, width - len(symbol) - 1))


def warning_notices(warnings: Iterable[str], width: int) -> list[Line]:
    return [line for warning in warnings for line in notice("!", "doubt", warning, width)]


def _fit_widths(natural_widths: list[int], columns: Sequence[Column], room: int) -> list[int]:
    widths = [min(width, max(room, 0)) for width in natural_widths]
    text_columns = [index for index, column in enumerate(columns) if not column.figures]
    while sum(widths) > room and any(widths[index] for index in text_columns):
        widest = max(text_columns, key=lambda index: widths[index])
        widths[widest] -= 1

    widths[0] += max(room - sum(widths), 0)
    return widths


def _fit_cell(cell: Line, width: int, *, right: bool = False) -> Line:
    return align(clip_line(cell, width), width, right=right)
