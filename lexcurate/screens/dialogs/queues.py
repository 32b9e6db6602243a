"""The menu of queues."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from lexcurate.screens.dialogs.choices import Choices
from lexcurate.screens.drawing.spans import Line, padded
from lexcurate.screens.keymap import QUEUES

_KINDS = [*QUEUES, None]


class QueueMenu(Choices):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"pick({number})", priority=True) for number, (keys, _) in enumerate(QUEUES.values())
    ]
    HEADING = "Queues"

    def __init__(self, current: str | None, show: Callable[[str | None], Awaitable[None]]) -> None:
        super().__init__(_KINDS.index(current) if current else 0)
        self._show = show

    def choices(self, width: int) -> list[Line]:
        rows = [*((keys[0], kind, about) for kind, (keys, about) in QUEUES.items()), (" ", "all", "the whole list")]
        return [[(f"{key}  ", "accent"), (padded(kind, 12), "strong"), (about, "muted")] for key, kind, about in rows]

    async def action_pick(self, number: int) -> None:
        self.cursor = number
        await self.action_choose()

    async def action_choose(self) -> None:
        if self.is_active:
            self.dismiss()
            await self._show(_KINDS[self.cursor])
