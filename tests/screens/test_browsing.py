"""Searching, sorting and moving, by keyboard and by mouse."""

import re

import pytest
from rich.cells import cell_len

from lexcurate.screens.keymap import ACTIONS


@pytest.mark.slow
async def test_search_takes_letters_that_are_otherwise_keys(opened):
    async with opened() as user:
        await user.press("/", *"rosax", "enter", "a")
        assert user.saved() == [("Rosax Saroz", "accept")]
        await user.press("/", *"qq")
        assert "No entry here matches" in user.text()
        await user.press("escape")
        assert len(user.viewport) == 146


@pytest.mark.slow
async def test_a_burst_of_letters_and_editing_keys_acts_in_order(opened):
    async with opened() as user:
        await user.press("/", *"roxx", "backspace", "backspace", *"sx", "left", "a", "enter", "a")
        assert user.saved() == [("Rosax Saroz", "accept")]
        await user.press("b", *"999", *["backspace"] * 3, *"30", "enter")
        assert user.state.settings.size == 30


@pytest.mark.slow
async def test_sorting_moving_and_the_mouse(opened):
    async with opened() as user:
        await user.press("s")
        assert user.entries()[0] == "Babax Babaz"
        await user.press(*"SG")
        assert user.viewport.current.entry == "Babax Babaz"

        await user.pilot.click("EntryTable", offset=(3, 0))
        await user.settle()
        user.app.screen.query_one("EntryTable").scroll_to(y=50, animate=False)
        await user.settle()
        await user.pilot.click("EntryTable", offset=(10, 5))
        await user.settle()
        assert user.viewport.current.rank == 55
        assert user.viewport.current.entry in user.lines()[5]
        assert user.viewport.current.entry in user.lines("EvidencePane")[0]

        await user.pilot.click("ListsPane", offset=(3, 5))
        await user.settle()
        assert "odd [b]" in user.text("#title")
        await user.press("h")
        assert user.viewport.current.rank == 55


async def test_users_text_is_shown_as_it_is_and_in_line(opened):
    async with opened() as user:
        await user.press("l")
        for text in ("AC[/DC]", "Halo [remastered]", "東京物語", "bell␇␛[31m", "[@click=app.quit]x[/]"):
            assert text in user.text()
        assert len({cell_len(re.split(r"\d\.\d\d ", line)[0]) for line in user.lines()[1:8]}) == 1

        await user.press("/", *"dc", "enter")
        assert "put [bold] on AC[/DC] please" in user.text("EvidencePane")
        await user.press("a")
        assert "Accepted “AC[/DC]”" in user.text("#status")


@pytest.mark.slow
async def test_a_small_screen_without_colour_has_everything(opened, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened((80, 24)) as user:
        assert user.lines()[0].split() == ["rank↑", "entry", "fit", "count", "bin", "decision"]
        assert "in the logs" in user.text("EvidencePane")
        await user.press("s", "s", "s", "s", "G", "t")
        assert "unseen" in user.text()
        assert "No log evidence" in user.text("EvidencePane")

        await user.press("?")
        assert [action.title for action in ACTIONS if action.title not in user.page()] == []
        await user.press("a", "escape")
        assert user.saved() == []


def test_no_key_is_bound_to_two_actions():
    keys = [key for action in ACTIONS for key in action.keys.split(",")]
    assert [key for key in keys if keys.count(key) > 1] == []


@pytest.mark.slow
async def test_the_palette_runs_actions(opened):
    async with opened() as user:
        await user.press("ctrl+p")
        await user.press(*"Reject")
        await user.app.workers.wait_for_complete()
        await user.press("enter")
        await user.settle()
        assert user.saved("action") == [("reject",)]
