"""The overview, the look-up and the sentence."""

from lexcurate.decisions.recorder import Change, Recorder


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
