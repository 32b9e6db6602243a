"""The page of the slot-tagger evaluation."""

import asyncio
from types import SimpleNamespace

import pytest

from lexcurate.core.errors import LexcurateError
from lexcurate.workspace.worker.client import WorkerClient

pytestmark = pytest.mark.slow

SCORES = {
    "NoG": (0, 78.0),
    "AllG": (250_000, 86.0),
    "RandG": (5000, 80.0),
    "RRQRG": (5000, 83.0),
    "RankAllG": (250_000, 87.0),
    "Curated": (5000, 86.4),
    "Curated in bins": (5000, 86.5),
    "Frequency": (5000, 82.0),
}


def condition(name, entries, f1):
    return {
        "name": name,
        "entries": entries,
        "bytes": entries * 17,
        "f1": f1,
        "precision": f1 + 1,
        "recall": f1 - 1,
        "delta": f1 - 86,
        "low": f1 - 86.7,
        "high": f1 - 85.3,
        "gain_kept": (f1 - 78) / 8,
        "error_reduction": (f1 - 80) / 20,
        "slots": {"restaurant_name": f1 - 5, "odd [/b]": f1 + 3, "東京": f1},
    }


def scored(name):
    return {
        "name": name,
        "sentences": 1200,
        "error_reduction": 0.32,
        "rrqr_error_reduction": 0.15,
        "smallest": 5000,
        "conditions": [condition(name, *figures) for name, figures in SCORES.items()],
        "sweep": [{"entries": n, "f1": f1} for n, f1 in [(300, 81), (1200, 84), (5000, 86.4), (40_000, 86.8)]],
    }


@pytest.fixture
def tagger(monkeypatch, check):
    """Stands in for the evaluation. It answers while `go` is set."""
    result = {
        "train": {"file": "labelled/train.conll", "sentences": 4000},
        "tolerance": 0.5,
        "tests": [scored("test"), scored("test-[b]gb")],
        "warnings": ["Only [i]one[/i] slot has a list."],
    }
    canned = SimpleNamespace(result=result, failure=None, runs=0, go=asyncio.Event())
    canned.go.set()
    run = WorkerClient.run

    async def run_or_stand_in(client, job, settings, progress, **arguments):
        if job != "evaluate":
            return await run(client, job, settings, progress, **arguments)
        assert arguments == {}
        canned.runs += 1
        progress("Training AllG", 0.3)
        await canned.go.wait()
        if canned.failure:
            raise LexcurateError(canned.failure)
        return canned.result

    monkeypatch.setattr(WorkerClient, "run", run_or_stand_in)
    return canned


@pytest.mark.parametrize("screen", [(160, 45), (80, 24)])
async def test_the_report_has_every_part(opened, tagger, screen):
    async with opened(screen) as user:
        await user.press("E")
        await user.await_check()
        for part in ("[i]one[/i]", "≈ This selection scores 86.4 F1", "32.0% fewer", "-0.3 to +1.1", "105%", *SCORES):
            assert part in user.text("Pager")
        page = user.page()
        for part in ("5,000 entries is the smallest budget within 0.5 F1", "╌ AllG", "· NoG", "odd [/b]"):
            assert page.count(part) == 2
        assert "restaurant_name" in page
        assert "test-[b]gb" in page
        assert "labelled/train.conll" in page


async def test_a_poor_selection_is_called_poor(opened, tagger):
    test = tagger.result["tests"][0]
    test |= {"smallest": None, "error_reduction": -0.05, "rrqr_error_reduction": None}
    test["conditions"][5] = condition("Curated", 5000, 79.0) | {"gain_kept": None, "slots": {}}
    tagger.result["tests"][1]["sweep"] = []
    async with opened() as user:
        await user.press("E")
        await user.await_check()
        for part in ("worse than the whole lists", "5.0% more errors", "No budget tried", "No other budgets"):
            assert part in user.page()


async def test_it_runs_in_the_background_and_again_only_after_a_change(opened, tagger):
    tagger.go.clear()
    async with opened() as user:
        await user.press("E")
        assert "Training AllG" in user.page()
        await user.press("escape")
        assert "Evaluating 30%" in user.text("#status")
        tagger.go.set()
        await user.await_check()
        assert "Press E for details: This selection scores" in user.text("#status")
        await user.press("E", "escape")
        assert tagger.runs == 1
        tagger.failure = "No [/labelled] text."
        await user.press("r", "E")
        await user.await_check()
        assert "✗ No [/labelled] text." in user.page()
