"""The sections that a ranked list falls into, from the accepted entries down to the rejected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sections:
    """The last rank of each section of a ranked list, from the top.

    A section starts where the one before it ends, so an empty one repeats that number. The rejected entries follow
    the last.
    """

    accepted: int
    """Where the accepted entries end."""
    likely: int
    """Where the mentioned entries end whose fit makes them likely members."""
    plausible: int
    """Where the mentioned entries of a lower fit end."""
    evidenced: int
    """Where the other mentioned entries end, except for the harmful ones."""
    worthwhile: int
    """Where the entries end that reach the store's least fit. For a tagger, this is `harmless`."""
    harmless: int
    """Where the entries that the logs never mention end. Every entry down to here is harmless."""
    suspect: int
    """Where the harmful entries end that might still be members."""
    harmful: int
    """Where the harmful entries end whose fit is next to nothing."""
    allowed: int
    """Where the further spellings end, whose keys already have an entry above. Every entry down to here can be kept."""
    eligible: int
    """Where the mentioned entries end that the setting `min_fit` bars. No entry down to here is rejected."""
