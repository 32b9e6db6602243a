"""A job whose result the user reads: what it last found, and how the next run is going."""

from collections.abc import Callable
from typing import Any

from lexcurate.core.settings import Settings
from lexcurate.screens.model.jobs import Jobs, Stage, explained
from lexcurate.screens.model.tasks import InOrder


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
