"""The main screen. It lays out the widgets, and passes keys and clicks to the model."""

from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Footer, Input, Label

from lexcurate.screens.drawing import bars
from lexcurate.screens.keymap import bindings
from lexcurate.screens.main.actions import DecidingControls, LexiconControls, QueueControls, SearchControls
from lexcurate.screens.pages import announce
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.entry_table import EntryTable
from lexcurate.screens.widgets.keyboard import caught_up
from lexcurate.screens.widgets.panes import EvidencePane, ListsPane, NoticeBar
from lexcurate.screens.widgets.styled_lines import Lines, StyledLines

if TYPE_CHECKING:
    from lexcurate.screens.state.review import Review

_WIDTHS = [(0, "-narrow"), (130, "-medium"), (156, "-wide")]
_WHILE_TYPING = {"back", "move", "page", "keep_search"}
_EVIDENCE_SIZES = ("-usual-evidence", "-more-evidence", "-no-evidence")


class ReviewScreen(DecidingControls, QueueControls, LexiconControls, SearchControls):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(), Binding("enter", "keep_search", show=False, priority=True)]
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    AUTO_FOCUS = "EntryTable"

    def __init__(self, bench: AppState, width: int) -> None:
        # Textual would add this class only after styling every widget without it.
        width_class = [name for least, name in _WIDTHS if width >= least][-1]
        super().__init__(classes=f"{_EVIDENCE_SIZES[0]} {width_class}")
        self._bench = bench
        self._table = EntryTable(bench)
        self._search = Input(placeholder="Search this list: enter keeps the result, esc drops it", compact=True)
        self._sync_is_due = False

    def compose(self) -> ComposeResult:
        yield Lines(lambda width: [bars.title(self._bench, width)], id="title")
        with Horizontal(id="body"):
            yield ListsPane(self._bench)
            with Container(id="work"):
                with Vertical(id="entries"):
                    yield self._table
                    yield Horizontal(Label(" / "), self._search, id="search")
                    yield Lines(lambda width: bars.filter_hint(self._bench, width), id="hint")
                yield EvidencePane(self._bench)
        yield NoticeBar(self._bench)
        yield Lines(lambda width: [bars.status(self._bench, width)], id="status")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._bench.listeners.append(self._changed)
        self._bench.perplexity.on_end = lambda: announce.check(self, self._bench)
        self._bench.evaluation.on_end = lambda: announce.evaluation(self, self._bench)
        self.call_after_refresh(self._bench.rank, reread=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in _WHILE_TYPING if self.focused is self._search else action != "keep_search"

    def _changed(self) -> None:
        if not self._sync_is_due:
            self._sync_is_due = True
            self.call_later(self._sync)

    def _sync(self) -> None:
        self._sync_is_due = False
        self._apply_search()  # It may have been typed before there was a ranking.
        for widget in self.query(StyledLines):
            widget.sync()

    def action_move(self, rows: int) -> None:
        if review := self._bench.review:
            review.move(lambda table: table.cursor + rows)

    def action_page(self, pages: int) -> None:
        if review := self._bench.review:
            review.move(lambda table: table.cursor + pages * table.height)

    def action_first(self) -> None:
        if review := self._bench.review:
            review.move(lambda table: 0)

    def action_last(self) -> None:
        if review := self._bench.review:
            review.move(len)

    def action_cut(self) -> None:
        if review := self._bench.review:
            self._close_search()
            review.show(queue=None, sort="rank", reverse=False)
            review.move(lambda table: (table.cut or 0) - 1, review.table.height // 2)

    def action_next_list(self, offset: int) -> None:
        if review := self._bench.review:
            review.show_next_list(offset)

    def action_sort(self) -> None:
        if review := self._bench.review:
            review.sort_by_next()

    def action_reverse(self) -> None:
        if review := self._bench.review:
            review.show(reverse=not review.wanted.reverse)

    def action_reorder(self) -> None:
        if review := self._bench.review:
            review.reorder()

    @on(EntryTable.RowClicked)
    def _go_to_row(self, event: EntryTable.RowClicked) -> None:
        if review := self._bench.review:
            go = review.selecting.extend if event.shift else review.move
            go(lambda table: event.position, event.screen_line)
            if event.in_gutter and not event.shift:
                review.selecting.select("row")

    @on(EntryTable.HeadingClicked)
    def _sort_by_column(self, event: EntryTable.HeadingClicked) -> None:
        if review := self._bench.review:
            review.sort_by(event.column)

    @on(ListsPane.ListChosen)
    def _show_list(self, event: ListsPane.ListChosen) -> None:
        if review := self._bench.review:
            review.show(list=event.name)

    def action_search(self) -> None:
        self.add_class("-searching")
        self.set_focus(self._search)

    async def action_keep_search(self) -> None:
        await caught_up(self._search)
        self.set_class(bool(self._search.value), "-searching")
        self._apply_search()
        self.set_focus(self._table)

    @on(Input.Changed)
    def _apply_search(self) -> None:
        if (review := self._bench.review) and review.wanted.search != self._search.value:
            review.show(search=self._search.value)

    def _close_search(self) -> None:
        self._search.value = ""
        self._apply_search()
        self.set_focus(self._table)
        self.remove_class("-searching")

    async def action_back(self) -> None:
        review = self._bench.review
        if review and review.is_opening_slowly:
            await self._stay(review)
        elif review and review.selecting.in_use and self.focused is not self._search:
            review.selecting.select("none")
        elif self.has_class("-searching"):
            await caught_up(self._search)
            self._close_search()
        elif self._bench.can_cancel:
            self._bench.cancel()
        else:
            self._bench.dismiss_failure()

    async def _stay(self, review: "Review") -> None:
        await caught_up(self._search)
        review.stay()
        self._search.value = review.wanted.search
        if self.focused is self._search or not self._search.value:
            self._close_search()
        self._bench.say("Cancelled.")

    def action_rank(self) -> None:
        self._bench.remark = ""
        self._bench.dismiss_failure()
        self._bench.rank(reread=True)

    def action_evidence(self) -> None:
        now = next(number for number, name in enumerate(_EVIDENCE_SIZES) if self.has_class(name))
        self.toggle_class(_EVIDENCE_SIZES[now], _EVIDENCE_SIZES[(now + 1) % len(_EVIDENCE_SIZES)])

    def action_scroll_evidence(self, direction: int) -> None:
        pane = self.query_one(EvidencePane)
        pane.scroll_relative(y=direction * max(pane.size.height - 2, 1), animate=False)

    def action_lists(self) -> None:
        self.toggle_class("-lists-toggled")
