"""The menu of queues."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.screens.dialogs.choices import Choices
from lexcurate.screens.drawing.spans import Line, padded

_KINDS = [*QUEUE_KINDS, None]


class QueueMenu(Choices):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(kind.keys, f"pick({number})", priority=True) for number, kind in enumerate(QUEUE_KINDS.values())
    ]
    HEADING = "Queues"

    def __init__(self, current: str | None, show: Callable[[str | None], Awaitable[None]]) -> None:
        super().__init__(_KINDS.index(current) if current else 0)
        self._show = show

    def choices(self, width: int) -> list[Line]:
        rows = [(kind.keys[0], kind.name, kind.title) for kind in QUEUE_KINDS.values()]
        rows.append((" ", "all", "the whole list"))
        return [[(f"{key}  ", "accent"), (padded(kind, 12), "strong"), (about, "muted")] for key, kind, about in rows]

    async def action_pick(self, number: int) -> None:
        self.cursor = number
        await self.action_choose()

    async def action_choose(self) -> None:
        if self.is_active:
            self.dismiss()
            await self._show(_KINDS[self.cursor])
