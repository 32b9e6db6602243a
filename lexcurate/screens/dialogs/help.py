"""Dialogs that only have something to say."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcurate.evidence.files_report import files_read
from lexcurate.screens.dialogs.dialog import Dialog
from lexcurate.screens.drawing.spans import Line, padded, width_of, wrapped
from lexcurate.screens.keymap import GROUPS
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Page

_HELP_COLUMNS = ((("Decide", "Queues", "Edit", "Find", "Lexicon"), 9), (("Move", "Select", "Inspect", "View"), 14))
_GLOSSARY = {
    "fit": "How much an entry is used like the list's real members. It learns from every decision.",
    "leverage": "How much the entry adds that the rest of the list lacks.",
    "count": "Matches in the logs. An unseen entry has no log evidence, and is ranked on types, clicks and spelling.",
    "bin": "The file that the entry is exported to, or out if it is below the cut.",
    "held rows": "Rows that were on screen while you decided keep their places until you press o.",
    "marks": "● selected · ≡ has synonyms · ✎ has a note · → an edit that is being folded in.",
    "ctrl+p": "The command palette, which has every action.",
}


class ReadOptions(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,enter", "close", priority=True)]
    HINT = "↑ ↓ scroll · esc closes"

    def contents(self) -> ComposeResult:
        yield Page(self.draw)

    def draw(self, width: int) -> list[Line]:
        raise NotImplementedError


class HelpDialog(ReadOptions):
    HEADING = "Keys"

    def draw(self, width: int) -> list[Line]:
        left, right = (_keys(names, key_width) for names, key_width in _HELP_COLUMNS)
        blank: Line = []
        lines = [
            [*first, (" " * (width // 2 - width_of(first)), "plain"), *second]
            for first, second in zip_longest(left, right, fillvalue=blank)
        ]
        for term, meaning in _GLOSSARY.items():
            for number, line in enumerate(wrapped(meaning, "muted", width - 10)):
                lines.append([(padded("" if number else term, 10), "heading"), *line])
        return lines


class WarningsDialog(ReadOptions):
    HEADING = "Warnings"

    def __init__(self, bench: AppState) -> None:
        super().__init__()
        self._texts = [(bench.failure, "bad")] if bench.failure else []
        self._texts += [(text, "plain") for text in (bench.review.overview.warnings if bench.review else [])]
        self._files = files_read(bench.review.overview.selection.evidence) if bench.review else []

    def draw(self, width: int) -> list[Line]:
        texts = self._texts or [("There are no warnings.", "muted")]
        lines = [line for text, role in texts for line in [*wrapped(text, role, width), []]]
        lines += wrapped("Files read", "heading", width) if self._files else []
        for file in self._files:
            name = f"{file['file']} ({file['list']})" if file["list"] else file["file"]
            counts = "{read:,} read, {merged:,} merged, {skipped:,} skipped".format(**file)
            lines += [*wrapped(f"{name}: {counts}", "plain", width), *wrapped(file["as"], "muted", width)]
        return lines


def _keys(groups: tuple[str, ...], key_width: int) -> list[Line]:
    lines: list[Line] = []
    for name in groups:
        lines.append([(name, "heading")])
        lines += [[(padded(each.shown_keys, key_width), "accent"), (each.title, "plain")] for each in GROUPS[name]]
        lines.append([])
    return lines
