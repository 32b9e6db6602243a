"""The `next` queue in the app: one key opens it where review pays, and a line says when to stop."""

import re
import shutil

import pytest
from workspaces import write_files

from lexcurate.core.settings_file import load_settings
from lexcurate.sample_data import copy_sample


@pytest.mark.slow
async def test_n_opens_the_list_that_pays_and_says_when_to_stop(opened, workspace):
    shutil.rmtree(workspace)
    copy_sample(workspace)
    async with opened((80, 24), use="match") as user:
        assert user.app.screen.query_one("OutlookBar").size.height == 0
        await user.press("n")
        assert user.viewport.spec.list == "song"
        assert re.search(r"next 10 here should bring [+-]\d+\.\d points of precision", user.text("OutlookBar"))

        await user.press("right")
        assert "n goes to song, which pays more" in user.text("OutlookBar")
        await user.press("n")
        assert (user.viewport.spec.list, user.viewport.spec.queue) == ("song", "next")

        for _ in range(20):
            await user.press("*", "a", "y")
            if "n goes to" in user.text("OutlookBar"):
                await user.press("n")
            elif "no longer pays" in user.text("OutlookBar"):
                break
        assert "More review no longer pays" in user.text("OutlookBar")
        assert set(user.saved("origin")) == {("next",)}

        await user.press("n")
        assert user.viewport.spec.queue is None


async def test_accepting_an_everyday_word_says_how_many_matches_look_false(opened):
    async with opened((80, 24)) as user:
        await user.press("G", "a")
        assert re.search(r"Accepted “(the|play)”. About 1\d\d of its matches look false.", user.text("#status"))


@pytest.mark.slow
async def test_a_trial_export_does_not_become_the_shipped_one(opened, workspace):
    write_files(workspace, {"lexcurate.toml": ['out = "shipped"']})
    async with opened(out="shipped") as user:
        await user.press("e", "ctrl+u", *"trial", "enter")
        assert (workspace / "trial/manifest.json").exists()
        assert load_settings(user.state.layout).out == "shipped"
