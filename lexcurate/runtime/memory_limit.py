"""The memory that each thread may take, for the steps that learn only as they go how much they need.

Such a step calls `require_room` before it takes the memory. Whoever set the limit then tries again with fewer threads,
or refuses the limit.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from lexcurate.core.errors import LexcurateError

MIB = 1 << 20
_ADVICE_STEP_MIB = 50
"""The size that a refusal suggests is rounded up to a multiple of this."""

_rooms: list[int] = []
"""The bytes of each `limit_room` block that is open, in any thread."""


class NoRoom(MemoryError):
    """A step needs more memory than its thread has. The message says what makes it so large.

    It is no `LexcurateError`, because readers pass over those where a file only has to be recognised.
    """

    def __init__(self, cause: str, need: int = 0) -> None:
        super().__init__(cause)
        self.need = need


@contextmanager
def limit_room(size: int) -> Iterator[None]:
    """Allow each thread so many bytes within a block."""
    _rooms.append(size)
    try:
        yield
    finally:
        _rooms.remove(size)


def room() -> float:
    """Return the bytes that each thread may take, which is infinite if there is no limit."""
    return min([math.inf, *_rooms])


def require_room(need: float, cause: str) -> None:
    """Raise `NoRoom` unless this thread may take so many bytes. `cause` is a sentence on what is so large."""
    if need > room():
        raise NoRoom(cause, math.ceil(need))


def refusal(limit: float, need: float, purpose: str, cause: str = "") -> LexcurateError:
    """Return the error for a limit that is too small, as in "for this workspace". It names one that would do."""
    advice_mib = math.ceil(need / MIB / _ADVICE_STEP_MIB) * _ADVICE_STEP_MIB
    problem = f"The memory budget of {limit / MIB:,.0f} MiB is too small {purpose}."
    return LexcurateError(" ".join(filter(None, [problem, cause, f"Give --memory {advice_mib}M or more."])))
