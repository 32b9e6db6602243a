"""The app reopens where it was left."""

import json

import pytest

from lexcurate.screens.main.last_position import LastPosition, load_position


@pytest.mark.slow
async def test_it_reopens_where_it_was_left_though_the_rows_have_changed(opened, workspace):
    async with opened() as user:
        await user.press("s", "S", "t", "/", "b", "a", "enter", "j", "j")
        left = user.viewport.spec, user.viewport.current.entry, user.app.theme
    with (workspace / "gazetteers/film.txt").open("a") as file:
        file.write("Zz Ba\n")
    async with opened() as user:
        await user.settle()
        assert (user.viewport.spec, user.viewport.current.entry, user.app.theme) == left


@pytest.mark.parametrize(
    "saved",
    [
        "",
        "[]",
        '{"version": 1',
        json.dumps({"version": 2, "place": {"list": "film"}}),
        json.dumps({"version": 1, "place": {"list": 3}}),
        json.dumps({"version": 1, "place": {"key": -1}}),
        json.dumps({"version": 1, "place": {"search": "\ud800"}}),
        json.dumps({"version": 1, "place": []}),
    ],
)
def test_a_damaged_position_is_ignored(tmp_path, saved):
    (tmp_path / "place.json").write_text(saved)
    assert load_position(tmp_path / "place.json") == LastPosition()
