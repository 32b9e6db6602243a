"""A small workspace, and a user who drives the real app on it."""

import asyncio
import contextlib
import json
import shutil

import pytest
from textual import events

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.screens.app import LexcurateApp
from lexcurate.workspace.curation import Curation

SYLLABLES = ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "pe", "ro", "sa", "ti"]
FILMS = [f"{a}{b}x {b}{a}z".title() for a in SYLLABLES for b in SYLLABLES]
AWKWARD = ["AC[/DC]", "Halo [remastered]", "東京物語", "Zoe\u0308 q\u0301", "bell\x07\x1b[31m", "[@click=app.quit]x[/]"]


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.bench = pilot, pilot.app, pilot.app.bench

    @property
    def table(self):
        return self.bench.review.table

    async def settle(self):
        await self.pilot.pause()
        async with asyncio.timeout(90):
            while self.bench.busy:
                await asyncio.sleep(0.02)
        await self.pilot.pause()

    def burst(self, *keys):
        """Keys that arrive together, with no time for the app to act in between."""
        for key in keys:
            name = {"/": "slash", "?": "question_mark", "%": "percent_sign"}.get(key, key)
            self.app.post_message(events.Key(name, key if len(key) == 1 else None))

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

    def entries(self):
        return [self.table.sheet.entries[row].entry for row in self.table.rows_in_sight().tolist()]

    def saved(self, *fields):
        lines = [line for path in self.bench.layout.decisions.glob("*.jsonl") for line in path.read_text().splitlines()]
        return [tuple(json.loads(line)[field] for field in fields or ("entry", "action")) for line in lines]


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
    Curation(locate(root), Settings()).select()
    return root


@pytest.fixture
def workspace(ranked_workspace, tmp_path):
    return shutil.copytree(ranked_workspace, tmp_path / "workspace")


@pytest.fixture
def opened(workspace):
    @contextlib.asynccontextmanager
    async def open_app(screen=(160, 45), wait=True, **settings):
        app = LexcurateApp(locate(workspace), Settings(**settings))
        async with app.run_test(size=screen, notifications=True) as pilot:
            async with asyncio.timeout(90):
                while not (app.bench.busy or app.bench.review or app.bench.failure):
                    await asyncio.sleep(0.01)
            user = User(pilot)
            if wait:
                await user.settle()
            yield user

    return open_app
