"""On a large workspace, views come from a worker and can be slow. Here every workspace counts as large."""

import asyncio

import pytest

from lexcurate.screens.state.table import query_runner, view_loader
from lexcurate.workspace.worker.client import WorkerClient

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(query_runner, "LARGE_FROM", 0)


@pytest.fixture
def gate(monkeypatch):
    """Views are ready only while it is set."""
    event = asyncio.Event()

    async def run(self, query, selection, *arguments):
        await event.wait()
        return query(selection, *arguments)

    monkeypatch.setattr(query_runner.QueryRunner, "run", run)
    monkeypatch.setattr(view_loader, "PATIENCE_SECONDS", 0)
    return event


async def until(user, holds):
    async with asyncio.timeout(60):
        while not holds():
            await user.pilot.pause(0.01)


async def test_a_worker_gives_the_views_and_the_overview(opened):
    async with opened() as user:
        await user.press("/", *"rosax", "enter", "a", "escape")
        await user.press("escape", "s")
        assert (user.saved(), user.entries()[0]) == ([("Rosax Saroz", "accept")], "Babax Babaz")
        await user.press("6")
        assert user.viewport.current.reason.startswith("Also in odd [b] (kept)")
        await user.press("O")
        await user.app.screen.asking.finish()
        assert "1 accepted and 0 rejected, of 146." in user.page()


async def test_a_slow_view_can_be_cancelled_and_leaves_the_keys_free(opened, gate):
    async with opened() as user:
        first = user.entries()
        user.burst("s", "a")  # The decision is meant for the sorted list, so it waits, and goes with it.
        await until(user, lambda: "esc cancels" in user.text("#status"))
        await user.press("escape")
        assert (user.saved(), user.entries(), user.state.review.views.wanted.sort) == ([], first, "rank")

        user.burst("/", *"rosax", "enter")
        await until(user, lambda: user.state.review.views.wanted.search == "rosax" and not user.state.steps.busy)
        user.burst("j", "r")
        await until(user, lambda: user.viewport.cache.selection.lists["film"].ends.eligible == 145)
        assert user.saved() == [(first[1], "reject")]
        gate.set()
        await user.settle()
        assert user.entries() == ["Rosax Saroz"]
        assert user.viewport.cache.selection is user.state.review.selection


async def test_the_last_ranking_is_shown_at_once_only_if_nothing_has_changed(opened, workspace, gate, monkeypatch):
    async with opened() as user:
        first = user.entries()
    asked = asyncio.Event()

    async def never_start(client):
        asked.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(WorkerClient, "_ensure_started", never_start)
    async with opened(wait=False) as user:
        await until(user, asked.is_set)
        assert user.entries()[:10] == first[:10]
    asked.clear()
    (workspace / "gazetteers/film.txt").write_text("Another\n")
    async with opened(wait=False) as user:
        await until(user, asked.is_set)
        assert user.state.review is None
