"""Ranking, the budget and exporting, with their failures."""

import asyncio
import json
import shutil

import pytest

from lexcurate.core.settings_file import load_settings
from lexcurate.workspace.worker.client import WorkerClient


@pytest.mark.slow
async def test_budget_and_export(opened, workspace):
    async with opened() as user:
        await user.press("b", "x", "enter")
        assert "size must be" in user.text("#preview")
        await user.press("backspace")
        await user.press(*"30")
        assert user.lines("#preview")[1].split()[:5] == ["all", "lists", "feature", "30", "153"]
        await user.press("enter", "r", "e", "enter")
        assert load_settings(user.state.layout).size == 30
        kept = [line for path in (workspace / "lexicon").glob("*.bin*.txt") for line in path.read_text().splitlines()]
        assert len(kept) == 30
        assert json.loads((workspace / "lexicon/manifest.json").read_text())["lists"]["film"]["rejected"] == 1

        await user.press("e")
        await user.press(*"logs", "enter")
        assert "Export to another folder" in " ".join(user.text("NoticeBar").split())
        await user.press("e")
        await user.press(*"[b]out", "tab")
        await user.press("right")
        await user.press("enter")
        assert (workspace / "[b]out/ranking.parquet").exists()
        assert load_settings(user.state.layout).out == "lexicon"


@pytest.mark.slow
async def test_a_failure_is_shown_and_ranking_can_be_tried_again(opened, workspace):
    broken = workspace / "gazetteers/broken.txt.gz"
    broken.write_bytes(b"\x1f\x8b not gzip")
    async with opened() as user:
        assert "broken.txt.gz" in "".join(user.text("NoticeBar").split())
        await user.press(*"arunsxe", "b", "escape")
        broken.unlink()
        await user.press("R")
        assert user.text("NoticeBar") == ""
        assert len(user.viewport) == 146


@pytest.mark.slow
async def test_ranking_can_be_cancelled_and_started_again(opened, monkeypatch):
    may_start = asyncio.Event()
    start = WorkerClient._ensure_started

    async def start_when_allowed(client):
        await may_start.wait()
        await start(client)

    monkeypatch.setattr(WorkerClient, "_ensure_started", start_when_allowed)
    async with opened(wait=False) as user:
        await user.press("escape")
        assert "Nothing is ranked yet" in user.text()
        await user.press("R", "escape")
        assert "Nothing is ranked yet" in user.text()
        may_start.set()
        await user.press("R", "escape", "R")
        assert len(user.viewport) == 146


@pytest.mark.slow
async def test_warnings_are_in_sight(opened, workspace):
    shutil.rmtree(workspace / "logs")
    (workspace / "gazetteers/empty.txt").touch()
    async with opened((80, 24)) as user:
        assert "empty is empty" in user.text("NoticeBar")
        await user.press("w")
        assert "There are no logs" in user.text("Pager")
        await user.press("escape", "h", *"aGxns")
        assert user.state.messages.failure is None
        assert user.saved() == []
