"""The time and memory that a command takes."""

import subprocess
import sys
import time
from typing import NamedTuple

# A child's peak counts its parent's memory at the fork, so the command is started from this small process.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime, usage.ru_stime, usage.ru_maxrss)
"""
_BYTES_PER_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    """What one run of a command took, and what it printed."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: bytes


def cost(*command: object) -> Cost:
    """Run a command, which must succeed, and return its cost."""
    start = time.perf_counter()
    launcher = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, command)], check=True, stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start

    output, _, usage = launcher.stdout.strip().rpartition(b"\n")
    user_seconds, system_seconds, maxrss = usage.split()
    return Cost(
        seconds=seconds,
        cpu_seconds=float(user_seconds) + float(system_seconds),
        peak_bytes=int(maxrss) * _BYTES_PER_MAXRSS_UNIT,
        output=output,
    )


def lexcurate(*arguments: object) -> Cost:
    """Run lexcurate in a process of its own, and return its cost."""
    return cost(sys.executable, "-m", "lexcurate", *arguments)
