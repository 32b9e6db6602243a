"""Answers the questions that pass over whole lists, without the memory or the time being the app's.

The wait for a view that was asked for, which on a long list can take many seconds.
"""

import asyncio
import contextlib
import os
import tempfile
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, cast

from lexcurate.core.layout import Layout
from lexcurate.ranking.selection import Selection
from lexcurate.screens.state.jobs import Stage
from lexcurate.screens.state.row_cache import RowCache
from lexcurate.screens.state.task_queue import InOrder
from lexcurate.workspace.worker.client import WorkerClient
from lexcurate.workspace.worker.queries import encode_query, read_answer

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")

LARGE = 200_000
"""With fewer entries than this, a thread has the answer sooner than a worker could start."""


def is_large(selection: Selection) -> bool:
    return sum(ranked.total for ranked in selection.lists.values()) >= LARGE


class Inspector:
    """It has a worker of its own, so that a search never waits for a re-rank, nor a re-rank for a search."""

    def __init__(self, layout: Layout, changed: Callable[[], None]) -> None:
        self._client = WorkerClient(layout, interruptible=True)
        self._changed = changed
        self.stage: Stage | None = None

    async def prepare(self, selection: Selection) -> None:
        if is_large(selection):
            with contextlib.suppress(OSError):  # The first question will report it.
                await self._client.start()

    async def ask(
        self, question: Callable[[Selection, *Arguments], Answer], selection: Selection, *arguments: *Arguments
    ) -> Answer:
        if not is_large(selection):
            return await asyncio.to_thread(question, selection, *arguments)
        request = {"selection": selection.to_json(), "question": encode_query(question, *arguments)}
        with _scratch_file() as path:
            try:
                extents = await self._client.run(
                    "answer", selection.settings, self._progress, file=str(path), **request
                )
            finally:
                self.stage = None
                self._changed()
            return cast(Answer, read_answer(path, extents))

    async def close(self) -> None:
        await self._client.close()

    def _progress(self, name: str, done: float) -> None:
        self.stage = Stage(name, done)
        self._changed()


@contextlib.contextmanager
def _scratch_file() -> Iterator[Path]:
    """Only this user can write to it, which matters as it is unpickled. What is mapped from it outlives its name."""
    descriptor, name = tempfile.mkstemp(prefix="lexcurate-")
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        with contextlib.suppress(OSError):
            Path(name).unlink()


SHOW, RANKING = "show", "ranking"
"""The kinds of the steps that ask for a view, and that bring a ranking, which no key asked for."""
PATIENCE_SECONDS = 1.0
_GLANCE_SECONDS = 0.02

Show = Callable[[RowCache], Awaitable[None]]


class Opening:
    """Keys typed straight after asking for a view are meant for it, so they wait. If there are none, and the view is
    slow, the table that is on screen takes keys again until it is ready."""

    def __init__(self, steps: InOrder, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._steps = steps
        self._task: asyncio.Task[RowCache] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None

    async def wait(self, building: Coroutine[Any, Any, RowCache], show: Show, *, may_step_aside: bool) -> None:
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

    def _come_back(self, task: asyncio.Task[RowCache], show: Show) -> None:
        if task is self._task:
            self._steps.add(lambda: self._finish(task, show))

    async def _finish(self, task: asyncio.Task[RowCache], show: Show) -> None:
        if task is self._task:
            self._task = None
            await show(task.result())
