"""Jobs that run in a worker process: how far they have got, and what they found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.state.messages import explain_error
from lexcurate.screens.state.task_queue import TaskQueue
from lexcurate.workspace.worker.client import WorkerClient


@dataclass(frozen=True)
class Stage:
    """What a job is doing."""

    name: str
    done: float | None
    """From 0 to 1, or None for work too brief to deserve a bar."""


STARTING = Stage("Starting", 0)
_RERANKING = Stage("Re-ranking", None)


class JobRunner:
    """One worker process, and the stage of each job that was sent to it. The process starts with the first job."""

    def __init__(self, layout: Layout, on_change: Callable[[], None], *, interruptible: bool = False) -> None:
        self._client = WorkerClient(layout, interruptible=interruptible)
        self._on_change = on_change
        self._stages: dict[str, Stage] = {}

    @property
    def stage(self) -> Stage | None:
        """The stage of the job that has the worker. Any other job is waiting for it."""
        return next(iter(self._stages.values()), None)

    def stage_of(self, job: str) -> Stage | None:
        return self._stages.get(job)

    def share_done(self) -> float | None:
        """Return how far the job in hand has got, or None until it has said."""
        return self.stage.done if self.stage and self.stage != STARTING else None

    async def run(self, job: str, settings: Settings, *, show_progress: bool = True, **arguments: Any) -> Any:
        """Return the job's result, as JSON values. Cancelling this ends the process, unless it is interruptible."""

        def progress(name: str, done: float) -> None:
            stage = Stage(name, done) if show_progress else _RERANKING
            if stage != self._stages.get(job):
                self._stages[job] = stage
                self._on_change()

        progress(STARTING.name, 0)
        try:
            return await self._client.run(job, settings, progress, **arguments)
        finally:
            del self._stages[job]
            self._on_change()

    async def close(self) -> None:
        await self._client.close()


class ReportJob:
    """A job whose result the user reads: what it last found, and how the next run is going.

    Each run has a `subject`, which is any value that changes when the result would. It tells whether a result still
    holds.
    """

    def __init__(self, name: str, runner: JobRunner, on_change: Callable[[], None]) -> None:
        self._name = name
        self._runner = runner
        self._on_change = on_change
        self._runs = TaskQueue(self._fail)
        self._latest_run = 0
        self._subject: object = None

        self.result: Any = None
        """The worker's answer, as JSON values, or None while there is none."""
        self.arguments: dict[str, Any] = {}
        """The arguments of the run that gave the result."""
        self.failure: str | None = None
        self.cancelled = False
        self.on_end: Callable[[], None] = lambda: None
        """Called when the last run asked for has a result or a failure."""

    @property
    def busy(self) -> bool:
        return self._runs.busy

    @property
    def stage(self) -> Stage | None:
        return self._runner.stage_of(self._name)

    def is_for(self, subject: object) -> bool:
        """Return whether the result for this subject is here, or on its way."""
        return self._subject == subject

    def run(self, subject: object, settings: Settings, **arguments: Any) -> None:
        """Drop the result, and start a run in the background.

        A run in hand is left to finish first, as ending it would throw away what the worker has loaded and compiled.
        """
        self._latest_run += 1
        self._subject = subject
        self.result = None
        self.failure = None
        self.cancelled = False

        work = partial(self._run, self._latest_run, settings, arguments)
        self._runs.add(work, kind=repr(arguments))
        self._on_change()

    def cancel(self) -> None:
        if self.busy:
            self._runs.cancel()
            self._subject = None
            self.cancelled = True
            self._on_change()

    async def close(self) -> None:
        self.cancel()
        await self._runs.finish()

    async def _run(self, number: int, settings: Settings, arguments: dict[str, Any]) -> None:
        """Run the job. If a later run has been asked for meanwhile, the result or the failure is of no interest."""
        try:
            result = await self._runner.run(self._name, settings, **arguments)
        except Exception:
            if number == self._latest_run:
                raise
            return

        if number == self._latest_run:
            self.result = result
            self.arguments = arguments
            self._end()

    def _fail(self, error: Exception) -> None:
        self._subject = None
        self.result = None  # The error may have come from drawing it.
        self.failure = explain_error(error)
        self._end()

    def _end(self) -> None:
        self.on_end()
        self._on_change()
