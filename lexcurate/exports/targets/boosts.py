"""The boost, which is the weight by which a speech recogniser favours a phrase.

    boost = top boost × strength × 4 / (bin + 3)

The first bin has all of an entry's strength and the fifth has half of it. No phrase has none.
"""

_BINS_TO_HALVE = 4
_DECIMALS = 4
_LEAST_BOOST = 0.01
"""sherpa-onnx takes a boost of 0 for none given, and uses its default."""


def boost_of(bin: int | None, top_boost: float, strength: float = 1.0) -> float:
    """Return the boost of an entry. A list without bins is all in the first."""
    bins_above = (bin or 1) - 1
    boost = top_boost * strength * _BINS_TO_HALVE / (_BINS_TO_HALVE + bins_above)
    return max(round(boost, _DECIMALS), _LEAST_BOOST)


def bin_of(boost: float, top_boost: float) -> int:
    """Return the bin that was written with a boost, in an export from before entries had strengths."""
    return round(top_boost * _BINS_TO_HALVE / boost - (_BINS_TO_HALVE - 1))
