"""Which aliases are words such as "the", that match nearly everywhere and hardly ever stand for an entry."""

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_frequencies import ZIPF_FUNCTION_WORD


def is_function_word(evidence: Evidence, keys: Keys, zipf: Array) -> Array:
    """Return whether each mentioned key is that common, and mostly not written as a name, as "US" is."""
    mentions = evidence.mentions
    is_written_as_a_name = 2 * mentions.total("capitalised", keys) > mentions.total("count", keys)
    return (zipf > ZIPF_FUNCTION_WORD) & ~is_written_as_a_name
