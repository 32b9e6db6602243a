"""Answers the questions that pass over whole lists, without the memory or the time being the app's."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

from lexcurate.core.layout import Layout
from lexcurate.ranking.selection import Selection
from lexcurate.screens.model.jobs import Stage
from lexcurate.workspace.answers import read_answer, worded
from lexcurate.workspace.client import WorkerClient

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
        request = {"selection": selection.to_json(), "question": worded(question, *arguments)}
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
