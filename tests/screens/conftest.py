"""A small workspace, and a user who drives the real app on it."""

import asyncio
import contextlib
import json
import shutil

import pytest
from textual import events
from travel import write_travel

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.screens.app import LexcurateApp
from lexcurate.workspace.session import Session
from lexcurate.workspace.worker.client import WorkerClient

SYLLABLES = ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "pe", "ro", "sa", "ti"]
FILMS = [f"{a}{b}x {b}{a}z".title() for a in SYLLABLES for b in SYLLABLES]
AWKWARD = ["AC[/DC]", "Halo [remastered]", "東京物語", "Zoe\u0308 q\u0301", "bell\x07\x1b[31m", "[@click=app.quit]x[/]"]
KEY_NAMES = {"/": "slash", "?": "question_mark", "%": "percent_sign", "*": "asterisk", "#": "number_sign"}
PERPLEXITY_REPORT = {
    "verdict": "The lexicon helps [b]clearly[/b], and more than random entries do.",
    "grade": "good",
    "ratio": 0.82,
    "low": 0.8,
    "high": 0.84,
    "random_ratio": 0.97,
    "optimistic": False,
    "text": "labelled/test.conll",
    "lines": 900,
    "tokens": 9000,
    "entries": 100,
    "coverage": 0.12,
    "lists": [
        {"list": "film", "entries": 95, "coverage": 0.11, "share": 0.93},
        {"list": "odd [b]", "entries": 5, "coverage": 0.01, "share": 0.07},
    ],
    "previous": {"ratio": 0.85, "entries": 80},
    "curve": [
        {"entries": entries, "ratio": ratio, "random_ratio": 1 - entries * 0.0003}
        for entries, ratio in [(25, 0.93), (50, 0.87), (100, 0.82), (200, 0.81), (400, 0.83)]
    ],
    "best_entries": [{"list": "odd [b]", "entry": entry, "count": 3, "gain": 20.5} for entry in AWKWARD],
    "best_lines": [{"text": f"put on {entry} please " * 9, "gain": 9.25} for entry in AWKWARD],
    "warnings": [],
}


class CannedCheck:
    """Stands in for the language model, which takes long to compile. It answers while `go` is set."""

    def __init__(self):
        self.result = dict(PERPLEXITY_REPORT)
        self.failure = None
        self.real = False
        self.folders = []
        self.go = asyncio.Event()
        self.go.set()

    async def run(self, progress, out):
        self.folders.append(out)
        progress("Training the base model", 0.4)
        await self.go.wait()
        if self.failure:
            raise LexcurateError(self.failure)
        return self.result


class User:
    """Types to the app, waits for it, and reads what it shows and saves."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.state = pilot.app.state

    @property
    def viewport(self):
        return self.state.review.viewport

    async def settle(self):
        await self.pilot.pause()
        async with asyncio.timeout(90):
            while self.state.busy or self.state.preview.busy:
                await asyncio.sleep(0.02)
        await self.pilot.pause()

    async def await_check(self):
        async with asyncio.timeout(300):
            while self.state.perplexity.busy or self.state.evaluation.busy:
                await asyncio.sleep(0.02)
        await self.settle()

    def page(self):
        """All of a report, with what is scrolled out of sight."""
        pager = self.app.screen.query_one("Pager")
        return "\n".join(pager.strip(line).text for line in pager.lines)

    def burst(self, *keys):
        """Keys that arrive together, with no time for the app to act in between."""
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(events.Key(KEY_NAMES.get(key, key), character))

    async def press(self, *keys):
        self.burst(*keys)
        arrived = asyncio.Event()
        self.app.call_later(arrived.set)
        await arrived.wait()
        await self.settle()

    def lines(self, selector="EntryTable"):
        widget = self.app.screen.query_one(selector)
        return [widget.render_line(y).text for y in range(widget.size.height)]

    def text(self, selector="EntryTable"):
        return "\n".join(self.lines(selector))

    def whole_screen(self):
        """Every line of the terminal, with any dialog over what is behind it."""
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    def entries(self):
        return [self.viewport.cache.entries[row].entry for row in self.viewport.rows_in_sight().tolist()]

    def saved(self, *fields):
        """Some fields of each record in the decision log."""
        fields = fields or ("entry", "action")
        lines = [line for path in self.state.layout.decisions.glob("*.jsonl") for line in path.read_text().splitlines()]
        return [tuple(json.loads(line)[field] for field in fields) for line in lines]


@pytest.fixture(scope="session")
def ranked_workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("screens")
    files = {
        "gazetteers/film.txt": [*FILMS, "the", "play"],
        "gazetteers/odd [b].txt": [*AWKWARD, FILMS[0]],
        "logs/log.txt": [
            *(f"play the film {film} tonight" for n, film in enumerate(FILMS[:60]) for _ in range(1 + n % 3)),
            *(f"who directed {film}" for film in FILMS[30:90]),
            *(f"put [bold] on {entry} please" for entry in AWKWARD),
        ],
    }
    for name, lines in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    Session(locate(root), Settings()).select()
    return root


@pytest.fixture
def workspace(ranked_workspace, tmp_path):
    return shutil.copytree(ranked_workspace, tmp_path / "workspace")


@pytest.fixture
def check(monkeypatch):
    canned = CannedCheck()
    run = WorkerClient.run

    async def run_or_stand_in(client, job, settings, progress, **arguments):
        if job != "perplexity" or canned.real:
            return await run(client, job, settings, progress, **arguments)
        async with client._lock:
            return await canned.run(progress, **arguments)

    monkeypatch.setattr(WorkerClient, "run", run_or_stand_in)
    return canned


@pytest.fixture
def opened(workspace, check):
    @contextlib.asynccontextmanager
    async def open_app(screen=(160, 45), wait=True, **settings):
        app = LexcurateApp(locate(workspace), Settings(**settings))
        async with app.run_test(size=screen, notifications=True) as pilot:
            async with asyncio.timeout(90):
                while not (app.state.busy or app.state.review or app.state.messages.failure):
                    await asyncio.sleep(0.01)
            user = User(pilot)
            if wait:
                await user.settle()
            yield user

    return open_app


@pytest.fixture(scope="session")
def ranked_travel(tmp_path_factory):
    root = write_travel(tmp_path_factory.mktemp("travel"))
    Session(locate(root), Settings()).select()
    return root


@pytest.fixture
def travel(ranked_travel, tmp_path):
    """A copy of the workspace in `travel.py`. To have `opened` use it, a test file names it its `workspace`."""
    return shutil.copytree(ranked_travel, tmp_path / "travel")
