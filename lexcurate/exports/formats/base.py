"""What a plain format declares. The counterpart for a target is `targets.base.Target`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.ranking.selection import Selection


@dataclass(frozen=True)
class PlainFormat:
    """A format with no caps, which is written straight from the selection, a batch at a time."""

    write: Callable[[Selection, Path], None]
    """Writes the format's files into an empty folder."""
    read: Callable[[Path], pl.DataFrame]
    """Returns the `list`, `bin` and `entry` of the kept entries in a folder. Each list is best first."""
    readable_without_manifest: bool = False
    """Whether the checks take such files from any folder, so that a manifest makes no difference to what they read."""
