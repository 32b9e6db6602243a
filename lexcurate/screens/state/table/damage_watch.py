"""Finds out whether a failure came from a cache that was damaged or deleted while the app was open."""

import asyncio
from collections.abc import Callable

from lexcurate.ranking.selection import Selection
from lexcurate.screens.state.last_ranking import cache_holds
from lexcurate.screens.state.messages import Messages
from lexcurate.screens.state.task_queue import RepeatedTask


class DamageWatch:
    """Checks the files of the ranking on show after each failure, and has them made again if need be."""

    def __init__(self, selection: Callable[[], Selection], messages: Messages, rank_again: Callable[[], None]) -> None:
        self._selection = selection
        self._messages = messages
        self._rank_again = rank_again
        self._checks = RepeatedTask(self._check, lambda error: None)  # The first failure is still on show.
        self._has_failed = False
        messages.on_failure = self._after_failure

    @property
    def busy(self) -> bool:
        return self._checks.busy

    def take_suspicion(self) -> bool:
        """Return whether anything has failed since this was last called. If so, what is loaded should be dropped.

        The worker may have mended the cache already. A rebuilt result has the name of the damaged one, so nothing else
        shows that the files which are open are not the new ones.
        """
        has_failed = self._has_failed
        self._has_failed = False
        return has_failed

    async def close(self) -> None:
        self._checks.cancel()
        await self._checks.finish()

    def _after_failure(self) -> None:
        self._has_failed = True
        self._checks.request()

    async def _check(self) -> None:
        if not await asyncio.to_thread(cache_holds, self._selection()):
            self._has_failed = True
            self._rank_again()
            self._messages.say("The cache was damaged, so the lists are ranked again.")
