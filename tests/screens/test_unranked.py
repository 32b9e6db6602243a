"""The rows that the app shows until the first ranking. Here every workspace counts as large, and the ranking waits."""

import asyncio
import contextlib
import gzip
import json
import shutil

import pytest

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.screens.main.last_position import LastPosition, save_position
from lexcurate.screens.state.table import first_look
from lexcurate.workspace.worker import unranked_client
from lexcurate.workspace.worker.client import WorkerClient
from lexcurate.workspace.worker.unranked_client import PageRequest, UnrankedClient, start_if_large

SMALLEST_SCREEN = (80, 24)


@pytest.fixture
def may_rank(monkeypatch):
    """The worker ranks only once this is set. Until then, it seems to be reading."""
    event = asyncio.Event()
    run = WorkerClient.run

    async def run_when_allowed(client, job, settings, progress, **arguments):
        if job == "rank":
            progress("Reading the files", 0)
            await event.wait()
        return await run(client, job, settings, progress, **arguments)

    monkeypatch.setattr(WorkerClient, "run", run_when_allowed)
    monkeypatch.setattr(unranked_client, "LARGE_FROM", 0)
    monkeypatch.setattr(first_look, "PATIENCE_SECONDS", 0)
    return event


@pytest.fixture
def started(monkeypatch):
    """The reading processes that have been started."""
    clients = []
    start = UnrankedClient.__init__

    def start_and_note(client, *arguments):
        clients.append(client)
        start(client, *arguments)

    monkeypatch.setattr(UnrankedClient, "__init__", start_and_note)
    return clients


async def sees(user, text, selector):
    async with asyncio.timeout(60):
        while text not in user.text(selector):
            await user.pilot.pause(0.02)


def at_cursor(user):
    return next(line for line in user.lines() if line.startswith("▌"))


@pytest.mark.slow
async def test_browsing_goes_on_in_the_ranking_and_no_decision_goes_astray(opened, may_rank, started, monkeypatch):
    monkeypatch.setattr(first_look, "REACTION_SECONDS", 60)
    async with opened(SMALLEST_SCREEN, wait=False) as user:
        await sees(user, "not ranked yet · 146 rows ", "#title")
        assert at_cursor(user).split() == ["▌", "1", "Babax", "Babaz"]
        user.burst("G", "k")
        await sees(user, "145 of 146 ", "#status")
        assert at_cursor(user).split() == ["▌", "145", "the"]

        user.burst("l")
        await sees(user, "odd [b] 2/2", "#title")
        assert "Halo [remastered]" in user.text()
        user.burst("h", "/", *"x ro", "enter", "G", "k", "r")  # All before the search has an answer.
        await sees(user, "11 of 12 ", "#status")
        await sees(user, "That key did nothing", "NoticeBar")
        assert "Sarox Rosaz" in at_cursor(user)

        may_rank.set()
        await user.settle()
        assert (user.viewport.spec.search, user.viewport.current.entry) == ("x ro", "Sarox Rosaz")
        assert user.saved() == []
        assert started[0]._process.poll() is not None

        await user.press("a", "g", "r")  # Too soon for the user to have seen the first entry.
        assert user.saved() == [("Sarox Rosaz", "accept")]


@pytest.mark.slow
async def test_the_entry_keeps_its_line_and_goes_before_the_last_position(opened, workspace, may_rank):
    save_position(workspace / ".lexcurate/place.json", LastPosition(list="odd [b]"))
    async with opened(SMALLEST_SCREEN, wait=False) as user:
        await sees(user, "1 of 146 ", "#status")
        user.burst(*"j" * 40, *"k" * 2)
        await sees(user, "39 of 146 ", "#status")
        line = user.lines().index(at_cursor(user))
        may_rank.set()
        await user.settle()
        assert user.viewport.current.entry == "Gufix Figuz"
        assert "▌" in user.lines()[line]


