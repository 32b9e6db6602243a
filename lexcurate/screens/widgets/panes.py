"""The panes around the table."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Region
from textual.message import Message

from lexcurate.screens.drawing import bars
from lexcurate.screens.drawing.evidence import evidence
from lexcurate.screens.drawing.spans import Line, spread
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Lines

_LINES_A_LIST = 3
_ROOMY_FROM = 20


class ListsPane(Lines):
    @dataclass
    class ListChosen(Message):
        name: str

    def __init__(self, bench: AppState) -> None:
        super().__init__(self._lists)
        self._bench = bench
        self._names: list[str] = []
        self._current = -1

    def sync(self) -> None:
        previous = self._current
        super().sync()
        if self._current != previous:
            place = Region(0, self._current * _LINES_A_LIST, 1, _LINES_A_LIST + 1)
            self.scroll_to_region(place, animate=False)

    def ground_of(self, number: int) -> str:
        index, line = divmod(number - 1, _LINES_A_LIST)
        return "band" if not number else "cursor" if index == self._current and line < 2 else "plain"

    def on_click(self, event: events.Click) -> None:
        index = (event.y + self.scroll_offset.y - 1) // _LINES_A_LIST
        if 0 <= index < len(self._names):
            self.post_message(self.ListChosen(self._names[index]))

    def _lists(self, width: int) -> list[Line]:
        lines = [spread([(" lists", "heading")], [("reviewed ", "heading")], width)]
        if not (review := self._bench.review):
            return lines
        counts = review.counts()
        self._names = [each.name for each in counts]
        self._current = self._names.index(review.table.sheet.spec.list)
        kept, total = sum(each.kept for each in counts), sum(each.total for each in counts)
        of = next((words for words in (" kept of ", " of ") if len(f" {kept:,}{words}{total:,}") <= width), "/")
        for index, each in enumerate(counts):
            gutter = ("▌" if index == self._current else " ", "accent")
            reviewed = (f"{each.reviewed:,} ", "good" if each.reviewed else "muted")
            lines += [spread([gutter, (each.name, "strong")], [reviewed], width)]
            lines += [[gutter, *_kept(each.kept, of, each.total)], []]
        return [*lines, [(" all lists ", "heading"), ("─" * width, "faint")], [(" ", "plain"), *_kept(kept, of, total)]]


def _kept(kept: int, of: str, total: int) -> Line:
    return [(f"{kept:,}", "plain"), (f"{of}{total:,}", "muted")]


class EvidencePane(Lines):
    def __init__(self, bench: AppState) -> None:
        super().__init__(self._evidence)
        self._bench = bench
        self._drawn_for: object = None
        self._subject: tuple[str, str] | None = None

    def _evidence(self, width: int) -> list[Line]:
        review = self._bench.review
        if not review or not (case := review.reader.case):
            self._drawn_for = None
            return []
        entry, compact = review.deciding.as_decided(case.entry), self.size.height < _ROOMY_FROM
        if self._drawn_for == (entry, case, width, compact):
            return self.lines
        self._drawn_for = (entry, case, width, compact)
        if self._subject != (entry.list, entry.entry):
            self._subject = (entry.list, entry.entry)
            self.scroll_to(y=0, animate=False)
        return evidence(entry, case.dossier, width, compact=compact)


class NoticeBar(Lines):
    """A failure, or else the warnings. It takes no room when there are none."""

    def __init__(self, bench: AppState) -> None:
        super().__init__(lambda width: bars.notices(bench, width))

    def sync(self) -> None:
        if (lines := self._draw(self.screen.size.width)) != self.lines:
            self.lines = lines
            self.styles.height = len(lines)
            self.refresh()
