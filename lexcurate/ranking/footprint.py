"""How much memory the stages take, and so how many lanes a budget allows.

Entries and log lines stream through in pieces of a fixed size. What grows is held for each key that the logs mention.
The figures are measured by `benchmarks/scale.py`, and rounded up.
"""

import math
from contextlib import AbstractContextManager, nullcontext

from lexcurate.core.errors import LexcurateError
from lexcurate.core.parallel import at_most
from lexcurate.ranking.evidence import Evidence

_MIB = 1 << 20
_BASE = 300 * _MIB
_LANE = 400 * _MIB


def lanes_for_reading(memory: int | None) -> AbstractContextManager[None]:
    return _lanes(memory, _BASE, _LANE)


def lanes_for_ranking(memory: int | None, evidence: Evidence) -> AbstractContextManager[None]:
    return _lanes(memory, _BASE, _LANE)


def _lanes(memory: int | None, shared: int, each: int) -> AbstractContextManager[None]:
    if memory is None:
        return nullcontext()
    if memory < shared + each:
        needed = math.ceil((shared + each) / _MIB / 100) * 100
        raise LexcurateError(f"--memory is too small for this workspace. Give it at least {needed}M.")
    return at_most((memory - shared) // each)
