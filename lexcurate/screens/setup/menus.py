"""The set-up screen's menus, the dialog that adds files, and the help."""

import codecs
from collections.abc import Callable, Sequence
from typing import NamedTuple

import webencodings
from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.dialogs.help import TextDialog
from lexcurate.screens.drawing.spans import Line, clip_line, pad, text_width, wrap
from lexcurate.screens.setup.keys import GROUPS
from lexcurate.screens.widgets.choice_field import ChoiceField
from lexcurate.screens.widgets.styled_lines import Lines

ENCODINGS = {
    "utf-8": "Unicode",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-874": "Thai",
    "macintosh": "old Macs",
    "shift_jis": "Japanese",
    "euc-jp": "Japanese, on Unix",
    "gb18030": "simplified Chinese",
    "big5": "traditional Chinese",
    "euc-kr": "Korean",
    "utf-16le": "Unicode in pairs of bytes",
}
_KEYS_WIDTH = 18
_WIDEST_LABEL = 44
_KINDS = {"a log": "logs", "a list": "lists"}


class Option(NamedTuple):
    """One line of a `Menu`."""

    label: str
    detail: str = ""


class Menu(ChoiceDialog):
    """Asks for one of some options, and gives its index to `choose`."""

    HEADING = ""

    def __init__(
        self, heading: str, preface: str, options: Sequence[Option], cursor: int, choose: Callable[[int], None]
    ) -> None:
        super().__init__(cursor)
        self._heading = heading
        self._preface = preface
        self._options = options
        self._choose = choose

    def on_mount(self) -> None:
        self.query_one(".frame").border_title = self._heading
        self.call_after_refresh(self.action_move, 0)  # This brings the cursor into sight.

    def draw_preface(self, width: int) -> list[Line]:
        return [*wrap(self._preface, "muted", width), []]

    def draw_choices(self, width: int) -> list[Line]:
        label_width = min(max(text_width(option.label) for option in self._options), _WIDEST_LABEL) + 2
        return [
            clip_line([(pad(option.label, label_width), "plain"), (option.detail, "muted")], width)
            for option in self._options
        ]

    async def action_choose(self) -> None:
        if self.is_active:
            self._choose(self.cursor)
            self.dismiss()


def encoding_option(name: str, telling_line: str) -> Option:
    """Return an encoding with what it makes of a line of the file, given in hexadecimal."""
    label = f"{name} ({ENCODINGS[name]})" if name in ENCODINGS else name
    codec: codecs.CodecInfo = webencodings.lookup(name).codec_info
    try:
        # The line may have been cut in the middle of a character.
        return Option(label, codec.incrementaldecoder().decode(bytes.fromhex(telling_line), final=False))
    except UnicodeError:
        return Option(label, "✗ cannot be this")


class AddFilesDialog(Form):
    """Asks for a file, a folder or a pattern, and gives its kind and its text to `add`, which may refuse it."""

    HEADING = "Add files"
    HINT = "tab moves · ← → choose · enter adds · esc cancels"

    def __init__(self, add: Callable[[str, str], None], *, as_list: bool) -> None:
        super().__init__()
        self._add = add
        self._first_choice = "a list" if as_list else "a log"
        self._problem = ""

    def contents(self) -> ComposeResult:
        yield field("Path", Input(placeholder="log.csv, a folder, or logs/*.csv", compact=True))
        yield field("Each file is", ChoiceField(list(_KINDS), self._first_choice, id="kind"))
        yield Lines(self._draw_remark, id="remark")
        yield buttons("Add")

    def submit(self) -> None:
        # A file that is dragged onto a terminal comes in quotes.
        typed = self.query_one(Input).value.strip().strip("'\"")
        try:
            with system_errors_explained():
                if typed:
                    self._add(_KINDS[self.query_one(ChoiceField).chosen], typed)
        except LexcurateError as error:
            self._problem = str(error).partition(": ")[2] or str(error)
            self.query_one("#remark", Lines).sync()
        else:
            self.dismiss()

    def _draw_remark(self, width: int) -> list[Line]:
        if self._problem:
            return wrap(f"✗ {self._problem}", "bad", width)
        return wrap("A folder or a pattern also takes in the files that come later.", "muted", width)


class SetupHelp(TextDialog):
    """Every key of the set-up screen."""

    HEADING = "Keys"

    def draw(self, width: int) -> list[Line]:
        lines: list[Line] = []
        for name, actions in GROUPS.items():
            lines.append([(name, "heading")])
            lines += [[(pad(action.shown_keys, _KEYS_WIDTH), "accent"), (action.title, "plain")] for action in actions]
            lines.append([])
        marks = "✓ is read as it declares, or as you chose. ? is a proposal. ✗ cannot be read. → is what results."
        return lines + wrap(marks, "muted", width)
