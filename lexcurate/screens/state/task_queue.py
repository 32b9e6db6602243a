"""Two ways to run work without holding up the keyboard."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

Work = Callable[[], Awaitable[object]]
OnFailure = Callable[[Exception], None]


class InOrder:
    """Runs steps one at a time, so that each key of a burst sees what the keys before it did."""

    def __init__(self, on_failure: OnFailure) -> None:
        self._on_failure = on_failure
        self._waiting: deque[tuple[Work, str | None]] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    @property
    def kinds_waiting(self) -> list[str | None]:
        return [kind for _, kind in self._waiting]

    def add(self, step: Work, kind: str | None = None) -> None:
        """A step replaces the one before it if that is of the same `kind` and has not begun."""
        if kind and self._waiting and self._waiting[-1][1] == kind:
            self._waiting.pop()
        self._waiting.append((step, kind))
        self._start()

    async def finish(self) -> None:
        while self._task and self.busy:
            await asyncio.wait([self._task])

    def drop_waiting(self) -> None:
        self._waiting.clear()

    def cancel(self) -> None:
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
            try:
                await self._waiting.popleft()[0]()
            except Exception as error:
                # Later keys counted on this one, and would now land on the wrong rows.
                self._waiting.clear()
                self._on_failure(error)


class Repeated(InOrder):
    """Runs one piece of work on request. Any number of requests made while it runs cause one more run."""

    def __init__(self, work: Work, on_failure: OnFailure) -> None:
        super().__init__(on_failure)
        self._work = work

    def request(self) -> None:
        self.add(self._work, "again")
