"""The dialog that chooses where to export, and in what format."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, RadioButton, RadioSet

from lexcurate.core.catalogue import DEFAULT_FORMAT, FORMATS
from lexcurate.core.display import counted
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, wrap
from lexcurate.screens.state.app_state import AppState, OnExported
from lexcurate.screens.widgets.styled_lines import Lines


class FormatButtons(RadioSet):
    """A button for each format. Arrows choose one outright, which leaves enter to submit the form."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,right", "choose_next", show=False),
        Binding("up,left", "choose_previous", show=False),
    ]

    def action_choose_next(self) -> None:
        self.action_next_button()
        self.action_toggle_button()

    def action_choose_previous(self) -> None:
        self.action_previous_button()
        self.action_toggle_button()


class ExportDialog(Form):
    """Starts an export and closes. `on_done` is called when the export has been written."""

    HEADING = "Export"
    HINT = "tab moves · enter exports · esc cancels"

    def __init__(self, state: AppState, on_done: OnExported) -> None:
        super().__init__()
        self._state = state
        self._on_done = on_done
        self._default_folder = state.settings.out or state.layout.export_folder(None).name

    def contents(self) -> ComposeResult:
        format_buttons = [RadioButton(name, value=name == DEFAULT_FORMAT) for name in FORMATS]
        yield field("Folder", Input(self._default_folder, placeholder=self._default_folder, compact=True))
        yield field("Format", FormatButtons(*format_buttons, compact=True))
        yield Lines(self._draw_preview, id="preview")
        yield buttons("Export")

    def submit(self) -> None:
        self._state.export(self._typed_folder(), self._chosen_format(), self._on_done)
        self.dismiss()

    @on(Input.Changed)
    @on(RadioSet.Changed)
    def _update_preview(self) -> None:
        self.query_one(Lines).sync()

    def _chosen_format(self) -> str:
        index = self.query_one(FormatButtons).pressed_index
        return list(FORMATS)[index] if index >= 0 else DEFAULT_FORMAT

    def _typed_folder(self) -> str:
        return self.query_one(Input).value.strip() or self._default_folder

    def _draw_preview(self, width: int) -> list[Line]:
        try:
            folder = self._state.layout.export_folder(self._typed_folder())
        except RuntimeError:  # "~x", on the way to typing something else, is nobody's home.
            return wrap("✗ There is no such home folder.", "bad", width)

        all_counts = self._state.review.list_totals() if self._state.review else []
        if FORMATS[self._chosen_format()].is_target:  # Its caps and refusals decide the number.
            entries = "The best entries that fit,"
        else:
            entries = counted(sum(counts.kept for counts in all_counts), "kept entry", "kept entries")
        return [
            *wrap(f"{entries} of {counted(len(all_counts), 'list')}, and a manifest, go to", "muted", width),
            *wrap(str(folder), "plain", width),
            *wrap("An earlier export there is replaced. Other files are left alone.", "muted", width),
        ]
