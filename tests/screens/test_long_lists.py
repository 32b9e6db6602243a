"""On a large workspace, views come from a worker and can be slow. Here every workspace counts as large."""

import asyncio

import pytest

from lexcurate.screens.state import view_loader as inspector
from lexcurate.screens.state import view_loader as opening
from lexcurate.workspace.worker import client


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(inspector, "LARGE", 0)


@pytest.fixture
def gate(monkeypatch):
    """Views are ready only while it is set."""
    event = asyncio.Event()

    async def ask(self, question, selection, *arguments):
        await event.wait()
        return question(selection, *arguments)

    monkeypatch.setattr(inspector.Inspector, "ask", ask)
    monkeypatch.setattr(opening, "PATIENCE_SECONDS", 0)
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
        assert user.table.current.reason.startswith("Also in odd [b] (kept)")
        await user.press("O")
        await user.app.screen.asking.finish()
        assert "1 accepted and 0 rejected, of 146." in user.page()


async def test_a_slow_view_can_be_cancelled_and_leaves_the_keys_free(opened, gate):
    async with opened() as user:
        first = user.entries()
        user.burst("s", "a")  # The decision is meant for the sorted list, so it waits, and goes with it.
        await until(user, lambda: "esc cancels" in user.text("#status"))
        await user.press("escape")
        assert (user.saved(), user.entries(), user.bench.review.wanted.sort) == ([], first, "rank")

        user.burst("/", *"rosax", "enter")
        await until(user, lambda: user.bench.review.wanted.search == "rosax" and not user.bench.steps.busy)
        user.burst("j", "r")
        await until(user, lambda: user.table.sheet.selection.lists["film"].ends.eligible == 145)
        assert user.saved() == [(first[1], "reject")]
        gate.set()
        await user.settle()
        assert user.entries() == ["Rosax Saroz"]
        assert user.table.sheet.selection is user.bench.review.overview.selection


async def test_the_last_ranking_is_shown_at_once_only_if_nothing_has_changed(opened, workspace, gate, monkeypatch):
    async with opened() as user:
        first = user.entries()
    asked = asyncio.Event()

    async def never_start():
        asked.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(client, "_start", never_start)
    async with opened(wait=False) as user:
        await until(user, asked.is_set)
        assert user.entries()[:10] == first[:10]
    asked.clear()
    (workspace / "gazetteers/film.txt").write_text("Another\n")
    async with opened(wait=False) as user:
        await until(user, asked.is_set)
        assert user.bench.review is None
