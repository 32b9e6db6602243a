"""The widgets that show the files' cards, and the index of files. Each draws only what is in sight."""

from textual import events

from lexcurate.screens.drawing.spans import Line, clip_left, spread, wrap
from lexcurate.screens.setup.cards import KIND_NAMES, SIDE_BY_SIDE_FROM, Card, draw_card, mark_of
from lexcurate.screens.state.setup import Setup
from lexcurate.screens.widgets.styled_lines import Lines

_LINES_BESIDES_ROWS = 4
"""Of a card: its title, the roles, the header, and the gap below."""
_FEWEST_ROWS = 2
_MOST_ROWS = 10
_LINES_FOR_A_CARD = 10
"""The room that decides how many cards a screen is shared among."""
_KIND_WIDTH = 9


class FilePane(Lines):
    """Lines that each belong to a file, which a click or the wheel moves the cursor to."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(self.draw)
        self.setup = setup
        self.file_of_line: list[int] = []

    def draw(self, width: int) -> list[Line]:
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y < len(self.file_of_line):
            self._move_to(self.file_of_line[offset.y])

    def on_mouse_scroll_down(self) -> None:
        self._move_to(self.setup.cursor + 1)

    def on_mouse_scroll_up(self) -> None:
        self._move_to(self.setup.cursor - 1)

    def _move_to(self, index: int) -> None:
        if not self.setup.steps.busy:  # A step is about the file that the cursor was on when it began.
            self.setup.move_to(index)


class Cards(FilePane):
    """The card at the cursor, and as many of those around it as fit."""

    _top = 0

    def draw(self, width: int) -> list[Line]:
        setup = self.setup
        height = self.size.height
        if not setup.files:
            return wrap("There are no files here. Press a to add a list.", "muted", width) if setup.is_surveyed else []

        cards: dict[int, list[Line]] = {}

        def card(index: int) -> list[Line]:
            if index not in cards:
                cards[index] = self._draw_card(index, width - 1)
            return cards[index]

        def fit(start: int, stop: int) -> bool:
            # Each card takes two lines or more, so a long run need not be drawn to be ruled out.
            return stop - start <= height and sum(len(card(index)) + 1 for index in range(start, stop)) <= height + 1

        self._top = max(min(self._top, setup.cursor), setup.cursor - height // 2)
        while self._top < setup.cursor and not fit(self._top, setup.cursor + 1):
            self._top += 1
        while self._top > 0 and fit(self._top - 1, len(setup.files)):
            self._top -= 1

        lines: list[Line] = []
        self.file_of_line = []
        for index in range(self._top, len(setup.files)):
            if len(lines) >= height:
                break
            if len(lines) + len(card(index)) <= height or index == setup.cursor:
                setup.note_seen(setup.files[index])
            lines += [*card(index), []]
            self.file_of_line += [index] * (len(card(index)) + 1)
        return lines[:height]

    def _draw_card(self, index: int, width: int) -> list[Line]:
        setup = self.setup
        sharing = max(min(len(setup.files), self.size.height // _LINES_FOR_A_CARD), 1)
        rows = (self.size.height + 1) // sharing - _LINES_BESIDES_ROWS
        rows = rows - 1 if width - 2 >= SIDE_BY_SIDE_FROM else rows // 2
        file = setup.files[index]
        if file.doubt or file.problem:
            rows -= 1
        rows = min(max(rows, _FEWEST_ROWS), _MOST_ROWS)
        return draw_card(Card(file, setup.name_of(file), setup.column_of(index), index == setup.cursor, rows), width)


class FileIndex(FilePane):
    """A line for each file around the cursor."""

    def draw(self, width: int) -> list[Line]:
        setup = self.setup
        height = self.size.height
        top = max(min(setup.cursor - height // 2, len(setup.files) - height), 0)
        self.file_of_line = list(range(top, min(top + height, len(setup.files))))

        lines = []
        for index in self.file_of_line:
            file = setup.files[index]
            name = clip_left(setup.name_of(file), width - _KIND_WIDTH - 4)
            left = [(" ", "plain"), mark_of(file), (f" {name}", "plain")]
            lines.append(spread(left, [(f"{KIND_NAMES[file.kind]} ", "muted")], width))
        return lines

    def background_of(self, index: int) -> str:
        return "cursor" if self.file_of_line[index : index + 1] == [self.setup.cursor] else "plain"

    def sync(self) -> None:
        super().sync()
        self.refresh()  # The cursor may have moved among the same lines.
