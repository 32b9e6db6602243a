"""The main screen's parts while the table has unranked rows."""

from lexcurate.core.display import counted
from lexcurate.screens.drawing.spans import Line, clip, pad, spread, wrap
from lexcurate.screens.state.table.unranked_rows import UnrankedRows

SEARCH_HELP = 'text  "literal"  /regex/  (filters such as fit<0.3 wait for the ranking)'
_NUMBER_WIDTH = 10
"""Fixed, so that the entries do not shift as the count grows."""
_LONGEST_IN_PANE = 1000
"""In characters."""


def heading_line(width: int) -> Line:
    names = [(f"  {'row':>{_NUMBER_WIDTH}}  entry", "heading")]
    return spread(names, [("in file order, not ranked ", "doubt")], width)


def row_line(rows: UnrankedRows, position: int, width: int) -> Line:
    row = rows.row_at(position)
    if row is None:
        return [("  …", "faint")]
    index, entry = row
    gutter = "▌ " if position == rows.cursor else "  "
    number = f"{index + 1:>{_NUMBER_WIDTH},}  "
    return [(gutter, "accent"), (number, "muted"), (pad(entry, max(width - len(gutter + number), 0)), "plain")]


def why_empty(rows: UnrankedRows) -> str:
    assert rows.page
    if rows.page.failure:
        return "This list could not be read."
    if not rows.page.is_complete:
        return "Searching…" if rows.view.search.strip() else "Reading the list…"
    if rows.view.search.strip():
        return f"No entry here matches “{rows.view.search}”. Press esc to see them all."
    return "This list is empty."


def title_figures(rows: UnrankedRows) -> str:
    """Return that the list is not ranked, and how much of it the table covers."""
    assert rows.page
    so_far = "" if rows.page.is_complete else " so far"
    return f"not ranked yet · {counted(rows.page.rows_searched, 'row')}{so_far} "


def position(rows: UnrankedRows) -> Line:
    """Return where in the view the cursor is. A plus sign follows a count that is not the last."""
    assert rows.page
    if not rows.page.total:
        return []
    more = "" if rows.page.is_complete else "+"
    return [(f"{rows.cursor + 1:,} of {rows.page.total:,}{more} ", "muted")]


def notice_line(rows: UnrankedRows, width: int) -> Line:
    if rows.was_refused:
        return [(clip(" ! That key did nothing: it needs the ranking. You can scroll and search.", width), "doubt")]
    return [(clip(" Scroll and search now. Deciding (a, r) and the queues wait for the ranking.", width), "muted")]


def evidence_lines(rows: UnrankedRows, width: int) -> list[Line]:
    """Return the entry at the cursor, which its row may have had to cut short."""
    entry = rows.current_entry
    if entry is None:
        return []
    name = wrap(clip(entry, _LONGEST_IN_PANE), "strong", width - 1)
    return [*name, [], *wrap("Its evidence comes with the ranking.", "muted", width - 1)]
