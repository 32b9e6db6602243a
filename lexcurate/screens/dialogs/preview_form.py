"""The base of a form that shows what its choices would lead to."""

from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from lexcurate.core.settings import Settings
from lexcurate.screens.dialogs.dialog import Form
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.choice_field import ChoiceField
from lexcurate.screens.widgets.styled_lines import Pager


class PreviewForm(Form):
    """Some fields, and under them a preview that scrolls. It is worked out again whenever the ranking changes."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self._pager = Pager(self.draw_preview, id="preview")

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def closing_buttons(self) -> Horizontal:
        raise NotImplementedError

    def question(self) -> tuple[Settings, str] | None:
        """Return the settings and the format to preview, or None while a field is wrong."""
        raise NotImplementedError

    def destination(self) -> Path | None:
        """Return the folder of the export that the form is about to make, if it makes one."""
        return None

    def draw_preview(self, width: int) -> list[Line]:
        """Return what there is to say, which depends on how far `state.preview` has got."""
        raise NotImplementedError

    def contents(self) -> ComposeResult:
        yield from self.fields()
        yield self._pager
        yield self.closing_buttons()

    def on_mount(self) -> None:
        self.state.messages.add_listener(self.update_preview)
        self.update_preview()

    def on_unmount(self) -> None:
        self.state.messages.remove_listener(self.update_preview)
        self.state.preview.stop()

    @on(Input.Changed)
    @on(ChoiceField.Changed)
    def update_preview(self) -> None:
        if self not in self.app.screen_stack:  # It has been dismissed, and its fields may be gone.
            return
        question = self.question()
        if question and self.state.review:
            self.state.preview.ask(self.state.review.ranking, *question, self.destination())
        self._pager.sync()
