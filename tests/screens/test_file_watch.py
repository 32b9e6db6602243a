"""What other programs do to an open workspace."""

import pytest

from lexcurate.decisions.recorder import Change, Recorder


@pytest.mark.slow
async def test_it_notices_what_others_write_and_not_what_it_does(opened, workspace):
    async with opened() as user:
        await user.press("a")
        await user.app.poll()
        assert not user.state.busy

        Recorder(user.state.layout).record([Change("film", "play", "reject")], "table")
        (workspace / "gazetteers/[new].txt").write_text("Oslo\n")
        await user.app.poll()
        await user.settle()
        await user.app.poll()
        assert not user.state.busy
        assert len(user.state.review.ranking.decided_rows["film"]) == 2
        assert user.state.messages.remark == "gazetteers/[new].txt was added. Press R to refresh."
        assert "[new]" not in user.state.review.selection.lists

        await user.press("R")
        assert "[new]" in user.state.review.selection.lists
        assert await user.state.poll_files() is None
