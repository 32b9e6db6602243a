"""Open, search and sort one list of a million lines, in the app and in VisiData.

    python -m benchmarks.against_visidata

Both start as new processes, with the file in the system's cache. Each figure is a median. The app is always the real
command on a pseudo-terminal, timed until it has drawn the result.

For the first two measures, VisiData runs on that terminal too. The app starts with an empty cache, and is ranking all
the while. It is sent `G` once it shows the first line. VisiData's `G` stops at the last row loaded so far, and to
repeat it would slow the loading, so its command line tells it to go to the last row.

| Measure | From launch until |
|---|---|
| first open | the file's last line is on screen |
| first search | after that and a return to the top, `/` has found a word that only the last line has |

For the others, VisiData runs the code of its commands with no screen, so it pays for no drawing and no keys.

| Measure | The app | VisiData |
|---|---|---|
| first ranking | from launch to the ranked rows, with an empty cache | from launch until every row is loaded |
| open | the same, for a list ranked before | the same; it has no cache |
| search | from `/` and a word to the matching rows and their count | `select-col-regex`, which finds and counts them |
| sort | from `s` to the rows in alphabetical order, never sorted before | `sort-asc` |
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.app_latency import ROWS_TEXT, opening
from benchmarks.synthetic import LIST_SHARES, World, write
from benchmarks.terminal import running
from lexcurate.core.layout import locate
from lexcurate.review.table.filters import filtered_rows
from lexcurate.workspace.session import Session

WORD = "house"
_FIRST_LINE = "WVKY_OPENING_LINE"
_LAST_LINE = "ZQXJ_FINAL_LINE"
_LETTERS_SOUGHT = 4
_HOME_KEY = "\x1bOH"
_SECONDS_TO_SETTLE = 2
_VISIDATA_COMMAND = ("-m", "visidata", "--nothing", "--motd-url=")
"""With no plug-ins or settings of the user's, and no message of the day to fetch."""
_VISIDATA = """
import json, sys, time
from visidata import Path, vd

def time_command(command):
    start = time.perf_counter()
    command()
    vd.sync()
    return time.perf_counter() - start

sheet = vd.openSource(Path(sys.argv[1]))
time_command(sheet.reload)
print(len(sheet.rows), flush=True)
column = sheet.column("text")
search = time_command(lambda: sheet.selectByIdx(vd.searchRegex(sheet, regex=sys.argv[2], columns=[column])))
sort = time_command(lambda: sheet.orderBy(None, column, save_cmd_input=False))
texts = [column.getValue(row) for row in sheet.rows]
assert sheet.nSelectedRows and texts == sorted(texts)
print(json.dumps({"search": search, "sort": sort}))
"""


class Pair(NamedTuple):
    """The seconds that each program took over one measure."""

    app: float
    visidata: float


def measure(rows: int = 1_000_000, rounds: int = 3) -> dict[str, Pair]:
    """Return the median times of each measure, for a list of that many lines."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workspace = Path(scratch)
        path = workspace / "gazetteers/names.txt"
        world = World(round(rows / LIST_SHARES[0]), seed=0)
        write(path, world.entries(0))
        path.write_bytes(b"%s\n%s%s\n" % (_FIRST_LINE.encode(), path.read_bytes(), _LAST_LINE.encode()))
        match_count = _count_matches(workspace)

        # The two take turns, so that a change in the machine's load falls on both.
        app_rounds = []
        visidata_rounds = []
        for _ in range(rounds):
            app_rounds.append(_time_app(workspace, match_count))
            visidata_rounds.append(_time_visidata(path))

    return {name: Pair(_median_of(app_rounds, name), _median_of(visidata_rounds, name)) for name in app_rounds[0]}


def _median_of(rounds: list[dict[str, float]], name: str) -> float:
    return median(times[name] for times in rounds)


def _count_matches(workspace: Path) -> int:
    """Return how many entries the search will find. The app has finished searching when it draws that number."""
    selection = Session.open(locate(workspace), {}).select()
    return len(filtered_rows(selection, selection.lists["names"], WORD))


def _time_first_look(arguments: tuple[str, ...], key_to_end: str = "") -> dict[str, float]:
    """Launch either program, wait until it has scrolled to the end of the list, and search all of it."""
    times = {}
    start = time.perf_counter()
    with running(*arguments) as terminal:
        if key_to_end:
            terminal.wait_for(_FIRST_LINE, timeout=120)
        terminal.time_keys(key_to_end, _LAST_LINE)
        times["first open"] = time.perf_counter() - start

        terminal.time_keys(_HOME_KEY, _FIRST_LINE)
        # VisiData draws the match in another colour, so only the rest of the line is in one piece.
        terminal.time_keys(f"/{_LAST_LINE[:_LETTERS_SOUGHT]}\r", _LAST_LINE[_LETTERS_SOUGHT:])
        times["first search"] = time.perf_counter() - start
    return times


def _time_app(workspace: Path, match_count: int) -> dict[str, float]:
    shutil.rmtree(workspace / ".lexcurate")
    times = _time_first_look(opening(workspace), key_to_end="G")
    time.sleep(_SECONDS_TO_SETTLE)  # For the app's workers to notice that it has gone.

    shutil.rmtree(workspace / ".lexcurate")
    start = time.perf_counter()
    with running(*opening(workspace)) as terminal:
        terminal.wait_for(ROWS_TEXT)
        times["first ranking"] = time.perf_counter() - start
        terminal.idle(_SECONDS_TO_SETTLE)

    start = time.perf_counter()
    with running(*opening(workspace)) as terminal:
        terminal.wait_for(ROWS_TEXT)
        times["open"] = time.perf_counter() - start
        terminal.idle(_SECONDS_TO_SETTLE)

        times["search"] = terminal.time_keys(f"/{WORD}\r", f"1 of {match_count:,} ")
        terminal.time_keys("\x1b", "1 of ")  # Escape drops the search.
        terminal.idle(0.5)
        times["sort"] = terminal.time_keys("s", "entry↑")
    return times


def _time_visidata(path: Path) -> dict[str, float]:
    last_row = path.read_bytes().count(b"\n") - 1
    on_screen = _time_first_look((*_VISIDATA_COMMAND, str(path), f"+{last_row}"))

    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _VISIDATA, path, WORD], stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # It prints a line once every row is loaded.
        load_time = time.perf_counter() - start
        search_and_sort = json.loads(process.stdout.read())
    return {**on_screen, "first ranking": load_time, "open": load_time, **search_and_sort}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    for name, pair in measure(options.rows, options.rounds).items():
        print(f"{name}: {pair.app:.2f} s; VisiData: {pair.visidata:.2f} s")


if __name__ == "__main__":
    main()
