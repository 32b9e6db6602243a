"""Decisions: their order, their undoing, and the re-ranking that follows them."""

import asyncio

import pytest

from lexcurate.decisions.log import DecisionLog


def cursor_line(user):
    return next(number for number, line in enumerate(user.lines()) if line.startswith("▌"))


@pytest.mark.slow
async def test_a_burst_decides_consecutive_rows_and_can_be_undone(opened):
    async with opened() as user:
        first = user.entries()
        await user.press(*"aaarrr")
        assert user.saved() == list(zip(first, ["accept"] * 3 + ["reject"] * 3, strict=False))
        assert (user.text().count("✓ accept"), user.text().count("✗ reject")) == (3, 3)
        assert "6 reviewed" in user.text("#title")

        await user.press(*"uu")
        assert user.viewport.current.entry == first[4]
        assert "4 reviewed" in user.text("#title")
        await user.press(*"Ugc")
        assert (user.text().count("✓ accept"), user.text().count("✗ reject")) == (2, 2)
        await user.press("U")
        assert "Nothing to redo" in user.text("#status")


async def test_quitting_at_once_loses_nothing(opened):
    async with opened() as user:
        first = user.entries()
        user.burst(*"arq")
        async with asyncio.timeout(30):
            while user.app.return_code is None:
                await asyncio.sleep(0.02)
    assert user.saved() == [(first[0], "accept"), (first[1], "reject")]


@pytest.mark.slow
async def test_re_ranking_moves_nothing_on_screen(opened):
    async with opened(size=40) as user:
        await user.press("x")
        before = user.entries()
        position = user.viewport.cursor
        line = cursor_line(user)
        assert "cut: ↑" in user.lines()[line + 1]
        for key in "rar":
            await user.press(key)
        assert user.entries() == before
        assert (user.viewport.cursor, cursor_line(user)) == (position + 3, line + 4)
        assert [entry for entry, _ in user.saved()] == before[line - 1 : line + 2]
        assert "the cut before re-ranking" in user.text()

        await user.press(*"og")
        assert user.viewport.current.entry == before[line]
        assert "reorders" not in user.text("#status")


@pytest.mark.slow
async def test_working_down_a_queue_meets_each_entry_once(opened):
    async with opened((80, 24)) as user:
        await user.press("2")
        for _ in range(4):
            await user.press(*"rarrarra")
        assert len(set(user.saved("entry"))) == 32
        assert set(user.saved("origin")) == {("unsure",)}
        await user.press("o")
        assert len(user.viewport) == 146 - 32


async def test_a_decision_is_shown_from_the_disk_before_any_ranking_has_it(opened, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    async with opened() as user:
        monkeypatch.setattr(user.state, "request_ranking", lambda reread: None)
        await user.press("a")
        assert "✓ accept" in user.text()
        assert "1 reviewed" in user.text("#title")

        monkeypatch.setattr(DecisionLog, "_write", full_disk)
        await user.press(*"rrq")
        assert "✗" not in user.text()
        assert "No space left" in user.text("NoticeBar")
        assert user.viewport.cursor == 1
        assert user.app.return_code is None


@pytest.mark.slow
async def test_the_cursor_and_undo_follow_an_entry_through_changed_inputs(opened, workspace):
    async with opened() as user:
        await user.press(*"jjjjr")
        entry = user.viewport.current.entry
        with (workspace / "gazetteers/film.txt").open("a") as file:
            file.write("who\ndirected\ntonight\n")
        await user.press("R")
        assert (len(user.viewport), user.viewport.current.entry) == (149, entry)
        await user.press("u")
        assert user.viewport.current.entry == user.saved()[0][0]
        assert "0 reviewed" in user.text("#title")
