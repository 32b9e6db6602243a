"""What the app imports, and when. Each test needs a process of its own."""

import subprocess
import sys

import pytest

FIRST_PAINT = """
import asyncio
import sys

from lexcurate.cli import main
from lexcurate.screens.app import LexcurateApp
from lexcurate.screens.state.app_state import AppState
from lexcurate.workspace.worker.client import WorkerClient

def report_and_quit(state, reread):
    '''Stands in for the first ranking, which is asked for once the screen has been painted.'''
    slow = {"numpy", "polars", "httpx", "plotext"} & sys.modules.keys()
    print("painted with", sorted(slow), file=sys.__stdout__)
    apps[0].exit()

async def wait_for_the_paint(*arguments, **keywords):
    '''Stands in for the survey that a set-up starts with.'''
    apps[0].call_after_refresh(report_and_quit, None, None)
    await asyncio.Event().wait()

def run_headless(app):
    apps.append(app)
    run(app, headless=True)

apps = []
run = LexcurateApp.run
LexcurateApp.run = run_headless
AppState.request_ranking = report_and_quit
WorkerClient.run = wait_for_the_paint
main(["open", sys.argv[1]])
"""

UNRANKED_ROWS = """
import sys

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.workspace.worker.unranked_server import PageRequest, PageServer

server = PageServer(locate(sys.argv[1]), Settings())
while server.answer(PageRequest(0, "rosax", 0, 10, reads_all=True)).is_growing:
    pass
print("answered with", sorted({"lexcurate.evidence", "lexcurate.ranking", "scipy", "textual"} & sys.modules.keys()))
"""

EVERY_SCREEN = """
import importlib, pkgutil, sys

import lexcurate.screens

for module in pkgutil.walk_packages(lexcurate.screens.__path__, "lexcurate.screens."):
    importlib.import_module(module.name)
print("imported with", sorted({"scipy", "numba"} & sys.modules.keys()))
"""


def output_of(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def test_nothing_slow_is_imported_before_the_first_paint(workspace):
    assert output_of(FIRST_PAINT, workspace) == "painted with []\n"


@pytest.mark.slow
def test_nor_before_that_of_the_set_up_screen(make):
    assert output_of(FIRST_PAINT, make({"city.txt": ["Oslo"]})) == "painted with []\n"


def test_no_screen_imports_what_only_a_worker_needs():
    assert output_of(EVERY_SCREEN) == "imported with []\n"


@pytest.mark.slow
def test_the_process_of_unranked_rows_imports_nothing_of_the_ranking(workspace):
    assert output_of(UNRANKED_ROWS, workspace) == "answered with []\n"
