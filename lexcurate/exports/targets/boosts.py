"""How a bin becomes a boost, the weight by which a speech recogniser favours a phrase, and back again.

    boost = top boost × 4 / (bin + 3)

The first bin has the top boost and the fifth has half of it. No bin has none.
"""

_BINS_TO_HALVE = 4
_DECIMALS = 4


def boost_of(bin: int | None, top_boost: float) -> float:
    """Return the boost of a bin. A list without bins is all in the first."""
    bins_above = (bin or 1) - 1
    return round(top_boost * _BINS_TO_HALVE / (_BINS_TO_HALVE + bins_above), _DECIMALS)


def bin_of(boost: float, top_boost: float) -> int:
    """Return the bin that was written with a boost."""
    return round(top_boost * _BINS_TO_HALVE / boost - (_BINS_TO_HALVE - 1))
