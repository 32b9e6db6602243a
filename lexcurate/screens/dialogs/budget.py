"""The dialog that sets the budget, the bins and the use, and shows what each list would keep."""

from dataclasses import replace
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError
from lexcurate.core.expected import Expectation
from lexcurate.core.setting_values import CUT_SETTINGS, LEANS, USES
from lexcurate.core.settings import Settings
from lexcurate.screens.dialogs.dialog import buttons, field
from lexcurate.screens.dialogs.preview_form import PreviewForm
from lexcurate.screens.drawing.blocks import Column, stack, table
from lexcurate.screens.drawing.expected import PENDING, figures, shared_use, worst_table
from lexcurate.screens.drawing.spans import Line, wrap
from lexcurate.screens.widgets.choice_field import ChoiceField

_BY_FORMAT = "by format"
_MEANINGS = {
    None: "Each export is cut for its format's use. This is the cut for {use}.",
    "match": "Your system takes every match for a mention.",
    "feature": "Your system gives the matches to a tagger, which can learn to distrust them.",
    "bias": "Your system biases a speech recogniser towards a few phrases.",
}
_COLUMNS = (
    Column("list"),
    Column("use"),
    Column("kept", figures=True),
    Column("of", figures=True),
    Column("precision", figures=True),
    Column("coverage", figures=True),
    Column("bins end at"),
)


class _Row(NamedTuple):
    """A list in the preview, or all of them. What is not known yet is None."""

    name: str
    use: str
    total: int
    kept: int | None = None
    bin_ends: tuple[int, ...] = ()
    expected: Expectation | None = None


class BudgetDialog(PreviewForm):
    """A field for each setting that shapes the cut, and a preview that follows every key."""

    HEADING = "Budget, bins and use"
    HINT = "tab moves · ← → choose · enter saves · esc cancels"

    def fields(self) -> ComposeResult:
        settings = self.state.given_settings
        yield _setting_field("size", settings.size, "In total", "5000 or 10%; by default, what suits the use")
        yield _setting_field("per_list", settings.per_list, "In each list", "no limit")
        yield _setting_field("bins", settings.bins, "Bins", "auto, none or 1000,10000; by default, what suits the use")
        yield field("Use", ChoiceField([_BY_FORMAT, *USES], settings.use or _BY_FORMAT, id="use"))
        # A beta from a flag or the settings file is one more choice, so that saving does not lose it.
        leans = dict.fromkeys([*LEANS, str(settings.lean)])
        yield field("Match favours", ChoiceField(list(leans), str(settings.lean), id="lean"))
        yield _setting_field("min_fit", settings.min_fit, "Least fit", "from 0 to 1; none by default")

    def closing_buttons(self) -> Horizontal:
        return buttons("Save")

    def submit(self) -> None:
        if self._problem():
            self.app.bell()  # The preview already says why.
            return
        self.state.set_budget(self._typed_budget())
        self.dismiss()

    def question(self) -> tuple[Settings, str] | None:
        return None if self._problem() else (self._typed_settings(), self._format)

    def draw_preview(self, width: int) -> list[Line]:
        if problem := self._problem() or self.state.preview.failure:
            return wrap(f"✗ {problem}", "bad", width)
        if self.state.review is None:
            return [[("The counts will be known once the lists are ranked.", "muted")]]

        settings = self._typed_settings()
        contents = self.state.preview.contents
        return stack(
            lambda width: _counts_table(self._rows(settings), width),
            lambda width: [line for note in _notes(settings, contents) for line in wrap(note, "muted", width)],
            lambda width: worst_table(contents["worst"] if contents else [], width),
        )(width)

    @property
    def _format(self) -> str:
        return self.state.settings.format_or(None)

    def _typed_budget(self) -> dict[str, str | None]:
        use = self.query_one("#use", ChoiceField).chosen
        lean = self.query_one("#lean", ChoiceField).chosen
        return {
            "size": self._typed("size") or None,
            "per_list": self._typed("per_list") or None,
            "bins": self._typed("bins") or None,
            "use": None if use == _BY_FORMAT else use,
            "lean": None if lean == Settings.lean else lean,
            "min_fit": self._typed("min_fit") or None,
        }

    def _typed(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value.strip()

    def _typed_settings(self) -> Settings:
        """Return the settings as an export in the workspace's own format would have them."""
        typed = self.state.given_settings.updated(self._typed_budget())
        return replace(typed, bins=typed.for_format(self._format).with_default_bins().bins)

    def _problem(self) -> str | None:
        """Return what is wrong with the settings as typed, if anything."""
        try:
            self._typed_settings()
        except LexcurateError as error:
            return str(error)
        return None

    def _rows(self, settings: Settings) -> list[_Row]:
        """Return the row for all the lists, and then each list's."""
        contents = self.state.preview.contents
        if contents:
            rows = [
                _Row(name, counts["use"], counts["total"], counts["kept"], tuple(counts["bin_ends"]), counts)
                for name, counts in contents["lists"].items()
            ]
        else:
            rows = self._rows_until_answered(settings)

        counts_kept = [row.kept for row in rows if row.kept is not None]
        kept = sum(counts_kept) if counts_kept else None
        use = shared_use(row.use for row in rows)
        return [_Row("all lists", use, sum(row.total for row in rows), kept, expected=contents), *rows]

    def _rows_until_answered(self, settings: Settings) -> list[_Row]:
        """Return what the ranking on show can tell at once. That includes the counts, if only the budget differs."""
        assert self.state.review is not None
        selection = self.state.review.selection
        exported = settings.for_format(self._format)
        rows = [_Row(name, exported.use_of(name), ranked.total) for name, ranked in selection.lists.items()]
        is_cut_as_on_show = exported.use == (settings.use or "feature") and not FORMATS[self._format].is_target
        if settings.for_ranking() != selection.settings.for_ranking() or not is_cut_as_on_show:
            return rows

        selection = replace(selection, settings=settings)
        return [
            row._replace(kept=selection.kept[row.name], bin_ends=tuple(selection.bin_ends(row.name))) for row in rows
        ]


def _setting_field(name: str, value: object, label: str, hint: str) -> Horizontal:
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value or "")
    return field(label, Input(text, placeholder=hint, id=name, compact=True))


def _notes(settings: Settings, expected: Expectation | None) -> list[str]:
    """Return what the use means, the fit that entries need, and which lists have settings of their own."""
    format = FORMATS[settings.format_or(None)]
    notes = [_MEANINGS[settings.use].format(use=format.use)]
    if format.is_target:
        notes[0] += f" The counts are within the limits of {format.name}."
    if expected and expected["least_fit"]:
        notes[0] += f" Entries need fit {expected['least_fit']:g}."
    for name, of_list in settings.lists.items():
        if own := [f"{setting} = {value}" for setting, value in of_list.items() if setting in CUT_SETTINGS]:
            notes.append(f"{name} has its own {', '.join(own)} in lexcurate.toml.")
    return notes


def _counts_table(rows: list[_Row], width: int) -> list[Line]:
    body = []
    for index, row in enumerate(rows):
        role, detail_role = ("plain", "muted") if index else ("strong", "strong")
        precision, coverage = figures(row.expected)
        cells = [
            (row.name, role),
            (row.use, detail_role),
            (PENDING if row.kept is None else f"{row.kept:,}", role),
            (f"{row.total:,}", detail_role),
            (precision, role),
            (coverage, role),
            (" ".join(f"{end:,}" for end in row.bin_ends if end), detail_role),
        ]
        body.append([[cell] for cell in cells])
    return table(_COLUMNS, body, width)
