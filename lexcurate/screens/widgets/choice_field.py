"""A field of a form in which one of a few names is chosen."""

from textual import events
from textual.message import Message

from lexcurate.screens.drawing.spans import Line, pad
from lexcurate.screens.widgets.styled_lines import Lines

_OFFSETS = {"right": 1, "down": 1, "left": -1, "up": -1}


class ChoiceField(Lines, can_focus=True):
    """The names in a grid. An arrow or a click chooses one outright, which leaves enter to submit the form.

    This stands in for Textual's `RadioSet`, whose cursor starts on the first button whichever is pressed, and whose
    choice takes several messages to settle, so that a quick enter overtakes it.
    """

    class Changed(Message):
        """Another name has been chosen."""

    def __init__(self, names: list[str], chosen: str, id: str, columns: int = 4, widest: int | None = None) -> None:
        """The columns share the width equally, but none is wider than `widest`."""
        super().__init__(self._draw_names, id=id)
        self._columns = columns
        self._widest = widest
        self._names = names
        self.chosen = chosen
        self.styles.height = -(-len(names) // columns)

    def on_key(self, event: events.Key) -> None:
        if event.key in _OFFSETS:
            event.stop()
            self._choose((self._names.index(self.chosen) + _OFFSETS[event.key]) % len(self._names))

    def on_click(self, event: events.Click) -> None:
        column = min(event.x // self._column_width(self.size.width), self._columns - 1)
        self._choose(min(event.y * self._columns + column, len(self._names) - 1))

    def _choose(self, index: int) -> None:
        self.chosen = self._names[index]
        self.sync()
        self.post_message(self.Changed())

    def _draw_names(self, width: int) -> list[Line]:
        cells: Line = []
        for name in self._names:
            text, role = (f"● {name}", "accent") if name == self.chosen else (f"○ {name}", "plain")
            is_last = name == self._names[-1]
            cells.append((text if is_last else pad(text, self._column_width(width)), role))
        return [cells[start : start + self._columns] for start in range(0, len(cells), self._columns)]

    def _column_width(self, width: int) -> int:
        return max(min(width // self._columns, self._widest or width), 1)
