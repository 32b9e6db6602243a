"""A program that imports and calls the API keeps its own process-wide settings."""

import json
import os
import subprocess
import sys

import pytest
from workspaces import write_files

SET_BY_COMMANDS = ("OPENBLAS_NUM_THREADS", "_RJEM_MALLOC_CONF")

# The libraries are imported before the first look, as what their own imports change is not ours.
PROGRAM = """
import csv, ctypes, gc, json, locale, logging, os, random, signal, sys, warnings
import filelock, numpy, polars, scipy.linalg, scipy.sparse, threadpoolctl

calls = []
sys.addaudithook(lambda event, arguments: calls.append(arguments[1]) if event == "ctypes.dlsym" else None)

def settings():
    return {
        "environment": dict(os.environ),
        "folder": os.getcwd(),
        "csv": csv.field_size_limit(),
        "gc": [gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()],
        "locale": locale.setlocale(locale.LC_ALL),
        "logging": [logging.root.level, len(logging.root.handlers), logging.root.manager.disable],
        "random": [hash(random.getstate()), numpy.random.get_state()[1].tobytes().hex()],
        "signals": [repr(signal.getsignal(number)) for number in (signal.SIGINT, signal.SIGTERM)],
        "interpreter": [sys.getrecursionlimit(), sys.getswitchinterval(), repr(sys.excepthook), sys.stdout.errors],
        "warnings": repr(warnings.filters),
        "numpy": numpy.geterr(),
        "polars": polars.Config.state(),
        "threads": sorted([pool["filepath"], pool["num_threads"]] for pool in threadpoolctl.threadpool_info()),
        "allocator": [name for name in calls if name == "mallopt"],
    }

before = settings()
import lexcurate
workspace = lexcurate.Workspace(sys.argv[1], memory="4G")
workspace.decide("film", "the", "reject")
workspace.queue("harm")
workspace.export(sys.argv[2])
workspace.check(sys.argv[2])
print(json.dumps([before, settings()]))
"""


@pytest.mark.slow
def test_importing_and_calling_the_api_changes_nothing(media, tmp_path):
    long_cell = "play " * 40_000  # Past the default limit of the csv module.
    write_files(media, {"logs/july.csv": f'text,count\n"{long_cell}",2\n"play ""up""",1\n'})
    # Other tests run commands in this process, and those do set some variables.
    command = [sys.executable, "-c", PROGRAM, media, tmp_path / "lexicon"]
    environment = {name: value for name, value in os.environ.items() if name not in SET_BY_COMMANDS}
    finished = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert finished.returncode == 0, finished.stderr
    before, after = json.loads(finished.stdout)
    assert after == before
