"""Kill, again and again, a process that decides, ranks and exports. Print what it acknowledged, as JSON.

This script imports once and forks each victim, which is safe only because it never runs Polars itself.
"""

import hashlib
import itertools
import json
import os
import random
import signal
import sys
import time
import traceback
from pathlib import Path

import filelock  # noqa: F401  (Or every victim would import it.)

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.workspace.session import Session

KILLS_BY_PHASE = {"decide": 70, "rank": 15, "export": 15}
PHASES = tuple(KILLS_BY_PHASE)


def work(root, entries, pipe):
    """Go through the phases for ever, and write each phase and each saved decision to the pipe."""

    def tell(*message):
        os.write(pipe, json.dumps(message).encode() + b"\n")

    session = Session.open(locate(root), {})
    while True:
        tell("decide")
        for _ in range(3):
            entry = entries.pop()
            action = random.choice(["accept", "reject"])
            session.decisions.record([Change("film", entry, action)], "command")
            tell("saved", entry, action)
        tell("rank")
        session.select()
        tell("export")
        session.export(root / "lexicon", "txt", reread=False)
        tell("done")


def start_victim(root, entries):
    """Fork a process that does `work`, and return its id and the pipe that it writes to."""
    read_end, write_end = os.pipe()
    victim = os.fork()
    if victim == 0:
        try:
            signal.alarm(120)  # A victim that hangs fails the test, and does not outlive it.
            work(root, entries, write_end)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    os.close(write_end)
    return victim, os.fdopen(read_end)


def kill_one(root, entries, phase, delay):
    """Kill a victim some time into a phase. Return its messages, and when each kind came, up to that phase."""
    victim, pipe = start_victim(root, entries)
    messages = []
    times = {}
    with pipe:
        while phase not in times and (line := pipe.readline()):
            message = json.loads(line)
            messages.append(message)
            times[message[0]] = time.perf_counter()

        time.sleep(delay)
        os.kill(victim, signal.SIGKILL)
        _, status = os.waitpid(victim, 0)
        assert os.waitstatus_to_exitcode(status) == -signal.SIGKILL, "The victim failed by itself."
        messages += [json.loads(line) for line in pipe]
    return messages, times


def assert_export_is_whole(folder):
    digests = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.txt")}
    manifest = json.loads((folder / "manifest.json").read_text())
    assert digests == manifest["files"]
    assert "incomplete" not in manifest


def main(root):
    entries = (root / "gazetteers/film.txt").read_text().splitlines()
    rng = random.Random(0)
    phases_to_kill_in = rng.sample(PHASES, sum(KILLS_BY_PHASE.values()), counts=KILLS_BY_PHASE.values())

    saved = {}
    died_in = []
    phase_seconds = {}
    # The first victim is left to finish a round, which shows how long each phase takes.
    for phase in ["done", *phases_to_kill_in]:
        if phase == "rank":  # New input, so that there is a cache to build.
            with (root / "logs/june.txt").open("a") as log:
                log.write(f"play {entries[-1]}\n")

        delay = rng.uniform(0, phase_seconds.get(phase, 0))
        messages, times = kill_one(root, entries.copy(), phase, delay)
        if phase == "done":
            for earlier, later in itertools.pairwise([*PHASES, "done"]):
                phase_seconds[earlier] = times[later] - times[earlier]
        else:
            phases_begun = [kind for kind, *_ in messages if kind in PHASES]
            died_in.append(phases_begun[-1])

        acknowledged = dict(details for kind, *details in messages if kind == "saved")
        saved |= acknowledged
        # One more entry may have been saved without being acknowledged, so it is not used again either.
        del entries[-len(acknowledged) - 1 :]
        assert_export_is_whole(root / "lexicon")
    print(json.dumps({"saved": saved, "died_in": died_in}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
