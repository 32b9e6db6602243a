"""The dialog that shows what decisions moved in and out, and undoes them."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.review.explain.effects import Crossing
from lexcurate.review.table.view import ViewSpec
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.drawing.rows import fit_role
from lexcurate.screens.drawing.spans import Line, clip, pad, spread, wrap
from lexcurate.screens.navigate import go_to
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.review import Review
from lexcurate.screens.state.table.effect_watch import Outcome

_LIST_WIDTH = 12
_OTHER_COLUMNS_WIDTH = _LIST_WIDTH + 31
"""The cells beside an entry's name: its direction, its list, its matches and its two fits."""
_MOST_CAUSE_LINES = 3


class EffectsDialog(ChoiceDialog):
    """One outcome at a time: the decisions, and under them the entries that they moved, the most matched first."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", priority=True),
        Binding("left,h", "turn(-1)", priority=True),
        Binding("right,l", "turn(1)", priority=True),
        Binding("q,z", "close", priority=True),
    ]
    HEADING = "Moved in and out"
    HINT = "u undoes · enter goes to the entry · ← → earlier, later · esc closes"

    def __init__(self, state: AppState, review: Review) -> None:
        super().__init__()
        self._state = state
        self._review = review
        self._outcome: Outcome | None = None
        """None until the ranking has caught up with the user's keys, or if there is nothing to show."""
        self._choose_outcome()

    def on_mount(self) -> None:
        self._state.messages.add_listener(self._catch_up)

    def on_unmount(self) -> None:
        self._state.messages.remove_listener(self._catch_up)

    def draw_preface(self, width: int) -> list[Line]:
        if self._outcome is None:
            return wrap(self._why_empty(), "muted", width)

        moved = self._outcome.effects
        lines = _cause_lines(self._outcome, width)
        listed = len(moved.crossings)
        is_cut_short = listed < moved.entered.entries + moved.left.entries
        rest = f" Here are the {listed:,} most matched." if is_cut_short else ""
        lines += wrap(f"That moved {moved.summary()}.{rest}", "plain", width)
        if moved.is_harmful:
            lines += wrap(f"! About {moved.likely_false:,} of the matches let in are likely false.", "bad", width)

        heading = f"  {'':4}{pad('entry', width - _OTHER_COLUMNS_WIDTH - 3)} {pad('list', _LIST_WIDTH)}"
        headings = [(f"{heading}{'matches':>12}  {'fit':>11}", "heading")] if listed else []
        return [*lines, spread([], [(self._position(), "muted")], width), headings]

    def draw_choices(self, width: int) -> list[Line]:
        return [_crossing_line(crossing, width) for crossing in self._crossings]

    async def action_choose(self) -> None:
        if not self.is_active or not self._crossings:
            return
        crossing = self._crossings[self.cursor]
        if crossing.synonym_of is None:
            go_to(self.app, self._review, ViewSpec(crossing.list), crossing.key, crossing.entry)
        else:
            # A list has no rows for its aliases, and this queue has.
            literal = max(crossing.entry.split('"'), key=len)
            spec = ViewSpec(crossing.list, "synonyms", search=f'"{literal}"')
            go_to(self.app, self._review, spec, crossing.key, crossing.entry)
        self.action_close()

    async def click_choice(self) -> None:
        """Do nothing more: a click only moves the cursor."""

    def action_undo(self) -> None:
        if self.is_active and self._outcome:
            self._review.commands.take_back({cause.batch_id for cause in self._outcome.causes if cause.batch_id})
            self.action_close()

    def action_turn(self, offset: int) -> None:
        index = self._index()
        if index is not None and 0 <= index + offset < len(self._review.effects.outcomes):
            self._show(index + offset)
            self.action_move(-self.cursor)

    @property
    def _crossings(self) -> list[Crossing]:
        return self._outcome.effects.crossings if self._outcome else []

    def _catch_up(self) -> None:
        if self._outcome is None:
            self._choose_outcome()
        self.redraw()

    def _choose_outcome(self) -> None:
        watch = self._review.effects
        if watch.outcomes and not watch.is_behind:
            self._show(watch.first_to_show())

    def _show(self, index: int) -> None:
        self._outcome = self._review.effects.outcomes[index]
        self._outcome.is_seen = True

    def _index(self) -> int | None:
        outcomes = self._review.effects.outcomes
        return next((index for index, outcome in enumerate(outcomes) if outcome is self._outcome), None)

    def _position(self) -> str:
        index = self._index()
        total = len(self._review.effects.outcomes)
        return "" if index is None or total == 1 else f"re-rank {index + 1} of {total}"

    def _why_empty(self) -> str:
        if not self._review.effects.is_behind:
            return "After a decision, this shows the undecided entries that it moved into the lexicon, or out of it."
        if self._state.ranking_status.stopped:
            return "The ranking has stopped short of your last decisions. Close this, and press R."
        return "Ranking…"


def _cause_lines(outcome: Outcome, width: int) -> list[Line]:
    """Return the decisions as a paragraph. If they are many, the last line says how many."""
    lines = wrap(" ".join(cause.remark for cause in outcome.causes), "strong", width)
    if len(lines) <= _MOST_CAUSE_LINES:
        return lines
    in_all = [(clip(f"…and more: {counted(len(outcome.causes), 'change')} in all.", width), "strong")]
    return [*lines[: _MOST_CAUSE_LINES - 1], in_all]


def _crossing_line(crossing: Crossing, width: int) -> Line:
    name = crossing.entry if crossing.synonym_of is None else f"{crossing.entry} (for {crossing.synonym_of})"
    return [
        ("in  ", "accent") if crossing.entered else ("out ", "muted"),
        (pad(name, width - _OTHER_COLUMNS_WIDTH), "plain"),
        (f" {pad(crossing.list, _LIST_WIDTH)}", "muted"),
        (f"{crossing.count:>12,}  ", "plain"),
        (f"{crossing.fit_before:.2f}", fit_role(crossing.fit_before)),
        (" → ", "faint"),
        (f"{crossing.fit:.2f}", fit_role(crossing.fit)),
    ]
