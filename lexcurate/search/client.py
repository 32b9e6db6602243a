"""Ask an instance about one entry at a time, within the run's limits, and try again when that may help."""

from collections.abc import Callable
from time import monotonic, sleep

from lexcurate.core.errors import LexcurateError
from lexcurate.search.options import Address, SearchLimits
from lexcurate.search.pages import NoEngineAsked, Page, parse_page
from lexcurate.search.queries import as_query, with_keyword_quoted
from lexcurate.search.replies import SearchFailed

MOST_ATTEMPTS = 3
FIRST_BACK_OFF = 2.0
"""The seconds before the second attempt. The wait doubles with each further one."""
LONGEST_WAIT = 120.0
"""If an instance asks for a wait of more seconds than this, the run stops."""


class SearchClient:
    """A connection to an instance that counts its requests and spaces them out. Close it after use."""

    def __init__(self, address: Address, limits: SearchLimits) -> None:
        from lexcurate.search.transport import Transport  # httpx is slow to import.

        self.origin = address.origin
        self.limits = limits
        self.requests = 0
        self._transport = Transport(address, limits.timeout)
        self._next_request_time = 0.0

    @property
    def is_out_of_requests(self) -> bool:
        return self.requests >= self.limits.max_requests

    def search(self, entry: str, on_wait: Callable[[float], None]) -> Page:
        """Return the first page of results. `on_wait` is told the seconds before each wait.

        Raises SearchFailed if this entry got no answer, and LexcurateError if no other would get one either.
        """
        query = as_query(entry)
        try:
            return self._ask(query, on_wait)
        except NoEngineAsked:
            quoted_query = with_keyword_quoted(query)
            if quoted_query == query or self.is_out_of_requests:
                raise
        return self._ask(quoted_query, on_wait)

    def close(self) -> None:
        self._transport.close()

    def _ask(self, query: str, on_wait: Callable[[float], None]) -> Page:
        failed_attempts = 0
        while True:
            self._wait_for_turn(on_wait)
            try:
                return parse_page(self._transport.get(query))
            except SearchFailed as failure:
                self._back_off(failure, failed_attempts)
                failed_attempts += 1
                if not failure.is_temporary or failed_attempts == MOST_ATTEMPTS or self.is_out_of_requests:
                    raise

    def _wait_for_turn(self, on_wait: Callable[[float], None]) -> None:
        seconds = self._next_request_time - monotonic()
        if seconds > 0:
            on_wait(seconds)
            sleep(seconds)

        self.requests += 1
        self._next_request_time = monotonic() + 1 / self.limits.rate

    def _back_off(self, failure: SearchFailed, earlier_failures: int) -> None:
        """Put off the next request, even if that will be about another entry."""
        if failure.retry_after > LONGEST_WAIT:
            minutes = failure.retry_after / 60
            raise LexcurateError(f"{self.origin} asks for a wait of {minutes:,.0f} minutes. Search again after that.")

        back_off = FIRST_BACK_OFF * 2**earlier_failures if failure.is_temporary else 0
        seconds = max(failure.retry_after, back_off)
        self._next_request_time = max(self._next_request_time, monotonic() + seconds)
