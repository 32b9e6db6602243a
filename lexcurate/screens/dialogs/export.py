"""The dialog that chooses where to export and in what format, and shows what that export would hold."""

from functools import partial
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.display import counted, printable
from lexcurate.core.expected import Expectation
from lexcurate.core.settings import Settings
from lexcurate.core.since_shipped import WORSE
from lexcurate.exports.manifest import Contents, Manifest
from lexcurate.review.queues.compared import COMPARING_QUEUES
from lexcurate.screens.dialogs.dialog import buttons, field
from lexcurate.screens.dialogs.format_fields import FormatFields
from lexcurate.screens.dialogs.preview_form import PreviewForm
from lexcurate.screens.drawing.blocks import Column, stack, table, warning_notices
from lexcurate.screens.drawing.expected import figures, long_figures, shared_use, worst_table
from lexcurate.screens.drawing.since_shipped import changed_tables, since_shipped_lines
from lexcurate.screens.drawing.spans import Line, clip_left, wrap
from lexcurate.screens.state.app_state import AppState, OnExported
from lexcurate.screens.widgets.choice_field import ChoiceField

_WARNING_SECONDS = 20
_COLUMNS = (
    Column("list"),
    Column("use"),
    Column("kept", figures=True),
    Column("expected precision", figures=True),
    Column("coverage", figures=True),
)


class ExportDialog(PreviewForm):
    """Starts an export and closes. `on_done` is called when the export has been written."""

    HEADING = "Export"
    HINT = "tab moves · ← → choose · enter exports · esc cancels"

    def __init__(self, state: AppState, on_done: OnExported) -> None:
        super().__init__(state)
        self._on_done = on_done
        self._default_folder = state.settings.out or state.layout.export_folder(None).name
        self._format_fields = FormatFields(state.settings, state.layout.root)

    def fields(self) -> ComposeResult:
        yield field("Folder", Input(self._default_folder, placeholder=self._default_folder, id="folder", compact=True))
        yield field("Format", ChoiceField(list(FORMATS), self.state.settings.format_or(None), id="format"))
        self._format_fields.show_for(self.state.settings.format_or(None))
        yield self._format_fields

    @on(ChoiceField.Changed)
    def _show_format_fields(self) -> None:
        self._format_fields.show_for(self._chosen_format())

    def closing_buttons(self) -> Horizontal:
        return buttons("Export")

    def submit(self) -> None:
        app = self.app

        def on_done(folder: Path, manifest: Manifest) -> None:
            self._on_done(folder, manifest)
            if self.state.review and self.state.review.views.wanted.queue in COMPARING_QUEUES:
                self.state.review.views.show(queue=None)  # It was compared with the export that has just been replaced.
            # Enter does not wait for the preview, so the user may not have seen these.
            since_shipped = manifest.get("since_shipped")
            if since_shipped and since_shipped["worse"]:
                message = printable(" ".join(since_shipped["worse"]))
                app.notify(message, title=WORSE, severity="warning", timeout=_WARNING_SECONDS, markup=False)

        format = self._chosen_format()
        self.state.export(self._typed_folder(), format, on_done, self._format_fields.changes(format))
        self.dismiss()

    def question(self) -> tuple[Settings, str]:
        format = self._chosen_format()
        return self.state.export_settings(format, self._format_fields.changes(format)), format

    def destination(self) -> Path | None:
        try:
            return self.state.layout.export_folder(self._typed_folder())
        except RuntimeError:  # "~x", on the way to typing something else, is nobody's home.
            return None

    def draw_preview(self, width: int) -> list[Line]:
        folder = self.destination()
        if folder is None:
            return wrap("✗ There is no such home folder.", "bad", width)

        destination = [[("To ", "muted"), (clip_left(str(folder), width - len("To ")), "plain")]]
        replacing = partial(wrap, "An earlier export there is replaced. Other files are left alone.", "muted")
        return destination + stack(self._draw_contents, replacing)(width)

    def _chosen_format(self) -> str:
        return self.query_one("#format", ChoiceField).chosen

    def _typed_folder(self) -> str:
        return self.query_one("#folder", Input).value.strip() or self._default_folder

    def _draw_contents(self, width: int) -> list[Line]:
        """Return the headline, and then the rest in the order of its urgency, as a small terminal shows little."""
        preview = self.state.preview
        if preview.failure:
            return wrap(f"✗ {preview.failure}", "bad", width)
        contents = preview.contents
        if contents is None:
            stage = f" {preview.stage.name}." if preview.stage else ""
            return wrap(f"Working out what it will hold…{stage}", "muted", width)

        entries = counted(contents["kept"], "entry", "entries")
        headline = wrap(f"{entries}: {long_figures(contents)}", "strong", width)
        headline += wrap(self._explain_use(contents), "muted", width)
        if self._splits_a_dictionary(contents):
            headline += wrap(
                "Its lists are split into bins. For whole lists, set the bins to none (b).", "muted", width
            )

        since_shipped = contents.get("since_shipped")
        if since_shipped:
            headline += since_shipped_lines(since_shipped, width)
        elif preview.stage:
            headline += wrap("Comparing with the shipped export…", "muted", width)

        # A target that leaves things out has a warning for each list, and those can wait.
        on_show = self.state.review.ranking.warnings if self.state.review else []
        warnings = [warning for warning in contents["warnings"] if warning not in on_show]
        return stack(
            lambda width: headline + warning_notices(warnings[:1], width),
            partial(changed_tables, since_shipped),
            partial(worst_table, contents["worst"]),
            partial(_lists_table, contents),
            partial(warning_notices, warnings[1:]),
        )(width)

    def _splits_a_dictionary(self, contents: Contents) -> bool:
        """Return whether the export has bins, which a dictionary's user may not expect."""
        is_split = any(len(counts["bin_ends"]) > 1 for counts in contents["lists"].values())
        return is_split and contents["use"] == "match"

    def _explain_use(self, contents: Contents) -> str:
        settings = self.state.settings
        use = shared_use(counts["use"] for counts in contents["lists"].values())
        cut = f"Cut for {use or 'the use of each list'}"
        if any(counts["use"] != settings.use_of(name) for name, counts in contents["lists"].items()):
            return f"{cut}, as {self._chosen_format()} implies. To review this cut, set the use (b)."

        in_the_table = sum(self.state.review.selection.kept.values()) if self.state.review else 0
        if contents["kept"] == in_the_table:
            return f"{cut}, as in the table."
        return f"{cut}, to the format's limits. The table keeps {in_the_table:,}."


def _lists_table(contents: Contents, width: int) -> list[Line]:
    body = [_list_cells(name, counts["kept"], counts) for name, counts in contents["lists"].items()]
    return table(_COLUMNS, body, width)


def _list_cells(name: str, kept: int, expected: Expectation) -> list[Line]:
    return [[(text, "plain")] for text in (name, expected["use"], f"{kept:,}", *figures(expected))]
