"""The panes around the table: the lists, the evidence, and the bars that come and go."""

from dataclasses import dataclass
from functools import partial

from textual import events
from textual.geometry import Region
from textual.message import Message

from lexcurate.core.expected import Expectation
from lexcurate.screens.drawing import unranked
from lexcurate.screens.drawing.bars import notice_lines
from lexcurate.screens.drawing.evidence import compact_evidence_lines, evidence_lines
from lexcurate.screens.drawing.expected import short_figures
from lexcurate.screens.drawing.outlook import outlook_lines
from lexcurate.screens.drawing.spans import Line, spaces, spread
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Lines

_HEADING_LINES = 1
_LINES_A_LIST = 4
"""A list's name, its counts, what to expect of it, and a blank line."""
_COMPACT_UNDER = 20
"""An evidence pane with fewer lines than this is drawn compactly."""


class ListsPane(Lines):
    """Each list with its counts, and under them the totals."""

    @dataclass
    class ListChosen(Message):
        """The user clicked a list."""

        name: str

    def __init__(self, state: AppState) -> None:
        super().__init__(self._draw_lists)
        self._state = state
        self._names: list[str] = []
        self._current_index = -1

    def sync(self) -> None:
        previous_index = self._current_index
        super().sync()
        if self._current_index != previous_index:
            # The line above the list is included, so that going to the first brings the heading into sight.
            region = Region(0, self._current_index * _LINES_A_LIST, 1, _LINES_A_LIST + _HEADING_LINES)
            self.scroll_to_region(region, animate=False)

    def background_of(self, index: int) -> str:
        if index < _HEADING_LINES:
            return "band"
        list_index, line_in_list = divmod(index - _HEADING_LINES, _LINES_A_LIST)
        is_blank = line_in_list == _LINES_A_LIST - 1
        return "cursor" if list_index == self._current_index and not is_blank else "plain"

    def on_click(self, event: events.Click) -> None:
        list_index = (event.y + self.scroll_offset.y - _HEADING_LINES) // _LINES_A_LIST
        if 0 <= list_index < len(self._names):
            self.post_message(self.ListChosen(self._names[list_index]))

    def _draw_lists(self, width: int) -> list[Line]:
        lines = [spread([(" lists", "heading")], [("reviewed ", "heading")], width)]
        review = self._state.review
        if review is None:
            return [*lines, *self._draw_unranked_lists(width)]

        all_counts = review.list_totals()
        self._names = [counts.name for counts in all_counts]
        self._current_index = self._names.index(review.viewport.spec.list)
        kept = sum(counts.kept for counts in all_counts)
        total = sum(counts.total for counts in all_counts)
        separator = _longest_separator(kept, total, width)

        for index, counts in enumerate(all_counts):
            gutter = ("▌" if index == self._current_index else " ", "accent")
            reviewed = (f"{counts.reviewed:,} ", "good" if counts.reviewed else "muted")
            lines.append(spread([gutter, (counts.name, "strong")], [reviewed], width))
            lines.append([gutter, *_kept_of_total(counts.kept, separator, counts.total)])
            use = (review.selection.use_of(counts.name), "muted")
            lines.append(spread([gutter, use], _expected(review.ranking.expected_of(counts.name)), width))
            lines.append([])

        lines.append([(" all lists ", "heading"), ("─" * width, "faint")])
        lines.append([spaces(1), *_kept_of_total(kept, separator, total)])
        lines.append(spread([], _expected(review.ranking.expected_of(None)), width))
        return lines

    def _draw_unranked_lists(self, width: int) -> list[Line]:
        """Return each list's name, on the line that it will have once it is ranked."""
        rows = self._state.first_look.rows
        self._names = rows.page.list_names if rows and rows.page else []
        self._current_index = rows.view.list_index if rows else -1

        lines: list[Line] = []
        for index, name in enumerate(self._names):
            gutter = ("▌" if index == self._current_index else " ", "accent")
            lines += [
                spread([gutter, (name, "strong")], [], width),
                [gutter, ("not ranked yet", "muted")],
                [gutter],
                [],
            ]
        return lines


def _longest_separator(kept: int, total: int, width: int) -> str:
    """Return the fullest words that fit between the two counts."""
    for separator in (" kept of ", " of "):
        if len(f" {kept:,}{separator}{total:,}") <= width:
            return separator
    return "/"


def _expected(expected: Expectation | None) -> Line:
    return [(f"{short_figures(expected)} ", "plain")]


def _kept_of_total(kept: int, separator: str, total: int) -> Line:
    return [(f"{kept:,}", "plain"), (f"{separator}{total:,}", "muted")]


class EvidencePane(Lines):
    """The evidence for the entry at the cursor."""

    def __init__(self, state: AppState) -> None:
        super().__init__(self._draw_evidence)
        self._state = state
        self._drawn_for: object = None
        self._entry_on_show: tuple[str, str] | None = None

    def _draw_evidence(self, width: int) -> list[Line]:
        review = self._state.review
        if review is None or review.prefetcher.evidence is None:
            self._drawn_for = None
            rows = self._state.first_look.rows
            return unranked.evidence_lines(rows, width) if rows else []

        evidence = review.prefetcher.evidence
        entry = review.changes.overlay(evidence.entry)
        compact = self.size.height < _COMPACT_UNDER
        if self._drawn_for == (entry, evidence, width, compact):
            return self.lines
        self._drawn_for = (entry, evidence, width, compact)

        if self._entry_on_show != (entry.list, entry.entry):
            self._entry_on_show = (entry.list, entry.entry)
            self.scroll_to(y=0, animate=False)
        draw = compact_evidence_lines if compact else evidence_lines
        return draw(entry, evidence, width)


class _Bar(Lines):
    """Lines across the screen, which take no room when there are none."""

    def sync(self) -> None:
        lines = self._draw(self.screen.size.width)  # While it takes no room, it has no width of its own.
        if lines != self.lines:
            self.lines = lines
            self.styles.height = len(lines)
            self.refresh()


class NoticeBar(_Bar):
    """A failure, or else the warnings."""

    def __init__(self, state: AppState) -> None:
        super().__init__(partial(notice_lines, state))


class OutlookBar(_Bar):
    """In the `next` queue, what more review would add."""

    def __init__(self, state: AppState) -> None:
        super().__init__(lambda width: outlook_lines(state.review, width))
