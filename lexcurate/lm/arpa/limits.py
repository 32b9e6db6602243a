"""The limits on an export's size, and the best model within them."""

from collections.abc import Callable
from dataclasses import dataclass

from lexcurate.core.errors import LexcurateError
from lexcurate.lm.arpa.fit import fit
from lexcurate.lm.arpa.ngrams import Levels
from lexcurate.lm.arpa.pruning import Ranking
from lexcurate.lm.arpa.traffic import Traffic
from lexcurate.lm.arpa.writer import ngram_counts, size_of

_SIZE_TOLERANCE = 0.005
"""The search for the most n-grams that fit a size stops when it is this near."""
_GUESSED_LINE_BYTES = 25


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most that the file may hold."""

    order: int | None = None
    ngrams: int | None = None
    size: float | None = None
    """In bytes, before any compression."""

    def check(self) -> None:
        for name, value in [("order", self.order), ("number of n-grams", self.ngrams), ("size", self.size)]:
            if value is not None and not value >= 1:
                raise LexcurateError(f"The {name} must be 1 or more.")


def within_limits(levels: Levels, traffic: Traffic, limits: Limits, spellings: list[str]) -> Levels:
    """Return the best n-grams that the limits have room for, fitted anew if any are left out."""
    if limits.order is not None and limits.order < len(levels):
        levels = levels[: limits.order]
        traffic = Traffic(traffic.arrivals[: limits.order], traffic.flows[: limits.order])
        fit(levels, traffic)

    full_count = sum(ngram_counts(levels))
    most = full_count if limits.ngrams is None else min(limits.ngrams, full_count)
    if most == full_count and (limits.size is None or size_of(levels, spellings) <= limits.size):
        return levels
    fewest = ngram_counts(levels)[0]
    if most < fewest:
        raise LexcurateError(f"Every word is kept, and that takes {fewest:,} n-grams. Allow at least so many.")

    ranking = Ranking(levels, traffic)

    def best(count: int) -> Levels:
        kept_levels, kept_traffic = ranking.best(count - 1)  # The start's line is no n-gram of the tree.
        fit(kept_levels, kept_traffic)
        return kept_levels

    if limits.size is None:
        return best(most)
    return _largest_within(limits.size, best, fewest, most, spellings)


def _largest_within(size: float, best: Callable[[int], Levels], fewest: int, most: int, spellings: list[str]) -> Levels:
    """Return the model of the most n-grams whose file is within a size. Size is nearly linear in their number."""
    fitting = best(fewest)
    least_size = size_of(fitting, spellings)
    if least_size > size:
        raise LexcurateError(f"Every word is kept, and that takes {least_size:,} bytes. Allow at least so many.")

    fitting_count = fewest
    line_bytes: float = _GUESSED_LINE_BYTES
    while most - fitting_count > _SIZE_TOLERANCE * fitting_count:
        aim = fewest + (1 - _SIZE_TOLERANCE / 2) * (size - least_size) / line_bytes
        count = int(min(max(aim, fitting_count + 1), most))
        levels = best(count)
        count_size = size_of(levels, spellings)
        line_bytes = (count_size - least_size) / (count - fewest)
        if count_size > size:
            most = count - 1
            continue
        fitting = levels
        fitting_count = count
        if count_size >= (1 - _SIZE_TOLERANCE) * size:
            break
    return fitting
