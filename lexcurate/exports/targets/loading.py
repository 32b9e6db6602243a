"""What it costs a target to load an export, and the warning when that is too much."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

REASONABLE_SECONDS = 10
"""A longer wait at every start of a program is worth a warning."""
_SPARE_ROOM = 0.95
"""The budget that is advised is this much of the most, as the lists may share it otherwise than is assumed here."""


@dataclass(frozen=True)
class Loading:
    """A target's cost for each phrase, up to its first match. docs/exports.md says how each was measured."""

    consumer: str
    microseconds: float
    kilobytes: float | None = None
    repeats_bins: bool = False
    """Whether a binned list is written whole as well, so that each phrase is loaded twice."""

    def warnings(self, lists: Mapping[str, pl.DataFrame], is_binned: bool) -> list[str]:
        """Return a warning, with a budget that would cure it, if some `TargetLists` take too long to load."""
        is_doubled = is_binned and self.repeats_bins
        phrases_of_entry = (pl.col("synonyms").list.len().cast(pl.Int64) + 1) * (2 if is_doubled else 1)
        tables = [table.select(phrases=phrases_of_entry).with_row_index("position") for table in lists.values()]
        entries = pl.concat(tables)
        phrases = int(entries["phrases"].sum())
        seconds = phrases * self.microseconds / 1e6
        if seconds <= REASONABLE_SECONDS:
            return []

        cost = f"{_round_down(seconds):,} seconds"
        if self.kilobytes:
            cost += f" and {phrases * self.kilobytes / 1e6:,.1f} GB"
        # A smaller budget keeps the top of each list, whose entries have more phrases than the rest.
        seconds_so_far = entries.sort("position", maintain_order=True)["phrases"].cum_sum() * self.microseconds / 1e6
        size = _round_down(len(entries.filter(seconds_so_far <= _SPARE_ROOM * REASONABLE_SECONDS)))
        warning = (
            f"{self.consumer} needs about {cost} to load these {phrases:,} phrases. "
            f"For about {REASONABLE_SECONDS} seconds, set a budget of {size:,} entries (--size {size})."
        )
        return [f"{warning} Without bins, it loads half as many." if is_doubled else warning]


def _round_down(number: float) -> int:
    """Return a whole number of two significant figures, and at least 1."""
    digits = str(max(int(number), 1))
    return int(digits[:2].ljust(len(digits), "0"))
