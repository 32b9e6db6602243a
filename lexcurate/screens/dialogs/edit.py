"""Ask for what an edit needs."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.display import printable
from lexcurate.screens.dialogs.choices import Choices
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, clipped, wrapped
from lexcurate.screens.widgets.styled_lines import Lines

_WORDING = {
    "add": ("Entry", "Add an entry to {}. It is accepted too."),
    "respell": ("Spelling", "Respell “{}”."),
    "merge": ("Under", "Merge “{}” under another entry of this list."),
    "synonym": ("Synonym", "Give “{}” a synonym. An empty one removes them all."),
    "note": ("Note", "Leave a note on “{}”. An empty one removes it."),
}
_LONGEST_SUBJECT = 120


class EditDialog(Form):
    HEADING = "Edit"
    HINT = "enter saves · esc cancels"

    def __init__(self, action: str, subject: str, start: str, save: Callable[[str], None]) -> None:
        super().__init__()
        self._action, self._subject, self._start, self._save = action, subject, printable(start), save

    def contents(self) -> ComposeResult:
        label, about = _WORDING[self._action]
        about = about.format(clipped(self._subject, _LONGEST_SUBJECT))
        yield Lines(lambda width: [*wrapped(about, "plain", width), []])
        # A respelling starts from the old text, and anything else replaces it.
        yield field(label, Input(self._start, compact=True, select_on_focus=self._action != "respell"))
        yield buttons("Save")

    def submit(self) -> None:
        text = " ".join(self.query_one(Input).value.split())
        unchanged = self._action in ("respell", "note") and text == self._start
        if not unchanged and (text or self._action in ("synonym", "note")):
            self._save(text)
        self.dismiss()


class MoveDialog(Choices):
    HEADING = "Move to another list"

    def __init__(self, entry: str, names: list[str], move: Callable[[str], None]) -> None:
        super().__init__()
        self._entry, self._names, self._move = entry, names, move

    def preface(self, width: int) -> list[Line]:
        return [[(clipped(self._entry, width), "strong")], []]

    def choices(self, width: int) -> list[Line]:
        return [[(clipped(name, width), "plain")] for name in self._names]

    async def action_choose(self) -> None:
        if self.is_active:
            self._move(self._names[self.cursor])
            self.dismiss()
