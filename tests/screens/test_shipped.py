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
        await user.press("e", "enter")
        assert user.viewport.spec.queue is None


async def test_the_export_dialog_says_what_got_worse_and_so_does_the_export(opened, workspace):
    Workspace(workspace, per_list=100).export(workspace / "lexicon")
    async with opened(screen=(80, 24), per_list=5) as user:
        await user.press("e")
        page = " ".join(user.page().split())
        assert "✗ Worse than the shipped export. Likely true and undecided, " in page
        assert "likely true entries that leave" in page
        await user.press("enter")
        assert any(toast.title == "Worse than the shipped export" for toast in user.app._notifications)
