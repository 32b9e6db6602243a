"""How one input file is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Column = str | int
"""A column's name, or its number from 1. The name `none` leaves an optional column out."""


@dataclass(frozen=True)
class Reading:
    encoding: str = "utf-8"
    no_header: bool = False
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that the user picked, by the setting that picks each."""

    @classmethod
    def of(cls, given: "Reading | str") -> "Reading":
        """An encoding alone will do."""
        return cls(given) if isinstance(given, str) else given
