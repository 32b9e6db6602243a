"""What was read, merged and skipped in each input file. It is kept beside each cached result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexcurate.evidence.evidence import Evidence
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.files import read_json, write_json


def save_tallies(folder: Path, tallies: Mapping[str, ReadReport]) -> None:
    write_json(folder / "files.json", [[name, vars(tally)] for name, tally in tallies.items()])


def files_read(evidence: Evidence) -> list[dict[str, Any]]:
    rows = []
    for name, entries in evidence.lists.items():
        rows += _rows(entries.folder, name, entries.summary["read"] - entries.total)
    for folder in [*evidence.log_folders.values(), *evidence.click_folders.values()]:
        rows += _rows(folder, None, read_json(folder / "summary.json")["merged"])
    return rows + _rows(evidence.types_folder, None, 0)


def _rows(folder: Path, list_name: str | None, merged: int) -> list[dict[str, Any]]:
    """A list's files are merged as one, so the last of them carries the count."""
    tallies = read_json(folder / "files.json")
    return [
        {
            "file": file,
            "list": list_name,
            "read": tally["read"],
            "merged": merged if number == len(tallies) else 0,
            "skipped": tally["read"] - tally["used"],
            "as": "; ".join(tally["notes"]),
        }
        for number, (file, tally) in enumerate(tallies, 1)
    ]
