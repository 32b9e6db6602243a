"""The menu of queues."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.drawing.spans import Line, pad

_CHOICES = [*QUEUE_KINDS, None]
"""The queues' names, and last the whole list."""
_NAME_WIDTH = 12


class QueueMenu(ChoiceDialog):
    """Offers every queue, by the cursor or by its own key. `open_queue` is given its name, or None for no queue."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(kind.keys, f"pick({index})", priority=True) for index, kind in enumerate(QUEUE_KINDS.values())
    ]
    HEADING = "Queues"

    def __init__(self, current: str | None, open_queue: Callable[[str | None], Awaitable[None]]) -> None:
        super().__init__(cursor=_CHOICES.index(current) if current else 0)
        self._open_queue = open_queue

    def draw_choices(self, width: int) -> list[Line]:
        lines = [_choice_line(kind.keys[0], kind.name, kind.title) for kind in QUEUE_KINDS.values()]
        lines.append(_choice_line(" ", "all", "the whole list"))
        return lines

    async def action_pick(self, index: int) -> None:
        self.cursor = index
        await self.action_choose()

    async def action_choose(self) -> None:
        if self.is_active:
            self.dismiss()
            await self._open_queue(_CHOICES[self.cursor])


def _choice_line(shortcut: str, name: str, title: str) -> Line:
    return [(f"{shortcut}  ", "accent"), (pad(name, _NAME_WIDTH), "strong"), (title, "muted")]
