"""Tell that files have changed, without reading them."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.sources.folders import data_files

Stamps = dict[Path, tuple[int, int, int]]


@dataclass(frozen=True)
class Snapshot:
    inputs: Stamps
    decisions: Stamps

    @classmethod
    def of(cls, layout: Layout) -> "Snapshot":
        return cls(
            _stamps([layout.gazetteers, layout.logs, layout.clicks, layout.kg, layout.searches]),
            _stamps([layout.decisions]),
        )


def differences(before: Stamps, after: Stamps, root: Path) -> list[str]:
    """Such as "logs/may.txt was added"."""

    def named(path: Path) -> str:
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else os.fspath(path)

    return [
        f"{named(path)} {'was added' if path not in before else 'changed' if path in after else 'was removed'}"
        for path in sorted(before.keys() | after.keys())
        if before.get(path) != after.get(path)
    ]


def _stamps(places: Iterable[Path]) -> Stamps:
    stamps = {}
    for path in (path for place in places for path in _files(place)):
        with contextlib.suppress(OSError):  # It went between the listing and now.
            status = path.stat()
            stamps[path] = (status.st_size, status.st_mtime_ns, status.st_ino)
    return stamps


def _files(place: Path) -> list[Path]:
    try:
        return data_files(place)
    except (OSError, LexcurateError):
        return [place]  # This shows as a change, and the refresh then says what is wrong.
