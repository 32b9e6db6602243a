"""How much one run may ask of an instance."""

import math
from dataclasses import dataclass

from lexcurate.core.errors import LexcurateError

_SLOWEST_RATE = 0.0001


@dataclass(frozen=True)
class Limits:
    max_requests: int = 100
    """Retries count."""
    rate: float = 1.0
    """Requests a second, at most."""
    timeout: float = 20.0
    """Seconds for a whole reply."""

    def __post_init__(self) -> None:
        if self.max_requests < 1:
            raise LexcurateError("--max-requests must be 1 or more.")
        if not _SLOWEST_RATE <= self.rate < math.inf:
            raise LexcurateError(f"--rate must be a number of requests a second, from {_SLOWEST_RATE} up.")
        if not 0 < self.timeout < math.inf:
            raise LexcurateError("--timeout must be a number of seconds above 0.")
