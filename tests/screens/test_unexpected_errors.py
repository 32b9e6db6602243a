"""An unexpected error leaves one log file, whose name the user can read on the smallest screen."""

import asyncio
import tempfile

import pytest

from lexcurate.core.error_log import log_unexpected
from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.recorder import History
from lexcurate.screens.app import AppCrashed, LexcurateApp
from lexcurate.screens.main.screen import MainScreen
from lexcurate.screens.pages import overview
from lexcurate.screens.state.app_state import AppState
from lexcurate.workspace.worker.client import WorkerClient

SMALLEST_SCREEN = (80, 24)
LONG_MESSAGE = "a [/long] complaint " * 100


def fail(*arguments, **keywords):
    raise ZeroDivisionError(LONG_MESSAGE)


@pytest.fixture
def new_log(tmp_path_factory, monkeypatch):
    """Returns the log that has been written since the last call, and checks that there is only one."""
    folder = tmp_path_factory.mktemp("logs")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    seen = set()

    def find():
        (log,) = set(folder.glob("lexcurate-error-*.log")) - seen
        seen.add(log)
        assert "Traceback" in log.read_text()
        return log

    return find


def without_breaks(text):
    return "".join(text.split())


@pytest.mark.slow
async def test_a_caught_error_is_logged_once_and_its_log_is_named_on_screen(opened, check, new_log, monkeypatch):
    monkeypatch.setattr(History, "record", fail)
    monkeypatch.setattr(overview, "all_list_stats", fail)
    del check.result["lists"]  # So that drawing the report fails.

    async with opened(SMALLEST_SCREEN) as user:
        await user.press("a")
        log = new_log()
        assert "Unexpected ZeroDivisionError: a [/long]" in user.text("NoticeBar")
        assert str(log) in without_breaks(user.text("NoticeBar"))
        assert LONG_MESSAGE in log.read_text()

        await user.press("O")
        await user.app.screen.asking.finish()
        assert str(new_log()) in without_breaks(user.text("Pager"))

        await user.press("escape", "p")
        await user.await_check()
        assert str(new_log()) in without_breaks(user.text("Pager"))


@pytest.mark.slow
async def test_the_log_of_an_error_in_the_worker_is_named_too(opened, new_log, monkeypatch):
    async def fail_as_the_worker_does(*arguments, **keywords):
        try:
            fail()
        except ZeroDivisionError as error:
            raise LexcurateError(log_unexpected(error)) from None

    async with opened(SMALLEST_SCREEN) as user:
        monkeypatch.setattr(WorkerClient, "run", fail_as_the_worker_does)
        await user.press("R")
        assert str(new_log()) in without_breaks(user.text("NoticeBar"))

        await user.press("7")
        assert str(new_log()) in without_breaks(user.text("#preface"))


async def fail_in_background():
    fail()


CRASHES = {
    "key": lambda app: app.simulate_key("L"),
    "message": lambda app: app.screen.call_later(fail),
    "timer": lambda app: app.set_timer(0.01, fail),
    "worker": lambda app: app.run_worker(fail_in_background()),
}


@pytest.mark.parametrize("where", CRASHES)
async def test_a_crash_prints_one_line_and_ends_with_status_1(where, workspace, new_log, monkeypatch, capfd):
    monkeypatch.setattr(AppState, "request_ranking", lambda state, reread: None)
    monkeypatch.setattr(MainScreen, "action_toggle_lists", fail)
    app = LexcurateApp(locate(workspace), Settings())

    with pytest.raises(AppCrashed):  # Only under a test does Textual raise it again.
        async with app.run_test(size=SMALLEST_SCREEN), asyncio.timeout(30):
            CRASHES[where](app)
            while app.return_code is None:
                await asyncio.sleep(0.01)

    log = new_log()
    assert app.return_code == 1
    assert "in fail\n" in log.read_text()
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("lexcurate: Unexpected ZeroDivisionError: a [/long] complaint")
    assert line.endswith(f"The traceback is in {log}")
