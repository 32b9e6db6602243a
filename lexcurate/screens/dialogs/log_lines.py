"""The dialog in which an entry's log lines are judged right or wrong, one by one."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.decisions.line_verdicts import stored_line
from lexcurate.decisions.records import RIGHT, WRONG
from lexcurate.review.explain.log_lines import LogLine
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.drawing.rows import fit_role
from lexcurate.screens.drawing.spans import Line, Span, align, clip, clip_left, clip_line, spread, text_width, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.review import Review
from lexcurate.screens.state.table.row_cache import Entry
from lexcurate.screens.widgets.styled_lines import Lines

_SYMBOLS: dict[bool | None, Span] = {True: ("✓ ", "good"), False: ("✗ ", "bad"), None: ("  ", "plain")}
_IS_RIGHT = {RIGHT: True, WRONG: False}
_SYMBOL_WIDTH = 2
_SHARE_BEFORE_MATCH = 0.45
"""The matches stand in one column, this far across."""
_MOST_WHOLE_LINES = 4


class LogLinesDialog(ChoiceDialog):
    """A line for each mention, and under them the one in hand in full. Each verdict is saved at once."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "judge('right')", priority=True),
        Binding("r", "judge('wrong')", priority=True),
        Binding("c", "judge('unjudge')", priority=True),
        Binding("u", "undo", priority=True),
        Binding("q,d", "close", priority=True),
    ]
    HEADING = "Log lines"
    HINT = "a right · r wrong · c clears · u undoes · esc closes"

    def __init__(self, state: AppState, review: Review, entry: Entry, lines: list[LogLine]) -> None:
        unjudged = [index for index, line in enumerate(lines) if line.is_right is None]
        super().__init__(cursor=unjudged[0] if unjudged else 0)
        self._state = state
        self._review = review
        self._entry = entry
        self._lines = lines
        self._earlier_verdicts: list[tuple[int, bool | None]] = []
        """For each verdict given here, the index of its line and what the line had before."""
        self._earlier_failures = state.messages.failure_count
        self._drawn: dict[tuple[LogLine, int], Line] = {}

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield Lines(self._draw_whole_line, id="whole")

    def on_mount(self) -> None:
        self._state.messages.add_listener(self.redraw)
        self.call_after_refresh(self.action_move, 0)  # The first unjudged line may be out of sight.

    def on_unmount(self) -> None:
        self._state.messages.remove_listener(self.redraw)

    def draw_preface(self, width: int) -> list[Line]:
        verdicts = [line.is_right for line in self._lines]
        tally = f"{verdicts.count(True)} right, {verdicts.count(False)} wrong of {counted(len(verdicts), 'line')}"
        name = [(self._entry.entry, "strong"), (f" in {self._entry.list}", "muted")]
        question = [(clip("Is each match a true mention of this entry, or something else?", width), "muted")]
        return [spread(name, [(f"{tally} · ", "muted"), *self._fit()], width), question]

    def draw_choices(self, width: int) -> list[Line]:
        # Every key redraws them all, and clipping a line is slow.
        for line in self._lines:
            if (line, width) not in self._drawn:
                self._drawn[line, width] = _mention_line(line, width)
        return [self._drawn[line, width] for line in self._lines]

    async def click_choice(self) -> None:
        """Do nothing more: a click only moves the cursor."""

    async def action_judge(self, action: str) -> None:
        index = self.cursor
        line = self._lines[index]
        is_right = _IS_RIGHT.get(action)
        self._review.commands.judge_line(self._entry.list, line.text, stored_line(line.example), action)
        if await self._state.finish_steps():
            self._earlier_verdicts.append((index, line.is_right))
            self._lines[index] = replace(line, is_right=is_right)
            self.action_move(1)

    async def action_undo(self) -> None:
        """Undo only what was judged here, as anything earlier is out of sight."""
        if not self._earlier_verdicts:
            return
        self._review.commands.undo()
        if await self._state.finish_steps():
            index, is_right = self._earlier_verdicts.pop()
            self._lines[index] = replace(self._lines[index], is_right=is_right)
            self.action_move(index - self.cursor)

    def _fit(self) -> Line:
        """Return the entry's fit when the dialog opened, and in the latest ranking if that differs."""
        first = self._entry.fit
        line = [("fit ", "muted"), (f"{first:.2f}", fit_role(first))]
        latest = self._review.viewport.current
        if latest and latest.key == self._entry.key and f"{latest.fit:.2f}" != f"{first:.2f}":
            line += [(" → ", "faint"), (f"{latest.fit:.2f}", fit_role(latest.fit))]
        return line

    def _draw_whole_line(self, width: int) -> list[Line]:
        """Return the line in hand as it would be stored, or else why the last verdict was not saved."""
        messages = self._state.messages
        if messages.failure and messages.failure_count > self._earlier_failures:
            return [[], *wrap(f"✗ {messages.failure}", "bad", width)[:_MOST_WHOLE_LINES]]
        whole_line = stored_line(self._lines[self.cursor].example)
        return [[], *wrap(whole_line, "plain", width)[:_MOST_WHOLE_LINES]]


def _mention_line(line: LogLine, width: int) -> Line:
    example = line.example
    repeats = [(f" {line.count:,} ×", "muted")] if line.count > 1 else []
    room_before = min(int(width * _SHARE_BEFORE_MATCH), max(width - text_width(example.match), 0) // 2)
    before = align([(clip_left(example.before, room_before), "plain")], room_before, right=True)
    mention = [*before, (example.match, "match"), (example.after[: 2 * width], "plain")]
    return [_SYMBOLS[line.is_right], *spread(clip_line(mention, width), repeats, width - _SYMBOL_WIDTH)]
