"""The table's heading, rows and cut line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lexcurate.screens.drawing.spans import Line, bar, clipped, clipped_line, fenced, width_of

if TYPE_CHECKING:
    from lexcurate.review.table.view import ViewSpec
    from lexcurate.screens.state.row_cache import Entry

MARKS = {"accept": ("✓", "good"), "reject": ("✗", "bad")}
_GAP = "  "
GUTTER = 2
_REASONS_FROM = 82
_NARROWEST_ENTRY = 18
_RISING = ("rank", "entry")


@dataclass(frozen=True)
class Column:
    name: str
    width: int
    cell: Callable[[Entry, int], Line]
    right: bool = False


def fit_role(fit: float) -> str:
    return "good" if fit >= 2 / 3 else "doubt" if fit >= 1 / 3 else "bad"


def decision_of(entry: Entry) -> Line:
    if entry.conflict:
        return [("! conflict", "doubt")]
    mark, role = MARKS.get(entry.decision or "", ("", "plain"))
    return [(f"{mark} {entry.decision}", role)] if mark else []


def _entry(entry: Entry, width: int) -> Line:
    marks = " ≡" * bool(entry.synonyms) + " ✎" * bool(entry.note)
    after = [(clipped(f" {entry.pending}", width * 2 // 3) if entry.pending else marks, "accent")]
    role = "plain" if entry.kept and entry.decision != "reject" else "muted"
    return [(clipped(entry.entry, width - width_of(after)), role), *after]


def _fit(entry: Entry, width: int) -> Line:
    return [(f"{entry.fit:.2f} ", "plain"), *bar(entry.fit, width - 5, fit_role(entry.fit))]


def _leverage(entry: Entry, width: int) -> Line:
    if entry.leverage is None:
        return [("–", "faint")]
    # A list's leverage adds up to at most 64, so in a long one each entry has very little.
    return [(f"{entry.leverage:{'.1e' if 0 < entry.leverage < 0.001 else '.4f'}}", "muted")]


def _count(entry: Entry, width: int) -> Line:
    if not entry.count:
        return [("unseen", "faint")]
    exact = f"{entry.count:,}"
    return [(exact if len(exact) <= width else f"{entry.count / 1e6:,.1f}M", "plain")]


def _bin(entry: Entry, width: int) -> Line:
    return [("out", "faint") if entry.bin is None else (str(entry.bin), "accent")]


def columns(width: int, total: int, in_queue: bool = False) -> list[Column]:
    """The entry takes the room that is left. On a very small screen, the least needed columns give it theirs."""
    chosen = [
        Column("rank", max(len(f"{total:,}"), 5), lambda entry, _: [(f"{entry.rank:,}", "muted")], right=True),
        Column("entry", 0, _entry),
        Column("fit", 13 if width >= 96 else 10, _fit),
        Column("leverage", 9, _leverage, right=True),
        Column("count", 7, _count, right=True),
        Column("bin", 3, _bin, right=True),
        Column("decision", 10, lambda entry, _: decision_of(entry)),
    ]

    def spare() -> int:
        return width - GUTTER - sum(column.width for column in chosen) - len(_GAP) * (len(chosen) - 1)

    if in_queue and width >= _REASONS_FROM:
        chosen = [column for column in chosen if column.name not in ("leverage", "bin")]
        room = spare() - len(_GAP)
        reason = room - max(room * 3 // 5, _NARROWEST_ENTRY)
        chosen.append(Column("reason", reason, lambda entry, _: [(entry.reason or "", "muted")]))
    for name in ("leverage", "bin", "count"):
        if spare() < _NARROWEST_ENTRY:
            chosen = [column for column in chosen if column.name != name]
    return [replace(column, width=max(spare(), 4)) if column.name == "entry" else column for column in chosen]


def column_at(layout: list[Column], x: int) -> str:
    x -= GUTTER
    for column in layout:
        if (x := x - column.width - len(_GAP)) < 0:
            return column.name
    return layout[-1].name


def heading(layout: list[Column], spec: ViewSpec) -> Line:
    def title(column: Column) -> Line:
        if column.name != spec.sort or (spec.queue and spec.sort == "rank"):
            return [(column.name, "heading")]
        return [(column.name + ("↑" if (spec.sort in _RISING) != spec.reverse else "↓"), "accent")]

    return _joined(" " * GUTTER, layout, title)


def row(layout: list[Column], entry: Entry, is_current: bool, is_selected: bool = False) -> Line:
    gutter = ("▌" if is_current else " ") + ("●" if is_selected else " ")
    return _joined(gutter, layout, lambda column: column.cell(entry, column.width))


def cut_line(kept: int, total: int, reverse: bool, width: int) -> Line:
    kept_side, out_side = "↓↑" if reverse else "↑↓"
    label = f" cut: {kept_side} {kept:,} kept · {out_side} {total - kept:,} left out "
    return [(label.center(width, "═"), "cut")]


def old_cut_line(width: int) -> Line:
    return [(" the cut before re-ranking · o reorders ".center(width, "╌"), "doubt")]


def _joined(gutter: str, layout: list[Column], cell: Callable[[Column], Line]) -> Line:
    line = [(gutter, "accent")]
    for column in layout:
        spans = [(fenced(text), role) for text, role in clipped_line(cell(column), column.width)]
        padding = (" " * (column.width - width_of(spans)), "plain")
        line += [padding, *spans] if column.right else [*spans, padding]
        line.append((_GAP, "plain"))
    return line[:-1]
