"""What an export would hold, perhaps under other settings. A dialog shows this before anything is changed."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.screens.state.jobs import JobRunner, Stage
from lexcurate.screens.state.messages import explain_error
from lexcurate.screens.state.task_queue import TaskQueue

if TYPE_CHECKING:  # For start-up time: these need Polars.
    from lexcurate.exports.manifest import Contents
    from lexcurate.screens.state.table.loaded_ranking import LoadedRanking

_PAUSE_SECONDS = 0.1
"""A choice that the user passes through, on the way to another, is not worked out."""


class Preview:
    """The answer to the latest question.

    Another use may mean scoring every entry again, and a target's rules are applied to every kept one. So this has a
    worker of its own, which holds up no decision and no export, and can be ended at any moment.
    """

    def __init__(self, layout: Layout, on_change: Callable[[], None]) -> None:
        self._layout = layout
        self._worker = JobRunner(layout, on_change, interruptible=True)
        self._on_change = on_change
        self._runs = TaskQueue(self._fail)
        self._ranking: LoadedRanking | None = None
        self._question: tuple[Settings, str, Path | None] | None = None

        self.contents: Contents | None = None
        self.failure: str | None = None

    @property
    def busy(self) -> bool:
        return self._runs.busy

    @property
    def stage(self) -> Stage | None:
        return self._worker.stage

    def ask(self, ranking: LoadedRanking, settings: Settings, format: str, out: Path | None = None) -> None:
        """Start on what a format would hold under some settings, given the ranking on show, unless that is in hand.

        Given the folder `out` of an export, the answer will also have `since_shipped`, which may come later.
        """
        settings = _of_export(settings, format)
        if ranking is self._ranking and (settings, format, out) == self._question:
            return
        self._drop_question()
        self._ranking = ranking
        self._question = (settings, format, out)
        self._runs.add(partial(self._answer, ranking, settings, format, out))

    def stop(self) -> None:
        """Drop the question, and free the memory that answering it took."""
        self._drop_question()
        self._runs.add(self._worker.close)

    async def close(self) -> None:
        self._runs.cancel()
        await self._runs.finish()
        await self._worker.close()

    def _drop_question(self) -> None:
        self._runs.cancel()
        self._ranking = None
        self._question = None
        self.contents = None
        self.failure = None

    async def _answer(self, ranking: LoadedRanking, settings: Settings, format: str, out: Path | None) -> None:
        from lexcurate.exports.contents import describe  # For start-up time.

        selection = ranking.selection
        is_on_show = settings == _of_export(selection.settings, format) and not FORMATS[format].is_target
        if is_on_show and ranking.expected:
            self.contents = await asyncio.to_thread(describe, selection, ranking.expected)
            self._on_change()
            if out is None or not await asyncio.to_thread(self._has_an_export, out):
                return

        await asyncio.sleep(_PAUSE_SECONDS)
        folder = str(out) if out else None
        on_show = selection.to_json()
        self.contents = await self._worker.run("preview", settings, on_show=on_show, format=format, out=folder)
        self._on_change()

    def _has_an_export(self, out: Path) -> bool:
        """Return whether there is a shipped export to compare with, which is worth starting the worker for."""
        from lexcurate.checks.shipped.export import shipped_folder  # For start-up time.

        return shipped_folder(self._layout, load_settings(self._layout).out, out) is not None

    def _fail(self, error: Exception) -> None:
        self.failure = explain_error(error)
        self._on_change()


def _of_export(settings: Settings, format: str) -> Settings:
    """Return the settings that an export in a format is cut under, without the folder, which is of no account."""
    return replace(settings.for_format(format), out=None)
