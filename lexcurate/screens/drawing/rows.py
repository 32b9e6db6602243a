"""The entry table's heading, rows and cut line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lexcurate.screens.drawing.blocks import join_cells
from lexcurate.screens.drawing.spans import Line, Span, align, bar, clip, clip_line, end_direction, text_width, wrap

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.table.view import ViewSpec
    from lexcurate.screens.state.table.row_cache import Entry

GUTTER = 2
"""The cells at the left of a row: one for the cursor, and one for the mark."""
_GAP = 2
_NARROWEST_ENTRY = 18
"""Other columns are dropped to leave the entry this many cells."""
_FIRST_TO_GO = ("bin", "count", "leverage")
LEVERAGE_FROM = 82
"""The narrowest table that shows leverage without being asked to."""
_LONG_FIT_BAR_FROM = 96
_ASCENDING_SORTS = ("rank", "entry")
_DECISION_SYMBOLS: dict[str | None, Span] = {"accept": ("✓", "good"), "reject": ("✗", "bad")}


@dataclass(frozen=True)
class TableColumn:
    """A column of the entry table."""

    name: str
    width: int
    draw_cell: Callable[[Entry, int], Line]
    """Takes the entry and the column's width."""
    right: bool = False
    """Whether it aligns to the right."""


def choose_columns(width: int, total: int, *, with_leverage: bool) -> list[TableColumn]:
    """Return the columns for a list of `total` entries.

    The entry takes the room that is left. On a very small screen, the least needed columns give it theirs.
    """
    columns = [
        TableColumn("rank", max(len(f"{total:,}"), 5), _rank_cell, right=True),
        TableColumn("entry", 0, _entry_cell),
        TableColumn("fit", 13 if width >= _LONG_FIT_BAR_FROM else 10, _fit_cell),
        TableColumn("leverage", 9, _leverage_cell, right=True),
        TableColumn("count", 7, _count_cell, right=True),
        TableColumn("bin", 3, _bin_cell, right=True),
        TableColumn("decision", 10, _decision_cell),
    ]

    if not with_leverage:
        columns = _without(columns, "leverage")
    for name in _FIRST_TO_GO:
        if _spare_width(columns, width) < _NARROWEST_ENTRY:
            columns = _without(columns, name)

    entry_width = max(_spare_width(columns, width), 4)
    return [replace(column, width=entry_width) if column.name == "entry" else column for column in columns]


def column_at(columns: list[TableColumn], x: int) -> str:
    """Return the name of the column at a cell of the line. A gap belongs to the column before it."""
    end = GUTTER
    for column in columns:
        end += column.width + _GAP
        if x < end:
            return column.name
    return columns[-1].name


def heading_line(columns: list[TableColumn], spec: ViewSpec) -> Line:
    """Return the columns' names, with an arrow on the one that sorts the view."""
    in_order_of_queue = bool(spec.queue) and spec.sort == "rank"
    is_ascending = (spec.sort in _ASCENDING_SORTS) != spec.reverse
    arrow = "↑" if is_ascending else "↓"

    cells: list[Line] = []
    for column in columns:
        if column.name == spec.sort and not in_order_of_queue:
            cells.append([(column.name + arrow, "accent")])
        else:
            cells.append([(column.name, "heading")])
    return _table_line(" " * GUTTER, columns, cells)


def entry_line(columns: list[TableColumn], entry: Entry, is_current: bool, is_marked: bool) -> Line:
    cursor = "▌" if is_current else " "
    mark = "●" if is_marked else " "
    cells = [column.draw_cell(entry, column.width) for column in columns]
    return _table_line(cursor + mark, columns, cells)


def wrapped_reason(entry: Entry, width: int) -> list[str]:
    """Return the lines that an entry's reason takes under its row, in a table of this width."""
    reason = entry.reason or ""
    if entry.synonym_of is not None:  # The row has said whose alias this is.
        reason = reason.split(f" of “{entry.synonym_of}”. ", maxsplit=1)[-1]
    if text_width(reason) <= width - GUTTER:
        return [reason]
    return [text for [(text, _)] in wrap(reason, "muted", width - GUTTER)]


