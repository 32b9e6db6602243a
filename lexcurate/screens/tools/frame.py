"""What the tools share: a page that answers a question about the selection, and follows it as it changes."""

from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from lexcurate.ranking.selection import Selection
from lexcurate.screens.drawing.blocks import marked
from lexcurate.screens.drawing.spans import Line, spread
from lexcurate.screens.model.jobs import explained
from lexcurate.screens.model.tasks import Repeated
from lexcurate.screens.model.workbench import Workbench
from lexcurate.screens.widgets.inked import InkedScreen, Lines, Page

Answer = TypeVar("Answer")


class ToolScreen(InkedScreen, Generic[Answer]):
    """Only for a workbench that has a review."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "back", priority=True)]
    HEADING: ClassVar[str]

    def __init__(self, bench: Workbench) -> None:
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
