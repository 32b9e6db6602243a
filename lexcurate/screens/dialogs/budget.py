"""Set the budget and the bins, and see what each list would keep."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input

from lexcurate.core.errors import LexcurateError
from lexcurate.screens.dialogs.dialog import Form, buttons, field
from lexcurate.screens.drawing.spans import Line, clipped_line, padded, wrapped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import Lines

_FIELDS = {
    "size": ("In total", "5000 or 10%; by default 5%, and at least 1,000"),
    "per_list": ("In each list", "no limit"),
    "bins": ("Bins", "auto, none, or ranks such as 1000,10000"),
}


class BudgetDialog(Form):
    HEADING = "Budget and bins"
    HINT = "tab moves · enter saves · esc cancels"

    def __init__(self, bench: AppState) -> None:
        super().__init__()
        self._bench = bench

    def contents(self) -> ComposeResult:
        for name, (label, hint) in _FIELDS.items():
            value = getattr(self._bench.settings, name) or ""
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            yield field(label, Input(text, hint, id=name, compact=True))
        yield Lines(self._preview, id="preview")
        yield buttons("Save")

    def submit(self) -> None:
        try:
            self._bench.settings.updated(self._budget())
        except LexcurateError:
            self.app.bell()  # The preview already says why.
            return
        self._bench.set_budget(self._budget())
        self.dismiss()

    @on(Input.Changed)
    def _update_preview(self) -> None:
        self.query_one(Lines).sync()

    def _budget(self) -> dict[str, str | None]:
        typed = {name: self.query_one(f"#{name}", Input).value.strip() or None for name in _FIELDS}
        return typed | {"bins": typed["bins"] or "auto"}

    def _preview(self, width: int) -> list[Line]:
        try:
            self._bench.settings.updated(self._budget())
        except LexcurateError as error:
            return wrapped(f"✗ {error}", "bad", width)
        if not (review := self._bench.review):
            return [[("The counts will be known once the lists are ranked.", "muted")]]
        selection = review.overview.selection.with_budget(**self._budget())
        lines = [_row("list", "kept", "of", "bins end at", "heading")]
        for name, ranked in selection.lists.items():
            ends = "  ".join(f"{end:,}" for end in selection.bin_ends(name) if end)
            lines.append(_row(name, f"{selection.kept[name]:,}", f"{ranked.total:,}", ends, "plain"))
        kept, total = sum(selection.kept.values()), sum(each.total for each in selection.lists.values())
        lines.insert(1, _row("all lists", f"{kept:,}", f"{total:,}", "", "strong"))
        return [clipped_line(line, width) for line in lines]


def _row(name: str, kept: str, total: str, bins: str, role: str) -> Line:
    return [(f"{padded(name, 14)}{kept:>12}", role), (f"{total:>12}  {bins}", "muted" if role == "plain" else role)]
