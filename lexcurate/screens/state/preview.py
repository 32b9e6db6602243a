"""What an export, or the ranking under other settings, would hold. A dialog shows this before anything is changed."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.state.jobs import JobRunner
from lexcurate.screens.state.messages import explain_error
from lexcurate.screens.state.task_queue import TaskQueue

if TYPE_CHECKING:  # For start-up time: it needs Polars.
    from lexcurate.exports.manifest import Contents

_PAUSE_SECONDS = 0.1
"""A choice that the user passes through, on the way to another, is not worked out."""


class Question(NamedTuple):
    """What is to be previewed."""

    settings: Settings
    trial: Settings
    """The settings to rank under, in place of the app's."""
    format: str
    subject: object
    """Changes whenever the decisions or the inputs have."""


class Preview:
    """The answer to the latest question.

    The main worker ranks, as it would for the export. Fitting that to a target reads every kept entry, so it runs in a
    worker of its own, which can be ended at any moment.
    """

    def __init__(self, layout: Layout, main_worker: JobRunner, on_change: Callable[[], None]) -> None:
        self._main_worker = main_worker
        self._own_worker = JobRunner(layout, on_change)
        self._on_change = on_change
        self._runs = TaskQueue(self._fail)
        self._question: Question | None = None
        self._has_main_worker = False

        self.contents: Contents | None = None
        self.failure: str | None = None

    @property
    def busy(self) -> bool:
        return self._runs.busy

    def ask(self, question: Question) -> None:
        """Start on a question in the background, unless it is the one in hand."""
        if question != self._question:
            self._drop_question()
            self._question = question
            self._runs.add(partial(self._answer, question))

    def stop(self) -> None:
        """Drop the question, and free the memory that answering it took."""
        self._drop_question()
        self._runs.add(self._own_worker.close)

    async def close(self) -> None:
        self._runs.cancel()
        await self._runs.finish()
        await self._own_worker.close()

    def _drop_question(self) -> None:
        self._question = None
        self.contents = None
        self.failure = None
        # Cancelling a job ends its process, and the main worker has much loaded.
        if self._has_main_worker:
            self._runs.drop_waiting()
        else:
            self._runs.cancel()

    async def _answer(self, question: Question) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        try:
            contents = await self._work_out(question)
        except Exception:
            if question is self._question:
                raise
            return

        if question is self._question:
            self.contents = contents
            self._on_change()

    async def _work_out(self, question: Question) -> Contents:
        self._has_main_worker = True
        try:
            trial = question.trial.as_dict()
            answer = await self._main_worker.run("trial", question.settings, show_progress=False, settings_tried=trial)
        finally:
            self._has_main_worker = False

        contents: Contents = answer["contents"]
        if FORMATS[question.format].is_target and question is self._question:
            contents = await self._own_worker.run(
                "preview", question.trial, show_progress=False, selection=answer["selection"], format=question.format
            )
        return contents

    def _fail(self, error: Exception) -> None:
        self.failure = explain_error(error)
        self._on_change()
