"""The dialogs that are only for reading: the keys, and the warnings."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcurate.screens.dialogs.dialog import Dialog
from lexcurate.screens.drawing.spans import Line, Span, align, pad, wrap
from lexcurate.screens.keymap import GROUPS
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Pager

_GLOSSARY = {
    "fit": "The chance that a match of the entry is a true mention. It learns from every decision.",
    "use": "What your system does with the lexicon, which decides the cut: match, feature or bias. b sets it.",
    "P": "Expected precision: the share of the kept entries' matches in new text that are true.",
    "C": "Expected coverage: the share of the whole list's true matches that the kept entries make.",
    "leverage": "How much the entry adds that the rest of the list lacks.",
    "count": "Matches in the logs. An unseen entry has no log evidence, and is ranked on types, clicks and spelling.",
    "bin": "The file that the entry is exported to, or out if it is below the cut.",
    "held rows": "Rows that were on screen while you decided keep their places until you press o.",
    "marks": "● selected · ≡ has synonyms · ✎ has a note · → an edit that is being folded in.",
    "ctrl+p": "The command palette, which has every action.",
}
_TERM_WIDTH = 10


class TextDialog(Dialog):
    """A dialog of text that scrolls. A subclass draws the text."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,enter", "close", priority=True)]
    HINT = "↑ ↓ scroll · esc closes"

    def draw(self, width: int) -> list[Line]:
        raise NotImplementedError

    def contents(self) -> ComposeResult:
        yield Pager(self.draw)


class HelpDialog(TextDialog):
    """Every key of the keymap in two columns, and under them a glossary."""

    HEADING = "Keys"

    def draw(self, width: int) -> list[Line]:
        left_column = _key_lines(("Decide", "Queues", "Edit", "Find", "Lexicon"), keys_width=9)
        right_column = _key_lines(("Move", "Select", "Inspect", "View"), keys_width=14)
        blank: Line = []
        lines = [
            [*align(left, width // 2), *right]
            for left, right in zip_longest(left_column, right_column, fillvalue=blank)
        ]

        for term, meaning in _GLOSSARY.items():
            for index, line in enumerate(wrap(meaning, "muted", width - _TERM_WIDTH)):
                margin = "" if index else term
                lines.append([(pad(margin, _TERM_WIDTH), "heading"), *line])
        return lines


class WarningsDialog(TextDialog):
    """The failure and the warnings in full, and what was read from each input file."""

    HEADING = "Warnings"

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._paragraphs: list[Span] = []
        self._files = []
        if state.messages.failure:
            self._paragraphs.append((state.messages.failure, "bad"))
        if state.review:
            self._paragraphs += [(warning, "plain") for warning in state.review.ranking.warnings]
            self._files = state.review.ranking.files_read()

    def draw(self, width: int) -> list[Line]:
        lines: list[Line] = []
        for text, role in self._paragraphs or [("There are no warnings.", "muted")]:
            lines += wrap(text, role, width)
            lines.append([])

        if self._files:
            lines += wrap("Files read", "heading", width)
        for file in self._files:
            name = f"{file['file']} ({file['list']})" if file["list"] else file["file"]
            counts = f"{file['read']:,} read, {file['merged']:,} merged, {file['skipped']:,} skipped"
            lines += wrap(f"{name}: {counts}", "plain", width)
            lines += wrap(file["as"], "muted", width)
        return lines


def _key_lines(group_names: tuple[str, ...], keys_width: int) -> list[Line]:
    lines: list[Line] = []
    for name in group_names:
        lines.append([(name, "heading")])
        for action in GROUPS[name]:
            lines.append([(pad(action.shown_keys, keys_width), "accent"), (action.title, "plain")])
        lines.append([])
    return lines
