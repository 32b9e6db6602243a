"""The number of open files does not grow with the inputs."""

import json
import subprocess
import sys

import pytest
from workspaces import FILMS

pytest.importorskip("resource")
pytestmark = pytest.mark.slow

# Every array is mapped, as those of long lists are. There are more inputs of each kind than files may be open.
_SCRIPT = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (int(sys.argv[1]),) * 2)
from lexcurate.cli import main
from lexcurate.storage import maps
maps._LARGEST_READ = 0
sys.exit(max(main(arguments) for arguments in json.loads(sys.argv[2])))
"""
LIMIT = 32


def test_more_lists_logs_and_clicks_than_open_files(make):
    files = {"gazetteers/all.csv": ["name,kind", *(f"{film},kind{index % LIMIT}" for index, film in enumerate(FILMS))]}
    for index, film in enumerate(FILMS):
        files[f"logs/{index}.txt"] = [f"play {film} for me"]
        files[f"clicks/{index % 40}.tsv"] = [f"{film}\thttps://films.example/\t5"]
    root = make(files | {"lexcurate.toml": 'type_column = "kind"\n'})

    commands = [
        ["export", str(root), "--out", str(root / "txt")],
        ["export", str(root), "--out", str(root / "parquet"), "--format", "parquet"],
        ["match", str(root / "txt"), str(root / "logs/7.txt"), "--json"],
    ]
    command = [sys.executable, "-c", _SCRIPT, str(LIMIT), json.dumps(commands)]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    assert outcome.returncode == 0, outcome.stderr
    [match] = json.loads(outcome.stdout.splitlines()[-1])["matches"]
    assert (match["list"], match["entry"]) == ("kind7", FILMS[7])
