"""A workbench that notices what other programs do to the workspace."""

import asyncio
import contextlib
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.file_watch import Snapshot, differences
from lexcurate.screens.state.last_ranking import recall, remember


class WatchingWorkbench(AppState):
    def __init__(self, layout: Layout, settings: Settings) -> None:
        super().__init__(layout, settings)
        self._ranked_from: Snapshot | None = None
        self._offered: list[str] = []

    async def poll(self) -> str | None:
        """Take in others' decisions. If there is news of changed inputs, give an offer to refresh."""
        if (before := self._ranked_from) is None:
            return None
        now = await asyncio.to_thread(Snapshot.of, self.layout)
        # A decision of the app's own keeps it busy until a ranking has taken a new snapshot.
        if self.busy or before is not self._ranked_from:
            return None
        if self.review and now.decisions != before.decisions:
            self._readings += 1  # The reports no longer hold.
            self.rank(reread=False)
        changes = differences(before.inputs, now.inputs, self.layout.root)
        news, self._offered = [each for each in changes if each not in self._offered], changes
        if not news:
            return None
        others = f" (and {counted(len(changes) - 1, 'other file')})" if len(changes) > 1 else ""
        return f"{news[0]}{others}. Press R to refresh."

    async def _rank(self, *, confirming: bool = False) -> dict[str, Any]:
        # Before the worker reads, so that a change made while it works is noticed afterwards.
        now = await asyncio.to_thread(Snapshot.of, self.layout)
        if self._reread or self._ranked_from is None:
            self._ranked_from, self._offered = now, []
        else:
            self._ranked_from = Snapshot(self._ranked_from.inputs, now.decisions)
        settings, files = self.settings, self._ranked_from
        answer = await super()._rank(confirming=confirming or await self._show_last_ranking(files))
        await asyncio.to_thread(remember, self.layout, settings, files, answer)
        return answer

    async def _show_last_ranking(self, files: Snapshot) -> bool:
        if self.review or not (answer := await asyncio.to_thread(recall, self.layout, self.settings, files)):
            return False
        with contextlib.suppress(Exception):  # Part of the cache has gone, and the worker will make it again.
            await self._adopt(answer, 0)
        return self.review is not None
