"""What all reports share: a page that scrolls, and the job's progress, cancelling and failure."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from lexcurate.screens.drawing.blocks import marked
from lexcurate.screens.drawing.spans import Line, bar, spread, wrapped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import Report
from lexcurate.screens.widgets.styled_lines import InkedScreen, Lines, Page

_WIDEST_BAR = 50


class ReportScreen(InkedScreen):
    """A subclass names itself, starts its job and draws the result. Closing the screen leaves the job running."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "back", priority=True),
        Binding("x", "cancel", "cancel", priority=True),
        Binding("R", "again", "run again", priority=True),
        Binding("t", "app.toggle_dark", show=False, priority=True),
        Binding("q", "app.quit", "quit", priority=True),
    ]
    HEADING: ClassVar[str]
    WHILE_WAITING: ClassVar[str] = ""

    def __init__(self, bench: AppState, report: Report) -> None:
        super().__init__()
        self.bench = bench
        self.report = report
        self._page = Page(self._body)
        self._title = Lines(self._heading, id="title")
        self._drawn: tuple[object, list[Line]] = (None, [])

    def start(self, *, again: bool) -> None:
        """Run the job: unless `again`, only if the last result no longer holds."""
        raise NotImplementedError

    def draw(self, result: dict[str, Any], width: int, height: int) -> list[Line]:
        """`height` is what can be seen without scrolling."""
        raise NotImplementedError

    def subject(self) -> str:
        """What the result is about, for the title."""
        return ""

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._page
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_focus(self._page)
        self.bench.listeners.append(self._sync)
        self.start(again=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._sync)

    def on_unmount(self) -> None:
        if self._sync in self.bench.listeners:
            self.bench.listeners.remove(self._sync)

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def action_cancel(self) -> None:
        self.report.cancel()

    def action_again(self) -> None:
        if self.report.cancelled or not self.report.busy:
            self.start(again=True)

    def _sync(self) -> None:
        self._page.sync()
        self._title.sync()

    def _heading(self, width: int) -> list[Line]:
        subject = self.subject() if self.report.result else ""
        left = [(" lexcurate ", "accent"), ("›", "faint"), (f" {self.HEADING} ", "strong"), (subject, "muted")]
        more = len(self._page.lines) > self._page.size.height > 0
        return [spread(left, [("↑ ↓ scroll ", "muted")] if more else [], width)]

    def _body(self, width: int) -> list[Line]:
        result, height = self.report.result, self._page.size.height
        if result is None:
            return self._state(width - 1)
        # Every change in the workbench comes here, and a chart is slow to draw.
        if self._drawn[0] != (result, width, height):
            self._drawn = ((result, width, height), self.draw(result, width - 1, height))
        return self._drawn[1]

    def _state(self, width: int) -> list[Line]:
        if self.report.failure:
            return [*marked("✗", "bad", self.report.failure, width), [], [("Press R to try again.", "muted")]]
        if self.report.cancelled:
            return [[("Cancelled. Press R to run it again.", "plain")]]
        stage = self.report.stage
        name, done = (stage.name, stage.done or 0) if stage else ("Starting", 0)
        return [
            *wrapped(name, "strong", width),
            [*bar(done, min(width - 6, _WIDEST_BAR), "accent"), (f" {done:4.0%}", "muted")],
            [],
            *wrapped(f"{self.WHILE_WAITING} Press esc to go on working while it runs.".strip(), "muted", width),
        ]
