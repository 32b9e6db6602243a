"""The worker process, and how far it has got.

A job whose result the user reads: what it last found, and how the next run is going.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.state.task_queue import InOrder
from lexcurate.workspace.worker.client import WorkerClient


@dataclass(frozen=True)
class Stage:
    name: str
    done: float | None
    """None for work too brief to deserve a bar."""


class Jobs:
    def __init__(self, layout: Layout, changed: Callable[[], None]) -> None:
        self._client = WorkerClient(layout)
        self._changed = changed
        self._stages: dict[str, Stage] = {}

    @property
    def stage(self) -> Stage | None:
        """Of the job that has the worker. Any other is waiting for it."""
        return next(iter(self._stages.values()), None)

    def stage_of(self, job: str) -> Stage | None:
        return self._stages.get(job)

    async def run(self, job: str, settings: Settings, *, quiet: bool = False, **arguments: Any) -> Any:
        def progress(name: str, done: float) -> None:
            stage = Stage("Re-ranking", None) if quiet else Stage(name, done)
            if stage != self._stages.get(job):
                self._stages[job] = stage
                self._changed()

        progress("Starting", 0)
        try:
            return await self._client.run(job, settings, progress, **arguments)
        finally:
            del self._stages[job]
            self._changed()

    async def close(self) -> None:
        await self._client.close()


def explained(error: Exception) -> str:
    if isinstance(error, LexcurateError):
        return str(error)
    if isinstance(error, OSError):
        return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}."
    return f"Unexpected {type(error).__name__}: {error}"


class Report:
    """A `subject` is any value that changes when the result would, which tells whether a result still holds."""

    def __init__(self, job: str, jobs: Jobs, changed: Callable[[], None]) -> None:
        self._job = job
        self._jobs = jobs
        self._changed = changed
        self._runs = InOrder(self._failed)
        self._latest = 0
        self._subject: object = None
        self.result: dict[str, Any] | None = None
        self.arguments: dict[str, Any] = {}
        """Of the run that gave the result."""
        self.failure: str | None = None
        self.cancelled = False
        self.on_end: Callable[[], None] = lambda: None
        """Called when the last run asked for has a result or a failure."""

    @property
    def busy(self) -> bool:
        return self._runs.busy

    @property
    def stage(self) -> Stage | None:
        return self._jobs.stage_of(self._job)

    def is_for(self, subject: object) -> bool:
        """Whether the result for this subject is here, or on its way."""
        return self._subject == subject

    def run(self, subject: object, settings: Settings, **arguments: Any) -> None:
        """It waits for a run in hand, as ending that would also throw away what the worker has loaded and compiled."""
        number = self._latest = self._latest + 1
        self._subject, self.result, self.failure, self.cancelled = subject, None, None, False

        async def work() -> None:
            result, failure = None, None
            try:
                result = await self._jobs.run(self._job, settings, **arguments)
            except Exception as error:
                failure = error
            if number != self._latest:
                return
            if failure:
                raise failure
            self.result, self.arguments = result, arguments
            self._ended()

        self._runs.add(work, repr(arguments))
        self._changed()

    def cancel(self) -> None:
        if self.busy:
            self._runs.cancel()
            self._subject, self.cancelled = None, True
            self._changed()

    async def close(self) -> None:
        self.cancel()
        await self._runs.finish()

    def _failed(self, error: Exception) -> None:
        self._subject, self.failure = None, explained(error)
        self._ended()

    def _ended(self) -> None:
        self.on_end()
        self._changed()
