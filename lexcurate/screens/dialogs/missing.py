"""The `missing` queue: phrases in the logs that are used like a list's members, but are in no list."""

from typing import ClassVar, TypedDict

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.drawing.rows import fit_role
from lexcurate.screens.drawing.spans import Line, Span, bar, clip, pad, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import STARTING
from lexcurate.screens.state.review import Review
from lexcurate.screens.widgets.styled_lines import Lines

_OUTCOMES: dict[str | None, Span] = {
    "add": ("✓ added", "good"),
    "dismiss": ("✗ dismissed", "bad"),
    None: ("", "plain"),
}
_FIGURES_WIDTH = 33
"""The cells at the right of a phrase, for its fit, its count and its outcome."""
_BAR_WIDTH = 20
_MOST_REASON_LINES = 2


class _Phrase(TypedDict):
    """One phrase of the `missing` job's result."""

    entry: str
    count: int
    fit: float
    reason: str
    example: str | None


class MissingDialog(ChoiceDialog):
    """Has the worker look for the phrases, and lets the user add or dismiss each.

    This queue is a dialog because its phrases have no rows, which the table needs.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('add')", "add", priority=True),
        Binding("r", "decide('dismiss')", "dismiss", priority=True),
        Binding("u", "undo", "undo", priority=True),
        Binding("q,7", "close", show=False, priority=True),
    ]
    HEADING = "Missing entries"
    HINT = "↑ ↓ move · esc closes"

    def __init__(self, state: AppState, review: Review) -> None:
        super().__init__()
        self._state = state
        self._commands = review.commands
        self._list_name = review.viewport.spec.list
        self._outcomes: dict[int, str] = {}
        """What was done with each phrase, by its index and in the order of doing."""
        self._earlier_failures = state.messages.failure_count
        state.missing.run(None, state.settings, name=self._list_name)

    @property
    def _phrases(self) -> list[_Phrase]:
        return self._state.missing.result or []

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield Lines(self._draw_evidence, id="evidence")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._state.messages.add_listener(self.redraw)

    def on_unmount(self) -> None:
        self._state.messages.remove_listener(self.redraw)

    def draw_preface(self, width: int) -> list[Line]:
        if failure := self._failure():
            return wrap(f"✗ {failure}", "bad", width)

        job = self._state.missing
        if job.result is None:
            stage = job.stage or STARTING
            return [[*bar(stage.done or 0, _BAR_WIDTH, "accent"), (f" {stage.name}", "plain")]]

        if self._phrases:
            text = f"Used like entries of {self._list_name}, but in no list:"
        else:
            text = f"Nothing seems missing from {self._list_name}."
        return [[(clip(text, width), "muted")]]

    def draw_choices(self, width: int) -> list[Line]:
        return [
            [
                (pad(phrase["entry"], width - _FIGURES_WIDTH), "plain"),
                (f" {phrase['fit']:.2f}", fit_role(phrase["fit"])),
                (f" {phrase['count']:>9,} ×   ", "muted"),
                _OUTCOMES[self._outcomes.get(index)],
            ]
            for index, phrase in enumerate(self._phrases)
        ]

    async def click_choice(self) -> None:
        """Do nothing more: a click only moves the cursor, as the footer has the decisions."""

    async def action_decide(self, outcome: str) -> None:
        index = self.cursor
        if not self._phrases or index in self._outcomes:
            return

        text = self._phrases[index]["entry"]
        if outcome == "add":
            self._commands.add(self._list_name, text, origin="missing")
        else:
            self._commands.dismiss(self._list_name, text)

        if await self._state.finish_steps():
            self._outcomes[index] = outcome
            self.action_move(1)

    async def action_undo(self) -> None:
        """Undo only what was decided here, as anything earlier is out of sight."""
        if not self._outcomes:
            return
        self._commands.undo()
        if await self._state.finish_steps():
            index, _ = self._outcomes.popitem()
            self.action_move(index - self.cursor)

    def _failure(self) -> str | None:
        """Return why the search for phrases failed, or else why a decision made in this dialog did."""
        if self._state.missing.failure:
            return self._state.missing.failure
        messages = self._state.messages
        return messages.failure if messages.failure_count > self._earlier_failures else None

    def _draw_evidence(self, width: int) -> list[Line]:
        if not self._phrases:
            return []
        phrase = self._phrases[self.cursor]
        reason = wrap(phrase["reason"], "doubt", width)[:_MOST_REASON_LINES]
        example = [(clip(phrase["example"] or "", width), "plain")]
        return [[], *reason, example]