def reason_lines(columns: list[TableColumn], entry: Entry, is_current: bool, width: int, count: int) -> list[Line]:
    """Return `count` lines for under a queue's row. They start under the entry, or as much further left as need be."""
    texts = wrapped_reason(entry, width)
    under_entry = GUTTER + columns[0].width + _GAP
    margin = min(under_entry, width - max(map(text_width, texts)))
    gutter = ("▌" if is_current else " ").ljust(margin)

    texts += [""] * (count - len(texts))
    last = clip(" ".join(texts[count - 1 :]), width - margin)
    return [[(gutter, "accent"), (text, "muted")] for text in [*texts[: count - 1], last]]


def cut_line(kept: int, total: int, reverse: bool, width: int) -> Line:
    kept_side = "↓" if reverse else "↑"
    out_side = "↑" if reverse else "↓"
    label = f" cut: {kept_side} {kept:,} kept · {out_side} {total - kept:,} left out "
    return [(label.center(width, "═"), "cut")]


def stale_cut_line(width: int) -> Line:
    """Return the line for a cut that held rows have crossed."""
    return [(" the cut before re-ranking · o reorders ".center(width, "╌"), "doubt")]


def fit_role(fit: float) -> str:
    """Return the role that colours a fit, by the third of the scale that it is in."""
    if fit >= 2 / 3:
        return "good"
    return "doubt" if fit >= 1 / 3 else "bad"


def decision_symbol(decision: str | None) -> Span:
    """Return a tick or a cross, or an empty span for no decision."""
    return _DECISION_SYMBOLS.get(decision, ("", "plain"))


def decision_label(entry: Entry) -> Line:
    """Return the entry's decision in words, or nothing if it has none."""
    if entry.conflict:
        return [("! conflict", "doubt")]
    symbol, role = decision_symbol(entry.decision)
    return [(f"{symbol} {entry.decision}", role)] if symbol else []


def _without(columns: list[TableColumn], name: str) -> list[TableColumn]:
    return [column for column in columns if column.name != name]


def _spare_width(columns: list[TableColumn], width: int) -> int:
    gaps = _GAP * (len(columns) - 1)
    return width - GUTTER - gaps - sum(column.width for column in columns)


def _table_line(gutter: str, columns: list[TableColumn], cells: list[Line]) -> Line:
    fitted_cells = []
    for column, cell in zip(columns, cells, strict=True):
        spans = [(end_direction(text), role) for text, role in clip_line(cell, column.width)]
        fitted_cells.append(align(spans, column.width, right=column.right))
    return [(gutter, "accent"), *join_cells(fitted_cells, _GAP)]


def _rank_cell(entry: Entry, width: int) -> Line:
    return [(f"{entry.rank:,}", "muted")]


def _entry_cell(entry: Entry, width: int) -> Line:
    """Return the text, and after it any pending edit, an alias's entry, or symbols for synonyms and a note."""
    suffix = ""
    if entry.pending:
        suffix = clip(f" {entry.pending}", width * 2 // 3)
    elif entry.synonym_of is not None:
        suffix = clip(f" ≡ {entry.synonym_of}", max(width - text_width(entry.entry), width // 3))
    else:
        if entry.synonyms:
            suffix += " ≡"
        if entry.note:
            suffix += " ✎"

    role = "plain" if entry.kept and entry.decision != "reject" else "muted"
    return [(clip(entry.entry, width - text_width(suffix)), role), (suffix, "accent")]


def _fit_cell(entry: Entry, width: int) -> Line:
    figure = f"{entry.fit:.2f} "
    return [(figure, "plain"), *bar(entry.fit, width - len(figure), fit_role(entry.fit))]


def _leverage_cell(entry: Entry, width: int) -> Line:
    if entry.leverage is None:
        return [("–", "faint")]
    # A list's leverage adds up to at most 64, so in a long list each entry has very little.
    is_tiny = 0 < entry.leverage < 0.001
    figure = f"{entry.leverage:.1e}" if is_tiny else f"{entry.leverage:.4f}"
    return [(figure, "muted")]


def _count_cell(entry: Entry, width: int) -> Line:
    if not entry.count:
        return [("unseen", "faint")]
    figure = f"{entry.count:,}"
    if len(figure) > width:
        figure = f"{entry.count / 1e6:,.1f}M"
    return [(figure, "plain")]


def _bin_cell(entry: Entry, width: int) -> Line:
    if entry.bin is None:
        return [("out", "faint")]
    return [(str(entry.bin), "accent")]


def _decision_cell(entry: Entry, width: int) -> Line:
    return decision_label(entry)
