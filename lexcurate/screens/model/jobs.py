"""The worker process, and how far it has got."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.workspace.client import WorkerClient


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
