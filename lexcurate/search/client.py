"""Ask an instance about one entry at a time, within the budget and the rate, and try again when that may help."""

from collections.abc import Callable
from time import monotonic, sleep

from lexcurate.core.errors import LexcurateError
from lexcurate.search.options import Address, SearchLimits
from lexcurate.search.replies import SearchFailed, urls_in

ATTEMPTS = 3
FIRST_BACK_OFF = 2.0
LONGEST_WAIT = 120.0


def as_query(entry: str) -> str:
    """SearXNG takes a word that starts with ! : or < for an engine, a language or a time-out. Quoted, it is text."""
    return " ".join(f'"{word}"' if word[0] in "!:<" else word for word in entry.split())


class SearchClient:
    def __init__(self, address: Address, limits: SearchLimits) -> None:
        from lexcurate.search.transport import Transport  # httpx is slow to import.

        self.origin = address.origin
        self.limits = limits
        self.requests = 0
        self._transport = Transport(address, limits.timeout)
        self._not_before = 0.0

    @property
    def is_spent(self) -> bool:
        return self.requests >= self.limits.max_requests

    def search(self, entry: str, on_wait: Callable[[float], None]) -> list[str]:
        """Raises SearchFailed if this entry got no answer, and LexcurateError if no other would get one."""
        attempt = 0
        while True:
            self._await_turn(on_wait)
            try:
                return urls_in(self._transport.get(as_query(entry)))
            except SearchFailed as failure:
                self._back_off(failure, attempt)
                attempt += 1
                if not failure.may_pass or attempt == ATTEMPTS or self.is_spent:
                    raise

    def close(self) -> None:
        self._transport.close()

    def _await_turn(self, on_wait: Callable[[float], None]) -> None:
        if (wait := self._not_before - monotonic()) > 0:
            on_wait(wait)
            sleep(wait)
        self.requests += 1
        self._not_before = monotonic() + 1 / self.limits.rate

    def _back_off(self, failure: SearchFailed, attempt: int) -> None:
        """It holds for the next request, even if that is about another entry."""
        if failure.wait > LONGEST_WAIT:
            raise LexcurateError(
                f"{self.origin} asks for a wait of {failure.wait / 60:,.0f} minutes. Search again after that."
            )
        wait = max(failure.wait, FIRST_BACK_OFF * 2**attempt if failure.may_pass else 0)
        self._not_before = max(self._not_before, monotonic() + wait)
