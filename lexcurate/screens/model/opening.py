"""The wait for a view that was asked for, which on a long list can take many seconds."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from lexcurate.screens.model.sheet import Sheet
from lexcurate.screens.model.tasks import InOrder

SHOW, RANKING = "show", "ranking"
"""The kinds of the steps that ask for a view, and that bring a ranking, which no key asked for."""
PATIENCE_SECONDS = 1.0
_GLANCE_SECONDS = 0.02

Show = Callable[[Sheet], Awaitable[None]]


class Opening:
    """Keys typed straight after asking for a view are meant for it, so they wait. If there are none, and the view is
    slow, the table that is on screen takes keys again until it is ready."""

    def __init__(self, steps: InOrder, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._steps = steps
        self._task: asyncio.Task[Sheet] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    async def wait(self, building: Coroutine[Any, Any, Sheet], show: Show, *, may_step_aside: bool) -> None:
        """Call this from a step."""
        self.drop()
        task, start = asyncio.create_task(building), time.monotonic()
        self._task = task
        self._changed()
        while not (await asyncio.wait([task], timeout=_GLANCE_SECONDS))[0]:
            keys = [kind for kind in self._steps.kinds_waiting if kind != RANKING]
            if keys[:1] == [SHOW]:
                self.drop()
                return
            if may_step_aside and not keys and time.monotonic() - start > PATIENCE_SECONDS:
                task.add_done_callback(lambda _: self._come_back(task, show))
                return
        await self._finish(task, show)

    def drop(self) -> None:
        task, self._task = self._task, None
        if task:
            task.cancel()
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # Or asyncio would log a failure.

    def _come_back(self, task: asyncio.Task[Sheet], show: Show) -> None:
        if task is self._task:
            self._steps.add(lambda: self._finish(task, show))

    async def _finish(self, task: asyncio.Task[Sheet], show: Show) -> None:
        if task is self._task:
            self._task = None
            await show(task.result())
