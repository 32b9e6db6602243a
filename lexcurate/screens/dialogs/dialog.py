"""The bases of all dialogs, and the parts that forms are made of."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Label

from lexcurate.screens.widgets.keyboard import wait_for_typing
from lexcurate.screens.widgets.styled_lines import StyledScreen


# `StyledScreen` comes first, as Textual inherits styles and component classes from the first base alone.
class Dialog(StyledScreen, ModalScreen[None]):
    """A frame with a heading above and a hint below. A subclass gives it `contents`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close", priority=True)]
    HEADING: ClassVar[str]
    HINT: ClassVar[str] = "esc closes"

    def contents(self) -> ComposeResult:
        """Yield the widgets inside the frame."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="frame") as frame:
            frame.border_title = self.HEADING
            frame.border_subtitle = self.HINT
            yield from self.contents()

    def on_mount(self) -> None:
        # The focus is set at once, as keys typed straight after the one that opened the dialog are meant for it.
        focusable = [widget for widget in self.query(Widget) if widget.can_focus]
        self.set_focus(focusable[0] if focusable else None)


class Form(Dialog):
    """A dialog that enter, or its first button, submits."""

    # With priority, so that the keys typed after enter go to the table, and those after tab to the next field.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", priority=True),
        Binding("tab", "app.focus_next", show=False, priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
    ]

    def submit(self) -> None:
        """Act on what was entered, and close the dialog unless that needs correcting."""
        raise NotImplementedError

    async def action_enter(self) -> None:
        if self.focused:
            await wait_for_typing(self.focused)
        if self.focused and self.focused.id == "cancel":
            self.action_close()
        else:
            self.action_submit()

    @on(Button.Pressed, "#submit")
    def action_submit(self) -> None:
        if self.is_active:
            self.submit()

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.action_close()


def field(label: str, widget: Widget) -> Horizontal:
    """Return a widget with a label at its left."""
    return Horizontal(Label(label), widget, classes="field")


def buttons(submit_label: str, *others: Button) -> Horizontal:
    """Return a line with the buttons `#submit` and `#cancel`, and any others between them."""
    submit = Button(submit_label, "primary", id="submit", compact=True)
    cancel = Button("Cancel", id="cancel", compact=True)
    return Horizontal(submit, *others, cancel, classes="buttons")
