"""Choose where to export, and in what format."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, RadioButton, RadioSet

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.display import counted
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, wrapped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Lines


class Formats(RadioSet):
    """Arrows choose a format outright, which leaves enter to submit the form."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,right", "choose(1)", show=False),
        Binding("up,left", "choose(-1)", show=False),
    ]

    def action_choose(self, offset: int) -> None:
        (self.action_next_button if offset > 0 else self.action_previous_button)()
        self.action_toggle_button()


class ExportDialog(Form):
    HEADING = "Export"
    HINT = "tab moves · enter exports · esc cancels"

    def __init__(self, bench: AppState, on_done: Callable[[Path, dict[str, Any]], None]) -> None:
        super().__init__()
        self._bench = bench
        self._on_done = on_done
        self._default = bench.settings.out or bench.layout.export_folder(None).name

    def contents(self) -> ComposeResult:
        choices = (RadioButton(name, value=not number) for number, name in enumerate(FORMATS))
        yield field("Folder", Input(self._default, self._default, compact=True))
        yield field("Format", Formats(*choices, compact=True))
        yield Lines(self._preview, id="preview")
        yield buttons("Export")

    def submit(self) -> None:
        self._bench.export(self._out(), self._format(), self._on_done)
        self.dismiss()

    @on(Input.Changed)
    @on(RadioSet.Changed)
    def _update_preview(self) -> None:
        self.query_one(Lines).sync()

    def _format(self) -> str:
        return list(FORMATS)[max(self.query_one(Formats).pressed_index, 0)]

    def _out(self) -> str:
        return self.query_one(Input).value.strip() or self._default

    def _preview(self, width: int) -> list[Line]:
        try:
            folder = self._bench.layout.export_folder(self._out())
        except RuntimeError:  # "~x", on the way to typing something else, is nobody's home.
            return wrapped("✗ There is no such home folder.", "bad", width)
        counts = self._bench.review.counts() if self._bench.review else []
        kept = counted(sum(each.kept for each in counts), "kept entry", "kept entries")
        if FORMATS[self._format()].is_target:  # Its caps and refusals decide the number.
            kept = "The best entries that fit,"
        return [
            *wrapped(f"{kept} of {counted(len(counts), 'list')}, and a manifest, go to", "muted", width),
            *wrapped(str(folder), "plain", width),
            *wrapped("An earlier export there is replaced. Other files are left alone.", "muted", width),
        ]