@pytest.mark.slow
async def test_a_user_who_touches_nothing_gets_the_usual_opening_view(opened, workspace, may_rank):
    shutil.rmtree(workspace / ".lexcurate")
    async with opened(wait=False) as user:
        await sees(user, "1 of 146 ", "#status")
        assert "odd [b]" in user.text("ListsPane")
        may_rank.set()
        await user.settle()
        first = user.viewport.current
        assert (first.rank, user.viewport.spec.search) == (1, "")
        assert "not ranked" not in "".join(user.whole_screen())
        await user.press("a")
        assert user.saved() == [(first.entry, "accept")]


@pytest.mark.slow
async def test_the_rows_outlast_a_cancellation_and_a_filter_waits_for_the_ranking(opened, may_rank):
    async with opened(wait=False) as user:
        await sees(user, "1 of 146 ", "#status")
        user.burst("escape")
        await sees(user, "Cancelled", "#status")
        await user.pilot.click("EntryTable", offset=(20, 6))
        await sees(user, "6 of 146 ", "#status")
        table = user.app.screen.query_one("EntryTable")
        table.scroll_to(y=50, animate=False)
        await sees(user, "54 of 146 ", "#status")

        user.burst("/", *"count>0 rox", "enter", "R")
        await sees(user, "Only text is searched", "#hint")
        await sees(user, "1 of 12 ", "#status")
        may_rank.set()
        await user.settle()
        assert user.viewport.spec.search == "count>0 rox"
        assert 0 < len(user.viewport) < 12


@pytest.mark.slow
async def test_bad_input_ends_in_the_error_of_the_ranking(opened, workspace, may_rank, started):
    (workspace / "gazetteers/broken.txt.gz").write_bytes(b"\x1f\x8b not gzip")
    async with opened(wait=False) as user:
        await sees(user, "This list could not be read", "EntryTable")
        may_rank.set()
        await user.settle()
        assert "broken.txt.gz" in user.text("NoticeBar")
        assert "Nothing is ranked yet" in user.text()
        assert started[0]._process.poll() is not None


@pytest.mark.slow
async def test_nothing_is_read_twice_for_a_ranking_that_is_at_hand(opened, may_rank, started, monkeypatch):
    monkeypatch.setattr(first_look, "PATIENCE_SECONDS", 60)
    may_rank.set()
    async with opened():  # The cache has the ranking.
        pass
    monkeypatch.setattr(first_look, "PATIENCE_SECONDS", 0)
    may_rank.clear()
    async with opened(wait=False) as user:  # So has the app.
        await sees(user, "Ranked", "#status")
        await user.pilot.pause(0.3)
    assert started == []


def test_a_small_workspace_waits_for_its_ranking(workspace):
    assert start_if_large(locate(workspace), Settings()) is None


def test_lists_of_any_format_are_paged_and_searched(make):
    files = {
        "gazetteers/mixed.csv": ["name,kind", "Oslo,city", "Nile,river", "Bergen,city"],
        "gazetteers/song.jsonl": [json.dumps({"name": name}) for name in ("Help!", "Yesterday")],
    }
    root = make(files)
    (root / "gazetteers/song.txt.gz").write_bytes(gzip.compress(b"Let It Be\n"))
    settings = Settings().updated({"lists": {"mixed": {"type_column": "kind"}}})

    with contextlib.closing(UnrankedClient(locate(root), settings)) as client:

        def whole(list_index, search=""):
            while (page := client.fetch(PageRequest(list_index, search, 0, 10, reads_all=True))).is_growing:
                pass
            return page

        assert whole(0).list_names == ["city", "river", "song"]
        assert whole(0).rows == [[0, "Oslo"], [1, "Bergen"]]
        assert whole(2).rows == [[0, "Help!"], [1, "Yesterday"], [2, "Let It Be"]]
        assert whole(2, "/t.*e/").rows == [[1, "Yesterday"], [2, "Let It Be"]]
        assert "not closed" in whole(2, '/t.*e/ "').bad_search
