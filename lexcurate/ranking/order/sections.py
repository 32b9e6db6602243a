"""The sections that a ranked list falls into, from the accepted entries down to the rejected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sections:
    """The last rank of each section of a ranked list, from the top.

    A section starts where the one before it ends, so an empty one repeats that number. The rejected entries follow
    the last.
    """

    accepted: int
    likely: int
    """Entries that the logs mention, whose fit makes them likely members."""
    plausible: int
    """Mentioned entries of a lower fit."""
    evidenced: int
    """The other mentioned entries that are not harmful."""
    harmless: int
    """Entries that the logs never mention."""
    suspect: int
    """Harmful entries that might still be members."""
    harmful: int
    """Harmful entries whose fit is next to nothing."""
    eligible: int
    """Further spellings of keys that already have an entry above."""
