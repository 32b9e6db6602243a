"""Choosing a queue."""

from lexcurate.screens.controls.base import Controls

_HINTS = {
    "overlap": "Press enter to decide an entry in all its lists, side by side.",
    "duplicates": "Press M to merge an entry under its partner.",
    "audit": "Decide these one by one, in order. Only they feed the estimate.",
}


class QueueControls(Controls):
    async def action_queue(self, kind: str) -> None:
        """A queue's key leaves it again."""
        if review := self._bench.review:
            await self._open_queue(None if review.wanted.queue == kind else kind)

    async def action_queues(self) -> None:
        if review := self._bench.review:
            from lexcurate.screens.dialogs.queues import QueueMenu

            await self.app.push_screen(QueueMenu(review.wanted.queue, self._open_queue))

    async def _open_queue(self, kind: str | None) -> None:
        if kind != "missing":
            if review := self._bench.review:
                review.show(queue=kind, sort="rank", reverse=False)
                self._bench.say(_HINTS.get(kind or "", ""))
        elif review := await self.settled():
            from lexcurate.screens.dialogs.missing import MissingDialog

            await self.app.push_screen(MissingDialog(self._bench, review))
