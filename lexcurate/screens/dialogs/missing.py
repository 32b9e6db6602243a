"""Phrases in the logs that are used like a list's members, but are in no list."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from lexcurate.screens.dialogs.choices import Choices
from lexcurate.screens.drawing.rows import fit_role
from lexcurate.screens.drawing.spans import Line, bar, clipped, padded, wrapped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.review import Review
from lexcurate.screens.widgets.styled_lines import Lines

_MARKS = {"add": ("✓ added", "good"), "dismiss": ("✗ dismissed", "bad"), None: ("", "plain")}


class MissingDialog(Choices):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('add')", "add", priority=True),
        Binding("r", "decide('dismiss')", "dismiss", priority=True),
        Binding("u", "undo", "undo", priority=True),
        Binding("q,7", "close", show=False, priority=True),
    ]
    HEADING = "Missing entries"
    HINT = "↑ ↓ move · esc closes"

    def __init__(self, bench: AppState, review: Review) -> None:
        super().__init__()
        self._bench, self._review, self._list = bench, review, review.table.sheet.spec.list
        self._decided: dict[int, str] = {}
        self._failures = bench.failures
        bench.missing.run(object(), bench.settings, name=self._list)

    @property
    def _phrases(self) -> list[dict[str, Any]]:
        found: Any = self._bench.missing.result
        return found or []

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield Lines(self._evidence, id="evidence")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._bench.listeners.append(self.redraw)

    def on_unmount(self) -> None:
        if self.redraw in self._bench.listeners:
            self._bench.listeners.remove(self.redraw)

    def preface(self, width: int) -> list[Line]:
        report = self._bench.missing
        if failure := report.failure or (self._bench.failures > self._failures and self._bench.failure):
            return wrapped(f"✗ {failure}", "bad", width)
        if report.result is None:
            name, done = (report.stage.name, report.stage.done or 0) if report.stage else ("Starting", 0)
            return [[*bar(done, 20, "accent"), (f" {name}", "plain")]]
        about = f"Used like entries of {self._list}, but in no list:"
        return [[(clipped(about if self._phrases else f"Nothing seems missing from {self._list}.", width), "muted")]]

    def choices(self, width: int) -> list[Line]:
        return [
            [
                (padded(phrase["entry"], width - 33), "plain"),
                (f" {phrase['fit']:.2f}", fit_role(phrase["fit"])),
                (f" {phrase['count']:>9,} ×   ", "muted"),
                _MARKS[self._decided.get(number)],
            ]
            for number, phrase in enumerate(self._phrases)
        ]

    async def clicked(self, x: int) -> None:
        """A click only moves the cursor. The footer has the decisions."""

    async def action_decide(self, action: str) -> None:
        if not self._phrases or self.cursor in self._decided:
            return
        number, editing = self.cursor, self._review.editing
        if action == "add":
            editing.add(self._list, self._phrases[number]["entry"], "missing")
        else:
            editing.dismiss(self._list, self._phrases[number]["entry"])
        if await self._bench.saved_so_far():
            self._decided[number] = action
            self.action_step(1)

    async def action_undo(self) -> None:
        """Only what was decided here, as anything earlier is out of sight."""
        if self._decided:
            self._review.verdicts.undo()
            if await self._bench.saved_so_far():
                self.action_step(self._decided.popitem()[0] - self.cursor)

    def _evidence(self, width: int) -> list[Line]:
        if not self._phrases:
            return []
        phrase = self._phrases[self.cursor]
        return [
            [],
            *wrapped(phrase["reason"], "doubt", width)[:2],
            [(clipped(phrase["example"] or "", width), "plain")],
        ]
