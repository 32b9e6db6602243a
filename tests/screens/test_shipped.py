"""What the app shows of the changes since the shipped export."""

import pytest

from lexcurate import Workspace

pytestmark = pytest.mark.slow


async def test_the_changed_queue_follows_decisions_under_the_exports_own_cut(opened, workspace):
    Workspace(workspace).export(workspace / "lexicon", format="spacy")
    async with opened() as user:
        await user.press("D")
        assert (user.viewport.spec.queue, user.entries()) == ("changed", [])
        await user.press("D")
        rejected = user.entries()[0]
        await user.press("r", "D")
        reasons = {entry.entry: entry.reason for entry in user.viewport.cache.entries.values()}
        assert reasons[rejected].startswith("Left: rejected")
