"""The dialog that sets the budget and the bins, and shows what each list would keep."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from lexcurate.core.errors import LexcurateError
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, clip_line, pad, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Lines


class BudgetDialog(Form):
    """A box for each of the settings `size`, `per_list` and `bins`, and a preview that follows every key."""

    HEADING = "Budget and bins"
    HINT = "tab moves · enter saves · esc cancels"

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state

    def contents(self) -> ComposeResult:
        settings = self._state.settings
        yield _setting_field("size", settings.size, "In total", "5000 or 10%; by default 5%, and at least 1,000")
        yield _setting_field("per_list", settings.per_list, "In each list", "no limit")
        yield _setting_field("bins", settings.bins, "Bins", "auto, none, or ranks such as 1000,10000")
        yield Lines(self._draw_preview, id="preview")
        yield buttons("Save")

    def submit(self) -> None:
        if self._problem():
            self.app.bell()  # The preview already says why.
            return
        self._state.set_budget(self._typed_budget())
        self.dismiss()

    @on(Input.Changed)
    def _update_preview(self) -> None:
        self.query_one(Lines).sync()

    def _typed_budget(self) -> dict[str, str | None]:
        return {
            "size": self._typed("size") or None,
            "per_list": self._typed("per_list") or None,
            "bins": self._typed("bins") or "auto",
        }

    def _typed(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value.strip()

    def _problem(self) -> str | None:
        """Return what is wrong with the budget as typed, if anything."""
        try:
            self._state.settings.updated(self._typed_budget())
        except LexcurateError as error:
            return str(error)
        return None

    def _draw_preview(self, width: int) -> list[Line]:
        if problem := self._problem():
            return wrap(f"✗ {problem}", "bad", width)
        if self._state.review is None:
            return [[("The counts will be known once the lists are ranked.", "muted")]]

        selection = self._state.review.selection.with_budget(**self._typed_budget())
        kept = sum(selection.kept.values())
        total = sum(ranked.total for ranked in selection.lists.values())
        lines = [
            _preview_line("list", "kept", "of", "bins end at", "heading"),
            _preview_line("all lists", f"{kept:,}", f"{total:,}", "", "strong"),
        ]
        for name, ranked in selection.lists.items():
            bin_ends = "  ".join(f"{end:,}" for end in selection.bin_ends(name) if end)
            lines.append(_preview_line(name, f"{selection.kept[name]:,}", f"{ranked.total:,}", bin_ends, "plain"))
        return [clip_line(line, width) for line in lines]


def _setting_field(name: str, value: object, label: str, hint: str) -> Horizontal:
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value or "")
    return field(label, Input(text, placeholder=hint, id=name, compact=True))


def _preview_line(name: str, kept: str, total: str, bin_ends: str, role: str) -> Line:
    detail_role = "muted" if role == "plain" else role
    return [(f"{pad(name, 14)}{kept:>12}", role), (f"{total:>12}  {bin_ends}", detail_role)]
