"""The main screen: its layout, and the keys and clicks that change the view or move about in it."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Footer, Input, Label

from lexcurate.screens.drawing import bars
from lexcurate.screens.keymap import bindings
from lexcurate.screens.main.lexicon_actions import LexiconActions
from lexcurate.screens.navigate import SEARCHING
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.entry_table import EntryTable
from lexcurate.screens.widgets.keyboard import wait_for_typing
from lexcurate.screens.widgets.panes import EvidencePane, ListsPane, NoticeBar, OutlookBar
from lexcurate.screens.widgets.styled_lines import Lines, StyledLines

_WIDTH_CLASSES = [(0, "-narrow"), (130, "-medium"), (156, "-wide")]
"""The stylesheet's class for the screen, from each width up."""
_EVIDENCE_CLASSES = ("-usual-evidence", "-more-evidence", "-no-evidence")
_ACTIONS_WHILE_TYPING = {"back", "move", "page", "keep_search", "overview", "try_sentence", "look_up"}
"""The actions that stay on while the search box has the focus. The box takes every letter, so the last three can come
only from the palette."""


class MainScreen(LexiconActions):
    """The table, with the lists, the evidence and the bars around it. It redraws whenever the state changes."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings(), Binding("enter", "keep_search", show=False, priority=True)]
    HORIZONTAL_BREAKPOINTS = _WIDTH_CLASSES
    AUTO_FOCUS = "EntryTable"

    def __init__(self, state: AppState, width: int) -> None:
        # Textual would add the width's class only after styling every widget without it.
        classes_reached = [name for narrowest, name in _WIDTH_CLASSES if width >= narrowest]
        super().__init__(state, classes=f"{_EVIDENCE_CLASSES[0]} {classes_reached[-1]}")
        self._table = EntryTable(state)
        self._search_box = Input(placeholder="Search this list: enter keeps the result, esc drops it", compact=True)
        self._sync_is_due = False

    def compose(self) -> ComposeResult:
        yield Lines(lambda width: [bars.title_line(self.state, width)], id="title")
        yield OutlookBar(self.state)
        with Horizontal(id="body"):
            yield ListsPane(self.state)
            with Container(id="work"):
                with Vertical(id="entries"):
                    yield self._table
                    yield Horizontal(Label(" / "), self._search_box, id="search")
                    yield Lines(partial(bars.filter_hint_lines, self.state), id="hint")
                yield EvidencePane(self.state)
        yield NoticeBar(self.state)
        yield Lines(lambda width: [bars.status_line(self.state, width)], id="status")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.state.messages.add_listener(self._schedule_sync)
        self.state.perplexity.on_end = self.announce_check
        self.state.evaluation.on_end = self.announce_evaluation
        self.call_after_refresh(self.state.request_ranking, reread=True)  # The first paint goes first.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Return whether an action is on. This gives enter one meaning in the search box, and another outside."""
        if self.focused is self._search_box:
            return action in _ACTIONS_WHILE_TYPING
        return action != "keep_search"

    def _schedule_sync(self) -> None:
        """Redraw soon, and only once for any number of changes."""
        if not self._sync_is_due:
            self._sync_is_due = True
            self.call_later(self._sync)

    def _sync(self) -> None:
        self._sync_is_due = False
        # A search may have been typed before there were rows, or have failed. Repeating it at once would fail again.
        if not (self.state.review and (self.state.messages.failure or self.state.can_cancel)):
            self._apply_search()
        for widget in self.query(StyledLines):
            widget.sync()

    # Moving the cursor

    def action_move(self, offset: int) -> None:
        if review := self.state.review:
            review.move(lambda viewport: viewport.cursor + offset)
        elif unranked := self.state.first_look.rows:
            unranked.move_by(offset)

    def action_page(self, pages: int) -> None:
        if review := self.state.review:
            review.move(lambda viewport: viewport.cursor + pages * viewport.height)
        elif unranked := self.state.first_look.rows:
            unranked.move_by(pages * unranked.height)

    def action_first(self) -> None:
        if review := self.state.review:
            review.move(lambda viewport: 0)
        elif unranked := self.state.first_look.rows:
            unranked.move_to(0)

    def action_last(self) -> None:
        if review := self.state.review:
            review.move(lambda viewport: len(viewport) - 1)
        elif unranked := self.state.first_look.rows:
            unranked.move_to(-1)

    def action_go_to_cut(self) -> None:
        """Show the whole list by rank, with the last kept entry in the middle of the screen."""
        if review := self._review_for_key():
            self._close_search()
            if review.views.wanted.queue:
                self.state.messages.say("")  # The queue's hint.
            review.views.show(queue=None, sort="rank", reverse=False)
            review.move(lambda viewport: (viewport.cut or 0) - 1, review.viewport.height // 2)

    @on(EntryTable.RowClicked)
    def _go_to_row(self, event: EntryTable.RowClicked) -> None:
        review = self.state.review
        if review is None:
            return
        if event.shift:
            review.marked.extend_range(lambda viewport: event.position, event.screen_line)
            return
        review.move(lambda viewport: event.position, event.screen_line)
        if event.in_gutter:
            review.marked.toggle_row()

    # Changing the view

    def action_next_list(self, offset: int) -> None:
        if review := self.state.review:
            review.views.show_next_list(offset)
        elif unranked := self.state.first_look.rows:
            unranked.show_next_list(offset)

    @on(ListsPane.ListChosen)
    def _show_list(self, event: ListsPane.ListChosen) -> None:
        if review := self.state.review:
            review.views.show(list=event.name)
        elif unranked := self.state.first_look.rows:
            unranked.show_list(event.name)

    def action_sort(self) -> None:
        if review := self._review_for_key():
            review.views.sort_by_next_column()

    @on(EntryTable.HeadingClicked)
    def _sort_by_column(self, event: EntryTable.HeadingClicked) -> None:
        if review := self._review_for_key():
            review.views.sort_by(event.column)

    def action_reverse(self) -> None:
        if review := self._review_for_key():
            review.views.show(reverse=not review.views.wanted.reverse)

    def action_reorder(self) -> None:
        if review := self.state.review:
            review.reorder()

    # Searching

    def action_search(self) -> None:
        self.add_class(SEARCHING)
        self.set_focus(self._search_box)

    async def action_keep_search(self) -> None:
        """Give the keys back to the table, and leave the search in force."""
        await wait_for_typing(self._search_box)
        self.set_class(bool(self._search_box.value), SEARCHING)
        self._apply_search()
        self.set_focus(self._table)

    @on(Input.Changed)
    def _apply_search(self) -> None:
        review = self.state.review
        if review and review.views.wanted.search != self._search_box.value:
            review.views.show(search=self._search_box.value)
        elif unranked := self.state.first_look.rows:
            unranked.search(self._search_box.value)

    def _close_search(self) -> None:
        self._search_box.value = ""
        self._apply_search()
        self.set_focus(self._table)
        self.remove_class(SEARCHING)

    # Escape

    async def action_back(self) -> None:
        """Drop the first of these that there is: a slow view, the marks, the search, a job, a failure."""
        review = self.state.review
        if review and review.views.is_loading_slowly:
            await self._cancel_slow_view()
        elif review and review.marked.in_use and self.focused is not self._search_box:
            review.marked.unmark_all()
        elif self.has_class(SEARCHING):
            await wait_for_typing(self._search_box)
            self._close_search()
        elif self.state.can_cancel:
            self.state.cancel()
        else:
            self.state.messages.dismiss_failure()

    async def _cancel_slow_view(self) -> None:
        assert self.state.review
        views = self.state.review.views
        await wait_for_typing(self._search_box)
        views.cancel()

        self._search_box.value = views.wanted.search
        if self.focused is self._search_box or not self._search_box.value:
            self._close_search()
        self.state.messages.say("Cancelled.")

    # The panes

    def action_resize_evidence(self) -> None:
        """Give the evidence pane the next of its sizes."""
        index = next(index for index, name in enumerate(_EVIDENCE_CLASSES) if self.has_class(name))
        next_index = (index + 1) % len(_EVIDENCE_CLASSES)
        self.toggle_class(_EVIDENCE_CLASSES[index], _EVIDENCE_CLASSES[next_index])

    def action_scroll_evidence(self, direction: int) -> None:
        pane = self.query_one(EvidencePane)
        lines = max(pane.size.height - 2, 1)  # Two lines stay in sight.
        pane.scroll_relative(y=direction * lines, animate=False)

    def action_toggle_leverage(self) -> None:
        self._table.toggle_leverage()

    def action_toggle_lists(self) -> None:
        self.toggle_class("-lists-toggled")
