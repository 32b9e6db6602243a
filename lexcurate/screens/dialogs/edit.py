"""The dialogs that ask for what an edit needs: some text, or another list."""

from collections.abc import Callable
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.display import printable
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, clip, wrap
from lexcurate.screens.widgets.styled_lines import Lines


class _Wording(NamedTuple):
    label: str
    prompt: str


_WORDINGS = {
    "add": _Wording("Entry", "Add an entry to {}. It is accepted too."),
    "respell": _Wording("Spelling", "Respell “{}”."),
    "merge": _Wording("Under", "Merge “{}” under another entry of this list."),
    "synonym": _Wording("Synonym", "Give “{}” a synonym. An empty one removes them all."),
    "note": _Wording("Note", "Leave a note on “{}”. An empty one removes it."),
}
_WIDEST_SUBJECT = 120


class EditDialog(Form):
    """Asks for an edit's text, and gives it to `save`. The `subject` is the entry, or for an addition the list."""

    HEADING = "Edit"
    HINT = "enter saves · esc cancels"

    def __init__(self, action: str, subject: str, suggestion: str, save: Callable[[str], None]) -> None:
        super().__init__()
        self._edit_action = action
        self._subject = subject
        self._suggestion = printable(suggestion)
        self._save = save

    def contents(self) -> ComposeResult:
        # A respelling starts from the old text, and anything else replaces it.
        box = Input(self._suggestion, compact=True, select_on_focus=self._edit_action != "respell")
        yield Lines(self._draw_prompt)
        yield field(_WORDINGS[self._edit_action].label, box)
        yield buttons("Save")

    def submit(self) -> None:
        text = " ".join(self.query_one(Input).value.split())
        is_unchanged = self._edit_action in ("respell", "note") and text == self._suggestion
        may_be_empty = self._edit_action in ("synonym", "note")
        if not is_unchanged and (text or may_be_empty):
            self._save(text)
        self.dismiss()

    def _draw_prompt(self, width: int) -> list[Line]:
        prompt = _WORDINGS[self._edit_action].prompt.format(clip(self._subject, _WIDEST_SUBJECT))
        return [*wrap(prompt, "plain", width), []]


class MoveDialog(ChoiceDialog):
    """Asks which list an entry should move to, and gives its name to `move`."""

    HEADING = "Move to another list"

    def __init__(self, entry: str, list_names: list[str], move: Callable[[str], None]) -> None:
        super().__init__()
        self._entry = entry
        self._list_names = list_names
        self._move = move

    def draw_preface(self, width: int) -> list[Line]:
        return [[(clip(self._entry, width), "strong")], []]

    def draw_choices(self, width: int) -> list[Line]:
        return [[(clip(name, width), "plain")] for name in self._list_names]

    async def action_choose(self) -> None:
        if self.is_active:
            self._move(self._list_names[self.cursor])
            self.dismiss()
