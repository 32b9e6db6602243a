"""The overview, the look-up and the sentence."""

import pytest
from mixed_logs import NOTES, notes, with_all_evidence
from workspaces import write_files

from lexcurate.decisions.recorder import Change, Recorder

pytestmark = pytest.mark.slow


async def page_after(user, *keys):
    await user.press(*keys)
    await user.app.screen.asking.finish()
    await user.settle()
    return user.page()


async def test_the_query_pages_explain_and_jump(opened):
    async with opened(screen=(80, 24), size="100%") as user:
        Recorder(user.state.layout).record([Change("odd [b]", "AC[/DC]", "accept")], "audit")
        await user.press("r")
        page = await page_after(user, "O")
        assert "Log coverage of film" in page
        assert "0 accepted and 1 rejected" in page
        assert "Audit: precision 100%" in await page_after(user, "right")
        await user.press("escape", "k")
        assert "It was rejected" in await page_after(user, "W")
        assert "“zq” is in no list" in await page_after(user, *"zq")
        await user.press("escape", "T")
        assert "x [東京物語]" in await page_after(user, "x", " ", *"東京物語")
        await user.press("enter")
        assert (user.viewport.current.list, user.viewport.current.entry) == ("odd [b]", "東京物語")


async def test_the_overview_says_what_was_set_aside_and_what_outside_evidence_did(opened, workspace):
    files = with_all_evidence() | {"logs/notes.txt": notes([f"[/b]\x1b {template}" for template in NOTES])}
    write_files(workspace, files | {"logs/log.txt": ""})
    paths = {"examples": str(workspace / "examples.txt"), "scores": str(workspace / "scores.tsv")}
    async with opened(screen=(80, 24), mixed_logs=True, **paths) as user:
        page = " ".join((await page_after(user, "O")).split())
        assert "logs/notes.txt 681 681 100.0%" in page
        assert page.count("· [/b]␛ ") == 5
        assert "Learned from 21 labelled sentences. list spans matches true weight raised lowered film 20 21 20" in page
        assert "1 row matches no entry. list scored compared agreement weight film 50" in page
        assert "There are none for odd [b]." in await page_after(user, "right")
