import json

import pytest

from lexcurate.decisions.recorder import Change, Recorder
from lexcurate.screens.main.last_position import Place, load_place


async def answered(user, *keys):
    await user.press(*keys)
    await user.app.screen.asking.finish()
    await user.settle()
    return user.page()


async def test_the_tools_explain_and_jump(opened):
    async with opened(screen=(80, 24), size="100%") as user:
        Recorder(user.bench.layout).record([Change("odd [b]", "AC[/DC]", "accept")], "audit")
        await user.press("r")
        page = await answered(user, "O")
        assert "Log coverage of film" in page
        assert "0 accepted and 1 rejected" in page
        assert "Audit: precision 100%" in await answered(user, "right")
        await user.press("escape", "k")
        assert "It was rejected" in await answered(user, "W")
        assert "“zq” is in no list" in await answered(user, *"zq")
        await user.press("escape", "T")
        assert "x [東京物語]" in await answered(user, "x", " ", *"東京物語")
        await user.press("enter")
        assert (user.table.current.list, user.table.current.entry) == ("odd [b]", "東京物語")


async def test_it_reopens_where_it_was_left_though_the_rows_have_changed(opened, workspace):
    async with opened() as user:
        await user.press("s", "S", "t", "/", "b", "a", "enter", "j", "j")
        left = user.table.sheet.spec, user.table.current.entry, user.app.theme
    with (workspace / "gazetteers/film.txt").open("a") as file:
        file.write("Zz Ba\n")
    async with opened() as user:
        await user.settle()
        assert (user.table.sheet.spec, user.table.current.entry, user.app.theme) == left


@pytest.mark.parametrize(
    "saved",
    [
        "",
        "[]",
        '{"version": 1',
        json.dumps({"version": 2, "place": {"list": "film"}}),
        *(json.dumps({"version": 1, "place": each}) for each in ({"list": 3}, {"key": -1}, {"search": "\ud800"}, [])),
    ],
)
def test_a_damaged_place_is_ignored(tmp_path, saved):
    (tmp_path / "place.json").write_text(saved)
    assert load_place(tmp_path / "place.json") == Place()


async def test_it_notices_what_others_write_and_not_what_it_does(opened, workspace):
    async with opened() as user:
        await user.press("a")
        await user.app.poll()
        assert not user.bench.busy

        Recorder(user.bench.layout).record([Change("film", "play", "reject")], "table")
        (workspace / "gazetteers/[new].txt").write_text("Oslo\n")
        await user.app.poll()
        await user.settle()
        await user.app.poll()
        assert not user.bench.busy
        assert len(user.bench.review.overview.decided["film"]) == 2
        assert user.bench.remark == "gazetteers/[new].txt was added. Press R to refresh."
        assert "[new]" not in user.bench.review.overview.selection.lists

        await user.press("R")
        assert "[new]" in user.bench.review.overview.selection.lists
        assert await user.bench.poll() is None
