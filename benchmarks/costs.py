"""What a command costs."""

import subprocess
import sys
import time
from typing import NamedTuple

# A child's peak counts its parent's memory at the fork, so the command is started from a small process.
_LAUNCHER = (
    "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(*r.getrusage(-1)[:3])"
)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: bytes


def cost(*command: object) -> Cost:
    start = time.perf_counter()
    launcher = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    output, _, usage = subprocess.run(launcher, check=True, stdout=subprocess.PIPE).stdout.strip().rpartition(b"\n")
    user, system, peak = map(float, usage.split())
    return Cost(
        time.perf_counter() - start, user + system, int(peak) * (1 if sys.platform == "darwin" else 1024), output
    )


def lexcurate(*arguments: object) -> Cost:
    return cost(sys.executable, "-m", "lexcurate", *arguments)
