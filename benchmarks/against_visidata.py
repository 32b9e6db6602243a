"""Open, search and sort one list of a million lines, in the app and in VisiData.

    python -m benchmarks.against_visidata

The app is the real command on a pseudo-terminal, timed until it has drawn the result. VisiData runs the code of its
commands with no screen, so it pays for no drawing and no keys. Both start as new processes, with the file in the
system's cache. Each figure is a median.

| Measure | The app | VisiData |
|---|---|---|
| open | from launch to the rows and their count, for a list ranked before | from launch until every row is loaded |
| first open | the same with an empty cache, so it also ranks every entry | the same; it has no cache |
| search | from `/` and a word to the matching rows and their count | `select-col-regex`, which finds and counts them |
| sort | from `s` to the rows in alphabetical order, never sorted before | `sort-asc` |

VisiData draws its first rows while it loads the rest, and its `/` stops at the next match. Neither is timed here.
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

from benchmarks.app_latency import opening
from benchmarks.synthetic import LIST_SHARES, World, write
from benchmarks.terminal import running
from lexcurate.core.layout import locate
from lexcurate.review.table.filters import filtered_rows
from lexcurate.workspace.session import Session

WORD = "house"
_SECONDS_TO_SETTLE = 2
_VISIDATA = """
import json, sys, time
from visidata import Path, vd

def timed(command):
    start = time.perf_counter()
    command()
    vd.sync()
    return time.perf_counter() - start

sheet = vd.openSource(Path(sys.argv[1]))
timed(sheet.reload)
print(len(sheet.rows), flush=True)
column = sheet.column("text")
search = timed(lambda: sheet.selectByIdx(vd.searchRegex(sheet, regex=sys.argv[2], columns=[column])))
sort = timed(lambda: sheet.orderBy(None, column, save_cmd_input=False))
texts = [column.getValue(row) for row in sheet.rows]
assert sheet.nSelectedRows and texts == sorted(texts)
print(json.dumps({"search": search, "sort": sort}))
"""


class Pair(NamedTuple):
    """In seconds."""

    app: float
    visidata: float


def measure(rows: int = 1_000_000, rounds: int = 3) -> dict[str, Pair]:
    """By measure: `open`, `first open`, `search` and `sort`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "gazetteers/names.txt")
        write(path, World(round(rows / LIST_SHARES[0]), seed=0).entries(0))
        found = _matches(Path(scratch))
        # The two take turns, so that a change in the machine's load falls on both.
        ours, theirs = zip(*((_app(Path(scratch), found), _visidata(path)) for _ in range(rounds)), strict=True)
    return {name: Pair(*(median(each[name] for each in side) for side in (ours, theirs))) for name in ours[0]}


def _matches(workspace: Path) -> int:
    selection = Session.open(locate(workspace), {}).select()
    return len(filtered_rows(selection, selection.lists["names"], WORD))


def _app(workspace: Path, found: int) -> dict[str, float]:
    shutil.rmtree(workspace / ".lexcurate")
    times = {}
    for name in ("first open", "open"):
        start = time.perf_counter()
        with running(*opening(workspace)) as terminal:
            terminal.wait_for("kept of")
            times[name] = time.perf_counter() - start
            terminal.idle(_SECONDS_TO_SETTLE)
            if name == "open":
                times["search"] = terminal.timed(f"/{WORD}\r", f"1 of {found:,} ")
                terminal.timed("\x1b", "1 of ")
                terminal.idle(0.5)
                times["sort"] = terminal.timed("s", "entry↑")
    return times


def _visidata(path: Path) -> dict[str, float]:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _VISIDATA, path, WORD], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        loaded = time.perf_counter() - start
        return {"first open": loaded, "open": loaded, **json.loads(process.stdout.read())}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    for name, pair in measure(**vars(parser.parse_args())).items():
        print(f"{name}: {pair.app:.2f} s; VisiData: {pair.visidata:.2f} s")
