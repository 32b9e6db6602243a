"""Choosing the use, and seeing what an export will hold before it is written."""

import json

import pytest

from lexcurate import Workspace
from lexcurate.core.expected import percent
from lexcurate.core.settings_file import load_settings


def figures(expected):
    return [percent(expected["expected_precision"]), percent(expected["expected_coverage"])]


def preview_rows(user):
    return [line.split() for line in user.page().splitlines()]


@pytest.mark.slow
async def test_the_use_is_previewed_saved_and_shown(opened, workspace):
    film = Workspace(workspace, use="match", lean="recall", min_fit=0.2).select().row(0, named=True)
    async with opened(screen=(80, 24)) as user:
        assert "feature" in user.text("#title")
        await user.press("b")
        await user.press("tab", "tab", "tab", "right", "tab", "right", "tab", *"2")
        assert "min-fit must be" in user.page()
        await user.press("backspace", *"0.2")
        assert ["film", "match", str(film["kept"]), "146", *figures(film)] in [row[:6] for row in preview_rows(user)]

        await user.press("enter")
        saved = load_settings(user.state.layout)
        assert (saved.use, saved.lean, saved.min_fit, saved.bins) == ("match", "recall", 0.2, None)
        assert not user.state.review.selection.settings.is_binned
        assert "match · P {} C {} · {} kept".format(*figures(film), film["kept"]) in user.text("#title")

        await user.press("b")
        await user.press("tab", "tab", "tab", "left", "enter")
        assert load_settings(user.state.layout).use is None
        assert load_settings(user.state.layout).lean == "recall"


@pytest.mark.slow
async def test_the_export_dialog_shows_what_the_format_will_hold(opened, workspace):
    async with opened(lists={"odd [b]": {"use": "feature"}}) as user:
        await user.press("e")
        assert "Cut for feature, as in the table." in user.page()
        await user.press("tab", "right", "right", "right", "right")
        page, rows = user.page(), preview_rows(user)
        assert "as spacy implies" in page
        assert not (workspace / "lexicon").exists()
        await user.press("enter")

    manifest = json.loads((workspace / "lexicon/manifest.json").read_text())
    assert "{} entries: expected precision {}, coverage {}".format(manifest["kept"], *figures(manifest)) in page
    for name, use in [("film", "match"), ("odd [b]", "feature")]:
        counts = manifest["lists"][name]
        assert [*name.split(), use, str(counts["kept"]), *figures(counts)] in rows
    labels = {json.loads(line)["label"] for line in (workspace / "lexicon/film.jsonl").read_bytes().splitlines()}
    assert labels == {"film"}
    assert manifest["worst"]
    for text in manifest["worst"]:
        assert any(row[-3:-1] == [f"{text['fit']:.2f}", str(text["count"])] for row in rows)


@pytest.mark.slow
async def test_the_overview_names_the_much_used_entries_that_are_left_out(opened, workspace):
    missed = Workspace(workspace, use="match", min_fit=1).summary()["lists"][0]["missed"]
    async with opened(screen=(80, 24), use="match", min_fit=1) as user:
        await user.press("O")
        table = user.page().split("much-used entries that are left out")[1].split("Accept those whose matches")[0]
    assert missed[0]["entry"] in table
