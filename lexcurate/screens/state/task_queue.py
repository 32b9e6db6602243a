"""Queues that run work in order on the event loop, without holding up the keyboard."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import NamedTuple

Work = Callable[[], Awaitable[object]]
OnFailure = Callable[[Exception], None]


class _Step(NamedTuple):
    work: Work
    kind: str | None


class TaskQueue:
    """A queue that runs its steps one at a time, so that each key of a burst sees what the keys before it did.

    If a step fails, the steps behind it are dropped, and `on_failure` is given the error.
    """

    def __init__(self, on_failure: OnFailure) -> None:
        self._on_failure = on_failure
        self._waiting: deque[_Step] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    @property
    def kinds_waiting(self) -> list[str | None]:
        """The kind of each step that has not begun, in order."""
        return [step.kind for step in self._waiting]

    def add(self, work: Work, kind: str | None = None) -> None:
        """Queue a step. It replaces the step before it if that is of the same `kind` and has not begun."""
        if kind and self._waiting and self._waiting[-1].kind == kind:
            self._waiting.pop()
        self._waiting.append(_Step(work, kind))
        self._start()

    async def finish(self) -> None:
        """Wait until the queue is empty. A step must not call this, as it would wait for itself."""
        while self._task and self.busy:
            await asyncio.wait([self._task])

    def drop_waiting(self) -> None:
        """Drop the steps that have not begun."""
        self._waiting.clear()

    def cancel(self) -> None:
        """Drop the steps that have not begun, and cancel the one that has."""
        self.drop_waiting()
        if self._task:
            self._task.cancel()

    def _start(self) -> None:
        if self._waiting and not self.busy:
            self._task = asyncio.create_task(self._run())
            # A cancelled task takes a moment to end, and leaves behind any step added in that moment.
            self._task.add_done_callback(lambda _: self._start())

    async def _run(self) -> None:
        while self._waiting:
            step = self._waiting.popleft()
            try:
                await step.work()
            except Exception as error:
                # Later keys counted on this one, and would land on the wrong rows without it.
                self._waiting.clear()
                self._on_failure(error)


class RepeatedTask(TaskQueue):
    """One piece of work that runs on request. Any number of requests made while it runs cause one more run."""

    def __init__(self, work: Work, on_failure: OnFailure) -> None:
        super().__init__(on_failure)
        self._work = work

    def request(self) -> None:
        self.add(self._work, kind="again")
