"""Works out what the user's decisions moved in and out, once a ranking has them all, and tells the user."""

import asyncio
from collections import deque
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from lexcurate.core.display import counted
from lexcurate.review.explain.effects import Effects, effects
from lexcurate.screens.state.messages import Messages
from lexcurate.screens.state.table.loaded_ranking import LoadedRanking, under_budget_of
from lexcurate.screens.state.task_queue import TaskQueue
from lexcurate.storage.maps import release_pages

_MOST_OUTCOMES = 50
_SECONDS_BEFORE_COMPARING = 0.1
"""A pause that lets the new ranking's repaint, and its evidence, go first."""


class Cause(NamedTuple):
    """Something that the user saved."""

    remark: str
    """What the status line said of it."""
    batch_id: str | None
    """None if undoing the outcome should leave it alone, as it should an undo or an edit."""


@dataclass
class Outcome:
    """Some causes, oldest first, and what they moved together."""

    causes: list[Cause]
    effects: Effects
    is_seen: bool = False


class EffectWatch:
    """Compares each settled ranking with the one before, in a thread.

    A ranking is *settled* if nothing was saved while it was being made. Any other may or may not include the latest
    decision, so its effects could be blamed on the wrong one. A burst of keys therefore has one outcome.
    """

    def __init__(self, ranking: LoadedRanking, messages: Messages) -> None:
        self.outcomes: deque[Outcome] = deque(maxlen=_MOST_OUTCOMES)
        """The latest last."""
        self._settled = ranking
        self._compared = ranking
        """The last settled ranking whose outcome is in."""
        self._causes: list[Cause] = []
        self._messages = messages
        self._comparisons = TaskQueue(messages.fail)

    @property
    def busy(self) -> bool:
        return self._comparisons.busy

    @property
    def is_behind(self) -> bool:
        """Whether something was saved whose outcome is still to come."""
        return bool(self._causes) or self._compared is not self._settled

    def add_cause(self, cause: Cause) -> None:
        self._causes.append(cause)

    def settle(self, ranking: LoadedRanking) -> None:
        """Take in a ranking that includes every cause so far."""
        before, self._settled = self._settled, ranking
        causes, self._causes = self._causes, []
        self._comparisons.add(partial(self._compare, before, ranking, causes))

    def first_to_show(self) -> int:
        """Return the index of the latest outcome that was warned of and has not been seen, or else of the latest."""
        unseen = [
            index for index, outcome in enumerate(self.outcomes) if outcome.effects.is_harmful and not outcome.is_seen
        ]
        return unseen[-1] if unseen else len(self.outcomes) - 1

    async def close(self) -> None:
        self._comparisons.cancel()
        await self._comparisons.finish()

    async def _compare(self, before: LoadedRanking, after: LoadedRanking, causes: list[Cause]) -> None:
        settings = after.selection.settings
        # A budget that was set meanwhile is no effect of the decisions.
        earlier = under_budget_of(settings, before.selection)
        outcome = None
        if not after.has_same_rows(before) or earlier.settings != settings:
            self.outcomes.clear()  # They are about other entries, or another cut.
        elif causes:
            await asyncio.sleep(_SECONDS_BEFORE_COMPARING)
            outcome = Outcome(causes, await asyncio.to_thread(effects, earlier, after.selection))
            release_pages()
            self.outcomes.append(outcome)

        self._compared = after
        if outcome:
            self._tell(outcome)
        if causes:
            self._messages.announce_change()

    def _tell(self, outcome: Outcome) -> None:
        moved = outcome.effects
        remark = outcome.causes[-1].remark
        subject = "That" if len(outcome.causes) == 1 else f"The last {len(outcome.causes):,} changes"
        if moved.is_harmful:
            false_matches = counted(moved.likely_false, "likely false match", "likely false matches")
            warning = f"{subject} let in about {false_matches}"
            wordings = [f"! {remark} {warning}: z shows them", f"! Let in about {false_matches}: see z"]
            self._messages.on_warning(f"{remark} {warning}. Press z to see them, or to undo it.")
        else:
            brief = moved.summary(brief=True)
            wordings = [
                f"{remark} {subject} moved {moved.summary()}: z shows them",
                f"{remark} Moved {brief}: see z",
                f"Moved {brief}: see z",
            ]

        # Whatever the user has been told since is more to the point.
        if moved.is_notable and self._messages.remark == remark:
            self._messages.say(*wordings, role="bad" if moved.is_harmful else "plain")
