"""Name a search instance and a budget, and watch the search."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.errors import LexcurateError
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, bar, wrapped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import Jobs, Report
from lexcurate.screens.widgets.styled_lines import Lines
from lexcurate.search.options import Address, SearchLimits

_NOTICE = "Your entries will be sent to this instance, and by it to the engines that it uses."


class EnrichDialog(Form):
    HEADING = "Live search"
    HINT = "tab moves · enter searches · esc cancels"
    DEFAULT_CSS = "EnrichDialog #preview { height: 6; }"

    def __init__(self, bench: AppState) -> None:
        super().__init__()
        self._bench = bench
        self._url = Input(placeholder="of your SearXNG instance", compact=True)
        self._budget = Input(str(SearchLimits.max_requests), compact=True, max_length=9)
        self._state = Lines(self._draw, id="preview")
        self._problem: str | None = None
        # A worker of its own: cancelling ends the process, and the ranking's worker should stay warm.
        self._jobs = Jobs(bench.layout, self._state.sync)
        self._search = Report("enrich", self._jobs, self._state.sync)
        self._search.on_end = self._ended

    def contents(self) -> ComposeResult:
        yield field("URL", self._url)
        yield field("Requests", self._budget)
        yield self._state
        yield buttons("Search")

    def submit(self) -> None:
        if self._search.busy:
            return
        try:
            Address.parse(self._url.value)
            self._search.run(None, self._bench.settings, url=self._url.value, max_requests=self._requests())
            self._problem = None
        except LexcurateError as error:
            self._problem = str(error)
        self._state.sync()

    def action_close(self) -> None:
        if self._search.busy:
            self._search.cancel()
            self._rank_again("Cancelled the search. What it had found is kept.")
        super().action_close()

    async def on_unmount(self) -> None:
        await self._search.close()
        await self._jobs.close()

    @on(Input.Changed)
    def _forget_problem(self, event: Input.Changed) -> None:
        event.stop()
        self._problem = None
        self._state.sync()

    def _requests(self) -> int:
        typed = self._budget.value.strip().replace(",", "")
        if not typed.isdecimal() or not int(typed):
            raise LexcurateError("Requests must be a whole number, 1 or more.")
        return int(typed)

    def _ended(self) -> None:
        if self._search.result is None:
            self._problem = self._search.failure
            self._rank_again("The search stopped.")  # It may have stored results first.
            return
        self._rank_again(self._search.result["summary"])
        super().action_close()

    def _rank_again(self, remark: str) -> None:
        self._bench.rank(reread=True)
        self._bench.say(remark)

    def _draw(self, width: int) -> list[Line]:
        notice = wrapped(_NOTICE, "doubt", width)
        if stage := self._search.stage:
            return [*notice, [], [*bar(stage.done or 0, 24, "accent"), (f" {stage.name}", "plain")]]
        if self._problem:
            return [*notice, *wrapped(f"✗ {self._problem}", "bad", width)]
        return [*notice, *wrapped("Entries with no evidence are searched for, best ranked first.", "muted", width)]
