"""The overview of every list."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import estimate
from lexcurate.review.list_stats import ListStats, all_list_stats
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.pages.charts import page
from lexcurate.screens.pages.query_page import ToolScreen
from lexcurate.screens.state.app_state import AppState

Standings = dict[str, tuple[ListStats, str]]
"""For each list, also what its audit says."""


class OverviewScreen(ToolScreen[Standings]):
    HEADING = "Overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,tab", "next_list(1)", "list", key_display="← →", priority=True),
        Binding("left,h,shift+tab", "next_list(-1)", show=False, priority=True),
        Binding("down", "scroll_page", "scroll", key_display="↑ ↓", priority=True),
        Binding("t", "app.toggle_dark", show=False, priority=True),
        Binding("q", "app.quit", "quit", priority=True),
    ]

    def __init__(self, bench: AppState) -> None:
        super().__init__(bench)
        names = list(self.review.overview.selection.lists)
        self._chosen = names.index(self.review.wanted.list) if self.review.wanted.list in names else 0

    async def work_out(self, selection: Selection, question: str) -> Standings:
        found = await self.review.inspector.ask(all_list_stats, selection)
        return {each.list: (each, _audit(selection, each.list)) for each in found}

    def draw(self, answer: Standings, width: int) -> list[Line]:
        lists, audits = zip(*answer.values(), strict=True)
        chosen = self._chosen % len(lists)
        return page(list(lists), chosen, audits[chosen], min(max(self.size.height - 30, 10), 18))(width)

    def action_next_list(self, offset: int) -> None:
        self._chosen += offset
        self.page.sync()

    def action_scroll_page(self) -> None:
        """The page would scroll anyway, but only a binding here gets the keys into the footer."""
        self.page.scroll_down(animate=False)


def _audit(selection: Selection, name: str) -> str:
    if (found := estimate(selection, name)) is None:
        return ""
    interval = f"95% interval {found.low:.0%}–{found.high:.0%}"
    return f"Audit: precision {found.precision:.0%} ({interval}), from {counted(found.answered, 'answer')}."
