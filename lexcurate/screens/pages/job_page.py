"""The base of pages that show a long job's report, and the announcing of a job's end."""

from typing import Any, ClassVar, Generic, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from lexcurate.core.display import printable
from lexcurate.screens.drawing.bars import page_title
from lexcurate.screens.drawing.blocks import Block, notice
from lexcurate.screens.drawing.spans import Line, bar, spread, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import STARTING, ReportJob
from lexcurate.screens.widgets.styled_lines import Lines, Pager, StyledScreen

Report = TypeVar("Report")

_WIDEST_BAR = 50
_NOTIFICATION_SECONDS = 10


class JobPage(StyledScreen, Generic[Report]):
    """A page with a job's progress, its failure or its report. Closing the page leaves the job running.

    A subclass names itself, starts its job and draws the report.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "back", priority=True),
        Binding("x", "cancel", "cancel", priority=True),
        Binding("R", "run_again", "run again", priority=True),
        Binding("t", "app.toggle_dark", show=False, priority=True),
        Binding("q", "app.quit", "quit", priority=True),
    ]
    HEADING: ClassVar[str]
    WHILE_WAITING: ClassVar[str]
    """A sentence under the progress bar, on why the job takes as long as it does."""

    def __init__(self, state: AppState, job: ReportJob) -> None:
        super().__init__()
        self.state = state
        self.job = job
        self._title_bar = Lines(self._draw_title, id="title")
        self._pager = Pager(self._draw_body)
        self._report_lines: list[Line] = []
        self._report_lines_are_for: object = None

    def start(self, *, again: bool) -> None:
        """Run the job. Unless `again`, a report that still holds is kept instead."""
        raise NotImplementedError

    def subtitle(self, report: Report) -> str:
        """Return a few words on what the report is about."""
        raise NotImplementedError

    def lay_out(self, report: Report, height: int) -> Block:
        """Return the whole report as a block. `height` is what can be seen without scrolling."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield self._pager
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_focus(self._pager)
        self.state.messages.add_listener(self._sync)
        self.start(again=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._sync)

    def on_unmount(self) -> None:
        self.state.messages.remove_listener(self._sync)

    def action_cancel(self) -> None:
        self.job.cancel()

    def action_run_again(self) -> None:
        if self.job.cancelled or not self.job.busy:
            self.start(again=True)

    def _sync(self) -> None:
        self._pager.sync()
        self._title_bar.sync()  # Second, as it says whether the pager scrolls.

    def _draw_title(self, width: int) -> list[Line]:
        subtitle = self.subtitle(self.job.result) if self.job.result else ""
        can_scroll = 0 < self._pager.size.height < len(self._pager.lines)
        hint = [("↑ ↓ scroll ", "muted")] if can_scroll else []
        return [spread([*page_title(self.HEADING), (subtitle, "muted")], hint, width)]

    def _draw_body(self, width: int) -> list[Line]:
        width -= 1  # A margin before the scroll bar.
        report = self.job.result
        if report is None:
            return self._draw_status(width)

        # Every change in the app's state comes here, and a chart is slow to draw.
        height = self._pager.size.height
        if self._report_lines_are_for != (report, width, height):
            self._report_lines = self.lay_out(report, height)(width)
            self._report_lines_are_for = (report, width, height)
        return self._report_lines

    def _draw_status(self, width: int) -> list[Line]:
        """Return why there is no report: the job failed, was cancelled or is running."""
        if self.job.failure:
            return [*notice("✗", "bad", self.job.failure, width), [], [("Press R to try again.", "muted")]]
        if self.job.cancelled:
            return [[("Cancelled. Press R to run it again.", "plain")]]

        stage = self.job.stage or STARTING
        done = stage.done or 0
        percentage = f" {done:4.0%}"
        bar_width = min(width - len(percentage) - 1, _WIDEST_BAR)
        return [
            *wrap(stage.name, "strong", width),
            [*bar(done, bar_width, "accent"), (percentage, "muted")],
            [],
            *wrap(f"{self.WHILE_WAITING} Press esc to go on working while it runs.", "muted", width),
        ]


def announce_end(
    app: App[Any], state: AppState, job: ReportJob, outcome: str, *, title: str, shortcut: str, is_good: bool
) -> None:
    """Tell the user that a job has ended: in the status line, and in a notification unless its page is on show.

    `shortcut` is the key that opens that page.
    """
    hint = f"Press {shortcut} for details" if job.result else f"Press {shortcut} to try again"
    state.messages.say(f"{hint}: {outcome}")  # The hint comes first, as a narrow line loses its end.

    is_on_show = isinstance(app.screen, JobPage) and app.screen.job is job
    if not is_on_show:
        app.notify(
            f"{printable(outcome)}\n{hint}.",
            title=title,
            severity="information" if is_good else "warning",
            timeout=_NOTIFICATION_SECONDS,
            markup=False,
        )
