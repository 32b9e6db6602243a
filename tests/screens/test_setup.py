"""The set-up screen, from loose files to ranked rows."""

import asyncio
import contextlib
import json
import tomllib
from pathlib import Path

import pytest
from rich.cells import cell_len
from workspaces import snapshot

from lexcurate.cli import main
from lexcurate.core.progress import silent
from lexcurate.screens.app import InitApp, LexcurateApp
from lexcurate.screens.setup.keys import ACTIONS
from lexcurate.screens.setup.screen import SetupScreen
from lexcurate.workspace.worker import server
from lexcurate.workspace.worker.client import WorkerClient
from tests.screens.conftest import User

LOOSE = {
    "catalogue.csv": ["sku,title,popularity", "A1,Alien,12", "A2,Up,3"],
    "log.csv": ["time,query", "1,play alien", "2,watch alien tonight"],
}
SONGS = ["name,song", "Abba,Waterloo", "Queen,AC[/DC] \x1b[31m"]
slow = pytest.mark.slow


class SetupUser(User):
    """A user whose app gets another state when a set-up is saved."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def state(self):
        return self.app.state

    @property
    def setup(self):
        return next((screen.setup for screen in self.app.screen_stack if isinstance(screen, SetupScreen)), None)

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: not (self.setup and self.setup.steps.busy))

    async def until(self, condition):
        async with asyncio.timeout(90):
            while not condition():
                await asyncio.sleep(0.02)
        await self.pilot.pause()

    async def ranked(self):
        await self.until(lambda: not self.setup and self.state.review and not self.state.busy)
        return self.entries()

    def results(self):
        return [next(iter(result.values())) for result in self.setup.current.survey.results]


@pytest.fixture
def opening(make, monkeypatch):
    """A function that writes files, and drives the app that `open` starts among them.

    Unless `real_worker`, the set-up's jobs run in this process, which saves starting another.
    """
    run_job = WorkerClient.run

    async def run_here(client, job, settings, progress=silent, **arguments):
        if job not in ("survey", "survey_again", "save_setup"):
            return await run_job(client, job, settings, progress, **arguments)
        return json.loads(json.dumps(server.JOBS[job](None, progress, **json.loads(json.dumps(arguments)))))

    def app_of(arguments):
        apps = []
        monkeypatch.setattr(LexcurateApp, "run", lambda app: apps.append(app))
        assert main(["open", *arguments, "--language", "none"]) == 0
        return apps[0]

    @contextlib.asynccontextmanager
    async def open_app(files, *arguments, size=(80, 24), real_worker=False, wait=True):
        monkeypatch.chdir(make(files))
        monkeypatch.setattr(WorkerClient, "run", run_job if real_worker else run_here)
        app = await asyncio.to_thread(app_of, arguments or ["."])
        async with app.run_test(size=size) as pilot:
            user = SetupUser(pilot)
            if wait:
                await user.settle()
            yield user

    monkeypatch.setattr("gc.freeze", lambda: None)
    return open_app


def stored(path="lexcurate.toml"):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize("arguments", [["."], pytest.param(["catalogue.csv", "--logs", "log.csv"], marks=slow)])
async def test_two_loose_files_reach_ranked_rows_with_two_keys(opening, arguments):
    async with opening(LOOSE, *arguments) as user:
        assert "→ Alien  weight 12" in user.text("Cards") and "→ play alien" in user.text("Cards")
        await user.press("enter", "enter")
        assert await user.ranked() == ["Alien", "Up"]
        assert user.viewport.current.count == 2
    assert stored()["inputs"] == {"lists": ["catalogue.csv"], "logs": ["log.csv"]}
    assert stored()["files"]["lists"]["catalogue.csv"]["ignore"] == ["sku"]

    async with opening({}, arguments[0], wait=False) as user:
        assert user.setup is None


async def test_an_unclear_column_is_proposed_and_can_be_changed_and_quitting_writes_nothing(opening, tmp_path):
    async with opening({"song.csv": SONGS}, "song.csv") as user:
        assert "[entry?]" in user.text("Cards") and "→ AC[/DC] ␛[31m" in user.text("Cards")
        await user.press("left", "1", "right", "3")
        assert "→ Abba  synonyms Waterloo" in user.text("Cards") and "?" not in user.text("Cards")
        await user.press("left", "0")
        assert "First move to another column" in user.text("#status")
        await user.press("q")
    assert list(snapshot(tmp_path / "workspace")) == ["song.csv"]


@slow
async def test_keys_that_come_before_the_survey_save_it_but_accept_no_proposal_unseen(opening):
    async with opening(LOOSE, real_worker=True, wait=False) as user:
        user.burst("enter", "enter")
        assert await user.ranked() == ["Alien", "Up"]
    assert "ignore" not in stored()["files"]["lists"]["catalogue.csv"]

    async with opening({"song.csv": SONGS}, "song.csv", real_worker=True, wait=False) as user:
        await user.press("enter", "enter")
        assert "only a proposal" in user.text("#status")
        await user.press("enter")
        assert "Waterloo" in await user.ranked()
    assert stored()["inputs"]["lists"] == ["catalogue.csv", "song.csv"]


@slow
async def test_the_answer_sets_the_format_and_the_use_which_the_dialogs_start_from(opening, tmp_path):
    async with opening(LOOSE, ".", "--state", "../mine") as user:
        await user.press("enter", "down", "down", "enter")
        await user.ranked()
        assert (user.state.settings.format, user.state.settings.use) == ("spacy", "match")
        await user.press("e")
        assert "● spacy" in user.text("#format")
        await user.press("escape", "b")
        assert user.app.screen.question()[1] == "spacy"
    assert stored("../mine/lexcurate.toml")["format"] == "spacy"
    assert set(snapshot(tmp_path / "workspace")) == set(LOOSE)


@slow
async def test_the_kind_the_header_the_format_and_the_encoding_are_changed_by_key(opening):
    files = {
        "a.txt": ["Oslo,120", "Rome,30"],
        "b.csv": "name\n東京\n大阪".encode("shift_jis"),
        "c.csv": ["name", "Bern"],
    }
    async with opening({**files, "more/may.txt": ["to oslo"]}) as user:
        assert user.results() == ["Oslo", "Rome"]
        await user.press("enter")
        assert "cannot be read so" in user.text("#status") and user.setup.cursor == 1
        await user.press("e")
        assert "東京" in user.text("#choices")
        await user.press("pagedown", "enter")
        assert user.results() == ["東京", "大阪"]

        await user.press("g", "f", "up", "enter")
        assert user.results() == ["Oslo,120", "Rome,30"]
        await user.press("G", "H", "up", "enter")
        assert user.results() == ["name", "Bern"]
        await user.press("t", "t")
        assert "left out" in user.text("Cards")

        await user.press("a", *"none", "enter")
        assert "none does not exist" in user.text("#remark")
        await user.press("escape", "a", *"more", "enter")
        assert user.results() == ["to oslo"]
        await user.press("enter", "enter")
        await user.ranked()
        assert list(user.state.review.selection.lists) == ["a", "b"]
    assert stored()["inputs"] == {"lists": ["a.txt", "b.csv"], "logs": ["more"]}


@slow
async def test_an_unclear_file_in_a_workspace_leads_to_the_screen_and_back(opening):
    files = {"gazetteers/song.csv": SONGS, "lexcurate.toml": "# Ours\n[lists.song]\nweight_column = 'none'\n"}
    async with opening(files) as user:
        await user.until(lambda: user.setup and user.setup.is_surveyed)
        await user.press("escape")
        assert user.setup is None and "Press F" in user.state.messages.failure
        await user.press("F")
        await user.press("enter")
        assert "Waterloo" in await user.ranked()
        await user.press("a")
        await user.ranked()

        commands = {command.title: command for command in user.app.get_system_commands(user.app.screen)}
        await commands["Set up the files"].callback()
        await user.until(lambda: user.setup and user.setup.is_surveyed)
        await user.press("left", "1", "enter")
        assert sorted(await user.ranked()) == ["Abba", "Queen"]
        assert len(user.saved()) == 1
    assert stored().keys() == {"version", "lists", "files"}


@slow
@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_wide_tables_and_many_files_fit_the_screen(opening, size):
    header = [f"col {number}" for number in range(40)] + ["name"]
    wide = [",".join(header), ",".join(["長い 説明 " * 50] * 40 + ["東京物語"])]
    logs = {f"logs/{number:03}.csv": ["who,said", "ann,go to oslo"] for number in range(120)}
    async with opening({"wide.csv": wide, **logs}, size=size) as user:
        await user.press("g")
        assert "[entry]" in user.text("Cards") and "→ 東京物語" in user.text("Cards")
        lines = user.app.screen.query_one("Cards").lines
        assert max(cell_len("".join(text for text, _ in line)) for line in lines) <= size[0]

        await user.press("G", "left", "1", "A")
        assert "logs/119.csv" in user.text("Cards") and "119 other files" in user.text("#status")
        assert {file.pinned.get("text_column") for file in user.setup.files[1:]} == {"who"}
        await user.press("?")
        assert [action.title for action in ACTIONS if action.title not in user.page()] == []


@slow
@pytest.mark.parametrize(("keys", "status"), [(["enter"], 0), (["q"], 2)])
def test_init_on_a_terminal_asks_about_an_unclear_file(make, run, monkeypatch, keys, status):
    async def answer(pilot):
        user = SetupUser(pilot)
        await user.settle()
        user.burst(*keys)

    root = make({"song.csv": SONGS})
    monkeypatch.setattr("lexcurate.cli.init._is_on_a_terminal", lambda: True)
    monkeypatch.setattr(InitApp, "run", lambda app: LexcurateApp.run(app, headless=True, auto_pilot=answer))
    outcome = run("init", root, "--format", "gate")
    assert outcome.status == status
    assert ("entry: song" in outcome.out) == (root / "lexcurate.toml").exists() == (status == 0)
