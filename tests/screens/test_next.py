"""The `next` queue in the app: one key opens it where review pays, and a line says when to stop."""

import re
import shutil

import pytest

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

        first, second = user.entries()[:2]
        await user.press("r", "j", "j")
        await user.press("n")
        assert user.viewport.current.entry == second
        assert first not in user.entries()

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
        assert user.viewport.spec.queue == "next"


@pytest.mark.slow
async def test_accepting_an_everyday_word_says_how_many_matches_look_false(opened):
    async with opened((80, 24)) as user:
        await user.press("G", "a")
        assert re.search(r"Accepted “(the|play)”. About 1\d\d of its matches look false.", user.text("#status"))


@pytest.mark.slow
async def test_the_shipped_export_is_remembered_and_a_trial_is_not(opened, workspace):
    async with opened() as user:
        await user.press("D")
        assert "There is no export to compare with" in user.text("#status")

        await user.press("e", "tab", "right", "enter")
        await user.press("e", "ctrl+u", *"trial", "tab", "right", "enter")
        assert (workspace / "trial/ranking.csv").exists()
        settings = load_settings(user.state.layout)
        assert (settings.out, settings.format) == ("lexicon", "parquet")
