"""Kills, rival writers and full disks, with real processes."""

import itertools
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from workspaces import decisions_of, invented, snapshot, stored_records

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, History, Recorder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")

FILMS = invented(1000, "ith")
COMMANDS = """
import sys
from lexcurate.cli import main
sys.exit(max(main(["decide", sys.argv[1], "film", entry, "reject"]) for entry in sys.argv[2:]))
"""
ON_A_FULL_DISK = """
import resource, sys
from lexcurate.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def root(make):
    logs = [f"play {film} now" for film in FILMS[::25]]
    return make({"gazetteers/film.txt": FILMS, "logs/june.txt": logs, "lexcurate.toml": 'language = "none"'})


def python(*arguments):
    return subprocess.run([sys.executable, "-B", *map(str, arguments)], capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_a_hundred_kills_lose_nothing(root, run):
    killer = python(Path(__file__).with_name("killer.py"), root)
    assert killer.returncode == 0, killer.stderr
    outcome = json.loads(killer.stdout)
    assert len(outcome["died_in"]) == 100
    assert set(outcome["died_in"]) == {"decide", "rank", "export"}
    assert len(outcome["saved"]) >= 90
    assert decisions_of(Workspace(root), "film").items() >= outcome["saved"].items()
    Workspace(root).export(root / "lexicon")
    assert run("check", root, root / "lexicon").status == 0
    shutil.rmtree(root / ".lexcurate")
    Workspace(root).export(root / "afresh")
    assert snapshot(root / "lexicon") == snapshot(root / "afresh")


@pytest.mark.slow
def test_the_app_and_a_command_write_at_once(root):
    history = History(Recorder(locate(root)))
    shared = FILMS[0]
    theirs = FILMS[1:21]
    ours = []
    arguments = [argument for entry in theirs for argument in (entry, shared)]
    with subprocess.Popen([sys.executable, "-c", COMMANDS, root, *arguments], stdout=subprocess.PIPE) as command:
        while not (root / "decisions").exists() and command.poll() is None:
            time.sleep(0.01)
        for entry in FILMS[21:]:
            history.record([Change("film", entry, "accept"), Change("film", shared, "accept")], "unsure")
            ours.append(entry)
            time.sleep(0.02)  # A key held down. With no pause at all, the command would seldom get the lock.
            if command.poll() is not None:
                break
    assert command.returncode == 0

    origins = [record["origin"] for record in stored_records(root)]
    assert {("unsure", "command"), ("command", "unsure")} <= set(itertools.pairwise(origins)), "The writers never met."
    live = Recorder(locate(root)).log.live()
    assert len(live.filter(entry=shared)) == 1, "Each writer must see, and supersede, the other's last word."
    expected = dict.fromkeys(ours, "accept") | dict.fromkeys(theirs, "reject")
    assert dict(live.select("entry", "action").iter_rows()).items() >= expected.items()


@pytest.mark.slow
def test_a_decision_on_a_full_disk_is_refused_whole(root):
    Workspace(root).decide("film", FILMS[0], "accept")
    before = snapshot(root / "decisions")
    room = max(map(len, before.values())) + 40
    refused = python("-c", ON_A_FULL_DISK, room, "decide", root, "film", FILMS[1], "reject")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1), refused.stderr
    assert snapshot(root / "decisions") == before
    Workspace(root).decide("film", FILMS[2], "reject")
    assert decisions_of(Workspace(root), "film") == {FILMS[0]: "accept", FILMS[2]: "reject"}


@pytest.mark.parametrize(("format", "cached"), [("txt", True), ("parquet", True), ("txt", False)])
@pytest.mark.slow
def test_an_export_on_a_full_disk_leaves_the_old_one(root, format, cached):
    Workspace(root).export(root / "lexicon")
    before = snapshot(root / "lexicon")
    if not cached:
        shutil.rmtree(root / ".lexcurate")
    refused = python("-c", ON_A_FULL_DISK, 2000, "export", root, "--out", root / "lexicon", "--format", format)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1), refused.stderr
    assert snapshot(root / "lexicon") == before
    Workspace(root).export(root / "again")
    assert snapshot(root / "again") == before
