"""What the review screen's parts share."""

from typing import TYPE_CHECKING

from lexcurate.screens.model.workbench import Workbench
from lexcurate.screens.widgets.inked import InkedScreen

if TYPE_CHECKING:
    from lexcurate.screens.model.review import Review


class Controls(InkedScreen):
    _bench: Workbench

    async def settled(self) -> "Review | None":
        """The review once the earlier keys have acted, as a dialog is about what they leave. None if one failed."""
        return self._bench.review if await self._bench.saved_so_far() else None
