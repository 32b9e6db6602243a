"""Kills, again and again, a process that decides, ranks and exports. Prints what was acknowledged, as JSON.

It imports once and forks each victim, which is safe only because it never runs Polars itself.
"""

import hashlib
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

PHASES = ("decide", "rank", "export")


def work(root, entries, pipe):
    def tell(*message):
        os.write(pipe, json.dumps(message).encode() + b"\n")

    session = Session.open(locate(root), {})
    while True:
        tell("decide")
        for _ in range(3):
            entry, action = entries.pop(), random.choice(["accept", "reject"])
            session.decisions.record([Change("film", entry, action)], "command")
            tell("saved", entry, action)
        tell("rank")
        session.select()
        tell("export")
        session.export(root / "lexicon", "txt", reread=False)
        tell("done")


def kill_one(root, entries, phase, delay):
    """Kills a victim some time into a phase. Gives its messages, and when each one up to that phase came."""
    ours, theirs = os.pipe()
    if not (victim := os.fork()):
        try:
            signal.alarm(120)  # A victim that hangs fails the test, and does not outlive it.
            work(root, entries, theirs)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(theirs)
    messages, times = [], {}
    with os.fdopen(ours) as pipe:
        while phase not in times and (line := pipe.readline()):
            messages.append(json.loads(line))
            times[messages[-1][0]] = time.perf_counter()
        time.sleep(delay)
        os.kill(victim, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) == -signal.SIGKILL, "The victim failed by itself."
        return messages + [json.loads(line) for line in pipe], times


def assert_whole(folder):
    found = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.txt")}
    manifest = json.loads((folder / "manifest.json").read_text())
    assert found == manifest["files"] and "incomplete" not in manifest


def main(root):
    entries, chance = (root / "gazetteers/film.txt").read_text().splitlines(), random.Random(0)
    saved, died_in, seconds = {}, [], {}
    # The first victim is left to finish a round, which shows how long each phase takes.
    for phase in ["done", *chance.sample(PHASES, 100, counts=[70, 15, 15])]:
        if phase == "rank":  # New input, so that there is a cache to build.
            with (root / "logs/june.txt").open("a") as log:
                log.write(f"play {entries[-1]}\n")
        messages, times = kill_one(root, entries.copy(), phase, chance.uniform(0, seconds.get(phase, 0)))
        if phase == "done":
            seconds = {one: times[two] - times[one] for one, two in zip(PHASES, [*PHASES[1:], "done"], strict=True)}
        else:
            died_in.append([kind for kind, *_ in messages if kind in PHASES][-1])
        acknowledged = dict(details for kind, *details in messages if kind == "saved")
        saved |= acknowledged
        del entries[-len(acknowledged) - 1 :]
        assert_whole(root / "lexicon")
    print(json.dumps({"saved": saved, "died_in": died_in}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
