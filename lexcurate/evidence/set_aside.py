"""The record of what `--mixed-logs` set aside as being of other domains than the lists'."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.evidence_report import Descriptions, SetAside, Shares
from lexcurate.storage.files import read_json, write_json

_FILE = "set-aside.json"


class LineCounts(NamedTuple):
    lines: int
    set_aside: int


def save_set_aside(
    folder: Path, counts: Mapping[str, LineCounts], descriptions: Descriptions, too_few: str | None
) -> None:
    """Write a `SetAside`, given the counts of each log by its name."""
    files = [{"file": f"logs/{name}", **_shares(*of_log)} for name, of_log in counts.items()]
    lines = sum(of_log.lines for of_log in counts.values())
    set_aside = sum(of_log.set_aside for of_log in counts.values())
    write_json(folder / _FILE, {**_shares(lines, set_aside), "files": files, "too_few": too_few, **descriptions})


def read_set_aside(folder: Path) -> SetAside:
    return read_json(folder / _FILE)


def _shares(lines: int, set_aside: int) -> Shares:
    return Shares(lines=lines, set_aside=set_aside, share=round(set_aside / max(lines, 1), 4))
