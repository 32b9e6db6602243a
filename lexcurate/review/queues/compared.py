"""What the queues `new` and `changed` are given: a selection, with how it differs from the shipped export.

This layer cannot read an export, so `workspace/jobs/shipped.py` makes the comparison. Without one, both are empty.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, auto

import polars as pl

from lexcurate.ranking.selection import Selection

COMPARING_QUEUES = ("new", "changed")

ARRIVALS = pl.Schema({"row": pl.Int64, "is_certain": pl.Boolean})
CHANGES = pl.Schema({"row": pl.Int64, "entered": pl.Boolean, "cause": pl.Int8, "differences": pl.Int8})


class Cause(IntEnum):
    """Why a text entered or left."""

    ACCEPTED = auto()
    ARRIVED = auto()
    ROSE = auto()
    REJECTED = auto()
    TAKEN = auto()
    FITS_BADLY = auto()
    NO_PLACE = auto()
    FELL = auto()


class Difference(IntFlag):
    """What has changed since the export, of all that it was made from."""

    DECISIONS = auto()
    LISTS = auto()
    EVIDENCE = auto()
    SETTINGS = auto()


@dataclass(frozen=True)
class ComparedSelection(Selection):
    """Each table is by the list's name, and is there only for the queue and the lists that were asked for."""

    arrivals: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    """In `ARRIVALS`, by row."""
    changes: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    """In `CHANGES`."""


def arrivals_of(selection: Selection, name: str) -> pl.DataFrame:
    return selection.arrivals[name] if isinstance(selection, ComparedSelection) else ARRIVALS.to_frame()


def changes_of(selection: Selection, name: str) -> pl.DataFrame:
    return selection.changes[name] if isinstance(selection, ComparedSelection) else CHANGES.to_frame()
