"""Runs the queries that pass over whole lists. On a large workspace, a worker spends the memory and the time."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

from lexcurate.core.layout import Layout
from lexcurate.ranking.selection import Selection
from lexcurate.review.table.view import View, ViewSpec
from lexcurate.screens.state.jobs import Stage
from lexcurate.workspace.worker.client import WorkerClient
from lexcurate.workspace.worker.queries import compared_view, encode_query, read_answer

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")

LARGE_FROM = 200_000
"""With fewer entries than this, a thread has the answer sooner than a worker could start."""


def is_large(selection: Selection) -> bool:
    """Return whether the workspace has so many entries that its queries go to a worker."""
    return sum(ranked.total for ranked in selection.lists.values()) >= LARGE_FROM


class QueryRunner:
    """Calls a function of a selection in a thread, or if the selection is large, in a worker.

    The worker is its own, so that a search never waits for a re-ranking, nor a re-ranking for a search.
    """

    def __init__(self, layout: Layout, on_change: Callable[[], None]) -> None:
        self._client = WorkerClient(layout, interruptible=True)
        self._layout = layout
        self._on_change = on_change
        self.stage: Stage | None = None
        """How far the worker has got with the query in hand."""
        self._generation = 0

    async def prepare(self, selection: Selection) -> None:
        """Start the worker ahead of the first query, if the selection will need it."""
        if is_large(selection):
            with contextlib.suppress(OSError):  # The first query will report it.
                await self._client.start()

    def forget_selection(self) -> None:
        """Have the worker open every file afresh for the next query."""
        self._generation += 1

    async def run(
        self, query: Callable[[Selection, *Arguments], Answer], selection: Selection, *arguments: *Arguments
    ) -> Answer:
        """Return `query(selection, *arguments)`. The function, its arguments and its result must pickle."""
        if not is_large(selection):
            return await asyncio.to_thread(query, selection, *arguments)
        return await self._run_in_worker(query, selection, *arguments)

    async def build_compared_view(self, selection: Selection, spec: ViewSpec) -> View:
        """Return the view of a queue that compares with the shipped export. That may mean ranking for another use."""
        return await self._run_in_worker(compared_view, selection, spec, self._layout)

    async def _run_in_worker(
        self, query: Callable[[Selection, *Arguments], Answer], selection: Selection, *arguments: *Arguments
    ) -> Answer:
        with _answer_file() as path:
            try:
                extents = await self._client.run(
                    "answer",
                    selection.settings,
                    self._set_stage,
                    file=str(path),
                    selection=selection.to_json(),
                    generation=self._generation,
                    question=encode_query(query, *arguments),
                )
            finally:
                self.stage = None
                self._on_change()
            return cast(Answer, read_answer(path, extents))

    async def close(self) -> None:
        await self._client.close()

    def _set_stage(self, name: str, done: float) -> None:
        self.stage = Stage(name, done)
        self._on_change()


@contextlib.contextmanager
def _answer_file() -> Iterator[Path]:
    """Make a temporary file for the worker's answer. Arrays that are mapped from it outlive its name.

    Only this user can write to the file, which matters as it is unpickled.
    """
    descriptor, name = tempfile.mkstemp(prefix="lexcurate-")
    os.close(descriptor)
    path = Path(name)
    try:
        yield path
    finally:
        with contextlib.suppress(OSError):
            path.unlink()
