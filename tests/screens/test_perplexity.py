"""The perplexity check, and its page."""

import asyncio

import pytest
from rich.cells import cell_len

from lexcurate.screens.drawing.chart import Chart, Series

pytestmark = pytest.mark.slow


def notifications(user):
    return [notification.message for notification in user.app._notifications]


async def test_an_export_is_checked_without_taking_the_keyboard(opened, workspace, check):
    check.go.clear()
    async with opened() as user:
        await user.press("e", "enter")
        assert "Checking 40%" in user.text("#status")
        check.go.set()
        await user.await_check()
        assert len(user.app.screen_stack) == 1
        assert "Press p for details: The lexicon helps [b]clearly[/b]" in user.text("#status")
        assert check.result["verdict"] in notifications(user)[-1]

        await user.press("p")
        assert "of the export in lexicon" in user.text("#title")
        assert check.folders == [str(workspace / "lexicon")]


async def test_the_check_runs_again_only_when_the_selection_may_have_changed(opened, check):
    async with opened() as user:
        for keys, runs in [("", 1), ("jl", 1), ("r", 2), ("u", 3), ("R", 4)]:
            await user.press(*keys, "p")
            await user.await_check()
            assert check.folders == [None] * runs
            await user.press("escape")
        assert notifications(user) == []


@pytest.mark.parametrize("screen", [(160, 45), (112, 30), (80, 24)])
async def test_the_report_has_every_part(opened, screen):
    async with opened(screen) as user:
        await user.press("p")
        await user.await_check()
        for part in ("✓ The lexicon helps [b]", "0.820  0.800 to 0.840", "0.970", "now 0.030 better", "◆"):
            assert part in user.text("Pager")
        page = user.page()
        for part in ("odd [b]", "93%", "AC[/DC]", "put on Halo [remastered]", "bell␇␛[31m", "labelled/test.conll"):
            assert part in page
        assert page.count(" 9.2") == 6, "long lines give way to their figures"
        await user.press("end")
        await user.pilot.wait_for_scheduled_animations()
        assert "Checked on" in user.text("Pager")


async def test_too_little_text_gives_no_figures(opened, check):
    check.result |= dict.fromkeys(["grade", "ratio", "low", "high", "random_ratio"]) | {"verdict": "Too little text."}
    async with opened() as user:
        await user.press("p")
        await user.await_check()
        assert "? Too little text." in user.page()
        assert "ratio" not in user.page()


async def test_a_check_can_be_cancelled_and_can_fail(opened, check):
    check.go.clear()
    async with opened((80, 24)) as user:
        await user.press("p")
        assert "Training the base model" in user.page()
        assert "40%" in user.page()
        await user.press("x")
        assert "Cancelled" in user.page()
        check.failure = "No [/text] here."
        check.go.set()
        await user.press("R")
        assert "✗ No [/text] here." in user.page()
        check.failure = None
        await user.press("escape", "p")
        assert "0.820" in user.page()


async def test_neither_ranking_nor_quitting_waits_for_a_check(opened, check):
    check.go.clear()
    async with asyncio.timeout(60), opened() as user:
        await user.press("p", "escape", "r")
        assert user.state.review.ranking.decided_rows["film"]
        assert user.state.perplexity.busy
        assert await user.state.finish_writing()


async def test_only_the_latest_export_gets_a_verdict(opened, check):
    check.go.clear()
    async with opened() as user:
        await user.press("e", "enter")
        await user.press("r", "e", "enter")
        check.go.set()
        await user.await_check()
        assert sum("Press p" in message for message in notifications(user)) == 1


async def test_the_real_check(opened, check, workspace):
    check.real = True
    films = (workspace / "gazetteers/film.txt").read_text().splitlines()
    lines = [
        f"{verb} {film} {when}" for film in films for verb in ("see", "rent", "buy") for when in ("now", "at 9", "")
    ]
    (workspace / "logs/more.txt").write_text("\n".join(lines * 3))
    async with opened() as user:
        await user.press("e", "enter")
        await user.await_check()
        assert user.state.perplexity.failure is None
        await user.press("r", "p")
        await user.await_check()
        assert f"{user.state.perplexity.result['ratio']:.3f}" in user.page()


@pytest.mark.parametrize("points", [[(1, 1.0)], [(0, 1.0), (5, 1.0)], [(10, 0.5), (10**7, 30.0)]])
@pytest.mark.parametrize("width", [12, 300])
def test_a_chart_keeps_its_size_whatever_the_data(points, width):
    lines = Chart([Series("a", points, "accent", "◆")], log_x=True).draw(width, 12)
    assert len(lines) == 12
    assert max(cell_len("".join(text for text, _ in line)) for line in lines) == width
