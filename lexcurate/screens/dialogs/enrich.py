"""The dialog for live search: name an instance and a number of requests, and watch the search."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.errors import LexcurateError
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, bar, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import JobRunner, ReportJob
from lexcurate.screens.widgets.styled_lines import Lines
from lexcurate.search.options import Address, SearchLimits

_PRIVACY_NOTICE = "Your entries will be sent to this instance, and by it to the engines that it uses."
_BAR_WIDTH = 24


class EnrichDialog(Form):
    """Runs the search while it is open. However the search ends, the lists are ranked again on what it stored."""

    HEADING = "Live search"
    HINT = "tab moves · enter searches · esc cancels"

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._url_box = Input(placeholder="of your SearXNG instance", compact=True)
        self._requests_box = Input(str(SearchLimits.max_requests), compact=True, max_length=9)
        self._preview = Lines(self._draw_preview, id="preview")
        self._problem: str | None = None

        # The search has a worker of its own: cancelling ends the process, and the ranking's worker should stay warm.
        self._worker = JobRunner(state.layout, self._preview.sync)
        self._search = ReportJob("enrich", self._worker, self._preview.sync)
        self._search.on_end = self._finish_search

    def contents(self) -> ComposeResult:
        yield field("URL", self._url_box)
        yield field("Requests", self._requests_box)
        yield self._preview
        yield buttons("Search")

    def submit(self) -> None:
        if self._search.busy:
            return
        url = self._url_box.value
        try:
            Address.parse(url)
            max_requests = self._max_requests()
        except LexcurateError as error:
            self._show_problem(str(error))
            return

        self._search.run(None, self._state.settings, url=url, max_requests=max_requests)
        self._show_problem(None)

    def action_close(self) -> None:
        if self._search.busy:
            self._search.cancel()
            self._rank_again("Cancelled the search. What it had found is kept.")
        super().action_close()

    async def on_unmount(self) -> None:
        await self._search.close()
        await self._worker.close()

    @on(Input.Changed)
    def _forget_problem(self, event: Input.Changed) -> None:
        event.stop()
        self._show_problem(None)

    def _show_problem(self, problem: str | None) -> None:
        self._problem = problem
        self._preview.sync()

    def _max_requests(self) -> int:
        digits = self._requests_box.value.strip().replace(",", "")
        if not digits.isdecimal() or int(digits) == 0:
            raise LexcurateError("Requests must be a whole number, 1 or more.")
        return int(digits)

    def _finish_search(self) -> None:
        if self._search.result is None:
            self._problem = self._search.failure
            self._rank_again("The search stopped.")  # It may have stored results first.
        else:
            self._rank_again(self._search.result["summary"])
            super().action_close()

    def _rank_again(self, remark: str) -> None:
        self._state.request_ranking(reread=True)
        self._state.messages.say(remark)

    def _draw_preview(self, width: int) -> list[Line]:
        lines = wrap(_PRIVACY_NOTICE, "doubt", width)
        if stage := self._search.stage:
            lines.append([])
            lines.append([*bar(stage.done or 0, _BAR_WIDTH, "accent"), (f" {stage.name}", "plain")])
        elif self._problem:
            lines += wrap(f"✗ {self._problem}", "bad", width)
        else:
            lines += wrap("Entries with no evidence are searched for, best ranked first.", "muted", width)
        return lines
