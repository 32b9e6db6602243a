"""How much memory the stages take, and so how many lanes a budget allows.

Entries and log lines stream through in pieces of a fixed size. What grows is held for each key that the logs mention.
The figures are measured by `benchmarks/scale.py`, and rounded up.
"""

import math
from contextlib import AbstractContextManager, nullcontext

from lexcurate.core.errors import LexcurateError
from lexcurate.core.keys import LOOSE
from lexcurate.core.memory import use_one_heap
from lexcurate.core.parallel import at_most
from lexcurate.ranking.evidence import Evidence

_SAMPLE = 20_000
_MIB = 1 << 20
_PROGRAM = 250 * _MIB
_READING_LANE = 450 * _MIB
_SCORING_LANE = 350 * _MIB
_PER_KEY_IN_FIT = 200
_PER_KEY_IN_A_HEAD = 450
_PER_ENTRY = {True: 4, False: 60}
"""In the list being scored, by whether it is matched loosely."""


def lanes_for_reading(memory: int | None) -> AbstractContextManager[None]:
    return _lanes(memory, _PROGRAM, _READING_LANE)


def lanes_for_ranking(memory: int | None, evidence: Evidence) -> AbstractContextManager[None]:
    if memory is None:
        return nullcontext()
    seen = _seen_in_each(evidence)
    fit = _PER_KEY_IN_FIT * max(sum(seen), len(evidence.mentions.keys))
    largest = max(
        _PER_KEY_IN_A_HEAD * keys + _PER_ENTRY[entries.folding == LOOSE] * entries.total
        for keys, entries in zip(seen, evidence.lists.values(), strict=True)
    )
    return _lanes(memory, _PROGRAM + max(fit - largest, 0), _SCORING_LANE + largest)


def _seen_in_each(evidence: Evidence) -> list[int]:
    """Estimated from the first keys, which are a random sample."""
    keys = evidence.mentions.keys
    sample = keys[:_SAMPLE]
    return [int(entries.holds(sample).sum() * len(keys) / max(len(sample), 1)) for entries in evidence.lists.values()]


def _lanes(memory: int | None, shared: int, each: int) -> AbstractContextManager[None]:
    if memory is None:
        return nullcontext()
    if memory < shared + each:
        needed = math.ceil((shared + each) / _MIB / 100) * 100
        raise LexcurateError(f"--memory is too small for this workspace. Give it at least {needed}M.")
    use_one_heap()
    return at_most((memory - shared) // each)
