"""What all dialogs share."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Label

from lexcurate.screens.widgets.keyboard import caught_up
from lexcurate.screens.widgets.styled_lines import InkedScreen


class Dialog(InkedScreen, ModalScreen[None]):
    """Textual inherits styles and component classes from the first base alone."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close", priority=True)]
    HEADING: ClassVar[str]
    HINT: ClassVar[str] = "esc closes"

    def compose(self) -> ComposeResult:
        with Vertical(classes="frame") as frame:
            frame.border_title, frame.border_subtitle = self.HEADING, self.HINT
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        # At once, as keys typed straight after the one that opened the dialog are meant for it.
        self.set_focus(next((widget for widget in self.query(Widget) if widget.can_focus), None))

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Form(Dialog):
    """A dialog that enter, or its first button, submits."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enter", priority=True)]

    def submit(self) -> None:
        raise NotImplementedError

    async def action_enter(self) -> None:
        """With priority, so that the keys typed after it go to the table."""
        if self.focused:
            await caught_up(self.focused)
        if self.focused and self.focused.id == "cancel":
            self.action_close()
        else:
            self._submit()

    @on(Button.Pressed, "#submit")
    def _submit(self) -> None:
        if self.is_active:
            self.submit()

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.action_close()


def field(label: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(label), widget, classes="field")


def buttons(label: str) -> Horizontal:
    submit = Button(label, "primary", id="submit", compact=True)
    return Horizontal(submit, Button("Cancel", id="cancel", compact=True), classes="buttons")
