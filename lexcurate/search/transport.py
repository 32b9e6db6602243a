"""One HTTP request, bounded in time and size."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Coroutine
from contextlib import closing, suppress
from http import HTTPStatus
from typing import Any, TypeVar

import httpx

from lexcurate.core.errors import LexcurateError
from lexcurate.core.version import VERSION
from lexcurate.search.options import Address
from lexcurate.search.replies import Reply, SearchFailed, check_limiter, check_size, check_status, decompress

Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKS = 0.1
# These say what the client is. An instance's owner decides whether to let it past the limiter.
_HEADERS = {"Accept": "application/json", "Accept-Encoding": "gzip", "User-Agent": f"lexcurate/{VERSION}"}


class Transport:
    """A blocking HTTP client for one instance.

    The client is asynchronous inside. httpx times each read alone, so only cancelling can end a reply that trickles.
    """

    def __init__(self, address: Address, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        try:
            self._http = httpx.AsyncClient(auth=address.login, headers=_HEADERS, follow_redirects=False, timeout=None)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise LexcurateError("The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used.") from None
        self._loop = _PrivateLoop()

    def get(self, query: str) -> Reply:
        # None of httpx's own messages is passed on, as they can quote the URL and its secrets.
        try:
            return self._loop.run(self._get(query))
        except TimeoutError:
            raise SearchFailed(f"did not finish its reply in {self._timeout:g} s") from None
        except (httpx.InvalidURL, UnicodeError):
            raise SearchFailed("cannot be asked: the URL is malformed or too long", is_temporary=False) from None
        except httpx.ConnectError as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            raise SearchFailed("has an untrusted certificate" if is_untrusted else "cannot be reached") from None
        except httpx.HTTPError as error:
            raise SearchFailed(f"broke off its reply ({type(error).__name__})") from None

    def close(self) -> None:
        with closing(self._loop):
            self._loop.run(self._http.aclose())

    async def _get(self, query: str) -> Reply:
        url = self._address.origin + self._address.path
        parameters = self._address.parameters | {"q": query, "format": "json", "pageno": "1"}
        async with asyncio.timeout(self._timeout), self._http.stream("GET", url, params=parameters) as response:
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                with suppress(SearchFailed):  # Even if the body cannot be read, the status holds.
                    check_limiter(self._address.origin, response.headers, await _read_body(response))
            check_status(self._address.origin, response.status_code, response.headers)
            return Reply(await _read_body(response), response.headers.get("server-timing", ""))


async def _read_body(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        check_size(body)
    return decompress(bytes(body), response.headers.get("content-encoding", ""))


class _PrivateLoop:
    """An event loop in a thread of its own.

    In the caller's thread, `asyncio.Runner` would replace that thread's loop and its handler for Ctrl-C, and would
    refuse to run where a loop is running already, as in a notebook.
    """

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_until_closed, daemon=True)
        self._thread.start()

    def run(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            # Once Polars is imported, Ctrl-C does not interrupt an endless wait. It is noticed between short ones.
            while not future.done():
                concurrent.futures.wait([future], timeout=_SECONDS_BETWEEN_CHECKS)
            return future.result()
        finally:
            future.cancel()  # If Ctrl-C ended the wait, the request is still under way.

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _run_until_closed(self) -> None:
        # On the way out, the runner ends whatever tasks are left and closes the loop.
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()
