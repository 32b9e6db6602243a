"""What the tools share: a page that answers a question about the selection, and follows it as it changes.

A tool with a text box, whose answer is entries to choose from and jump to.
"""

from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.widgets import Footer, Input

from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding
from lexcurate.screens.drawing.blocks import Block, marked, section
from lexcurate.screens.drawing.spans import Line, spread, wrapped
from lexcurate.screens.navigate import go_to
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import explained
from lexcurate.screens.state.task_queue import Repeated
from lexcurate.screens.widgets.keyboard import caught_up
from lexcurate.screens.widgets.styled_lines import InkedScreen, Lines, Page

Answer = TypeVar("Answer")


class ToolScreen(InkedScreen, Generic[Answer]):
    """Only for a workbench that has a review."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "back", priority=True)]
    HEADING: ClassVar[str]

    def __init__(self, bench: AppState) -> None:
        super().__init__()
        assert bench.review
        self.bench, self.review = bench, bench.review
        self.page = Page(self._body)
        self.answer: Answer | None = None
        self.asking = Repeated(self._ask, self._failed)
        self._asked_of: Selection | None = None
        self._failure = ""

    def question(self) -> str:
        return ""

    async def work_out(self, selection: Selection, question: str) -> Answer:
        raise NotImplementedError

    def draw(self, answer: Answer, width: int) -> list[Line]:
        raise NotImplementedError

    def show(self, answer: Answer) -> None:
        self.answer = answer
        self.page.sync()

    def controls(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        title = [(" lexcurate ", "accent"), ("›", "faint"), (f" {self.HEADING} ", "strong")]
        yield Lines(lambda width: [spread(title, [], width)], id="title")
        yield from self.controls()
        yield self.page
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_focus(self.query("Input, Page").first())
        self.bench.listeners.append(self._follow)
        self._follow()

    def on_unmount(self) -> None:
        self.asking.cancel()
        if self._follow in self.bench.listeners:
            self.bench.listeners.remove(self._follow)

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def _follow(self) -> None:
        if self.review.overview.selection is not self._asked_of:
            self.asking.request()

    async def _ask(self) -> None:
        self._asked_of = self.review.overview.selection
        answer = await self.work_out(self._asked_of, self.question())
        self._failure = ""
        self.show(answer)

    def _failed(self, error: Exception) -> None:
        self._failure, self.answer = explained(error), None
        self.page.sync()

    def _body(self, width: int) -> list[Line]:
        if self._failure:
            return marked("✗", "bad", self._failure, width - 1)
        return [[("Working it out…", "muted")]] if self.answer is None else self.draw(self.answer, width - 1)


_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Found:
    question: str
    lead: Block
    groups: dict[str, list[Finding]] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return [each for group in self.groups.values() for each in group]


class FindingScreen(ToolScreen[Found]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "choose(1)", "choose", key_display="↑ ↓", priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("enter", "jump", "show in the table", key_display="enter", priority=True),
    ]
    PLACEHOLDER: ClassVar[str]

    def __init__(self, bench: AppState, text: str = "") -> None:
        super().__init__(bench)
        self.page.can_focus = False  # Typing goes on after a click.
        self._box = Input(text, placeholder=self.PLACEHOLDER, max_length=_LONGEST_TEXT, compact=True)
        self._chosen = 0
        self._extents: list[range] = []
        """Each finding's lines on the page."""

    def controls(self) -> ComposeResult:
        yield self._box

    def question(self) -> str:
        return self._box.value

    def show(self, answer: Found) -> None:
        if self.answer is None or answer.question != self.answer.question or self._chosen >= len(answer.findings):
            self._chosen = 0
            self.page.scroll_home(animate=False)
        super().show(answer)

    def draw(self, answer: Found, width: int) -> list[Line]:
        lines, self._extents = answer.lead(width), []
        for title, group in answer.groups.items():
            if group:
                lines += [[], *section(title, lambda _: [])(width)]
            for finding in group:
                drawn = _finding(finding, len(self._extents) == self._chosen, width)
                self._extents.append(range(len(lines), len(lines) + len(drawn)))
                lines += drawn
        return lines

    @on(Input.Changed)
    def _typed(self) -> None:
        self.asking.request()

    async def on_click(self, event: events.Click) -> None:
        if event.widget is self.page and (offset := event.get_content_offset(self.page)) is not None:
            line = offset.y + self.page.scroll_offset.y
            for number in (number for number, extent in enumerate(self._extents) if line in extent):
                self._chosen = number
                await self.action_jump()
                return

    async def action_choose(self, offset: int) -> None:
        await self._answered()
        if self._extents:
            self._chosen = min(max(self._chosen + offset, 0), len(self._extents) - 1)
            self.page.sync()
            extent = self._extents[self._chosen]
            top = extent.start if self._chosen else 0
            self.page.scroll_to_region(Region(0, top, 1, extent.stop - top), animate=False)

    async def action_jump(self) -> None:
        await self._answered()
        if self.is_active and self.answer and self.answer.findings:
            finding = self.answer.findings[self._chosen]
            go_to(self.app.screen_stack[0], self.bench, finding.key, finding.entry, list=finding.list)
            self.dismiss()

    async def _answered(self) -> None:
        """Keys act on the answer to all that was typed before them."""
        await caught_up(self._box)
        if self.answer is None or self.answer.question != self.question():
            self.asking.request()
            await self.asking.finish()


def _finding(finding: Finding, chosen: bool, width: int) -> list[Line]:
    outcome = (f"✓ in, bin {finding.bin}", "good") if finding.kept else ("✗ out".ljust(11), "bad")
    name = [("▸ " if chosen else "  ", "accent"), (finding.entry, "accent" if chosen else "strong")]
    heading = spread([*name, (f"  {finding.list}", "plain")], [outcome], min(width, 100))
    return [heading, *([("    ", "plain"), *line] for line in wrapped(finding.reason, "muted", width - 4))]
