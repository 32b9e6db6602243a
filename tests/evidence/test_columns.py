"""One line in `evidence/columns.py` is enough for a column to be carried from a list's rows to its entries."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lexcurate

DECLARATION = '    EntryColumn("votes", pl.Int64(), pl.col("votes").sum(), from_source=True),\n'
BUILD_A_LIST = """
import json, pathlib
import polars as pl
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.entries import Entries, build_entries
from lexcurate.text.keys import LOOSE

batches = [
    pl.DataFrame({"entry": ["Up", "Up", "UP", "Up!", "Heat"], "votes": [1, 2, 4, 8, 16]}),
    pl.DataFrame({"entry": ["Alien"]}),
]
folder = pathlib.Path("list")
folder.mkdir()
build_entries(folder, batches, ListEdits(), LOOSE)
print(json.dumps(dict(Entries(folder).part(0, "entry", "votes").rows())))
"""


def test_a_newly_declared_column_is_read_and_merged_by_its_rule(tmp_path):
    # The schemas are derived on import, so the line goes into a copy of the package, which another process imports.
    unneeded = shutil.ignore_patterns("sample_data", "screens")
    package = shutil.copytree(Path(lexcurate.__file__).parent, tmp_path / "lexcurate", ignore=unneeded)
    columns = package / "evidence/columns.py"
    columns.write_text(columns.read_text().replace("\nCOLUMNS = (\n", "\nCOLUMNS = (\n" + DECLARATION))

    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", BUILD_A_LIST], cwd=tmp_path, env=environment)

    assert json.loads(printed) == {"Up": 1 + 2 + 4, "Up!": 8, "Heat": 16, "Alien": None}
