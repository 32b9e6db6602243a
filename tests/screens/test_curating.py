"""Queues, marked rows and edits."""

import re

import pytest
from rich.cells import cell_len

from lexcurate.screens.drawing import rows
from lexcurate.screens.state import marked_rows
from lexcurate.screens.state.table.row_cache import Entry
from lexcurate.workspace.worker.client import WorkerClient


@pytest.mark.slow
async def test_queues_give_reasons_and_only_single_verdicts_feed_the_audit(opened):
    async with opened() as user:
        await user.press("Q", "j", "j", "j", "enter")
        assert "unsure queue" in user.text("#title")
        assert user.viewport.current.reason in user.lines()[2]
        assert "Why: " in user.text("EvidencePane")

        await user.press("0", "a", "space", "space", "r", "y")
        assert user.saved("origin") == [("audit",), ("table",), ("table",)]
        assert re.search(r"precision 100% \(\d+%–100%\) from 1", user.text("#title"))

        await user.press("6", "enter", "a", "r", "enter")
        assert user.saved("list", "action")[3:] == [("film", "accept"), ("odd [b]", "reject")]
        await user.press("u")
        assert "Undone: 2 decisions" in user.text("#status")


@pytest.mark.slow
async def test_marked_rows_are_decided_together(opened, monkeypatch):
    async with opened((80, 24)) as user:
        first = user.entries()
        await user.press(*"VjjVj", "shift+down", "r")
        assert "Reject 5 entries of film?" in user.text("#question")
        await user.press("escape")
        assert (user.text().count("●"), user.saved()) == (5, [])
        await user.press("r", "enter")
        assert sorted(user.saved()) == sorted((entry, "reject") for entry in first[:5])
        await user.press("u")
        assert "0 reviewed" in user.text("#title")

        await user.pilot.click("EntryTable", offset=(10, 1))
        await user.pilot.click("EntryTable", offset=(10, 3), shift=True)
        await user.settle()
        assert "3 selected" in user.text("#status")
        await user.press("escape", "N")
        assert "11 selected" in user.text("#status")

        monkeypatch.setattr(marked_rows, "MOST_MARKED", 100)
        await user.press("escape", "*")
        assert "Too many to select: 146" in user.text("#status")
        await user.press("/", *"/^ba(/")
        assert user.state.review.views.bad_filter[:20] in user.text("#hint")
        assert user.state.messages.failure is None
        await user.press("backspace", "backspace")
        await user.press("/", "enter", "*", "a")
        assert "Accept 12 entries" in user.text("#question")


@pytest.mark.slow
async def test_the_synonym_dialog_removes_one_synonym_or_all_that_were_added(opened):
    async with opened() as user:
        await user.press("y", *"ab", "enter", "y", *"cd", "enter", "y", *"ef", "enter")
        await user.press("y")
        assert "It has: ab, cd, ef" in user.text("Lines")
        await user.press(*"AB", "ctrl+r")
        assert user.viewport.current.synonyms == ("cd", "ef")
        await user.press("y", *"cd", "tab", "tab")
        await user.press("enter")
        assert user.viewport.current.synonyms == ("ef",)
        await user.press("y", "enter")
        assert user.viewport.current.synonyms == ()


@pytest.mark.slow
async def test_edits_show_at_once_and_are_folded_in(opened, monkeypatch):
    async with opened() as user:
        entry = user.viewport.current.entry
        await user.press("#", *"[b]ok", "enter", "y", *"alias", "enter")
        assert "Note: [b]ok" in user.text("EvidencePane")
        assert re.search(r"Synonyms ─+\nalias +unseen", user.text("EvidencePane"))

        with monkeypatch.context() as paused:
            paused.setattr(user.state, "request_ranking", lambda reread: None)
            await user.press("C", "s", "enter")
            assert f"→ {entry}s" in user.text()
        await user.press("R")
        assert (user.viewport.current.entry, user.viewport.current.note) == (f"{entry}s", "[b]ok")
        await user.press("u")
        assert user.viewport.current.entry == entry

        await user.press("i", *"Qux", "enter")
        assert (user.viewport.current.entry, len(user.viewport)) == ("Qux", 147)
        await user.press("M", *"nowhere", "enter")
        assert "There is no “nowhere”" in user.text("#status")
        await user.press("m", "enter")
        assert [counts.total for counts in user.state.review.list_totals()] == [146, 8]
        await user.press("u", "U")
        assert [counts.total for counts in user.state.review.list_totals()] == [146, 8]


@pytest.mark.slow
async def test_missing_phrases_are_added_or_dismissed(opened, monkeypatch):
    run = WorkerClient.run
    phrases = [{"entry": text, "count": 3, "fit": 0.8, "reason": "[b]why", "example": text} for text in ("aa", "bb")]

    async def run_or_stand_in(client, job, *rest, **arguments):
        return phrases if job == "missing" else await run(client, job, *rest, **arguments)

    monkeypatch.setattr(WorkerClient, "run", run_or_stand_in)
    async with opened((80, 24)) as user:
        await user.press("7")
        assert "[b]why" in user.text("#evidence")
        await user.press("a", "r", "escape")
        assert user.saved() == [("aa", "add"), ("aa", "accept"), ("bb", "reject")]
        assert set(user.saved("origin")) == {("missing",)}


def test_any_script_keeps_the_columns_in_line():
    columns = rows.choose_columns(100, 10, with_leverage=False)
    for text in ("plain", "東京物語" * 20, "Zoe\u0308 q\u0301", "שָׁלוֹם 2", "ألف ليلة وليلة" * 9, "\u202eabc"):
        entry = Entry("film", 0, 0, text, 1, 0.5, None, 1, True, 1, None, False, pending=text)
        line = "".join(part for part, _ in rows.entry_line(columns, entry, True, True))
        before = line.split("0.50")[0]
        assert (cell_len(before), cell_len(line)) == (rows.GUTTER + columns[0].width + columns[1].width + 4, 100)
        assert ("\u200e" in before) == (text[0] in "שأ")
