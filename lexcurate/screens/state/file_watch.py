"""Notices what other programs do to the workspace, without reading its files."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.sources.folders import data_files, input_files


class Stamp(NamedTuple):
    """Facts about a file that change when it is written or replaced."""

    size: int
    modified_ns: int
    inode: int


Stamps = dict[Path, Stamp]


@dataclass(frozen=True)
class Snapshot:
    """The stamps of a workspace's files at one moment."""

    inputs: Stamps
    decisions: Stamps


class FileWatch:
    """Compares the workspace's files with those that the latest ranking was made from."""

    def __init__(self, layout: Layout, named_inputs: Iterable[Path] = ()) -> None:
        self._layout = layout
        self._named_inputs = list(named_inputs)
        self._reported_changes: list[str] = []
        self.baseline: Snapshot | None = None
        """The files as the latest ranking found them, or None before the first."""

    async def take_snapshot(self) -> Snapshot:
        return await asyncio.to_thread(_snapshot, self._layout, self._named_inputs)

    def set_baseline(self, snapshot: Snapshot, *, reread: bool) -> Snapshot:
        """Note and return what a ranking is about to be made from. Unless it will `reread`, its inputs are the old."""
        if reread or self.baseline is None:
            self.baseline = snapshot
            self._reported_changes = []
        else:
            self.baseline = Snapshot(self.baseline.inputs, snapshot.decisions)
        return self.baseline

    def offer_refresh(self, snapshot: Snapshot) -> str | None:
        """Return a remark that offers to read the inputs again, if one has changed that the user has not heard of."""
        assert self.baseline is not None
        changes = _describe_changes(self.baseline.inputs, snapshot.inputs, self._layout.root)
        news = [change for change in changes if change not in self._reported_changes]
        self._reported_changes = changes
        if not news:
            return None

        others = f" (and {counted(len(changes) - 1, 'other file')})" if len(changes) > 1 else ""
        return f"{news[0]}{others}. Press R to refresh."


def _describe_changes(before: Stamps, after: Stamps, root: Path) -> list[str]:
    """Return a phrase for each file that differs, such as "logs/may.txt was added"."""
    changes = []
    for path in sorted(before.keys() | after.keys()):
        if before.get(path) == after.get(path):
            continue
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else os.fspath(path)
        if path not in before:
            changes.append(f"{name} was added")
        elif path not in after:
            changes.append(f"{name} was removed")
        else:
            changes.append(f"{name} changed")
    return changes


def _snapshot(layout: Layout, named_inputs: list[Path]) -> Snapshot:
    listings = [partial(_files_of_kind, layout, kind) for kind in ("lists", "logs", "clicks", "kg")]
    listings += [partial(data_files, location) for location in (layout.searches, *named_inputs)]
    decisions = [partial(data_files, layout.decisions)]
    return Snapshot(inputs=_stamps(listings), decisions=_stamps(decisions))


def _files_of_kind(layout: Layout, kind: str) -> list[Path]:
    return list(input_files(layout, kind).files.values())


def _stamps(listings: Iterable[Callable[[], list[Path]]]) -> Stamps:
    stamps = {}
    for list_files in listings:
        try:
            paths = list_files()
        except (OSError, LexcurateError):
            continue  # Its files show as removed, and the refresh then says what is wrong.
        for path in paths:
            with contextlib.suppress(OSError):  # The file may have gone since it was listed.
                status = path.stat()
                stamps[path] = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
    return stamps
