"""The record of what `--mixed-logs` set aside as being of other domains than the lists'."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypedDict

from lexcurate.storage.files import read_json, write_json

_FILE = "set-aside.json"


class LineCounts(NamedTuple):
    lines: int
    set_aside: int


class Descriptions(TypedDict):
    """What the two sides are like. All are empty if nothing was set aside."""

    words_kept: list[str]
    """The most typical first."""
    words_set_aside: list[str]
    examples: list[str]
    """A few of the lines that were set aside, drawn at random. A long one is cut short."""


class Shares(TypedDict):
    """A line counts as often as it occurs."""

    lines: int
    set_aside: int
    share: float


class FileShares(Shares):
    file: str


class SetAside(Shares, Descriptions):
    """The record, which is plain JSON."""

    files: list[FileShares]


def save_set_aside(folder: Path, counts: Mapping[str, LineCounts], descriptions: Descriptions) -> None:
    """Write a `SetAside`, given the counts of each log by its name."""
    files = [{"file": f"logs/{name}", **_shares(*of_log)} for name, of_log in counts.items()]
    lines = sum(of_log.lines for of_log in counts.values())
    set_aside = sum(of_log.set_aside for of_log in counts.values())
    write_json(folder / _FILE, {**_shares(lines, set_aside), "files": files, **descriptions})


def read_set_aside(folder: Path) -> SetAside:
    return read_json(folder / _FILE)


def _shares(lines: int, set_aside: int) -> Shares:
    return Shares(lines=lines, set_aside=set_aside, share=round(set_aside / max(lines, 1), 4))
