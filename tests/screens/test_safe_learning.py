"""Judging single log lines, and seeing and undoing what decisions move in and out."""

import pytest
from rich.cells import cell_len
from workspaces import write_files

from lexcurate.screens.keymap import ACTIONS
from lexcurate.screens.state.messages import Messages

FILM_COUNT = 144


def text_of(user, selector):
    return " ".join(user.text(selector).split())


@pytest.mark.slow
async def test_a_decision_that_lets_junk_in_is_warned_of_and_undone(opened):
    async with opened(screen=(80, 24), per_list=FILM_COUNT) as user:
        first, second, third = user.entries()[:3]
        await user.press("z")
        assert "After a decision" in user.text("#preface")

        # Two rejections make room for "the" and "play". The dialog opens before their shared ranking is in.
        await user.press("escape", "r", "r", "z")
        assert f"Rejected “{first}”. Rejected “{second}”." in text_of(user, "#preface")
        assert "2 in (240 matches)" in text_of(user, "#preface")
        assert {line[2:].split()[1] for line in user.lines("#choices")[:2]} == {"the", "play"}
        assert "likely false" in user.state.messages.remark
        assert user.state.messages.remark_role == "bad"

        # A later decision stands, although it was made before the undo.
        await user.press("escape", "a")
        assert user.state.messages.remark == f"Accepted “{third}”."
        await user.press("z", "left", "u")
        assert user.saved()[3:] == [(second, "undo"), (first, "undo")]
        assert user.state.messages.remark == "Undone: 2 decisions. That moved 2 out (240 matches): z shows them"

        await user.press("z", "enter")
        assert user.viewport.current.entry in ("the", "play")


@pytest.mark.slow
async def test_log_lines_are_judged_one_by_one(opened):
    async with opened(screen=(80, 24)) as user:
        await user.press("/", *"play", "enter")
        await user.press("d", "r", "r", "a", "a", "u")
        assert [line[2] for line in user.lines("#choices")[:4]] == ["✗", "✗", "✓", " "]
        assert "1 right, 2 wrong of 60 lines" in user.text("#preface")
        saved = user.saved("entry", "action", "value")
        assert [action for _, action, _ in saved] == ["wrong", "wrong", "right", "right", "unjudge"]
        assert all(entry == "play" and line.startswith("play the film ") for entry, _, line in saved)
        assert saved[3][2] in text_of(user, "#whole")

        await user.press("escape")
        evidence = user.state.review.prefetcher.evidence
        assert evidence.line_verdicts == {line: action == "right" for _, action, line in saved[:3]}
        assert (user.viewport.current.decision, user.viewport.current.pending) == (None, None)
        assert "0 reviewed" in user.text("#title")

        await user.press("u")
        assert "Undone: a line of “play” is unjudged." in user.state.messages.remark
        await user.press("d")
        assert user.app.screen.cursor == 2


@pytest.mark.slow
async def test_an_entry_without_log_lines_says_so(opened):
    async with opened() as user:
        await user.press("/", *"count=0", "enter")
        await user.press("d")
        assert "The logs never mention" in user.text("#status")


@pytest.mark.slow
async def test_a_new_budget_is_no_effect_of_a_decision(opened):
    async with opened(per_list=5) as user:
        user.state.set_budget({"per_list": "1000"})
        await user.press("a")
        [outcome] = user.state.review.effects.outcomes
        assert outcome.effects.crossings == []


@pytest.mark.slow
async def test_enter_goes_to_a_synonym_that_moved(opened, workspace):
    ports = ["name,synonyms", "Port Velinor,PVH|Velinor Docks"]
    logs = ["sail to pvh", "ferry to velinor docks", "see velinor docks"]
    write_files(workspace, {"gazetteers/a port.csv": ports, "logs/ports.txt": logs})
    async with opened(size="100%") as user:
        await user.press("r")
        await user.press("z", "j")
        assert "out PVH (for Port Velinor)" in user.lines("#choices")[1]
        await user.press("enter")
        assert user.viewport.current.entry == "PVH"


def test_a_remark_takes_the_fullest_wording_that_fits():
    messages = Messages()
    messages.say("a long remark", "shorter", "brief", role="bad")
    assert [messages.remark_within(width) for width in (13, 12, 2)] == ["a long remark", "shorter", "brief"]
    messages.remark = "set without saying"
    assert (messages.remark_within(2), messages.remark_role) == ("set without saying", "plain")


def test_the_footer_fits_in_80_columns():
    labels = [f"{action.shown_keys} {action.footer}" for action in ACTIONS if action.footer]
    assert cell_len(" ".join(labels)) <= 80
