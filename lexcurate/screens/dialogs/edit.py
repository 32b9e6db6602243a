"""The dialogs that ask for what an edit needs: some text, or another list."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input

from lexcurate.core.display import printable
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, clip, wrap
from lexcurate.screens.widgets.keyboard import wait_for_typing
from lexcurate.screens.widgets.styled_lines import Lines


class _Wording(NamedTuple):
    label: str
    prompt: str


_WORDINGS = {
    "add": _Wording("Entry", "Add an entry to {}. It is accepted too."),
    "respell": _Wording("Spelling", "Respell “{}”."),
    "merge": _Wording("Under", "Merge “{}” under another entry of this list."),
    "synonym": _Wording(
        "Synonym", "Give “{}” a synonym, or remove one. Saving an empty one removes all that were added."
    ),
    "note": _Wording("Note", "Leave a note on “{}”. An empty one removes it."),
}
_WIDEST_SUBJECT = 120
_WIDEST_SYNONYMS = 240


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
        yield self._buttons()

    def _buttons(self) -> Horizontal:
        return buttons("Save")

    def _typed(self) -> str:
        return " ".join(self.query_one(Input).value.split())

    def submit(self) -> None:
        text = self._typed()
        is_unchanged = self._edit_action in ("respell", "note") and text == self._suggestion
        may_be_empty = self._edit_action in ("synonym", "note")
        if not is_unchanged and (text or may_be_empty):
            self._save(text)
        self.dismiss()

    def _draw_prompt(self, width: int) -> list[Line]:
        prompt = _WORDINGS[self._edit_action].prompt.format(clip(self._subject, _WIDEST_SUBJECT))
        return [*wrap(prompt, "plain", width), []]


class SynonymDialog(EditDialog):
    """Shows an entry's synonyms, and gives the text that is typed to `save` or to `remove`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "remove_synonym", priority=True)]
    HINT = "enter saves · ctrl+r removes · esc cancels"

    def __init__(
        self, entry: str, synonyms: Sequence[str], save: Callable[[str], None], remove: Callable[[str], None]
    ) -> None:
        super().__init__("synonym", entry, "", save)
        self._synonyms = synonyms
        self._remove_synonym = remove

    async def action_enter(self) -> None:
        if self.focused and self.focused.id == "remove":
            await self.action_remove_synonym()
        else:
            await super().action_enter()

    @on(Button.Pressed, "#remove")
    async def action_remove_synonym(self) -> None:
        await wait_for_typing(self.query_one(Input))
        if self.is_active and self._typed():
            self._remove_synonym(self._typed())
            self.dismiss()

    def _buttons(self) -> Horizontal:
        return buttons("Save", Button("Remove", id="remove", compact=True))

    def _draw_prompt(self, width: int) -> list[Line]:
        lines = super()._draw_prompt(width)
        if self._synonyms:
            listing = clip(", ".join(self._synonyms), _WIDEST_SYNONYMS)
            lines += [*wrap(f"It has: {listing}", "plain", width), []]
        return lines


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
