"""The app mends a cache that is damaged before it opens, or deleted while it is open."""

import os
import shutil

import pytest

pytestmark = pytest.mark.slow


async def test_the_last_ranking_is_not_shown_from_damaged_files(opened, workspace):
    async with opened() as user:
        first = user.entries()
    for path in (workspace / ".lexcurate").glob("*/*/*/*.npy"):
        os.truncate(path, path.stat().st_size // 2)

    async with opened() as user:
        assert user.entries() == first
        await user.press("/", *"rosax", "enter")
        assert (user.entries(), user.state.messages.failure_count) == (["Rosax Saroz"], 0)


async def test_a_cache_that_is_deleted_under_the_app_is_made_again(opened, workspace):
    async with opened() as user:
        shutil.rmtree(workspace / ".lexcurate")
        await user.press("/", *"rosax", "enter")
        assert "The cache was damaged" in user.text("#status")
        assert (user.entries(), user.state.messages.failure) == (["Rosax Saroz"], None)
        assert user.state.messages.failure_count < 10  # It is not tried over and over meanwhile.
        await user.press("a")
        assert user.saved() == [("Rosax Saroz", "accept")]
