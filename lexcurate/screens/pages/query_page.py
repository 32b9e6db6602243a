"""The bases of pages that answer a question about the selection, and follow it as it changes."""

from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widgets import Footer, Input

from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding
from lexcurate.review.table.view import ViewSpec
from lexcurate.screens.drawing.bars import page_title
from lexcurate.screens.drawing.blocks import Block, notice, section_heading
from lexcurate.screens.drawing.spans import Line, indent, spread, wrap
from lexcurate.screens.navigate import go_to
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.messages import explain_error
from lexcurate.screens.state.task_queue import RepeatedTask
from lexcurate.screens.widgets.keyboard import wait_for_typing
from lexcurate.screens.widgets.styled_lines import Lines, Pager, StyledScreen

Answer = TypeVar("Answer")

_LONGEST_QUESTION = 1000
_WIDEST_FINDING = 100
"""On a wider page, a finding's outcome would be too far from its entry to read with it."""
_REASON_INDENT = 4


class QueryPage(StyledScreen, Generic[Answer]):
    """A page that works out an answer in the background, and again after each re-ranking. It needs a review.

    A subclass names itself, works out the answer and draws it.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "back", priority=True)]
    HEADING: ClassVar[str]

    def __init__(self, state: AppState) -> None:
        super().__init__()
        assert state.review
        self.state = state
        self.review = state.review
        self.pager = Pager(self._draw_body)
        self.answer: Answer | None = None
        self.asking = RepeatedTask(self._ask, self._show_failure)
        self._asked_of: Selection | None = None
        self._failure = ""

    def controls(self) -> ComposeResult:
        """Yield any widgets that go above the answer."""
        yield from ()

    def question(self) -> str:
        """Return what the user has typed, on a page that takes any text."""
        return ""

    async def work_out(self, selection: Selection, question: str) -> Answer:
        """Return the answer, without holding up the event loop."""
        raise NotImplementedError

    def draw(self, answer: Answer, width: int) -> list[Line]:
        raise NotImplementedError

    def show(self, answer: Answer) -> None:
        self.answer = answer
        self.pager.sync()

    def compose(self) -> ComposeResult:
        yield Lines(lambda width: [spread(page_title(self.HEADING), [], width)], id="title")
        yield from self.controls()
        yield self.pager
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_focus(self.query("Input, Pager").first())
        self.state.messages.add_listener(self._ask_if_selection_changed)
        self._ask_if_selection_changed()

    def on_unmount(self) -> None:
        self.asking.cancel()
        self.state.messages.remove_listener(self._ask_if_selection_changed)

    def _ask_if_selection_changed(self) -> None:
        if self.review.selection is not self._asked_of:
            self.asking.request()

    async def _ask(self) -> None:
        self._asked_of = self.review.selection
        answer = await self.work_out(self._asked_of, self.question())
        self._failure = ""
        self.show(answer)

    def _show_failure(self, error: Exception) -> None:
        self._failure = explain_error(error)
        self.answer = None
        self.pager.sync()

    def _draw_body(self, width: int) -> list[Line]:
        width -= 1  # A margin before the scroll bar.
        if self._failure:
            return notice("✗", "bad", self._failure, width)
        if self.answer is None:
            return [[("Working it out…", "muted")]]
        return self.draw(self.answer, width)


@dataclass(frozen=True)
class Findings:
    """The answer of a `FindingsPage`: a summary, and entries in groups under their titles."""

    question: str
    summary: Block
    groups: dict[str, list[Finding]] = field(default_factory=dict)

    @property
    def in_order(self) -> list[Finding]:
        """The findings of all the groups, as they come on the page."""
        return [finding for group in self.groups.values() for finding in group]


class FindingsPage(QueryPage[Findings]):
    """A query page with a text box, whose answer is entries that the user can choose from and jump to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "choose(1)", "choose", key_display="↑ ↓", priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("enter", "jump", "show in the table", key_display="enter", priority=True),
    ]
    PLACEHOLDER: ClassVar[str]

    def __init__(self, state: AppState, text: str = "") -> None:
        super().__init__(state)
        self.pager.can_focus = False  # So that typing goes on after a click.
        self._box = Input(text, placeholder=self.PLACEHOLDER, max_length=_LONGEST_QUESTION, compact=True)
        self._chosen_index = 0
        self._line_ranges: list[range] = []
        """The lines that each finding has on the page."""

    def controls(self) -> ComposeResult:
        yield self._box

    def question(self) -> str:
        return self._box.value

    def show(self, answer: Findings) -> None:
        is_new_question = self.answer is None or answer.question != self.answer.question
        if is_new_question or self._chosen_index >= len(answer.in_order):
            self._chosen_index = 0
            self.pager.scroll_home(animate=False)
        super().show(answer)

    def draw(self, answer: Findings, width: int) -> list[Line]:
        lines = answer.summary(width)
        self._line_ranges = []
        for title, group in answer.groups.items():
            if group:
                lines += [[], section_heading(title, width)]
            for finding in group:
                is_chosen = len(self._line_ranges) == self._chosen_index
                start = len(lines)
                lines += _finding_lines(finding, is_chosen, width)
                self._line_ranges.append(range(start, len(lines)))
        return lines

    @on(Input.Changed)
    def _ask_about_new_text(self) -> None:
        self.asking.request()

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self.pager)
        if event.widget is not self.pager or offset is None:
            return
        line = offset.y + self.pager.scroll_offset.y
        clicked = [index for index, line_range in enumerate(self._line_ranges) if line in line_range]
        if clicked:
            self._chosen_index = clicked[0]
            await self.action_jump()

    async def action_choose(self, offset: int) -> None:
        await self._wait_for_answer()
        if not self._line_ranges:
            return
        self._chosen_index = min(max(self._chosen_index + offset, 0), len(self._line_ranges) - 1)
        self.pager.sync()

        line_range = self._line_ranges[self._chosen_index]
        top = line_range.start if self._chosen_index else 0  # The first finding brings the summary into sight.
        self.pager.scroll_to_region(Region(0, top, 1, line_range.stop - top), animate=False)

    async def action_jump(self) -> None:
        await self._wait_for_answer()
        if self.is_active and self.answer and self.answer.in_order:
            finding = self.answer.in_order[self._chosen_index]
            go_to(self.app, self.review, ViewSpec(finding.list), finding.key, finding.entry)
            self.dismiss()

    async def _wait_for_answer(self) -> None:
        """Wait for the answer to all that was typed so far, which is what the next key must act on."""
        await wait_for_typing(self._box)
        if self.answer is None or self.answer.question != self.question():
            self.asking.request()
            await self.asking.finish()


def _finding_lines(finding: Finding, is_chosen: bool, width: int) -> list[Line]:
    name = [
        ("▸ " if is_chosen else "  ", "accent"),
        (finding.entry, "accent" if is_chosen else "strong"),
        (f"  {finding.list}", "plain"),
    ]
    outcome = (f"✓ in, bin {finding.bin}", "good") if finding.kept else ("✗ out".ljust(len("✓ in, bin 1")), "bad")
    reason = wrap(finding.reason, "muted", width - _REASON_INDENT)
    return [spread(name, [outcome], min(width, _WIDEST_FINDING)), *indent(reason, _REASON_INDENT)]
